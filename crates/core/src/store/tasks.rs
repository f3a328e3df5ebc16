use std::collections::HashSet;
use std::ops::Range;

use berth_protocol::api::{
    ClosedTasks, Damage, Kept, Parent, Setup, Task, TaskState, UpkeepSettings,
};
use berth_protocol::clock::DAY;
use berth_protocol::{Error, ErrorKind};
use rusqlite::{Connection, Row, params};

use super::{Json, Stored, Word, all, column, now, unsigned};
use crate::ids;

/// Above the ports that servers take by habit, and below those that systems hand out.
const PORTS: Range<u16> = 20_000..32_000;
const PORTS_EACH: u16 = 10;

const SELECT: &str = "
    SELECT tasks.*, branch, base, kept_by_user, kept_reason, coalesce(worktrees.path, projects.path) AS path,
        iif(set_aside IS NULL OR is_purging, NULL, worktrees.removed_at) AS set_aside_at,
           (SELECT value ->> '$.upkeep.removed_days' FROM window_state WHERE name = 'settings') AS removed_days,
        (SELECT landing FROM landings WHERE task = tasks.id ORDER BY rowid DESC LIMIT 1) AS landing,
        (SELECT json_group_array(json_object('task', other, 'files', json(files))) FROM clashes WHERE task = tasks.id) AS clashes
    FROM tasks JOIN projects ON projects.id = tasks.project LEFT JOIN worktrees ON worktrees.task = tasks.id";

