//! Starting what is queued, in order and a few at a time.

use std::sync::Arc;
use std::time::Duration;

use berth_protocol::api::{AgentState, Event, IncidentKind, ResumeSession, Session, SessionStatus};
use berth_protocol::{Error, Result};
use tokio::sync::OwnedMutexGuard;
use tokio::sync::broadcast::error::RecvError;
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_util::task::task_tracker::TaskTrackerToken;

use super::{changed, halt_resumes, room};
use crate::incidents::{self, Report};
use crate::store::launches::{self as rows, Launch, Request};
use crate::{Caller, Core, activity, locked, logging, sessions, store, tasks};

/// An agent takes the most of memory and processor while it starts.
const AT_ONCE: usize = 3;
/// One that is not ready by then no longer holds up the next.
const SETTLE_LIMIT: Duration = Duration::from_secs(20);
/// Memory and disk come free with no event. Nothing is measured while nothing waits.
const LOOK_AGAIN: Duration = Duration::from_secs(2);

/// Runs for as long as the core does.
pub async fn keep_launching(core: Arc<Core>) {
    let mut starting = JoinSet::new();
    while !core.closing.is_cancelled() {
        let mut events = core.events.subscribe();
        let obstacle =
            start_what_fits(&core, &mut starting).await.unwrap_or_else(|it| Some(it.message));
        let is_waiting = obstacle.is_some();
        if std::mem::replace(&mut *locked(&core.launches.obstacle), obstacle.clone()) != obstacle {
            core.announce(Event::LaunchesChanged);
        }
        let may_have_room = async {
            while !matches!(
                events.recv().await,
                Ok(Event::SessionsChanged | Event::TasksChanged | Event::SettingsChanged)
                    | Err(RecvError::Lagged(_))
            ) {}
        };
        tokio::select! {
            () = core.launches.wake.notified() => {}
            Some(_) = starting.join_next() => {}
            _ = timeout(LOOK_AGAIN, may_have_room), if is_waiting => {}
        }
    }
}

/// Returns why the next one must wait, if there is one.
async fn start_what_fits(core: &Arc<Core>, starting: &mut JoinSet<()>) -> Result<Option<String>> {
    loop {
        let settings = core.settings.get();
        let find_next = move |db: &_| {
            let judge =
                |it: Launch| Ok((room::crowding(db, &settings.limits, &it.subject)?, it.subject));
            rows::next(db)?.map(judge).transpose()
        };
        let Some((crowding, subject)) = core.store.call(find_next).await? else { return Ok(None) };
        let obstacle = match crowding {
            None if starting.len() >= AT_ONCE => Some(format!("only {AT_ONCE} start at a time")),
            None => room::shortage(core, starting.len()).await,
            crowding => crowding,
        };
        if obstacle.is_some() || core.closing.is_cancelled() {
            return Ok(obstacle);
        }
        starting.spawn(start_and_settle(core.clone(), claim(core, &subject).await?));
    }
}

/// A launch that nobody else can start any more.
pub struct Claim {
    launch: Launch,
    _task_turn: OwnedMutexGuard<()>,
    _work: TaskTrackerToken,
}

pub async fn claim(core: &Core, subject: &str) -> Result<Claim> {
    let _work = core.work.token();
    // A session's own id is the key for requests to its host.
    let key =
        if subject.starts_with('t') { subject.to_owned() } else { format!("launch {subject}") };
    let (_task_turn, subject) = (core.queues.turn(&key).await, subject.to_owned());
    let launch = core.store.call(move |db| rows::claim(db, &subject)).await?;
    core.announce(Event::LaunchesChanged);
    Ok(Claim { launch, _task_turn, _work })
}

impl Claim {
    /// In the name of whoever queued it, if the core still knows them.
    pub async fn start(self, core: &Arc<Core>, otherwise: Option<&Caller>) -> Result<Session> {
        let Launch { subject, request, .. } = self.launch;
        let known = locked(&core.launches.askers).get(&subject).map(|it| it.caller.detached());
        let caller = known.or(otherwise.map(Caller::detached)).unwrap_or_default();
        let started = match request {
            Request::Task { branch, agent } => {
                tasks::create_queued(core, &caller, &subject, branch, *agent).await
            }
            Request::Resume { size } => {
                let resumed = sessions::resume(
                    core,
                    &caller,
                    ResumeSession { session: subject.clone(), size },
                )
                .await;
                let id = subject.clone();
                logging::failure(
                    "recording a resume",
                    core.store.insist(&core.closing, move |db| rows::delete(db, &id)).await,
                );
                resumed
            }
        };
        let asker = locked(&core.launches.askers).remove(&subject);
        changed(core);
        asker.into_iter().for_each(|mut asker| asker.answer(started.clone()));
        started
    }
}

async fn start_and_settle(core: Arc<Core>, claim: Claim) {
    let (subject, is_resume) =
        (claim.launch.subject.clone(), matches!(claim.launch.request, Request::Resume { .. }));
    let is_awaited =
        locked(&core.launches.askers).get(&subject).is_some_and(|it| it.reply.is_some());
    match claim.start(&core, None).await {
        Ok(session) if is_killed_while_starting(&core, session.id.clone()).await && is_resume => {
            logging::failure(
                "halting",
                halt_resumes(&core, "an agent crashed as it started").await,
            );
        }
        Err(error) if !is_awaited => tell_of_failure(&core, &subject, error).await,
        _ => {}
    }
}

async fn tell_of_failure(core: &Core, subject: &str, Error { message, remedy, .. }: Error) {
    let report =
        |what| Report::new(IncidentKind::LaunchesHalted, format!("{what}: {message}. {remedy}"));
    let report = match tasks::find(core, subject).await {
        Ok(task) => report(format!("The queued task `{}` could not be started", task.name))
            .of_task(Some(task.id)),
        // It was closed as it started.
        Err(_) if subject.starts_with('t') => return,
        Err(_) => report(format!("{} could not be resumed", sessions::title(core, subject).await))
            .of_session(subject),
    };
    incidents::report(core, report).await;
}

async fn is_killed_while_starting(core: &Core, id: String) -> bool {
    let has_settled = move |db: &_| {
        let session = store::sessions::get_even_if_starting(db, &id)?;
        let is_over = session.status != SessionStatus::Running;
        let is_ready = !matches!(session.activity.state, AgentState::Starting | AgentState::Exited);
        Ok((is_over || is_ready).then_some(session))
    };
    let settled =
        timeout(SETTLE_LIMIT, activity::wait_for(core, &Caller::default(), has_settled)).await;
    settled.ok().and_then(Result::ok).is_some_and(|session| {
        let has_signal = session.outcome.is_some_and(|outcome| outcome.signal.is_some());
        session.status == SessionStatus::Interrupted || has_signal && !session.stopped
    })
}
