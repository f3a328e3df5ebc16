//! What a crash, a lost host or a shutdown has left of sessions.

use berth_protocol::api::SessionScope;
use berth_protocol::host::Started;
use rusqlite::{Connection, params};

use super::{NewSession, exists, filter_for, insert};
use crate::store::{Stored, all, column};

/// Every session that may still have a host, with its pid, and whether it was being closed.
pub fn with_host(db: &Connection) -> Stored<Vec<(String, Option<u32>, bool)>> {
    let sql = "SELECT id, host_pid, closed_at IS NOT NULL FROM sessions WHERE has_host";
    all(db, sql, [], |row| row.try_into())
}

/// Each that is still open though another has taken its place, with that other.
pub fn half_replaced(db: &Connection) -> Stored<Vec<(String, String)>> {
    let sql = format!(
        "SELECT old.id, new.id FROM (SELECT rowid, * FROM sessions WHERE {}) AS new
         CROSS JOIN sessions AS old USING (position)
         WHERE old.rowid < new.rowid AND old.closed_at IS NULL AND new.status != 'starting'",
        filter_for(SessionScope::Open)
    );
    all(db, &sql, [], |row| row.try_into())
}

/// Those whose close was cut short before their prompts were cancelled.
pub fn closed_with_prompts(db: &Connection) -> Stored<Vec<String>> {
    let sql = "SELECT DISTINCT session FROM prompts CROSS JOIN sessions ON sessions.id = session
               WHERE state = 'queued' AND closed_at IS NOT NULL AND NOT has_host";
    column(db, sql, [])
}

/// Those whose host went without saying what became of its processes.
pub fn lost_without_report(db: &Connection) -> Stored<Vec<String>> {
    column(
        db,
        "SELECT id FROM sessions WHERE NOT has_host AND report IS NULL AND closed_at IS NULL",
        [],
    )
}

pub fn was_running_unreported(db: &Connection, id: &str) -> Stored<bool> {
    let sql = "SELECT 1 FROM sessions WHERE id = ?1 AND report IS NULL AND (status = 'running' OR lingering)";
    Ok(db.prepare_cached(sql)?.exists([id])?)
}

/// Those that a lost host or a shutdown has ended, whose conversation no other session has open or
/// has had since.
pub fn cut_off(db: &Connection) -> Stored<Vec<String>> {
    let sql = "SELECT id FROM (SELECT *, max(rowid) FROM sessions WHERE activity ->> 'conversation' IS NOT NULL
                               GROUP BY activity ->> 'conversation')
               WHERE closed_at IS NULL AND (status = 'interrupted' OR stopped) AND NOT was_over_limit
               ORDER BY position";
    column(db, sql, [])
}

/// For a live host that has no row, or one that says otherwise.
pub fn revive(db: &Connection, new: &NewSession, started: Started) -> Stored<()> {
    if !exists(db, &new.id)? {
        insert(db, new)?;
    }
    let sql = "UPDATE sessions SET has_host = 1, pid = ?2, host_pid = ?3, report = NULL, closed_at = NULL,
               status = iif(status = 'exited' AND lingering, status, 'running'), ended_at = NULL,
               machine = iif(status = 'interrupted' AND json_valid(machine), json_remove(machine, '$.ending'), machine)
               WHERE id = ?1";
    db.execute(sql, params![new.id, started.pid, started.host_pid])?;
    Ok(())
}
