//! Closing a task. Its branch always stays, and so does a worktree with anything to lose.

use std::path::Path;
use std::sync::Arc;

use berth_git::{Unsaved, Worktree};
use berth_process::blocking;
use berth_protocol::api::{ClosedTask, Event, Session, SessionScope, Task, TaskState};
use berth_protocol::{Result, StopReport};

use super::{checkout_of, find, remove_project_folder_if_empty, worktree};
use crate::agents::Context;
use crate::store::{self, tasks as rows};
use crate::{Caller, Core, sessions};

pub async fn close(
    core: &Arc<Core>,
    caller: &Caller,
    wanted: &str,
    keep: bool,
) -> Result<ClosedTask> {
    let asked = find(core, wanted).await?;
    core.creations.cancel(&asked.id);
    let (_work, _turn) = (core.work.token(), core.queues.turn(&asked.id).await);
    let id = asked.id.clone();
    let Some(task) = core.store.call(move |db| rows::get(db, &id)).await? else {
        // It was still being created, and has been taken back.
        return Ok(ClosedTask {
            task: Task { state: TaskState::Closed, ..asked },
            report: StopReport::default(),
        });
    };

    let id = task.id.clone();
    let intent = move |db: &_| {
        Ok((rows::mark_closing(db, &id, keep)?, store::sessions::unclosed_in_task(db, &id)?))
    };
    let (keep, session_ids) = core.store.call(intent).await?;
    core.announce(Event::TasksChanged);
    let closed = async {
        let report = sessions::close_each(core, session_ids).await?;
        Ok((remove_or_keep(core, caller, &task, keep, &report).await?, report))
    };
    let (closed, id) = (closed.await, task.id.clone());
    let confirm = move |db: &_| match closed {
        Ok((kept_reason, report)) => {
            rows::mark_closed(db, &id, kept_reason.as_deref())?;
            Ok(Ok(ClosedTask { task: rows::find(db, &id)?, report }))
        }
        Err(error) => rows::mark_open(db, &id).map(|()| Err(error)),
    };
    core.store.call(confirm).await.inspect(|_| core.announce(Event::TasksChanged))?
}

/// Returns why the worktree stays, if it does.
async fn remove_or_keep(
    core: &Core,
    caller: &Caller,
    task: &Task,
    keep: bool,
    report: &StopReport,
) -> Result<Option<String>> {
    let (project, Some(checkout)) = checkout_of(core, task).await? else { return Ok(None) };
    if keep {
        return Ok(Some("you chose to keep it".to_owned()));
    }
    if let Some(survivor) = report.survivors.first() {
        return Ok(Some(format!("{survivor} could not be stopped, and may still write to it")));
    }
    if let Some(session) = session_at_work_in(core, &checkout.path).await? {
        return Ok(Some(format!("session {} ({}) still runs in it", session.id, session.name)));
    }
    let git = Context::without_waiting(core, caller).await.git();
    let _turn = core.queues.turn(&project.id).await;
    let removal =
        remove_if_nothing_is_lost(core, &task.id, worktree(&git, &project, &checkout)).await;
    remove_project_folder_if_empty(&checkout).await;
    Ok(match removal {
        Ok(unsaved) => unsaved.map(|unsaved| unsaved.to_string()),
        Err(error) => Some(format!("it could not be checked or removed: {}", error.message)),
    })
}

/// One that was started there without belonging to the task.
async fn session_at_work_in(core: &Core, folder: &Path) -> Result<Option<Session>> {
    let (live, folder) = (sessions::list(core, SessionScope::Live).await?, folder.to_owned());
    let is_inside = move |session: &Session| {
        dunce::canonicalize(&session.cwd).is_ok_and(|cwd| cwd.starts_with(&folder))
    };
    Ok(blocking(move || live.into_iter().find(is_inside)).await)
}

async fn remove_if_nothing_is_lost(
    core: &Core,
    task: &str,
    worktree: Worktree<'_>,
) -> Result<Option<Unsaved>> {
    let (asked, marked) = (task.to_owned(), task.to_owned());
    let was_being_removed = core.store.call(move |db| rows::is_being_removed(db, &asked)).await?;
    // A shutdown may cut the check short, and not the removal.
    let checking = Worktree { git: &worktree.git.until(core.closing.clone()), ..worktree };
    let unsaved = checking.unsaved(was_being_removed).await?;
    if unsaved.is_none() {
        core.store.call(move |db| rows::mark_removing(db, &marked)).await?;
        worktree.remove(was_being_removed).await?;
    }
    Ok(unsaved)
}
