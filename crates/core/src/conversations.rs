//! Reading what a session in Agent view has said. Its bridge writes that, and none passes through here
//! unless a client asks for it.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use berth_acp::{Order, Reader};
use berth_process::blocking;
use berth_protocol::api::{
    ChooseValue, ConversationPage, FollowConversation, ItemBody, Picker, ReadConversation,
    ReadText, Session, SessionStatus, SessionView, TextPart, ToolStatus,
};
use berth_protocol::host::Control;
use berth_protocol::{Error, ErrorKind, Result};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::{Caller, Core, locked, sessions};

const USUAL_ITEMS: u32 = 50;
const MOST_ITEMS: u32 = 500;
const RETRY_PAUSE: Duration = Duration::from_millis(250);

/// One connection's waits, by session. A window cannot take back a call, so its next one does.
#[derive(Default)]
pub struct Following(Mutex<HashMap<String, CancellationToken>>);

impl Following {
    fn replace(&self, session: &str, token: CancellationToken) {
        let mut waits = locked(&self.0);
        waits.retain(|_, wait| !wait.is_cancelled());
        waits.insert(session.to_owned(), token).inspect(CancellationToken::cancel);
    }
}

async fn find(core: &Core, wanted: &str) -> Result<Session> {
    let session = sessions::find(core, wanted).await?;
    if session.view == SessionView::Agent {
        return Ok(session);
    }
    let message = format!("session {} runs in a terminal, and has no conversation", session.id);
    Err(Error::new(ErrorKind::Invalid, message, "`berth capture` shows its screen."))
}

pub async fn read(core: &Core, request: ReadConversation) -> Result<ConversationPage> {
    page(core, &find(core, &request.session).await?, request.from, request.limit, 0).await
}

pub async fn follow(
    core: &Core,
    caller: &Caller,
    request: FollowConversation,
) -> Result<ConversationPage> {
    let FollowConversation { session, after, from, limit } = request;
    let (id, wait) = (find(core, &session).await?.id, caller.gone.child_token());
    caller.following.replace(&id, wait.clone());
    let _over = wait.drop_guard_ref();
    let mut has_woken = false;
    loop {
        let page = page(core, &find(core, &id).await?, from, limit, after).await?;
        if page.revision != after || !page.is_live || wait.is_cancelled() {
            return Ok(page);
        }
        // For nothing, as when the host is stopping or the file has been deleted.
        if std::mem::replace(&mut has_woken, true) {
            sleep(RETRY_PAUSE).await;
        }
        wait.run_until_cancelled(changed(core, &id, after)).await;
    }
}

async fn changed(core: &Core, id: &str, after: u64) {
    let ended = core.hosts.get(id).unwrap_or_default().program_ended;
    let request = Control::AwaitChange { after };
    if let Some(Err(error)) =
        ended.run_until_cancelled(sessions::await_host(core, id, &request)).await
    {
        tracing::debug!(id, "no news of a conversation: {}", error.message);
    }
}

async fn page(
    core: &Core,
    session: &Session,
    from: Option<u64>,
    limit: Option<u32>,
    after: u64,
) -> Result<ConversationPage> {
    let (path, limit) = (core.home.session(&session.id)?.conversation(), checked_limit(limit)?);
    let is_live = session.status == SessionStatus::Running;
    // A bridge that was killed could not say that its tools had stopped, so all are sent again.
    let after = if is_live { after } else { 0 };
    let read =
        move || Reader::open(&path)?.map(|it| it.page(from, limit.into(), after)).transpose();
    let mut page = ConversationPage { is_live, ..blocking(read).await?.unwrap_or_default() };
    for item in page.items.iter_mut().filter(|_| !is_live) {
        if let ItemBody::Tool(tool) = &mut item.body
            && tool.status.is_under_way()
        {
            tool.status = ToolStatus::Unfinished;
        }
    }
    Ok(page)
}

fn checked_limit(limit: Option<u32>) -> Result<u32> {
    match limit.unwrap_or(USUAL_ITEMS) {
        limit @ ..=MOST_ITEMS => Ok(limit),
        limit => {
            let message = format!("{limit} items are over the limit of {MOST_ITEMS} for one page");
            Err(Error::new(ErrorKind::Limit, message, "Ask for one page after another."))
        }
    }
}

pub async fn text(core: &Core, ReadText { session, whole, from }: ReadText) -> Result<TextPart> {
    let path = core.home.session(&find(core, &session).await?.id)?.conversation();
    let none = || Error::new(ErrorKind::NotFound, "the conversation is empty", "Read it again.");
    blocking(move || Reader::open(&path)?.ok_or_else(none)?.part(whole, from.unwrap_or(0))).await
}

pub async fn choose(
    core: &Core,
    ChooseValue { session, picker, value }: ChooseValue,
) -> Result<()> {
    let session = find(core, &session).await?;
    let pickers =
        page(core, &session, None, Some(0), 0).await?.controls.unwrap_or_default().pickers;
    let Some(Picker { id, .. }) = pickers.iter().find(|it| it.is_named(&picker)) else {
        let remedy = format!("`berth choose {}` lists what it offers.", session.id);
        return Err(Error::new(
            ErrorKind::NotFound,
            format!("the agent offers no `{picker}`"),
            remedy,
        ));
    };
    sessions::tell_host(core, &session.id, &order(&Order::Choose { picker: id.clone(), value }))
        .await
}

pub fn order(order: &Order) -> Control {
    Control::Tell { message: serde_json::to_value(order).unwrap_or_default() }
}
