use berth_protocol::{Error, ErrorKind, Size};
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};

use super::scripts::WaitingAgent;
use super::{Json, Stored, all, now, unsigned};
use crate::tasks::Branch;

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    Task { branch: Branch, agent: Box<WaitingAgent> },
    Resume { size: Option<Size> },
}

#[derive(Clone)]
pub struct Launch {
    /// The id of the task or the session.
    pub subject: String,
    pub request: Request,
    pub halted: Option<String>,
    pub is_starting: bool,
    pub queued_at: u64,
}

pub fn list(db: &Connection) -> Stored<Vec<Launch>> {
    let read = |row: &Row| {
        Ok(Launch {
            subject: row.get("subject")?,
            request: row.get::<_, Json<_>>("request")?.0,
            halted: row.get("halted")?,
            is_starting: row.get("is_starting")?,
            queued_at: unsigned(row, "queued_at")?.unwrap_or_default(),
        })
    };
    all(db, "SELECT *, coalesce(task, session) AS subject FROM launches ORDER BY rowid", [], read)
}

/// The first that will start by itself.
pub fn next(db: &Connection) -> Stored<Option<Launch>> {
    Ok(list(db)?.into_iter().find(|launch| launch.halted.is_none() && !launch.is_starting))
}

pub fn get(db: &Connection, subject: &str) -> Stored<Option<Launch>> {
    Ok(list(db)?.into_iter().find(|launch| launch.subject == subject))
}

/// One that is there already keeps its place, and is no longer halted.
pub fn insert(db: &Connection, subject: &str, request: &Request) -> Stored<()> {
    let is_task = matches!(request, Request::Task { .. });
    let sql = "INSERT INTO launches (task, session, request, queued_at)
               VALUES (iif(?2, ?1, NULL), iif(?2, NULL, ?1), ?3, ?4)
               ON CONFLICT DO UPDATE SET halted = NULL";
    db.execute(sql, params![subject, is_task, Json(request), now()])?;
    db.execute("UPDATE tasks SET state = 'queued' WHERE id = ?1", [subject])?;
    Ok(())
}

pub fn claim(db: &Connection, subject: &str) -> Stored<Launch> {
    let launch = get(db, subject)?.filter(|launch| !launch.is_starting).ok_or_else(|| {
        let message = format!("{subject} does not wait to start");
        Error::new(ErrorKind::Conflict, message, "It may have started already.")
    })?;
    db.execute(
        "UPDATE launches SET is_starting = 1, halted = NULL WHERE ?1 IN (task, session)",
        [subject],
    )?;
    db.execute("UPDATE tasks SET state = 'creating' WHERE id = ?1", [subject])?;
    Ok(launch)
}

/// For a task that could not be made. Returns false if it did not come from the queue.
pub fn put_back(db: &Connection, task: &str, halted: Option<&str>) -> Stored<bool> {
    let sql = "UPDATE launches SET is_starting = 0, halted = ?2 WHERE task = ?1";
    let was_queued = db.execute(sql, params![task, halted])? > 0;
    let sql = "UPDATE tasks SET state = 'queued', setup = NULL, waiting_agent = NULL WHERE id = ?1 AND ?2";
    db.execute(sql, params![task, was_queued])?;
    Ok(was_queued)
}

pub fn delete(db: &Connection, subject: &str) -> Stored<()> {
    db.prepare_cached("DELETE FROM launches WHERE ?1 IN (task, session)")?.execute([subject])?;
    Ok(())
}

/// Sessions, and with `tasks_too` everything. Returns how many were waiting.
pub fn halt(db: &Connection, why: &str, tasks_too: bool) -> Stored<usize> {
    let sql = "UPDATE launches SET halted = ?1
               WHERE halted IS NULL AND NOT is_starting AND (?2 OR session IS NOT NULL)";
    Ok(db.execute(sql, params![why, tasks_too])?)
}

pub fn lift_halt(db: &Connection, why: &str) -> Stored<()> {
    db.execute("UPDATE launches SET halted = NULL WHERE halted = ?1", [why])?;
    Ok(())
}

/// For a core that starts. A resume may have got as far as its new session, which then shows.
pub fn unclaim_resumes(db: &Connection) -> Stored<()> {
    let has_begun = "SELECT old.id FROM launches JOIN sessions AS old ON old.id = session
                     JOIN sessions AS new USING (position) WHERE new.created_at >= queued_at AND new.id != old.id";
    db.execute(
        &format!("DELETE FROM launches WHERE is_starting AND session IN ({has_begun})"),
        [],
    )?;
    db.execute(
        "UPDATE launches SET is_starting = 0 WHERE is_starting AND session IS NOT NULL",
        [],
    )?;
    Ok(())
}

/// The tasks that are being made or set up, or have a program that runs and is not at rest. Shells
/// and dev servers do not count, and nor does the task of the subject itself, or one with
/// open children, which it may be waiting for.
pub fn count_working(db: &Connection, subject: &str) -> Stored<u32> {
    let sql = "SELECT count(*) FROM (
                   SELECT id FROM tasks WHERE state != 'closed' AND (state = 'creating' OR setup ->> 'state' = 'running')
                   UNION SELECT coalesce(sessions.task, id) FROM launches JOIN sessions ON id = session WHERE is_starting
                   UNION SELECT task FROM sessions
                   WHERE has_host AND task IS NOT NULL AND status IN ('starting', 'running')
                     AND script IS NOT 'run' AND agent IS NOT 'shell' AND activity ->> 'state' IS NOT 'failed'
                     AND (coalesce(activity ->> 'state', '') NOT IN ('idle', 'done') OR EXISTS
                          (SELECT 1 FROM prompts WHERE session = sessions.id AND state IN ('queued', 'sent')))
               ) WHERE id != ?1 AND id IS NOT (SELECT task FROM sessions WHERE id = ?1)
               AND id NOT IN (SELECT parent_task FROM tasks INDEXED BY tasks_open_by_family
                   WHERE family IS NOT NULL AND state != 'closed' AND parent_task IS NOT NULL)";
    Ok(db.prepare_cached(sql)?.query_one([subject], |row| row.get(0))?)
}
