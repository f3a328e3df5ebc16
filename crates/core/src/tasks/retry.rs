//! Removing a worktree that was kept only because something stood in the way. Nobody is there to
//! ask, so whatever might be work keeps it. The caller holds the task's turn.

use std::sync::Arc;

use berth_git::{Removal, Worktree};
use berth_protocol::api::{CloseTask, Damage, Event, TaskState};
use berth_protocol::{Result, StopReport};

use super::Site;
use super::close::{close_held, name_of, reason_to_keep, what_it_holds};
use crate::{Core, store};

/// Why an orphan is on disk, once it has been given a record.
pub const NO_RECORD: &str = "Berth had no record of it";

/// Completes "it stays because ...".
pub async fn reason_not_to_retry(core: &Core, site: &Site) -> Result<Option<String>> {
    let is_failed = site.task.state == TaskState::Closed
        && site.task.kept.as_ref().is_some_and(|it| !it.by_user);
    let Some(worktree) = site.worktree().filter(|_| is_failed) else {
        return Ok(Some("it is open, or you chose to keep it".to_owned()));
    };
    let damage = site.damage().await;
    if damage == Some(Damage::RepositoryMissing) || !site.project.path.is_dir() {
        let id = site.project.id.clone();
        return match core.store.call(move |db| store::expiry::is_project_listed(db, &id)).await? {
            true => Err(site.damaged(Damage::RepositoryMissing)),
            false => Ok(Some("its repository is gone. `berth task release` removes it".to_owned())),
        };
    }
    let id = site.task.id.clone();
    let reports = core.store.call(move |db| store::sessions::reports_in(db, &id)).await?;
    let mut survivors: Vec<_> = reports.into_iter().flat_map(|report| report.survivors).collect();
    survivors.retain(|process| berth_process::tree::is_running(process.pid));
    let obstacle =
        reason_to_keep(core, worktree, &StopReport { survivors, spared: Vec::new() }).await?;
    match damage {
        _ if obstacle.is_some() => Ok(obstacle),
        None => {
            let holds = what_it_holds(core, site, worktree, &site.place().await?).await?;
            let is_orphan = site.task.kept.as_ref().is_some_and(|it| it.reason == NO_RECORD);
            unsaved_work(worktree, holds.uncommitted, holds.unlanded, is_orphan).await
        }
        // Its disk may only be away.
        Some(Damage::FolderMissing) => Ok(Some("its folder is missing".to_owned())),
        Some(_) => Ok(Some("git cannot tell what is in it".to_owned())),
    }
}

/// Whoever closed a task has agreed to its ignored files' going. Nobody has for an orphan's.
pub async fn unsaved_work(
    worktree: Worktree<'_>,
    uncommitted: u32,
    unlanded: u32,
    is_orphan: bool,
) -> Result<Option<String>> {
    let work = match (uncommitted, unlanded) {
        (1.., _) => Some("it has uncommitted files"),
        (_, 1..) => Some("it has commits of its own"),
        _ => match worktree.unseen().await? {
            unseen if unseen.has_repository => Some("it holds a submodule or another repository"),
            unseen if unseen.has_hidden_file => {
                Some("it has a file whose changes git does not show")
            }
            unseen => (is_orphan && unseen.has_ignored_file).then_some("it has ignored files"),
        },
    };
    Ok(work.map(str::to_owned))
}

/// Returns whether it has been removed.
pub async fn retry_removal(core: &Arc<Core>, site: Site) -> Result<bool> {
    if reason_not_to_retry(core, &site).await?.is_some() {
        return Ok(false);
    }
    // No branch is deleted unasked, and no script run: the user may have refused it.
    let request = CloseTask {
        task: site.task.id.clone(),
        delete_branch: Some(false),
        skip_teardown: Some(true),
        ..CloseTask::default()
    };
    Ok(close_held(core, site, request).await?.task.kept.is_none())
}

/// For one whose files are saved, and which git still lists.
pub async fn finish_removal(core: &Core, site: &Site) -> Result<bool> {
    let folder = site.checkout.as_ref().and_then(|it| it.standing.set_aside.as_deref());
    let Some((worktree, folder)) =
        site.worktree().zip(folder).filter(|_| site.task.state == TaskState::Closed)
    else {
        return Ok(false);
    };
    let (_turn, id) = (core.queues.turn(&site.project.id).await, site.task.id.clone());
    let removal = Removal { worktree, folder, name: &name_of(&id) };
    if removal.is_half_done().await? {
        removal.set_aside().await?;
    }
    core.store.call(move |db| store::tasks::set_notes(db, &id, &[])).await?;
    core.announce(Event::TasksChanged);
    Ok(true)
}
