//! The queue of new tasks and resumed sessions that wait for room.

mod dispatch;
mod room;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use berth_protocol::api::{Event, IncidentKind, QueuedLaunch, ResumeSession, Session};
use berth_protocol::{Error, ErrorKind, Result};
use tokio::sync::{Notify, oneshot};

pub use self::dispatch::keep_launching;
pub use self::room::{MEGABYTE, is_crowded, shortage, worktree_folder};
use crate::incidents::{self, Report};
use crate::store::launches::{self as rows, Request};
use crate::{Caller, Core, locked, sessions, store};

const SHUT_DOWN: &str = "Berth was shut down";

#[derive(Default)]
pub struct Launches {
    wake: Notify,
    /// Why the first in the queue does not start.
    obstacle: Mutex<Option<String>>,
    /// By subject. An entry goes with its launch. Environments are never stored, so after a restart
    /// of the core a launch has the login shell's alone.
    askers: Mutex<HashMap<String, Asker>>,
}

#[derive(Default)]
struct Asker {
    caller: Caller,
    reply: Option<oneshot::Sender<Result<Session>>>,
}

impl Asker {
    fn answer(&mut self, result: Result<Session>) {
        if self.reply.take().is_some_and(|reply| reply.send(result).is_err()) {
            tracing::trace!("nobody waits for a launch");
        }
    }
}

impl Launches {
    /// Whether something will start by itself, for which the core must stay.
    pub fn is_waiting(&self) -> bool {
        locked(&self.obstacle).is_some()
    }
}

/// For a launch whose row has been written.
pub fn note_queued(core: &Core, caller: &Caller, subject: &str) {
    locked(&core.launches.askers).entry(subject.to_owned()).or_default().caller = caller.detached();
    changed(core);
}

/// For a launch whose row has gone, or never came.
pub fn note_dropped(core: &Core, subject: &str) {
    if locked(&core.launches.askers).remove(subject).is_some() || core.launches.is_waiting() {
        changed(core);
    }
}

/// A session that is closed while it waits has left the queue. One that is being replaced has not.
pub async fn note_closed(core: &Core, session: &str) {
    let id = session.to_owned();
    let is_asked = locked(&core.launches.askers).contains_key(session);
    if is_asked && matches!(core.store.call(move |db| rows::get(db, &id)).await, Ok(None)) {
        note_dropped(core, session);
    }
}

pub fn changed(core: &Core) {
    core.launches.wake.notify_one();
    core.announce(Event::LaunchesChanged);
}

pub async fn list(core: &Core) -> Result<Vec<QueuedLaunch>> {
    let launches = core.store.call(rows::list).await?.into_iter().filter(|it| !it.is_starting);
    let obstacle =
        locked(&core.launches.obstacle).clone().unwrap_or_else(|| "others are ahead of it".into());
    let describe = |launch: rows::Launch| QueuedLaunch {
        subject: launch.subject,
        is_halted: launch.halted.is_some(),
        because: launch.halted.unwrap_or_else(|| obstacle.clone()),
        queued_at: launch.queued_at,
    };
    Ok(launches.map(describe).collect())
}

pub async fn resume(core: &Core, caller: &Caller, request: ResumeSession) -> Result<Session> {
    let old = sessions::find(core, &request.session).await?;
    sessions::conversation_of(&old)?;
    let (reply, answer) = oneshot::channel();
    {
        let mut askers = locked(&core.launches.askers);
        let asker = askers.entry(old.id.clone()).or_default();
        if asker.reply.as_ref().is_some_and(|earlier| !earlier.is_closed()) {
            let message = format!("session {} is being resumed already", old.id);
            return Err(Error::new(
                ErrorKind::Conflict,
                message,
                "`berth ls` shows what is running.",
            ));
        }
        *asker = Asker { caller: caller.detached(), reply: Some(reply) };
    }
    let (id, request) = (old.id.clone(), Request::Resume { size: request.size });
    let queued = core.store.call(move |db| rows::insert(db, &id, &request)).await;
    queued.inspect_err(|_| note_dropped(core, &old.id))?;
    changed(core);
    let answer = caller.gone.run_until_cancelled(answer).await.and_then(Result::ok);
    answer.unwrap_or_else(|| {
        let message = format!("session {} was not resumed, since its wait was ended", old.id);
        Err(Error::new(ErrorKind::Conflict, message, "Resume it again when you want it."))
    })
}

pub async fn resume_all(core: &Core, caller: &Caller) -> Result<Vec<QueuedLaunch>> {
    let queue = move |db: &_| {
        let request = Request::Resume { size: None };
        rows::lift_halt(db, SHUT_DOWN)?;
        let halted =
            rows::list(db)?.into_iter().filter(|it| matches!(it.request, Request::Resume { .. }));
        let all: Vec<String> =
            halted.map(|it| it.subject).chain(store::sessions::cut_off(db)?).collect();
        all.iter().try_for_each(|id| rows::insert(db, id, &request)).map(|()| all)
    };
    for id in core.store.call(queue).await? {
        locked(&core.launches.askers).entry(id).or_default().caller = caller.detached();
    }
    let queued = list(core).await;
    changed(core);
    queued
}

pub async fn start_now(core: &Arc<Core>, caller: &Caller, subject: &str) -> Result<Session> {
    dispatch::claim(core, subject).await?.start(core, Some(caller)).await
}

pub async fn cancel(core: &Core, subject: String) -> Result<()> {
    let cancel = move |db: &_| {
        let id = store::sessions::find(db, &subject)?.id;
        rows::delete(db, &id).map(|()| id)
    };
    note_dropped(core, &core.store.call(cancel).await?);
    core.announce(Event::LaunchesChanged);
    Ok(())
}

/// Whatever has brought one down may bring down the next, and the machine with it. `why` completes
/// "it waits because ...".
pub async fn halt_resumes(core: &Core, why: &'static str) -> Result<()> {
    let count = core.store.call(move |db| rows::halt(db, why, false)).await?;
    if count > 0 {
        let remedy = "Resume it again when you are ready.";
        let halted =
            Error::new(ErrorKind::Conflict, format!("resuming has halted, because {why}"), remedy);
        for launch in
            core.store.call(rows::list).await?.into_iter().filter(|it| it.halted.is_some())
        {
            locked(&core.launches.askers)
                .get_mut(&launch.subject)
                .into_iter()
                .for_each(|it| it.answer(Err(halted.clone())));
        }
        changed(core);
        let text = format!(
            "Resuming has halted with {count} to go, because {why}. Resume them again when you are ready."
        );
        incidents::report(core, Report::new(IncidentKind::LaunchesHalted, text)).await;
    }
    Ok(())
}

pub async fn reconcile(core: &Core, has_crashed: bool) -> Result<()> {
    let launches = core.store.call(rows::list).await?;
    // A core that leaves in good order has none half started.
    let was_cut_short = has_crashed || launches.iter().any(|launch| launch.is_starting);
    if launches.is_empty() || !was_cut_short {
        return Ok(());
    }
    core.store.call(rows::unclaim_resumes).await?;
    halt_resumes(core, "Berth's core or the machine crashed").await
}

/// The next command may come days later, and must not set agents to work.
pub async fn halt_for_shutdown(core: &Core) -> Result<()> {
    locked(&core.launches.askers).clear();
    core.store.call(|db| rows::halt(db, SHUT_DOWN, true)).await.map(drop)
}
