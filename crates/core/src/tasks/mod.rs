//! Tasks. Whoever changes one holds its turn, and takes its project's turn for git's worktrees.

mod close;
mod create;
mod naming;
mod reserve;
mod undo;

use std::sync::Arc;

use berth_git::{Git, Worktree};
use berth_protocol::api::{ClosedTasks, Event, Project, Task, TaskState};
use berth_protocol::{Error, ErrorKind, Result};
use tokio::sync::OwnedMutexGuard;

pub use self::close::close;
pub use self::create::{Creations, create};
use crate::store::tasks::{self as rows, Checkout};
use crate::{Caller, Core, ids, logging};

pub async fn list(core: &Core, closed: ClosedTasks) -> Result<Vec<Task>> {
    core.store.call(move |db| rows::list(db, closed)).await
}

async fn find(core: &Core, wanted: &str) -> Result<Task> {
    let wanted = wanted.to_owned();
    core.store.call(move |db| rows::find(db, &wanted)).await
}

pub async fn rename(core: &Core, wanted: String, name: &str) -> Result<Task> {
    let name = ids::checked_name(name)?;
    let renamed = core.store.call(move |db| {
        let task = rows::find(db, &wanted)?;
        rows::rename(db, &task, &name)?;
        Ok(Task { name, ..task })
    });
    renamed.await.inspect(|_| core.announce(Event::TasksChanged))
}

/// An open task that cannot be closed while this is held.
pub struct HeldTask {
    pub task: Task,
    _turn: OwnedMutexGuard<()>,
}

pub async fn hold_open(core: &Core, wanted: Option<&str>) -> Result<Option<HeldTask>> {
    let Some(wanted) = wanted else { return Ok(None) };
    let id = open_task(core, wanted).await?.id;
    let _turn = core.queues.turn(&id).await;
    let task = open_task(core, &id).await?;
    let remedy = "Put the folder back, or close the task. What was committed is on its branch.";
    crate::paths::real_folder(&task.worktree)
        .await
        .map_err(|error| Error { remedy: remedy.to_owned(), ..error })?;
    Ok(Some(HeldTask { task, _turn }))
}

async fn open_task(core: &Core, wanted: &str) -> Result<Task> {
    let task = find(core, wanted).await?;
    let (state, remedy) = match task.state {
        TaskState::Open => return Ok(task),
        TaskState::Creating => ("still being created", "Try again when it is ready."),
        TaskState::Closing | TaskState::Closed => {
            ("closed", "Start a new task, from its branch if you like.")
        }
    };
    Err(Error::new(ErrorKind::Conflict, format!("the task `{}` is {state}", task.name), remedy))
}

/// Takes back what the last core was creating, and finishes what it was closing. Git may be slow,
/// so this runs beside the first requests.
pub async fn reconcile(core: &Arc<Core>) -> Result<()> {
    for task in list(core, ClosedTasks::None).await? {
        let (work, core) = (core.work.clone(), core.clone());
        match task.state {
            TaskState::Creating => drop(work.spawn(async move {
                logging::failure("settling a half-made task", undo::settle(&core, &task).await);
            })),
            TaskState::Closing => drop(work.spawn(async move {
                core.login.settled().await;
                logging::failure(
                    "closing a task",
                    close(&core, &Caller::default(), &task.id, false).await,
                );
            })),
            TaskState::Open | TaskState::Closed => {}
        }
    }
    Ok(())
}

async fn checkout_of(core: &Core, task: &Task) -> Result<(Project, Option<Checkout>)> {
    let (id, project) = (task.id.clone(), task.project.clone());
    core.store
        .call(move |db| Ok((crate::store::projects::get(db, &project)?, rows::checkout(db, &id)?)))
        .await
}

async fn remove_project_folder_if_empty(checkout: &Checkout) {
    let Some(folder) = checkout.path.parent().map(ToOwned::to_owned) else { return };
    if let Err(cause) = berth_process::blocking(move || std::fs::remove_dir(folder)).await {
        tracing::trace!("the project's folder of worktrees stays: {cause}");
    }
}

fn worktree<'a>(git: &'a Git, project: &'a Project, checkout: &'a Checkout) -> Worktree<'a> {
    Worktree { git, repository: &project.path, path: &checkout.path, branch: &checkout.branch }
}
