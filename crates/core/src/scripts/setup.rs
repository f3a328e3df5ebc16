//! A new worktree's setup, and the agent that waits for it.

use std::sync::Arc;

use berth_protocol::api::{Event, ScriptKind, Session, Setup, SetupState, Task, TaskState};
use berth_protocol::{Error, ErrorKind, Result};

use super::{Book, Stage, success};
use crate::agents::Context;
use crate::sessions::Plan;
use crate::store::scripts::{self as rows, WaitingAgent};
use crate::tasks::{self, Site};
use crate::{Caller, Core, activity, launches, store};

/// Starts the setup, if there is one that may run, and leaves the agent to wait for it.
pub async fn set_up(
    core: &Arc<Core>,
    site: &Site,
    agent: WaitingAgent,
    notes: &mut Vec<String>,
) -> Result<Option<Session>> {
    let id = site.task.id.clone();
    let book = match Book::of(core, site).await {
        Ok(book) => book,
        Err(error) => {
            notes.push(format!("It was not set up: {}", error.message));
            return Ok(None);
        }
    };
    match book.get(ScriptKind::Setup).map(|script| script.is_approved) {
        None => Ok(None),
        Some(false) => core
            .store
            .call(move |db| rows::set_setup(db, &id, SetupState::Unapproved, None))
            .await
            .map(|()| None),
        Some(true) => {
            core.store.call(move |db| rows::swap_waiting_agent(db, &id, Some(agent))).await?;
            let session = book.start(core, ScriptKind::Setup, &Stage::of(site)).await?;
            record_start(core, &site.task.id, &session.id).await.map(|()| Some(session))
        }
    }
}

pub(super) async fn record_start(core: &Core, task: &str, session: &str) -> Result<()> {
    let (task, session) = (task.to_owned(), session.to_owned());
    core.store
        .call(move |db| rows::set_setup(db, &task, SetupState::Running, Some(session)))
        .await?;
    core.announce(Event::TasksChanged);
    Ok(())
}

/// Once the task is open.
pub fn follow_setup(core: &Core, caller: &Caller, task: &str, session: &str) {
    let (caller, task, session) = (caller.detached(), task.to_owned(), session.to_owned());
    core.beside("following a setup", |core| async move {
        let has_succeeded = success(&core, ScriptKind::Setup, &session).await.is_ok();
        let launched =
            if has_succeeded { launch_waiting(&core, &caller, &task).await } else { Ok(None) };
        let record = move |db: &_| {
            let current = store::tasks::get(db, &task)?.and_then(|task| task.setup?.session);
            if current.as_ref() != Some(&session) {
                return Ok(());
            }
            if let Err(error) = launched {
                store::tasks::set_notes(
                    db,
                    &task,
                    &[format!("Its agent could not be started: {}", error.message)],
                )?;
            }
            rows::set_setup(
                db,
                &task,
                if has_succeeded { SetupState::Succeeded } else { SetupState::Failed },
                current,
            )
        };
        core.store
            .insist(&core.closing, record)
            .await
            .inspect(|()| core.announce(Event::TasksChanged))
    });
}

/// It is taken off the record first, so that no crash can run its prompt twice.
async fn launch_waiting(core: &Arc<Core>, caller: &Caller, task: &str) -> Result<Option<Session>> {
    let Some(held) = tasks::hold_open(core, Some(task)).await? else { return Ok(None) };
    let swap = async |agent| {
        let id = held.task.id.clone();
        core.store.call(move |db| rows::swap_waiting_agent(db, &id, agent)).await
    };
    let Some(agent) = swap(None).await? else { return Ok(None) };
    let launched = async {
        let plan = Plan::for_waiting(&Context::new(core, caller).await?, &agent).await?;
        plan.launch(core, &held.task.worktree).await
    };
    let launched = launched.await;
    if launched.is_err() {
        swap(Some(agent)).await?;
    }
    core.announce(Event::TasksChanged);
    launched.map(Some)
}

pub async fn start_agent(core: &Arc<Core>, caller: &Caller, task: &str) -> Result<Session> {
    if let Task { id, state: TaskState::Queued, .. } = tasks::find(core, task).await? {
        return launches::start_now(core, caller, &id).await;
    }
    let none = || {
        Error::new(
            ErrorKind::Conflict,
            "that task is not queued, and no agent is waiting for its setup",
            "Start one as a new session.",
        )
    };
    launch_waiting(core, caller, task).await?.ok_or_else(none)
}

pub async fn wait_for_agent(core: &Core, caller: &Caller, wanted: String) -> Result<Session> {
    activity::wait_for(core, caller, move |db| {
        let task = store::tasks::find(db, &wanted)?;
        if let Some(why) = store::launches::get(db, &task.id)?.and_then(|launch| launch.halted) {
            let remedy = format!("`berth task start {0}` tries again, and `berth task close {0}` drops it.", task.id);
            return Err(Error::new(ErrorKind::Launch, format!("the task stays queued, because {why}"), remedy).into());
        } else if matches!(task.state, TaskState::Queued | TaskState::Creating) {
            return Ok(None);
        }
        let Some(Setup { state, session: Some(setup), agent_waits }) = task.setup else {
            let none = || Error::new(ErrorKind::Ended, "the task has no agent on its way", "`berth task ls` shows it.");
            return store::sessions::get(db, &rows::first_session(db, &task.id)?.ok_or_else(none)?).map(Some);
        };
        let started = rows::session_after(db, &task.id, &setup)?.filter(|_| !agent_waits);
        let (message, remedy) = match (started, state) {
            (Some(session), _) => return store::sessions::get(db, &session).map(Some),
            (None, SetupState::Running) => return Ok(None),
            (None, SetupState::Failed) => ("the setup script failed, so the agent has not started".to_owned(), format!("`berth capture {setup}` shows why. ")),
            (None, _) => (task.notes.join(" "), String::new()),
        };
        let remedy = format!("{remedy}`berth script run {0} setup` tries again, and `berth task start {0}` starts the agent regardless.", task.id);
        Err(Error::new(ErrorKind::Launch, message, remedy).into())
    })
    .await
}
