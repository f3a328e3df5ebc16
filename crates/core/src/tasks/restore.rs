//! Opening a closed task again.

use berth_git::Removal;
use berth_process::{blocking, tree};
use berth_protocol::api::{Damage, Event, Task, TaskState};
use berth_protocol::{Error, ErrorKind, Result};

use super::close::name_of;
use super::{Site, find};
use crate::store::{tasks as rows, worktrees};
use crate::{Caller, Core, logging, turns};

pub async fn restore(core: &Core, caller: &Caller, wanted: &str) -> Result<Task> {
    let id = find(core, wanted).await?.id;
    let (_work, _turn) = (core.work.token(), core.queues.turn(&id).await);
    let site = Site::of(core, caller, &id).await?;
    if site.task.state != TaskState::Closed {
        return Ok(site.task);
    }
    let _project_turn = core.queues.turn(&site.project.id).await;
    let (name, standing) = (name_of(&id), site.checkout.as_ref().map(|it| &it.standing));
    let folder = standing.filter(|it| !it.is_purging).and_then(|it| it.set_aside.as_deref());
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
    core.store.insist(&core.closing, confirm).await?;
    if let Some(removal) = removal {
        let cleared = async { removal.purge().await.and(removal.unpin().await) };
        logging::failure("clearing up after a restore", cleared.await.map_err(Error::from));
    }
    logging::failure(
        "taking a snapshot",
        turns::catch_up(core, &Site::of(core, caller, &id).await?).await,
    );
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

pub(super) async fn look_again(core: &Core, caller: &Caller, id: &str) -> Result<Task> {
    let (damage, task) = (Site::of(core, caller, id).await?.damage().await, id.to_owned());
    let task = core
        .store
        .call(move |db| rows::set_damage(db, &task, damage).and_then(|_| rows::find(db, &task)))
        .await?;
    core.announce(Event::TasksChanged);
    core.lookers.wake(id);
    Ok(task)
}
