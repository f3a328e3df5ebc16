//! Taking back a task that could not be made, at once or after a crash.

use std::sync::Arc;
use std::time::Duration;

use berth_git::Git;
use berth_protocol::Result;
use berth_protocol::api::{Project, Task};
use rusqlite::Connection;

use super::reserve::{Reserved, announce_changes, open};
use super::{checkout_of, remove_project_folder_if_empty, worktree};
use crate::agents::Context;
use crate::store::tasks::{self as rows, Checkout};
use crate::{Caller, Core, store};

const SETTLE_ATTEMPTS: usize = 10;
const SETTLE_PAUSE: Duration = Duration::from_millis(500);

/// Returns why that was not possible.
pub async fn abandon(git: &Git, project: &Project, checkout: &Checkout) -> Option<String> {
    let abandoned = worktree(git, project, checkout).abandon(&checkout.base_commit).await;
    remove_project_folder_if_empty(checkout).await;
    abandoned.err().map(|error| format!("it could not be removed: {error}"))
}

/// A task that has left something on disk stays on record, as closed.
pub async fn forget(core: &Core, reserved: &Reserved, leftover: Option<String>) -> Result<()> {
    let (task, project) =
        (reserved.task.clone(), reserved.is_new_project.then(|| reserved.project.id.clone()));
    let forget = move |db: &Connection| {
        if leftover.is_some() {
            return rows::mark_closed(db, &task, leftover.as_deref());
        }
        rows::delete(db, &task)?;
        project.map_or(Ok(()), |project| store::projects::remove_if_unused(db, &project).map(drop))
    };
    core.store.call(forget).await.inspect(|()| announce_changes(core, reserved))
}

/// For a task that the last core was creating. Once it has a session an agent may be at work in
/// it, so it stays; before that, nothing in it is anybody's.
pub async fn settle(core: &Arc<Core>, task: &Task) -> Result<()> {
    let _turn = core.queues.turn(&task.id).await;
    let (project, checkout) = checkout_of(core, task).await?;
    let reserved = Reserved { task: task.id.clone(), project, is_new_project: false, checkout };
    let id = task.id.clone();
    if core.store.call(move |db| store::sessions::any_in_task(db, &id)).await? {
        return open(core, &reserved).await.map(drop);
    }
    core.login.settled().await;
    let git = Context::without_waiting(core, &Caller::default()).await.git();
    let _project_turn = core.queues.turn(&reserved.project.id).await;
    let leftover = match &reserved.checkout {
        Some(checkout) => abandon_after_crash(&git, &reserved.project, checkout).await,
        None => None,
    };
    forget(core, &reserved, leftover).await
}

/// The last core's git may still be writing, or clearing up after itself.
async fn abandon_after_crash(git: &Git, project: &Project, checkout: &Checkout) -> Option<String> {
    for _ in 0..SETTLE_ATTEMPTS {
        abandon(git, project, checkout).await;
        tokio::time::sleep(SETTLE_PAUSE).await;
        if worktree(git, project, checkout).is_taken().await.is_ok_and(|is_taken| !is_taken) {
            return None;
        }
    }
    abandon(git, project, checkout).await
}
