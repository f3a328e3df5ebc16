//! Closing a task. Its worktree is kept, or removed so that it can be restored.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use berth_git::{Place, Removal, Worktree};
use berth_process::blocking;
use berth_protocol::api::{
    CloseTask, ClosedTask, Event, RemovalPlan, Session, SessionScope, Task, TaskState,
};
use berth_protocol::{Error, ErrorKind, Home, Result, StopReport};

use super::{Site, find, remove_project_folder_if_empty};
use crate::store::worktrees::{self, Checkout};
use crate::store::{self, tasks as rows};
use crate::{Caller, Core, landing, launches, logging, scripts, sessions, turns};

/// Begins the note on a removal that upkeep is to finish.
pub const STILL_LISTED: &str = "Its files are saved, but git still lists the worktree";

#[derive(Clone, Default)]
struct Outcome {
    /// Why the worktree stays, if it does.
    kept: Option<String>,
    dropped: Vec<String>,
    notes: Vec<String>,
}

pub async fn close(core: &Arc<Core>, caller: &Caller, request: CloseTask) -> Result<ClosedTask> {
    let asked = find(core, &request.task).await?;
    if request.close_children.is_none() && asked.state != TaskState::Closed {
        refuse_with_children(core, &asked).await?;
    }
    let mut closed = close_one(core, caller, asked, request.clone()).await?;
    let mut handled = Vec::new();
    let mut outcome = Ok(());
    while request.close_children == Some(true)
        && let Some(id) = next_descendant(core, &closed.task.id, &mut handled).await?
    {
        let child =
            async { close_one(core, caller, find(core, &id).await?, request.clone()).await };
        outcome = outcome.and(child.await.map(|child| closed.report.merge(child.report)));
    }
    outcome.map(|()| closed)
}

/// The eldest that is open and not yet handled. It looks afresh, since any may start another until
/// it has been stopped.
pub async fn next_descendant(
    core: &Core,
    task: &str,
    handled: &mut Vec<String>,
) -> Result<Option<String>> {
    let task = task.to_owned();
    let open = core.store.call(move |db| store::family::open_descendants(db, &task)).await?;
    let next = open.into_iter().map(|(id, _)| id).find(|id| !handled.contains(id));
    Ok(next.inspect(|id| handled.push(id.clone())))
}

async fn refuse_with_children(core: &Core, task: &Task) -> Result<()> {
    let id = task.id.clone();
    let open = core.store.call(move |db| store::family::open_descendants(db, &id)).await?;
    let names: Vec<_> = open.into_iter().map(|(_, name)| name).collect();
    if names.is_empty() {
        return Ok(());
    }
    let message = format!("the task `{}` has open children: {}", task.name, names.join(", "));
    let remedy = "Say what becomes of them, with --close-children or --leave-children.";
    Err(Error::new(ErrorKind::Conflict, message, remedy))
}

async fn close_one(
    core: &Arc<Core>,
    caller: &Caller,
    asked: Task,
    request: CloseTask,
) -> Result<ClosedTask> {
    core.cancellations.cancel(&asked.id);
    landing::refuse_while_under_way(&asked)?;
    let (_work, _turn) = (core.work.token(), core.queues.turn(&asked.id).await);
    let id = asked.id.clone();
    let drop_if_unmade = move |db: &_| match rows::get(db, &id)? {
        Some(task) if task.state == TaskState::Queued => rows::delete(db, &id).map(|()| true),
        // It was still being created, and has been taken back.
        task => Ok(task.is_none()),
    };
    if core.store.call(drop_if_unmade).await? {
        launches::note_dropped(core, &asked.id);
        core.announce(Event::LaunchesChanged);
        core.announce(Event::TasksChanged);
        let task = Task { state: TaskState::Closed, ..asked };
        return Ok(ClosedTask { task, report: StopReport::default(), dropped: Vec::new() });
    }
    close_held(core, Site::of(core, caller, &asked.id).await?, request).await
}

/// With the task's turn.
pub(super) async fn close_held(
    core: &Arc<Core>,
    site: Site,
    request: CloseTask,
) -> Result<ClosedTask> {
    let (id, keep) = (site.task.id.clone(), request.keep);
    let intent = move |db: &_| {
        rows::mark_closing(db, &id)?;
        Ok((worktrees::choose_to_keep(db, &id, keep)?, store::sessions::unclosed_in_task(db, &id)?))
    };
    let (is_kept, session_ids) = core.store.call(intent).await?;
    core.announce(Event::TasksChanged);
    let closed = async {
        let report = sessions::close_each(core, session_ids).await?;
        let keeps = is_kept && (request.keep || request.release != Some(true));
        Ok((remove_or_keep(core, &site, &request, keeps, &report).await?, report))
    };
    let (closed, id) = (closed.await, site.task.id.clone());
    let confirm = move |db: &_| match closed.clone() {
        Ok((Outcome { kept, dropped, notes }, report)) => {
            rows::mark_closed(db, &id, kept.as_deref())?;
            rows::set_notes(db, &id, &notes)?;
            Ok(Ok(ClosedTask { task: rows::find(db, &id)?, report, dropped }))
        }
        Err(error) => rows::mark_open(db, &id).map(|()| Err(error)),
    };
    core.store
        .insist(&core.closing, confirm)
        .await
        .inspect(|_| core.announce(Event::TasksChanged))?
}

