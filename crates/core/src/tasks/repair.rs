//! Mending an open task's worktree, and following a repository that has been moved.

use std::sync::Arc;

use berth_git::{Merged, Place, Worktree, paths};
use berth_protocol::api::{ClosedTasks, Damage, Event, MoveProject, Project, Task};
use berth_protocol::{Error, ErrorKind, Result};

use super::furnish::furnish;
use super::restore::look_again;
use super::{Site, find, list, refuse_unless_open};
use crate::agents::Context;
use crate::store::{self, tasks as rows, worktrees};
use crate::{Caller, Core, projects};

pub async fn repair(core: &Core, caller: &Caller, wanted: &str) -> Result<Task> {
    let id = find(core, wanted).await?.id;
    let (_work, _turn) = (core.work.token(), core.queues.turn(&id).await);
    let site = Site::of(core, caller, &id).await?;
    refuse_unless_open(&site.task)?;
    let _project_turn = core.queues.turn(&site.project.id).await;
    let notes = match (site.damage().await, site.worktree()) {
        (None, _) => {
            let had_lock = site.place().await?.remove_stale_locks().await?;
            // It is told once, since nothing is amiss afterwards.
            let notes =
                Vec::from_iter(had_lock.then(|| "The lock that git had left was removed.".into()));
            return Ok(Task { notes, ..look_again(core, caller, &id).await? });
        }
        (Some(_), _) if !site.project.path.is_dir() => {
            return Err(site.damaged(Damage::RepositoryMissing));
        }
        (Some(Damage::FolderMissing), Some(worktree)) => make_again(core, &site, worktree).await?,
        (Some(_), Some(worktree)) => link_again(core, &site, worktree).await?,
        (Some(damage), None) => return Err(site.damaged(damage)),
    };
    let task = id.clone();
    core.store.call(move |db| rows::set_notes(db, &task, &notes)).await?;
    look_again(core, caller, &id).await
}

async fn make_again(core: &Core, site: &Site, worktree: Worktree<'_>) -> Result<Vec<String>> {
    let id = site.task.id.clone();
    if let Some(path) = worktree.moved_to().await? {
        let note = format!("It had been moved to {}.", path.display());
        return core
            .store
            .call(move |db| worktrees::set_path(db, &id, &path))
            .await
            .map(|()| vec![note]);
    }
    mend(site, worktree).await?;
    refill(core, site, worktree).await
}

async fn link_again(core: &Core, site: &Site, worktree: Worktree<'_>) -> Result<Vec<String>> {
    let (was_on_record, place) = (worktree.is_on_record().await?, worktree.place());
    mend(site, worktree).await?;
    // The folder was deleted, and a program that still ran has made one of that name.
    if place.has_no_tracked_file().await? {
        place.check_out_index().await?;
        return refill(core, site, worktree).await;
    }
    let (mut notes, lost) = (Vec::new(), place.unlink_lost_submodules().await?);
    if !was_on_record {
        notes.push(format!(
            "Git had lost its index and `HEAD`, so it is on `{}` with nothing staged.",
            worktree.branch
        ));
    }
    if !lost.is_empty() {
        notes.push(format!("Git had lost the history of {}, whose files stay. Move them aside, and run `git submodule update`.", paths::some_of(&lost)));
    }
    Ok(notes)
}

fn latest(site: &Site) -> String {
    format!("refs/berth/{}", site.pin("latest"))
}

async fn mend(site: &Site, worktree: Worktree<'_>) -> Result<()> {
    let last_head = site.repository()?.commit(&format!("{}^", latest(site))).await?;
    let beginning = site.checkout.as_ref().map(|it| it.base_commit.clone());
    Ok(worktree.repair(last_head.or(beginning).as_deref()).await?)
}

/// For a folder that has only the files of its index.
async fn refill(core: &Core, site: &Site, worktree: Worktree<'_>) -> Result<Vec<String>> {
    let (furnished, id) = (furnish(worktree).await, site.task.id.clone());
    let source = match apply_snapshot(&worktree.place(), &latest(site)).await? {
        true => "its last snapshot. Ignored files and later edits are not in it",
        false => "what was committed or staged. Its turns may hold more",
    };
    let mut notes = vec![format!("Its folder was made again from {source}.")];
    let sessions = core.store.call(move |db| store::sessions::unclosed_in_task(db, &id)).await?;
    if !sessions.is_empty() {
        notes
            .push("Its sessions are still in the deleted folder, until they are restarted.".into());
    }
    Ok([notes, furnished].concat())
}

/// Returns false if there is none, or if it conflicts with a later commit.
async fn apply_snapshot(place: &Place, snapshot: &str) -> Result<bool> {
    let Some(parent) = place.commit(&format!("{snapshot}^")).await? else { return Ok(false) };
    let now = place.snapshot().await?;
    let from = if now.head.as_ref() == Some(&parent) { place.staged_tree().await? } else { parent };
    match place.carry_change(&from, snapshot, &now.tree).await? {
        Merged::Clean(tree) => Ok(now.switch_to(&tree).await.map(|()| true)?),
        Merged::Conflicted(_) => Ok(false),
    }
}

pub async fn move_project(
    core: &Arc<Core>,
    caller: &Caller,
    request: MoveProject,
) -> Result<Project> {
    let git = Context::without_waiting(core, caller).await.git();
    let root = projects::locate(&git, &request.path).await?.root;
    let project = core.store.call(move |db| store::projects::find(db, &request.project)).await?;
    let _turn = core.queues.turn(&project.id).await;
    let mut sites = Vec::new();
    for task in
        list(core, ClosedTasks::Kept).await?.iter().filter(|task| task.project == project.id)
    {
        sites.push(Site::of(core, caller, &task.id).await?);
    }
    let moved: Vec<_> = sites
        .iter()
        .filter_map(Site::worktree)
        .map(|it| Worktree { repository: &root, ..it })
        .collect();
    let mut known = Vec::new();
    for &worktree in &moved {
        known.extend(worktree.is_on_record().await?.then_some(worktree));
    }
    if known.is_empty() && !moved.is_empty() {
        let message = format!("{} knows none of the project's worktrees", root.display());
        return Err(Error::new(
            ErrorKind::Invalid,
            message,
            "Name the folder that the repository itself was moved to.",
        ));
    }
    for worktree in known.into_iter().filter(|worktree| worktree.path.is_dir()) {
        worktree.repair(None).await?;
    }
    let (old, path) = (project.clone(), root.clone());
    core.store.call(move |db| store::projects::set_path(db, &old, &path)).await?;
    for site in &sites {
        look_again(core, caller, &site.task.id).await?;
    }
    core.announce(Event::ProjectsChanged);
    Ok(Project { path: root, ..project })
}