pub fn list(db: &Connection, closed: ClosedTasks) -> Stored<Vec<Task>> {
    // Closed tasks stay for good, so each part has an index of its own.
    let open = "SELECT id FROM tasks INDEXED BY tasks_open_by_name WHERE state != 'closed'";
    let kept = "UNION ALL SELECT task FROM worktrees WHERE kept_reason IS NOT NULL";
    let removed = "UNION ALL SELECT task FROM worktrees WHERE set_aside IS NOT NULL";
    let filter = match closed {
        ClosedTasks::None => format!("tasks.id IN ({open})"),
        ClosedTasks::Kept => format!("tasks.id IN ({open} {kept})"),
        ClosedTasks::Restorable => format!("tasks.id IN ({open} {kept} {removed})"),
        ClosedTasks::All => "true".to_owned(),
    };
    all(db, &format!("{SELECT} WHERE {filter} ORDER BY +tasks.rowid"), [], read)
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

/// For a worktree that has been found with no task.
pub fn insert_closed(db: &Connection, id: &str, project: &str, name: &str) -> Stored<()> {
    let sql = "INSERT INTO tasks (id, project, name, state, created_at, closed_at) VALUES (?1, ?2, ?3, 'closed', ?4, ?4)";
    db.execute(sql, params![id, project, name, now()])?;
    Ok(())
}

/// At random, so that another Berth on this machine is unlikely to choose the same.
pub fn give_ports(db: &Connection, id: &str, in_use: &HashSet<u16>) -> Stored<()> {
    let taken: Vec<u16> =
        column(db, "SELECT first_port FROM tasks WHERE first_port IS NOT NULL", [])?;
    let is_free = |first: &u16| {
        !taken.contains(first) && (*first..first + PORTS_EACH).all(|port| !in_use.contains(&port))
    };
    let free: Vec<u16> = PORTS.step_by(PORTS_EACH.into()).filter(is_free).collect();
    db.execute(
        "UPDATE tasks SET first_port = ?2 WHERE id = ?1",
        params![id, fastrand::choice(free)],
    )?;
    Ok(())
}

pub fn set_notes(db: &Connection, id: &str, notes: &[String]) -> Stored<()> {
    db.execute("UPDATE tasks SET notes = ?2 WHERE id = ?1", params![id, Json(notes)])?;
    Ok(())
}

/// Returns whether that was news.
pub fn set_damage(db: &Connection, id: &str, damage: Option<Damage>) -> Stored<bool> {
    let sql = "UPDATE tasks SET damage = ?2 WHERE id = ?1 AND state = 'open' AND damage IS NOT ?2";
    Ok(db.execute(sql, params![id, damage.map(Word)])? > 0)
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
    super::launches::delete(db, id)
}

pub fn mark_closing(db: &Connection, id: &str) -> Stored<()> {
    db.execute("UPDATE tasks SET state = 'closing' WHERE id = ?1 AND state = 'open'", [id])?;
    Ok(())
}

/// With no reason to keep it, the worktree has been removed.
pub fn mark_closed(db: &Connection, id: &str, kept_reason: Option<&str>) -> Stored<()> {
    let sql =
        "UPDATE tasks SET state = 'closed', closed_at = coalesce(closed_at, ?2), damage = NULL,
               first_port = NULL, setup = NULL, waiting_agent = NULL WHERE id = ?1";
    db.execute(sql, params![id, now()])?;
    super::launches::delete(db, id)?;
    super::surveys::forget(db, id)?;
    if kept_reason.is_none() {
        super::review::forget(db, id)?;
    }
    super::worktrees::mark_closed(db, id, kept_reason)
}

/// Under its own name, with a number if another task has taken that.
pub fn reopen(db: &Connection, task: &Task) -> Stored<()> {
    let mut name = task.name.clone();
    for number in 2.. {
        if !is_name_taken(db, &task.project, &name)? {
            break;
        }
        name = format!("{} {number}", task.name);
    }
    db.execute(
        "UPDATE tasks SET state = 'open', closed_at = NULL, has_refs = 1, name = ?2 WHERE id = ?1",
        [&task.id, &name],
    )?;
    db.execute("UPDATE projects SET removed_at = NULL WHERE id = ?1", [&task.project])?;
    super::turns::begin_anew_if_expired(db, &task.id)
}

pub fn delete(db: &Connection, id: &str) -> Stored<()> {
    db.execute("DELETE FROM budgets WHERE subject = ?1", [id])?;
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
    let damage = row.get::<_, Option<Word<_>>>("damage")?.map(|Word(damage)| damage);
    let state = match row.get::<_, Word<_>>("state")?.0 {
        TaskState::Open if damage == Some(Damage::FolderMissing) => TaskState::Missing,
        state => state,
    };
    let restorable_days =
        unsigned(row, "removed_days")?.unwrap_or(UpkeepSettings::default().removed_days.into());
    let agent_waits = row.get_ref("waiting_agent")?.as_str().is_ok();
    let (parent, task): (Option<String>, _) = (row.get("parent_session")?, row.get("parent_task")?);
    Ok(Task {
        parent: parent.map(|session| Parent { session, task }),
        id: row.get("id")?,
        project: row.get("project")?,
        name: row.get("name")?,
        state,
        prompt: row.get("prompt")?,
        in_place: branch.is_none(),
        branch,
        base: row.get("base")?,
        worktree: row.get::<_, String>("path")?.into(),
        kept: row.get::<_, Option<String>>("kept_reason")?.map(|reason| Kept { by_user, reason }),
        restorable_until: unsigned(row, "set_aside_at")?.map(|at| at + restorable_days * DAY),
        damage,
        notes: row.get::<_, Json<_>>("notes")?.0,
        setup: Json::optional(row, "setup")?.map(|setup| Setup { agent_waits, ..setup }),
        ports: row
            .get::<_, Option<u16>>("first_port")?
            .map(|first| (first, first + PORTS_EACH - 1)),
        changes: Json::optional(row, "changes")?,
        clashes: row.get::<_, Json<_>>("clashes")?.0,
        landing: Json::optional(row, "landing")?,
        created_at: unsigned(row, "created_at")?.unwrap_or_default(),
        closed_at: unsigned(row, "closed_at")?,
        machine: None,
    })
}