async fn remove_or_keep(
    core: &Arc<Core>,
    site: &Site,
    request: &CloseTask,
    keeps: bool,
    report: &StopReport,
) -> Result<Outcome> {
    logging::failure("taking a task's last snapshot", turns::catch_up(core, site).await);
    let on_disk = site.checkout.as_ref().filter(|it| !it.standing.is_removed);
    let Some((checkout, worktree)) = on_disk.zip(site.worktree()) else {
        return Ok(Outcome::default());
    };
    let folder = folder_for(&core.home, &site.task.id, checkout);
    let removal = Removal { worktree, folder: &folder, name: &name_of(&site.task.id) };
    let mut notes = Vec::new();
    if !removal.has_begun() {
        let kept = if keeps {
            Some("you chose to keep it".to_owned())
        } else {
            reason_to_keep(core, worktree, report).await?
        };
        if kept.is_some() {
            let id = site.task.id.clone();
            core.store.call(move |db| worktrees::intend_removal(db, &id, None, false)).await?;
            return Ok(Outcome { kept, ..Outcome::default() });
        }
        if request.skip_teardown != Some(true) && site.folder().await.is_ok() {
            notes.extend(scripts::tear_down(core, site).await?);
        }
    }
    let deletes_branch = request.delete_branch.unwrap_or(checkout.standing.deletes_branch);
    let _turn = core.queues.turn(&site.project.id).await;
    let dropped = remove(core, &site.task.id, &removal, deletes_branch, &mut notes).await?;
    remove_project_folder_if_empty(checkout).await;
    Ok(Outcome { kept: None, dropped, notes })
}

/// Returns the folders that were dropped.
async fn remove(
    core: &Core,
    task: &str,
    removal: &Removal<'_>,
    deletes_branch: bool,
    notes: &mut Vec<String>,
) -> Result<Vec<String>> {
    let intend = async |folder: Option<PathBuf>| {
        let id = task.to_owned();
        core.store
            .call(move |db| worktrees::intend_removal(db, &id, folder.as_deref(), deletes_branch))
            .await
    };
    intend(Some(removal.folder.to_owned())).await?;
    let dropped = match removal.set_aside().await.map_err(Error::from) {
        Ok(dropped) => dropped,
        Err(error) if removal.has_begun() => {
            notes.push(format!("{STILL_LISTED}, so Berth will try again: {}", error.message));
            return Ok(Vec::new());
        }
        Err(error) => {
            let message = format!(
                "the worktree was not removed, since it could not be saved: {}",
                error.message
            );
            return intend(None).await.and(Err(Error { message, ..error }));
        }
    };
    if deletes_branch {
        notes.extend(
            removal.delete_branch().await.err().map(|error| format!("The branch stays: {error}")),
        );
    }
    Ok(dropped)
}

pub(super) async fn reason_to_keep(
    core: &Core,
    worktree: Worktree<'_>,
    report: &StopReport,
) -> Result<Option<String>> {
    if let Some(survivor) = report.survivors.first() {
        return Ok(Some(format!("{survivor} could not be stopped, and may still write to it")));
    }
    if let Some(session) = session_at_work_in(core, worktree.path).await? {
        return Ok(Some(format!("session {} ({}) still runs in it", session.id, session.name)));
    }
    if !worktree.repository.is_dir() {
        return Ok(None);
    }
    if !worktree.exists().await?
        && let Some(path) = worktree.moved_to().await?
    {
        return Ok(Some(format!("it has been moved to {}", path.display())));
    }
    Ok(worktree.is_locked().await?.then(|| "it is locked with `git worktree lock`".to_owned()))
}

/// One that was started there without belonging to the task.
async fn session_at_work_in(core: &Core, folder: &Path) -> Result<Option<Session>> {
    let (live, folder) = (sessions::list(core, SessionScope::Live).await?, folder.to_owned());
    let is_inside = move |session: &Session| {
        dunce::canonicalize(&session.cwd).is_ok_and(|cwd| cwd.starts_with(&folder))
    };
    Ok(blocking(move || live.into_iter().find(is_inside)).await)
}

/// Where a worktree is set aside. A move is one step only within a file system.
pub fn folder_for(home: &Home, task: &str, checkout: &Checkout) -> PathBuf {
    let is_at_home =
        dunce::canonicalize(home.workplace()).is_ok_and(|own| checkout.path.starts_with(own));
    let beside = || checkout.path.with_file_name(".berth-removed");
    checkout
        .standing
        .set_aside
        .clone()
        .unwrap_or_else(|| if is_at_home { home.removed() } else { beside() }.join(task))
}

pub fn name_of(task: &str) -> String {
    format!("tasks/{task}")
}

pub async fn plan_removal(core: &Core, caller: &Caller, wanted: &str) -> Result<RemovalPlan> {
    let site = Site::of(core, caller, wanted).await?;
    let (Some(worktree), Ok(place)) = (site.worktree(), site.place().await) else {
        return Ok(RemovalPlan::default());
    };
    Ok(RemovalPlan {
        dropped: worktree.rebuildable().await?,
        ..what_it_holds(core, &site, worktree, &place).await?
    })
}

pub(super) async fn what_it_holds(
    core: &Core,
    site: &Site,
    worktree: Worktree<'_>,
    place: &Place,
) -> Result<RemovalPlan> {
    let status = {
        let _walk = core.walks.turn(place.path()).await;
        place.status().await?
    };
    let base = site.base().await?;
    let settled = site.settled_commits(base.as_ref()).await?;
    let mut unlanded = 0;
    // In a rebase, the branch has commits that `HEAD` has yet to get.
    for tip in status.summary.head.into_iter().chain(worktree.branch_tip().await?) {
        unlanded = place.count_beyond(&tip, &settled).await?.max(unlanded);
    }
    Ok(RemovalPlan { dropped: Vec::new(), uncommitted: status.files, unlanded })
}
