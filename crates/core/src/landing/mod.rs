//! Landing tasks on their base branches, one at a time in each project.

mod attempt;
mod check;
mod follow_up;
mod pull_request;
mod reverts;

use std::sync::Arc;

use berth_protocol::api::{
    Clash, ClosedTasks, Event, LandTasks, Landing, LandingState, Task, TaskState,
};
use berth_protocol::{Error, Result};

use self::attempt::Attempt;
pub use self::follow_up::{hand_back, undo};
pub use self::pull_request::{open_pull_request, pull_request};
pub use self::reverts::Reverts;
use crate::cancellations::Cancellable;
use crate::store::{self, landings as rows};
use crate::tasks::{self, Site};
use crate::{Caller, Core, activity, ids, instance, logging, settings, worktrees};

pub async fn start(core: &Arc<Core>, caller: &Caller, request: LandTasks) -> Result<Vec<Landing>> {
    instance::refuse_if_closing(core)?;
    let (method, wanted) = (
        request.method.unwrap_or(settings::last_readable(core).await.0.tasks.landing),
        request.tasks.clone(),
    );
    let queue = move |db: &_| {
        let queue_one = |wanted: &String| {
            let task = store::tasks::find(db, wanted)?;
            tasks::refuse_unless_open(&task)?;
            let landing = queued(task.id, method);
            rows::insert(db, &landing).map(|()| landing)
        };
        wanted.iter().map(queue_one).collect::<store::Stored<Vec<_>>>()
    };
    let (landings, caller) = (core.store.call(queue).await?, caller.detached());
    core.announce(Event::TasksChanged);
    let batch: Vec<_> =
        landings.iter().map(|it| (it.clone(), Cancellable::new(core, &it.id))).collect();
    core.beside("landing", |core| async move {
        let mut has_failed = false;
        for (landing, cancellable) in batch {
            let attempt = Attempt {
                core: &core,
                caller: &caller,
                request: &request,
                cancel: &cancellable.token,
                landing,
            };
            has_failed |= !attempt.run(has_failed).await;
        }
        Ok(())
    });
    Ok(landings)
}

fn queued(task: String, method: berth_protocol::api::LandingMethod) -> Landing {
    Landing {
        id: ids::new('l'),
        task,
        method,
        state: LandingState::Queued,
        into: None,
        commit: None,
        has_committed: false,
        check: None,
        conflicts: Vec::new(),
        error: None,
        created_at: berth_protocol::clock::now(),
    }
}

async fn save(core: &Core, landing: &Landing) -> Result<()> {
    let landing = landing.clone();
    core.store
        .call(move |db| rows::update(db, &landing))
        .await
        .inspect(|()| core.announce(Event::TasksChanged))
}

/// Until this is written, the task can be neither closed nor landed.
async fn save_end(core: &Core, landing: &Landing) -> Result<()> {
    let landing = landing.clone();
    let saved = core.store.insist(&core.closing, move |db| rows::update(db, &landing)).await;
    saved.inspect(|()| core.announce(Event::TasksChanged))
}

pub async fn list(core: &Core, wanted: &str) -> Result<Vec<Landing>> {
    let id = tasks::find(core, wanted).await?.id;
    Ok(core
        .store
        .call(move |db| rows::of_task(db, &id))
        .await?
        .into_iter()
        .map(|(landing, _)| landing)
        .collect())
}

pub async fn wait(core: &Core, caller: &Caller, id: String) -> Result<Landing> {
    activity::wait_for(core, caller, move |db| {
        Ok(Some(rows::get(db, &id)?).filter(|it| !it.state.is_under_way()))
    })
    .await
}

pub async fn cancel(core: &Core, id: String) -> Result<Landing> {
    core.cancellations.cancel(&id);
    // One that waits behind others hears of it only in its turn.
    let cancel = move |db: &_| match rows::get(db, &id)? {
        landing if landing.state == LandingState::Queued => {
            let cancelled = Landing { state: LandingState::Cancelled, ..landing };
            rows::update(db, &cancelled).map(|()| cancelled)
        }
        landing => Ok(landing),
    };
    core.store.call(cancel).await.inspect(|_| core.announce(Event::TasksChanged))
}

pub fn refuse_while_under_way(task: &Task) -> Result<()> {
    match task.landing.as_ref().is_some_and(|it| it.state.is_under_way()) {
        true => Err(Error::conflict(
            format!("the task `{}` is being landed", task.name),
            "Wait for that, or cancel it.",
        )),
        false => Ok(()),
    }
}

pub async fn find_clashes(core: &Core, caller: &Caller, wanted: &str) -> Result<Vec<Clash>> {
    let Task { id, project, .. } = tasks::find(core, wanted).await?;
    for task in open_tasks_of(core, &project).await? {
        let surveyed = worktrees::survey_now(core, &Site::of(core, caller, &task.id).await?).await;
        if task.id == id {
            surveyed?
        } else {
            logging::failure("counting a task's changes", surveyed)
        }
    }
    Ok(tasks::find(core, &id).await?.clashes)
}

async fn open_tasks_of(core: &Core, project: &str) -> Result<Vec<Task>> {
    let mut tasks = tasks::list(core, ClosedTasks::None).await?;
    tasks.retain(|task| task.project == project && task.state != TaskState::Queued);
    Ok(tasks)
}

/// After a base has moved.
async fn reassess_project(core: &Core, caller: &Caller, project: &str) -> Result<()> {
    for task in open_tasks_of(core, project).await? {
        logging::failure(
            "counting a task's changes",
            worktrees::reassess(core, &Site::of(core, caller, &task.id).await?).await,
        );
    }
    core.lookers.wake_all();
    Ok(())
}

/// Finds out what became of each landing that the last core had under way. None is begun again.
pub async fn reconcile(core: &Arc<Core>) -> Result<()> {
    for (mut landing, intent) in core.store.call(rows::under_way).await? {
        core.beside("settling a landing", |core| async move {
            let site = Site::of(&core, &Caller::default(), &landing.task).await?;
            logging::failure(
                "clearing up after a check",
                check::clear_up(&core, &site, &landing).await,
            );
            let has_landed = async |intent: &rows::Move| {
                let repository = site.repository().ok()?;
                repository
                    .contains(&repository.branch_tip(&intent.branch).await.ok()??, &intent.after)
                    .await
                    .ok()
            };
            match intent {
                Some(intent) if has_landed(&intent).await == Some(true) => {
                    (landing.state, landing.commit) = (LandingState::Landed, Some(intent.after))
                }
                _ => {
                    (landing.state, landing.error) = (
                        LandingState::Failed,
                        Some(Error::conflict(
                            "Berth was stopped before it landed",
                            "Land it again.",
                        )),
                    )
                }
            }
            save_end(&core, &landing).await
        });
    }
    Ok(())
}
