//! Tasks that an agent starts, and waits for. A child is an ordinary task that knows its parent.

mod read;
mod standing;
mod start;

use std::sync::Arc;
use std::time::Duration;

use berth_protocol::api::{Child, Prompt, PromptChild, Session, WaitForChildren, Waited};
use berth_protocol::{Error, ErrorKind, Result};
use rusqlite::Connection;
use tokio::time::timeout;

pub use self::read::read;
pub use self::start::{Birth, start};
use crate::store::{self, Stored, family};
use crate::{Caller, Core, activity, prompts, sessions, tasks};

async fn parent_of(core: &Core, caller: &Caller, named: Option<String>) -> Result<Session> {
    let Some(wanted) = named.or(caller.session.clone()) else {
        let message = "this does not run in one of Berth's sessions, so it has no children";
        return Err(Error::new(ErrorKind::Invalid, message, "Name the parent's session."));
    };
    core.store.call(move |db| store::sessions::find_even_if_starting(db, &wanted)).await
}

pub async fn list(core: &Core, caller: &Caller, parent: Option<String>) -> Result<Vec<Child>> {
    let parent = parent_of(core, caller, parent).await?.id;
    core.store.call(move |db| each(db, &family::open_children(db, &parent)?)).await
}

async fn get(core: &Core, task: String) -> Result<Child> {
    core.store.call(move |db| standing::of(db, &task)).await
}

fn each(db: &Connection, ids: &[String]) -> Stored<Vec<Child>> {
    ids.iter().map(|id| standing::of(db, id)).collect()
}

/// It holds nothing while it waits, and goes by what is on record. So no order of events can make
/// it miss an end, or stand in the way of a prompt.
pub async fn wait(core: &Core, caller: &Caller, request: WaitForChildren) -> Result<Waited> {
    let WaitForChildren { parent, children, any, timeout_ms } = request;
    let mut ids = Vec::new();
    for wanted in children.unwrap_or_default() {
        ids.push(tasks::find(core, &wanted).await?.id);
    }
    if ids.is_empty() {
        ids = list(core, caller, parent).await?.into_iter().map(|child| child.id).collect();
    }
    if ids.is_empty() {
        let message = "there is no open child to wait for";
        return Err(Error::new(
            ErrorKind::NotFound,
            message,
            "Name one to learn how it ended, if it has been closed.",
        ));
    }
    let is_enough = move |children: &[Child]| {
        let ended = children.iter().filter(|child| child.end.is_some()).count();
        ended == children.len() || (any == Some(true) && ended > 0)
    };
    let waited = ids.clone();
    let ended = activity::wait_for(core, caller, move |db| {
        let children = each(db, &waited)?;
        Ok(Some(children).filter(|children| is_enough(children)))
    });
    let children =
        match timeout(timeout_ms.map_or(Duration::MAX, Duration::from_millis), ended).await {
            Ok(children) => children?,
            Err(_) => core.store.call(move |db| each(db, &ids)).await?,
        };
    Ok(Waited { timed_out: !is_enough(&children), children })
}

pub async fn prompt(core: &Core, PromptChild { child, text }: PromptChild) -> Result<Prompt> {
    let Child { name, session, reason, state, .. } =
        get(core, tasks::find(core, &child).await?.id).await?;
    let is_running = |_: &String| state != berth_protocol::api::AgentState::Exited;
    let session = session.filter(is_running).ok_or_else(|| {
        let message = format!("the child `{name}` has no agent running. {reason}");
        Error::new(
            ErrorKind::Conflict,
            message,
            "Wait for it if it is starting. Else start another, or `berth resume` its session.",
        )
    })?;
    prompts::queue(core, &session, text).await
}

pub async fn stop(core: &Arc<Core>, caller: &Caller, child: &str) -> Result<Child> {
    let task = tasks::find(core, child).await?;
    stop_one(core, caller, task.id.clone()).await?;
    let (mut handled, mut outcome) = (Vec::new(), Ok(()));
    while let Some(id) = tasks::next_descendant(core, &task.id, &mut handled).await? {
        outcome = outcome.and(stop_one(core, caller, id).await);
    }
    outcome?;
    get(core, task.id).await
}

/// One whose agent has not started has no work to keep, and is closed.
async fn stop_one(core: &Arc<Core>, caller: &Caller, task: String) -> Result<()> {
    match get(core, task.clone()).await?.session {
        Some(session) => sessions::close(core, &session).await.map(drop),
        None => {
            let request = berth_protocol::api::CloseTask { task, ..Default::default() };
            tasks::close(core, caller, request).await.map(drop)
        }
    }
}
