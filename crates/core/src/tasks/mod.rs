//! Tasks. Whoever changes one holds its turn, and takes its project's turn for git's worktrees.

mod close;
mod create;
mod furnish;
mod naming;
mod origin;
mod repair;
mod reserve;
mod restore;
mod retry;
mod site;
mod undo;

use std::sync::Arc;

use berth_git::{Git, Worktree};
use berth_protocol::api::{
    CloseTask, ClosedTasks, Event, Project, Setup, SetupState, Task, TaskState,
};
use berth_protocol::{Error, ErrorKind, Result};
use tokio::sync::OwnedMutexGuard;

pub use self::close::{STILL_LISTED, close, name_of, next_descendant, plan_removal};
pub use self::create::{create, create_child, create_queued};
pub use self::furnish::furnish;
pub use self::origin::Branch;
pub use self::repair::{move_project, repair};
pub use self::restore::restore;
pub use self::retry::{
    NO_RECORD, finish_removal, reason_not_to_retry, retry_removal, unsaved_work,
};
pub use self::site::{Base, Site, damage_of};
use crate::store::tasks as rows;
use crate::store::worktrees::{self, Checkout};
use crate::{Caller, Core, ids, scripts};

pub async fn list(core: &Core, closed: ClosedTasks) -> Result<Vec<Task>> {
    core.store.call(move |db| rows::list(db, closed)).await
}

pub async fn find(core: &Core, wanted: &str) -> Result<Task> {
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
    let asked = find(core, wanted).await?;
    refuse_unless_open(&asked)?;
    let _turn = core.queues.turn(&asked.id).await;
    let task = find(core, &asked.id).await?;
    refuse_unless_open(&task)?;
    let remedy = "Put the folder back, repair the task, or close it.".to_owned();
    let real = crate::paths::real_folder(&task.worktree).await;
    real.map_err(|error| Error { remedy: remedy.clone(), ..error })?;
    if !task.in_place && task.worktree.is_symlink() {
        let message = format!("a link stands in place of the folder {}", task.worktree.display());
        return Err(Error::new(ErrorKind::NotFound, message, remedy));
    }
    Ok(Some(HeldTask { task, _turn }))
}

pub fn refuse_unless_open(task: &Task) -> Result<()> {
    let (state, remedy) = match task.state {
        TaskState::Open | TaskState::Missing => return Ok(()),
        TaskState::Queued => ("queued", "`berth task start` starts it now."),
        TaskState::Creating => ("still being created", "Try again when it is ready."),
        TaskState::Closing | TaskState::Closed => {
            ("closed", "`berth task restore` opens it again.")
        }
    };
    Err(Error::new(ErrorKind::Conflict, format!("the task `{}` is {state}", task.name), remedy))
}

/// Takes back what the last core was creating, and finishes what it was closing or restoring. Git
/// may be slow, so this runs beside the first requests.
pub async fn reconcile(core: &Arc<Core>) -> Result<()> {
    for task in list(core, ClosedTasks::None).await? {
        match (task.state, &task.setup) {
            (TaskState::Creating, _) => core
                .beside("settling a half-made task", |core| async move {
                    undo::settle(&core, &task).await
                }),
            (TaskState::Closing, _) => finish_closing(core, task.id, false),
            (_, Some(Setup { state: SetupState::Running, session: Some(setup), .. })) => {
                scripts::follow_setup(core, &Caller::default(), &task.id, setup);
            }
            _ => {}
        }
    }
    for (task, is_restoring) in core.store.call(worktrees::in_transit).await? {
        match is_restoring {
            true => core.beside("restoring a task", |core| async move {
                restore(&core, &Caller::default(), &task).await.map(drop)
            }),
            false => finish_closing(core, task, true),
        }
    }
    Ok(())
}

/// A kept worktree goes only if its release had already moved it.
fn finish_closing(core: &Core, task: String, skip_teardown: bool) {
    let request = CloseTask {
        task,
        skip_teardown: Some(skip_teardown),
        close_children: Some(false),
        ..CloseTask::default()
    };
    core.beside("closing a task", |core| async move {
        close(&core, &Caller::default(), request).await.map(drop)
    });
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
