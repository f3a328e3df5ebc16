//! Opening a closed task again, and mending an open one.

use std::sync::Arc;

use berth_git::{Removal, Worktree};
use berth_process::{blocking, tree};
use berth_protocol::api::{ClosedTasks, Damage, Event, MoveProject, Project, Task, TaskState};
use berth_protocol::{Error, ErrorKind, Result};

use super::close::name_of;
use super::furnish::furnish;
use super::{Site, find, list, refuse_unless_open};
use crate::agents::Context;
use crate::store::{self, tasks as rows, worktrees};
use crate::{Caller, Core, logging, projects};

pub async fn restore(core: &Core, caller: &Caller, wanted: &str) -> Result<Task> {
    let id = find(core, wanted).await?.id;
    let (_work, _turn) = (core.work.token(), core.queues.turn(&id).await);
    let site = Site::of(core, caller, &id).await?;
    if site.task.state != TaskState::Closed {
        return Ok(site.task);
    }
    let _project_turn = core.queues.turn(&site.project.id).await;
    let (name, standing) = (name_of(&id), site.checkout.as_ref().map(|it| &it.standing));
    let folder = standing.and_then(|it| it.set_aside.as_deref());
    let removal = site.worktree().zip(folder).map(|(worktree, folder)| Removal {
        worktree,
        folder,
        name: &name,
    });
    let new_branch = match &removal {
        Some(removal) => bring_back(core, &site, removal).await?,
        None if standing.is_some_and(|it| it.is_removed) => {
            let message = format!("the worktree of `{}` can no longer be restored", site.task.name);
            return Err(Error::new(
                ErrorKind::NotFound,
                message,
                "Start a new task on its branch.",
            ));
        }
        None => None,
    };
    let (task, in_use) = (site.task.clone(), blocking(tree::ports_in_use).await);
    let confirm = move |db: &_| {
        let note =
            |branch| format!("Its branch has moved on or is in use, so it is now on `{branch}`.");
        rows::set_notes(db, &task.id, Vec::from_iter(new_branch.as_ref().map(note)).as_slice())?;
        worktrees::mark_restored(db, &task.id, new_branch.as_deref())?;
        rows::reopen(db, &task)?;
        rows::give_ports(db, &task.id, &in_use)
    };
    core.store.call(confirm).await?;
    if let Some(removal) = removal {
        logging::failure("clearing up after a restore", removal.purge().await.map_err(Error::from));
    }
    core.announce(Event::ProjectsChanged);
    look_again(core, caller, &id).await
}

/// Returns the branch that it is on now, if that is not its own.
async fn bring_back(core: &Core, site: &Site, removal: &Removal<'_>) -> Result<Option<String>> {
    if !site.project.path.is_dir() {
        return Err(site.damaged(Damage::RepositoryMissing));
    }
    let intend = async |intends| {
        let id = site.task.id.clone();
        core.store.call(move |db| worktrees::intend_restore(db, &id, intends)).await
    };
    intend(true).await?;
    match removal.bring_back().await {
        Err(error) if removal.has_begun() => intend(false).await.and(Err(error.into())),
        restored => Ok(restored?),
    }
}

async fn look_again(core: &Core, caller: &Caller, id: &str) -> Result<Task> {
    let (damage, task) = (Site::of(core, caller, id).await?.damage().await, id.to_owned());
    let task = core
        .store
        .call(move |db| rows::set_damage(db, &task, damage).and_then(|_| rows::find(db, &task)))
        .await?;
    core.announce(Event::TasksChanged);
    core.lookers.wake(id);
    Ok(task)
}

pub async fn repair(core: &Core, caller: &Caller, wanted: &str) -> Result<Task> {
    let id = find(core, wanted).await?.id;
    let (_work, _turn) = (core.work.token(), core.queues.turn(&id).await);
    let site = Site::of(core, caller, &id).await?;
    refuse_unless_open(&site.task)?;
    let _project_turn = core.queues.turn(&site.project.id).await;
    let notes = match (site.damage().await, site.worktree()) {
        (None, _) => {
            let had_lock = site.place().await?.remove_stale_lock().await?;
            // It is told once, since nothing is amiss afterwards.
            let notes =
                Vec::from_iter(had_lock.then(|| "Git's lock on its index was removed.".into()));
            return Ok(Task { notes, ..look_again(core, caller, &id).await? });
        }
        (Some(_), _) if !site.project.path.is_dir() => {
            return Err(site.damaged(Damage::RepositoryMissing));
        }
        (Some(Damage::FolderMissing), Some(worktree)) => make_again(core, &site, worktree).await?,
        (Some(_), Some(worktree)) => worktree.repair().await.map(|()| Vec::new())?,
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
    worktree.repair().await?;
    let mut notes = furnish(worktree).await;
    let (place, latest) = (worktree.place(), format!("refs/berth/{}", site.pin("latest")));
    let now = place.snapshot().await?;
    // One from before the last commit would take that back.
    let source = match place.commit(&format!("{latest}^")).await? {
        parent @ Some(_) if parent == now.head => {
            now.switch_to(&place.tree_of(&latest).await?).await.map(|()| "its last snapshot")?
        }
        _ => "what was committed or staged",
    };
    notes.insert(
        0,
        format!(
            "Its folder was made again from {source}. Ignored files and later edits are not in it."
        ),
    );
    let sessions = core.store.call(move |db| store::sessions::unclosed_in_task(db, &id)).await?;
    if !sessions.is_empty() {
        notes
            .push("Its sessions are still in the deleted folder, until they are restarted.".into());
    }
    Ok(notes)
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
        worktree.repair().await?;
    }
    let (old, path) = (project.clone(), root.clone());
    core.store.call(move |db| store::projects::set_path(db, &old, &path)).await?;
    for site in &sites {
        look_again(core, caller, &site.task.id).await?;
    }
    core.announce(Event::ProjectsChanged);
    Ok(Project { path: root, ..project })
}
