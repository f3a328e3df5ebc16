//! What has outlived its retention rule, and forgetting it. `before` is the time that a rule's age
//! reaches back to.

use std::collections::HashSet;

use rusqlite::{Connection, Row, params};
use serde_json::Value;

use super::{Stored, all, column, sessions, window_state};

/// A task that cannot come back as it was, or that never had a worktree.
const IS_GONE: &str = "NOT EXISTS (SELECT 1 FROM worktrees WHERE task = tasks.id
                                   AND (removed_at IS NULL OR set_aside IS NOT NULL))";

/// An id and a name.
pub type Named = (String, String);

fn named(row: &Row) -> rusqlite::Result<Named> {
    row.try_into()
}

/// Those that were closed, or that ended outside any task. Oldest first.
pub fn sessions(db: &Connection, before: i64, kept: u32, layout: &str) -> Stored<Vec<Named>> {
    let mut in_use = HashSet::new();
    window_state::get(db, layout)?.into_iter().for_each(|layout| gather_texts(layout, &mut in_use));
    in_use.extend(sessions::open_ids(db)?);
    in_use.extend(column::<String>(
        db,
        "SELECT session FROM launches WHERE session IS NOT NULL",
        [],
    )?);
    let sql = "SELECT id, name FROM (
                   SELECT id, name, coalesce(closed_at, ended_at) AS at FROM sessions
                   WHERE NOT has_host AND (closed_at IS NOT NULL OR task IS NULL)
                   ORDER BY at DESC, rowid DESC LIMIT -1 OFFSET ?2)
               WHERE at <= ?1 ORDER BY at";
    let mut expired = all(db, sql, params![before, kept], named)?;
    expired.retain(|(id, _)| !in_use.contains(id));
    Ok(expired)
}

/// The layout's shape is the window's own, so any text in it may be a session's id.
fn gather_texts(value: Value, texts: &mut HashSet<String>) {
    match value {
        Value::String(text) => drop(texts.insert(text)),
        Value::Array(items) => items.into_iter().for_each(|item| gather_texts(item, texts)),
        Value::Object(fields) => {
            for (name, field) in fields {
                texts.insert(name);
                gather_texts(field, texts);
            }
        }
        _ => {}
    }
}

pub fn forget_session(db: &Connection, id: &str) -> Stored<()> {
    db.execute("DELETE FROM sessions WHERE id = ?1 AND NOT has_host", [id])?;
    Ok(())
}

/// Closed tasks whose worktree Berth meant to remove, and did not.
pub fn failed_removals(db: &Connection) -> Stored<Vec<Named>> {
    let sql = "SELECT id, name FROM worktrees CROSS JOIN tasks ON id = task
               WHERE kept_reason IS NOT NULL AND NOT kept_by_user AND state = 'closed'";
    all(db, sql, [], named)
}

/// Closed tasks that have been noted as still being on git's list of worktrees.
pub fn half_removed(db: &Connection, note: &str) -> Stored<Vec<Named>> {
    let sql = "SELECT id, name FROM worktrees CROSS JOIN tasks ON id = task
               WHERE set_aside IS NOT NULL AND state = 'closed' AND instr(notes, ?1)";
    all(db, sql, [note], named)
}

/// The folders of all worktrees that are on disk or are about to be.
pub fn worktree_paths(db: &Connection) -> Stored<Vec<String>> {
    column(db, "SELECT path FROM worktrees WHERE removed_at IS NULL OR is_restoring", [])
}

/// A clock that was behind, as after a flat battery, and has been put right must not have used up
/// the time for restoring.
fn removed_by(before: &str) -> String {
    format!("iif(clock_had_been <= {}, clock_had_been, removed_at) <= {before}", super::now())
}

/// Each with the folder that holds it.
pub fn removed(db: &Connection, before: i64) -> Stored<Vec<(Named, String)>> {
    let sql = format!(
        "SELECT id, name, set_aside FROM worktrees CROSS JOIN tasks ON id = task
               WHERE set_aside IS NOT NULL AND ({} OR is_purging) AND NOT is_restoring",
        removed_by("?1")
    );
    all(db, &sql, [before], |row| Ok(((row.get(0)?, row.get(1)?), row.get(2)?)))
}

/// Returns false if it has been restored, or removed anew.
pub fn intend_purge(db: &Connection, task: &str, before: i64) -> Stored<bool> {
    let sql = format!(
        "UPDATE worktrees SET is_purging = 1 WHERE task = ?1 AND set_aside IS NOT NULL
               AND ({} OR is_purging) AND NOT is_restoring",
        removed_by("?2")
    );
    Ok(db.execute(&sql, params![task, before])? > 0)
}

