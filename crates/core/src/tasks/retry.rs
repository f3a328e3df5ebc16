//! Removing a worktree that was kept only because something stood in the way. Nobody is there to
//! ask, so whatever might be work keeps it. The caller holds the task's turn.

use std::sync::Arc;

use berth_git::Removal;
use berth_protocol::api::{CloseTask, Damage, Event, TaskState};
use berth_protocol::{Result, StopReport};

use super::Site;
use super::close::{close_held, name_of, reason_to_keep, what_it_holds};
use crate::{Core, store};

/// Completes "it stays because ...".
pub async fn reason_not_to_retry(core: &Core, site: &Site) -> Result<Option<String>> {
    let is_failed = site.task.state == TaskState::Closed
        && site.task.kept.as_ref().is_some_and(|it| !it.by_user);
    let Some(worktree) = site.worktree().filter(|_| is_failed) else {
        return Ok(Some("it is open, or you chose to keep it".to_owned()));
    };
    let damage = site.damage().await;
    if damage == Some(Damage::RepositoryMissing) || !site.project.path.is_dir() {
        return Err(site.damaged(Damage::RepositoryMissing));
    }
    let id = site.task.id.clone();
    let reports = core.store.call(move |db| store::sessions::reports_in(db, &id)).await?;
    let mut survivors: Vec<_> = reports.into_iter().flat_map(|report| report.survivors).collect();
    survivors.retain(|process| berth_process::tree::is_running(process.pid));
    let obstacle =
        reason_to_keep(core, worktree, &StopReport { survivors, spared: Vec::new() }).await?;
    match damage {
        _ if obstacle.is_some() => Ok(obstacle),
        None => what_it_holds(core, site, worktree, &site.place().await?)
            .await
            .map(|it| unsaved_work(it.uncommitted, it.unlanded)),
        Some(Damage::FolderMissing) if !worktree.exists().await? => Ok(None),
        Some(_) => Ok(Some("git cannot tell what is in it".to_owned())),
    }
}

pub fn unsaved_work(uncommitted: u32, unlanded: u32) -> Option<String> {
    match (uncommitted, unlanded) {
        (0, 0) => None,
        (0, _) => Some("it has commits of its own".to_owned()),
        _ => Some("it has uncommitted files".to_owned()),
    }
}

/// Returns whether it has been removed.
pub async fn retry_removal(core: &Arc<Core>, site: Site) -> Result<bool> {
    if reason_not_to_retry(core, &site).await?.is_some() {
        return Ok(false);
    }
    // Its branch is never deleted unasked.
    let request = CloseTask {
        task: site.task.id.clone(),
        delete_branch: Some(false),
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
