use std::path::{Path, PathBuf};

use berth_protocol::api::{ClosedTasks, Kept, Task};
use berth_protocol::{Error, ErrorKind};
use rusqlite::{Connection, Row, params};

use super::{Stored, Word, all, column, now, unsigned};
use crate::{ids, paths};

const SELECT: &str = "
    SELECT tasks.*, branch, base, kept_by_user, kept_reason, coalesce(worktrees.path, projects.path) AS path
    FROM tasks JOIN projects ON projects.id = tasks.project LEFT JOIN worktrees ON worktrees.task = tasks.id";

#[derive(Clone)]
pub struct Checkout {
    pub path: PathBuf,
    pub branch: String,
    pub base: String,
    pub base_commit: String,
}

pub fn list(db: &Connection, closed: ClosedTasks) -> Stored<Vec<Task>> {
    let filter = match closed {
        ClosedTasks::None => "state != 'closed'",
        ClosedTasks::Kept => "state != 'closed' OR kept_reason IS NOT NULL",
        ClosedTasks::All => "true",
    };
    all(db, &format!("{SELECT} WHERE {filter} ORDER BY tasks.rowid"), [], read)
}

pub fn get(db: &Connection, id: &str) -> Stored<Option<Task>> {
    Ok(all(db, &format!("{SELECT} WHERE tasks.id = ?1"), [id], read)?.pop())
}

/// By its id; else the name of an open task; else of a closed one; else the start of an id.
pub fn find(db: &Connection, wanted: &str) -> Stored<Task> {
    let mut found = Vec::new();
    for test in [
        "id = ?1",
        "name = ?1 AND state != 'closed'",
        "name = ?1",
        "length(?1) > 2 AND instr(id, ?1) = 1",
    ] {
        if found.is_empty() {
            found = column(db, &format!("SELECT id FROM tasks WHERE {test} LIMIT 2"), [wanted])?;
        }
    }
    let id = ids::only_match("task", wanted, found, "berth task ls --all")?;
    Ok(db.query_one(&format!("{SELECT} WHERE tasks.id = ?1"), [id], read)?)
}

pub fn is_name_taken(db: &Connection, project: &str, name: &str) -> Stored<bool> {
    let sql = "SELECT 1 FROM tasks WHERE project = ?1 AND name = ?2 AND state != 'closed'";
    Ok(db.prepare_cached(sql)?.exists([project, name])?)
}

/// Whether a worktree that is on disk, or is about to be, has this folder or this branch.
pub fn is_place_taken(db: &Connection, project: &str, path: &Path, branch: &str) -> Stored<bool> {
    let sql = "SELECT 1 FROM worktrees WHERE removed_at IS NULL AND (path = ?2 OR project = ?1 AND branch = ?3)";
    Ok(db.prepare_cached(sql)?.exists([project, &paths::text(path)?, branch])?)
}

pub fn insert(
    db: &Connection,
    id: &str,
    project: &str,
    name: &str,
    prompt: Option<&str>,
) -> Stored<()> {
    refuse_taken_name(db, project, name)?;
    let sql = "INSERT INTO tasks (id, project, name, state, prompt, created_at) VALUES (?1, ?2, ?3, 'creating', ?4, ?5)";
    db.execute(sql, params![id, project, name, prompt, now()])?;
    Ok(())
}

pub fn insert_checkout(
    db: &Connection,
    task: &str,
    project: &str,
    checkout: &Checkout,
) -> Stored<()> {
    let Checkout { path, branch, base, base_commit } = checkout;
    let sql = "INSERT INTO worktrees (task, project, path, branch, base, base_commit) VALUES (?1, ?2, ?3, ?4, ?5, ?6)";
    db.execute(sql, params![task, project, paths::text(path)?, branch, base, base_commit])?;
    Ok(())
}