pub fn mark_purged(db: &Connection, task: &str) -> Stored<()> {
    db.execute("UPDATE worktrees SET set_aside = NULL, is_purging = 0 WHERE task = ?1", [task])?;
    Ok(())
}

/// What is to go of one task's history.
pub struct Turns {
    pub task: Named,
    /// Never the beginning.
    pub numbers: Vec<u32>,
    /// Nothing can use any of its refs any more.
    pub is_all: bool,
}

/// Of one task, or of all.
pub fn turns(db: &Connection, before: i64, kept: u32, only: Option<&str>) -> Stored<Vec<Turns>> {
    let sql = format!(
        "SELECT id, name, state = 'closed', state = 'closed' AND {IS_GONE} FROM tasks
         WHERE {} AND (state = 'open' OR state = 'closed' AND closed_at <= ?1
             AND NOT EXISTS (SELECT 1 FROM turns WHERE task = id AND number > 0 AND started_at > ?1))",
        if only.is_some() { "id = ?2" } else { "has_refs AND ?2 IS NULL" }
    );
    let old = "SELECT number FROM (SELECT * FROM turns WHERE task = ?1 AND number > 0
                                   ORDER BY number DESC LIMIT -1 OFFSET ?3)
               WHERE ?3 = 0 OR ended_at <= ?2 AND due IS NULL";
    let mut expired = Vec::new();
    for (id, name, is_closed, is_all) in
        all::<(String, String, bool, bool)>(db, &sql, params![before, only], |row| row.try_into())?
    {
        let numbers = column(db, old, params![id, before, if is_closed { 0 } else { kept }])?;
        if is_all || !numbers.is_empty() {
            expired.push(Turns { task: (id, name), numbers, is_all });
        }
    }
    Ok(expired)
}

/// Only once their refs are gone.
pub fn forget_turns(
    db: &Connection,
    Turns { task: (task, _), numbers, is_all }: &Turns,
) -> Stored<()> {
    let carry = "UPDATE sessions SET expired_calls = expired_calls + calls, expired_cost = expired_cost + cost,
                     expired_unpriced_calls = expired_unpriced_calls + unpriced_calls
                 FROM turns WHERE turns.task = ?1 AND number = ?2 AND id = session AND closed_at IS NULL";
    for &number in numbers {
        db.prepare_cached(carry)?.execute(params![task, number])?;
        super::turns::delete(db, task, number)?;
    }
    super::turns::note_expiry(db, task)?;
    if *is_all { reduce_to_summary(db, task) } else { Ok(()) }
}

fn reduce_to_summary(db: &Connection, task: &str) -> Stored<()> {
    for sql in [
        "DELETE FROM reviews WHERE task = ?1",
        "DELETE FROM viewed WHERE task = ?1",
        "DELETE FROM comments WHERE task = ?1",
        "DELETE FROM budgets WHERE subject = ?1",
        "DELETE FROM landings WHERE task = ?1 AND rowid < (SELECT max(rowid) FROM landings WHERE task = ?1)",
        "UPDATE landings SET move = NULL WHERE task = ?1",
        "UPDATE turns SET end_tree = NULL, left_out = '[]', due = NULL WHERE task = ?1",
        "UPDATE tasks SET has_refs = 0, notes = '[]' WHERE id = ?1",
    ] {
        db.execute(sql, [task])?;
    }
    Ok(())
}

pub fn is_project_listed(db: &Connection, id: &str) -> Stored<bool> {
    Ok(db
        .prepare_cached("SELECT 1 FROM projects WHERE id = ?1 AND removed_at IS NULL")?
        .exists([id])?)
}

/// The copies of Berth's programs that hosts run from. `None` stands for one that is not known.
pub fn builds_in_use(db: &Connection) -> Stored<Vec<Option<String>>> {
    column(db, "SELECT DISTINCT build FROM sessions WHERE has_host", [])
}

/// The prompts that have yet to reach an agent, or are under way.
pub fn unsent_texts(db: &Connection) -> Stored<Vec<String>> {
    let sql = "SELECT text FROM prompts WHERE state NOT IN ('finished', 'cancelled')
               UNION ALL SELECT request FROM launches
               UNION ALL SELECT waiting_agent FROM tasks WHERE state != 'closed' AND waiting_agent IS NOT NULL";
    column(db, sql, [])
}

/// The files with the last messages of sessions that have not been closed.
pub fn results_in_use(db: &Connection) -> Stored<Vec<String>> {
    let sql = "SELECT activity ->> '$.last_turn.message_file' AS file FROM sessions
               WHERE closed_at IS NULL AND json_valid(activity) AND file IS NOT NULL";
    column(db, sql, [])
}
