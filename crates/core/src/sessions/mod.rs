//! Sessions: starting them, and everything that is asked of one afterwards.

mod adopt;
mod bridge;
mod follow;
mod hosts;
mod journal;
mod launch;
mod loss;
mod opening;
mod output;
mod resume;
mod stop;

use std::sync::Arc;

use berth_protocol::api::{
    AgentOptions, Event, RestartSession, Session, SessionScope, SessionStatus, SessionView,
    StartSession,
};
use berth_protocol::host::Control;
use berth_protocol::{Error, ErrorKind, Result, Size};

pub use self::adopt::{adopt, adopt_unrecorded};
pub use self::hosts::{Hosts, ask_host, await_host, tell_host, tell_host_unheeded};
pub use self::launch::Plan;
pub use self::opening::Conversation;
pub use self::output::{capture, replay, save_output};
pub use self::resume::{conversation_of, find_to_reopen, resume};
pub use self::stop::{close, close_each, end, end_all};
use crate::agents::Context;
use crate::store::sessions as rows;
use crate::{Caller, Core, ids, paths, tasks};

pub async fn list(core: &Core, scope: SessionScope) -> Result<Vec<Session>> {
    core.store.call(move |db| rows::list(db, scope)).await
}

pub async fn find(core: &Core, wanted: &str) -> Result<Session> {
    let wanted = wanted.to_owned();
    core.store.call(move |db| rows::find(db, &wanted)).await
}

pub async fn open_input(core: &Core, wanted: &str) -> Result<Session> {
    let session = find(core, wanted).await?;
    if session.view == SessionView::Agent { Err(Error::no_terminal()) } else { Ok(session) }
}

/// Those of its launch, with whatever has been chosen in Agent view since.
pub async fn options_now(core: &Core, id: &str) -> Result<AgentOptions> {
    let id = id.to_owned();
    let read =
        move |db: &_| Ok((rows::options(db, &id)?, crate::store::activity::get(db, &id)?.machine));
    let (launched, machine) = core.store.call(read).await?;
    Ok(match machine.is_acp && machine.has_been_ready() {
        true => {
            AgentOptions { view: launched.view, delegates: launched.delegates, ..machine.chosen }
        }
        false => launched,
    })
}

/// Such as "Claude Code in `fix-login` (s-...)", for telling the user of it.
pub async fn title(core: &Core, id: &str) -> String {
    let Ok(Session { name, task, .. }) = find(core, id).await else {
        return format!("Session {id}");
    };
    match tasks::find(core, &task.unwrap_or_default()).await {
        Ok(task) => format!("{name} in `{}` ({id})", task.name),
        Err(_) => format!("{name} ({id})"),
    }
}

pub async fn start(core: &Arc<Core>, caller: &Caller, request: StartSession) -> Result<Session> {
    start_in(core, &Context::new(core, caller).await?, request).await
}

pub async fn start_in(
    core: &Arc<Core>,
    context: &Context,
    request: StartSession,
) -> Result<Session> {
    let held = tasks::hold_open(core, request.task.as_deref()).await?;
    let task = held.as_ref().map(|held| &held.task);
    let Some(cwd) = request.cwd.as_ref().or(task.map(|task| &task.worktree)) else {
        return Err(Error::new(
            ErrorKind::Invalid,
            "a session needs a folder",
            "Give a task or `cwd`.",
        ));
    };
    let cwd = paths::absolute(cwd)?;
    let plan = Plan::new(
        context,
        StartSession { task: task.map(|task| task.id.clone()), ..request },
        Conversation::New,
    )
    .await?;
    plan.launch(core, &cwd).await
}

pub async fn restart(
    core: &Arc<Core>,
    caller: &Caller,
    request: RestartSession,
) -> Result<Session> {
    let old = find(core, &request.session).await?;
    match crate::scripts::restart(core, caller, &old).await? {
        Some(script) => Ok(script),
        None => replace(core, caller, old, request.size, Conversation::New).await,
    }
}

/// The old session is closed only once the new one runs, so a failure leaves its output in place.
async fn replace(
    core: &Arc<Core>,
    caller: &Caller,
    old: Session,
    size: Option<Size>,
    conversation: Conversation,
) -> Result<Session> {
    let context = Context::new(core, caller).await?;
    let _held = tasks::hold_open(core, old.task.as_deref()).await?;
    let _turn = core.queues.turn(&format!("restart {}", old.id)).await;
    if find(core, &old.id).await?.closed_at != old.closed_at {
        let message = format!("session {} was closed or restarted meanwhile", old.id);
        return Err(Error::new(ErrorKind::Conflict, message, "`berth ls` shows what is running."));
    }
    let plan = plan_again(core, &context, caller, &old, size, conversation).await?;
    plan.find_program(core, &old.cwd).await?;
    stop::end(core, &old.id).await?;
    let new = plan.launch(core, &old.cwd).await?;
    // The new one runs, so this is no failure to take back.
    if finish_replacing(core, &old.id, &new.id).await.is_err() {
        let (old, new) = (old.id, new.id.clone());
        core.beside_until_stored("replacing a session", move |core| {
            let (old, new) = (old.clone(), new.clone());
            async move { finish_replacing(&core, &old, &new).await }
        });
    }
    Ok(new)
}

async fn finish_replacing(core: &Core, old: &str, new: &str) -> Result<()> {
    let from = old.to_owned();
    crate::activity::change(core, new, move |step| {
        crate::store::family::hand_over(step.db, &from, step.id)?;
        step.take_over_queue()
    })
    .await?;
    close(core, old).await.map(drop)
}

async fn plan_again(
    core: &Core,
    context: &Context,
    caller: &Caller,
    old: &Session,
    size: Option<Size>,
    conversation: Conversation,
) -> Result<Plan> {
    let id = old.id.clone();
    let (timeout_ms, given) = core.store.call(move |db| rows::launch_options(db, &id)).await?;
    // Their values were never stored, so they can only come from this caller.
    let mut env = caller.env.clone();
    env.retain(|name, _| given.contains(name));
    let Session { task, agent, argv, .. } = old.clone();
    let request = StartSession {
        task,
        agent,
        argv: Some(argv),
        env: Some(env),
        size,
        timeout_ms,
        options: Some(options_now(core, &old.id).await?),
        ..Default::default()
    };
    Ok(Plan::new(context, request, conversation).await?.in_place_of(old))
}

pub async fn rename(core: &Core, wanted: String, name: &str) -> Result<Session> {
    let name = ids::checked_name(name)?;
    let renamed = core.store.call(move |db| {
        let id = rows::find(db, &wanted)?.id;
        rows::rename(db, &id, &name)?;
        rows::get(db, &id)
    });
    renamed.await.inspect(|_| core.announce(Event::SessionsChanged))
}

pub async fn resize(core: &Core, wanted: &str, size: Size) -> Result<()> {
    let session = open_input(core, wanted).await?;
    if session.status != SessionStatus::Running {
        return Err(Error::ended());
    }
    tell_host(core, &session.id, &Control::Resize { size: size.checked()? }).await
}

pub async fn wait(core: &Core, caller: &Caller, wanted: &str) -> Result<Session> {
    let id = find(core, wanted).await?.id;
    if let Some(host) = core.hosts.get(&id) {
        let ended = caller.gone.run_until_cancelled(host.program_ended.cancelled()).await;
        ended.ok_or_else(|| Error::disconnected("the wait was abandoned"))?;
    }
    find(core, &id).await
}