/// The task's worktree, unless it has none or it has been removed.
pub fn checkout(db: &Connection, task: &str) -> Stored<Option<Checkout>> {
    let read = |row: &Row| {
        let (path, branch): (String, _) = (row.get("path")?, row.get("branch")?);
        Ok(Checkout {
            path: path.into(),
            branch,
            base: row.get("base")?,
            base_commit: row.get("base_commit")?,
        })
    };
    Ok(all(db, "SELECT * FROM worktrees WHERE task = ?1 AND removed_at IS NULL", [task], read)?
        .pop())
}

pub fn rename(db: &Connection, task: &Task, name: &str) -> Stored<()> {
    if name != task.name {
        refuse_taken_name(db, &task.project, name)?;
    }
    db.execute("UPDATE tasks SET name = ?2 WHERE id = ?1", [&task.id, name])?;
    Ok(())
}

pub fn mark_open(db: &Connection, id: &str) -> Stored<()> {
    db.execute("UPDATE tasks SET state = 'open' WHERE id = ?1 AND state != 'closed'", [id])?;
    db.execute(
        "UPDATE worktrees SET kept_by_user = 0 WHERE task = ?1 AND kept_reason IS NULL",
        [id],
    )?;
    Ok(())
}

/// Returns whether the user has chosen to keep the worktree, now or before.
pub fn mark_closing(db: &Connection, id: &str, keep: bool) -> Stored<bool> {
    db.execute("UPDATE tasks SET state = 'closing' WHERE id = ?1 AND state = 'open'", [id])?;
    let sql = "UPDATE worktrees SET kept_by_user = kept_by_user OR ?2 WHERE task = ?1 AND removed_at IS NULL
               RETURNING kept_by_user";
    Ok(column(db, sql, params![id, keep])?.contains(&true))
}

pub fn is_being_removed(db: &Connection, id: &str) -> Stored<bool> {
    Ok(db.prepare_cached("SELECT 1 FROM worktrees WHERE task = ?1 AND removing")?.exists([id])?)
}

pub fn mark_removing(db: &Connection, id: &str) -> Stored<()> {
    db.execute("UPDATE worktrees SET removing = 1 WHERE task = ?1", [id])?;
    Ok(())
}

/// With no reason to keep it, the worktree has been removed.
pub fn mark_closed(db: &Connection, id: &str, kept_reason: Option<&str>) -> Stored<()> {
    let sql =
        "UPDATE tasks SET state = 'closed', closed_at = coalesce(closed_at, ?2) WHERE id = ?1";
    db.execute(sql, params![id, now()])?;
    let sql = "UPDATE worktrees SET kept_reason = ?2, removed_at = iif(?2 IS NULL, ?3, NULL)
               WHERE task = ?1 AND removed_at IS NULL";
    db.execute(sql, params![id, kept_reason, now()])?;
    Ok(())
}

pub fn delete(db: &Connection, id: &str) -> Stored<()> {
    db.execute("DELETE FROM tasks WHERE id = ?1", [id])?;
    Ok(())
}

fn refuse_taken_name(db: &Connection, project: &str, name: &str) -> Stored<()> {
    if is_name_taken(db, project, name)? {
        let message = format!("this project already has a task named `{name}`");
        return Err(Error::new(
            ErrorKind::Conflict,
            message,
            "Choose another name, or close that task.",
        )
        .into());
    }
    Ok(())
}

fn read(row: &Row) -> rusqlite::Result<Task> {
    let branch: Option<String> = row.get("branch")?;
    let by_user = row.get::<_, Option<bool>>("kept_by_user")? == Some(true);
    Ok(Task {
        id: row.get("id")?,
        project: row.get("project")?,
        name: row.get("name")?,
        state: row.get::<_, Word<_>>("state")?.0,
        prompt: row.get("prompt")?,
        in_place: branch.is_none(),
        branch,
        base: row.get("base")?,
        worktree: row.get::<_, String>("path")?.into(),
        kept: row.get::<_, Option<String>>("kept_reason")?.map(|reason| Kept { by_user, reason }),
        created_at: unsigned(row, "created_at")?.unwrap_or_default(),
        closed_at: unsigned(row, "closed_at")?,
    })
}
