//! What a user can ask of a session's activity.

use std::time::Duration;

use berth_acp::Order;
use berth_process::{blocking, tree};
use berth_protocol::api::{
    AnswerRequest, BackgroundProcess, Explanation, Party, Request, RequestOption,
};
use berth_protocol::host::Control;
use berth_protocol::{Error, ErrorKind, Result};
use serde_json::Value;
use tokio::time::sleep;

use super::{Machine, change, shortened};
use crate::agents::hooks;
use crate::{Core, conversations, sessions, store};

/// So that two presses of Esc are not read as one sequence.
const BETWEEN_KEYS: Duration = Duration::from_millis(200);

pub async fn explain(core: &Core, wanted: &str) -> Result<Explanation> {
    let session = sessions::find(core, wanted).await?;
    let id = session.id.clone();
    let saved = core.store.call(move |db| store::activity::get(db, &id)).await?;
    let since = saved.machine.first_tool_at.filter(|_| !saved.machine.is_in_turn());
    let look = move || {
        let started =
            session.host_pid.zip(since).map(|(host, since)| tree::started_below(host, since));
        let is_hook =
            |arguments: &[String]| arguments.iter().any(|word| word.contains("/current/berth"));
        let started = started.into_iter().flatten().filter(|(_, arguments)| !is_hook(arguments));
        started
            .map(|(pid, arguments)| BackgroundProcess {
                pid,
                command: shortened(&arguments.join(" ")),
            })
            .collect()
    };
    Ok(Explanation {
        activity: saved.activity,
        changes: saved.machine.changes.into(),
        background: blocking(look).await,
    })
}

pub async fn snooze(core: &Core, wanted: &str, seconds: u32) -> Result<()> {
    let id = sessions::find(core, wanted).await?.id;
    let snoozed = change(core, &id, move |step| {
        let until = Some(step.world.now + u64::from(seconds) * 1000).filter(|_| seconds > 0);
        Ok(step.saved.machine.snooze(until) || seconds == 0)
    });
    snoozed.await?.then_some(()).ok_or_else(|| {
        Error::new(
            ErrorKind::Conflict,
            format!("session {id} does not need you"),
            "`berth inbox` lists those that do.",
        )
    })
}

pub async fn dismiss(core: &Core, wanted: &str) -> Result<()> {
    change(core, &sessions::find(core, wanted).await?.id, |step| {
        step.saved.machine.dismiss();
        Ok(())
    })
    .await
}

/// The host lets one answer through, and none once a key has been pressed in the terminal.
pub async fn answer(
    core: &Core,
    AnswerRequest { request, allow, option }: AnswerRequest,
) -> Result<()> {
    let parts =
        request.split_once('.').and_then(|(session, entry)| Some((session, entry.parse().ok()?)));
    let (session, entry) = parts.ok_or_else(|| {
        Error::new(
            ErrorKind::NotFound,
            format!("there is no request `{request}`"),
            "`berth inbox` lists them.",
        )
    })?;
    let id = sessions::find(core, session).await?.id;
    let claim = change(core, &id, move |step| {
        let machine = &mut step.saved.machine;
        let request = machine.claim_ask(entry, step.world.now).ok_or_else(Error::answered)?;
        Ok(if machine.is_acp { choose(&request, allow, option)? } else { hooks::answer(allow) })
    });
    sessions::tell_host(core, &id, &Control::Answer { entry, reply: claim.await? }).await
}

/// The id of an option. A request that has no way to deny it just once is cancelled.
fn choose(request: &Request, allow: bool, named: Option<String>) -> Result<Value> {
    let is_wanted = |it: &&RequestOption| match &named {
        Some(id) => it.id == *id && it.allows == allow,
        None => it.allows == allow && !it.is_lasting && !(allow && request.is_cut),
    };
    match request.options.iter().find(is_wanted) {
        None if allow || named.is_some() => {
            let message = if request.is_cut {
                "that request is too long to allow unseen"
            } else {
                "that request has no such answer"
            };
            Err(Error::new(
                ErrorKind::Invalid,
                message,
                "Answer it in its session, or name one of its options.",
            ))
        }
        option => Ok(option.map(|it| it.id.clone()).into()),
    }
}

pub async fn interrupt(core: &Core, wanted: &str) -> Result<()> {
    let id = sessions::find(core, wanted).await?.id;
    let (machine, must_press) = change(core, &id, |step| {
        let machine = &mut step.saved.machine;
        let must_press =
            machine.dialect.is_some() && machine.interrupt(Party::User, step.world.now);
        Ok((machine.clone(), must_press))
    })
    .await?;
    if machine.dialect.is_none() {
        let message = "Berth does not know which key interrupts this program";
        return Err(Error::new(ErrorKind::Invalid, message, "Press it in its terminal."));
    }
    if must_press { press_interrupt(core, &id, &machine).await } else { Ok(()) }
}

pub(super) async fn press_interrupt(core: &Core, id: &str, machine: &Machine) -> Result<()> {
    if machine.is_acp {
        return sessions::tell_host(core, id, &conversations::order(&Order::Cancel)).await;
    }
    let keys = machine.manners().into_iter().flat_map(|manners| &manners.interrupt);
    for (index, key) in keys.enumerate().collect::<Vec<_>>() {
        sleep(BETWEEN_KEYS * u32::from(index > 0)).await;
        sessions::tell_host::<()>(
            core,
            id,
            &Control::Press { keys: key.clone(), unless_touched: false },
        )
        .await?;
    }
    Ok(())
}
