//! Taking back a task that could not be made, at once or after a crash.

use std::sync::Arc;
use std::time::Duration;

use berth_git::{Git, Removal};
use berth_protocol::api::{Project, Task};
use berth_protocol::{Home, Result};
use rusqlite::Connection;

use super::close::{folder_for, name_of};
use super::reserve::{Reserved, announce_changes, open};
use super::{Site, remove_project_folder_if_empty, worktree};
use crate::store::tasks as rows;
use crate::store::worktrees::Checkout;
use crate::{Caller, Core, store};

const SETTLE_ATTEMPTS: usize = 10;
const SETTLE_PAUSE: Duration = Duration::from_millis(500);

/// Only for a worktree in which nothing has been started. The branch goes only if Berth made it and
/// it has not moved. Returns why that was not possible.
pub async fn abandon(
    home: &Home,
    git: &Git,
    Reserved { task, project, checkout, .. }: &Reserved,
) -> Option<String> {
    let checkout = checkout.as_ref()?;
    let (worktree, folder) = (worktree(git, project, checkout), folder_for(home, task, checkout));
    let abandoned = async {
        Removal { worktree, folder: &folder, name: &name_of(task) }.discard().await?;
        match &checkout.branch_start {
            Some(start) => worktree.delete_branch_at(start).await,
            None => Ok(()),
        }
    };
    let abandoned = abandoned.await;
    remove_project_folder_if_empty(checkout).await;
    // As when the repository went away before git had begun. There is then no worktree to keep.
    let is_on_disk = worktree.exists().await.unwrap_or(true);
    abandoned.err().filter(|_| is_on_disk).map(|error| format!("it could not be removed: {error}"))
}

/// Whether its folder is there, or a branch that it was to make.
pub async fn is_taken(git: &Git, project: &Project, checkout: &Checkout) -> Result<bool> {
    let worktree = worktree(git, project, checkout);
    Ok(worktree.exists().await?
        || (checkout.branch_start.is_some() && worktree.branch_tip().await?.is_some()))
}

/// A task that has left something on disk stays on record, as closed. One that came from the queue
/// goes back there, with the reason if it is to be halted.
pub async fn forget(
    core: &Core,
    reserved: &Reserved,
    leftover: Option<String>,
    halted: Option<String>,
) -> Result<()> {
    let (task, project) =
        (reserved.task.clone(), reserved.is_new_project.then(|| reserved.project.id.clone()));
    let forget = move |db: &Connection| {
        if leftover.is_some() {
            return rows::mark_closed(db, &task, leftover.as_deref());
        } else if store::launches::put_back(db, &task, halted.as_deref())? {
            return Ok(());
        }
        rows::delete(db, &task)?;
        project.map_or(Ok(()), |project| store::projects::remove_if_unused(db, &project).map(drop))
    };
    core.store.insist(&core.closing, forget).await?;
    announce_changes(core, reserved);
    crate::launches::changed(core);
    Ok(())
}

/// For a task that the last core was creating. Once it has a session an agent may be at work in
/// it, so it stays; before that, nothing in it is anybody's.
pub async fn settle(core: &Arc<Core>, task: &Task) -> Result<()> {
    let _turn = core.queues.turn(&task.id).await;
    let Site { project, checkout, git, .. } = Site::of(core, &Caller::default(), &task.id).await?;
    let reserved = Reserved { task: task.id.clone(), project, is_new_project: false, checkout };
    let id = task.id.clone();
    if core.store.call(move |db| store::sessions::any_in_task(db, &id)).await? {
        let setup = open(core, &reserved).await?.setup.and_then(|setup| setup.session);
        setup.inspect(|setup| {
            crate::scripts::follow_setup(core, &Caller::default(), &task.id, setup)
        });
        return Ok(());
    }
    let _project_turn = core.queues.turn(&reserved.project.id).await;
    let leftover = abandon_after_crash(&core.home, &git, &reserved).await;
    forget(core, &reserved, leftover, None).await
}

/// The last core's git may still be writing, or clearing up after itself.
async fn abandon_after_crash(home: &Home, git: &Git, reserved: &Reserved) -> Option<String> {
    let checkout = reserved.checkout.as_ref()?;
    for _ in 0..SETTLE_ATTEMPTS {
        abandon(home, git, reserved).await;
        tokio::time::sleep(SETTLE_PAUSE).await;
        if is_taken(git, &reserved.project, checkout).await == Ok(false) {
            return None;
        }
    }
    abandon(home, git, reserved).await
}
