//! A session's state machine, and what clients are told of it.

use berth_protocol::api::Activity;
use rusqlite::{Connection, Row, params};

use super::{Json, Stored, column, unsigned};
use crate::activity::Machine;

#[derive(Clone, PartialEq)]
pub struct Saved {
    pub machine: Machine,
    pub activity: Activity,
    /// The last entry of the journal that has changed anything.
    pub applied: u64,
}

pub fn get(db: &Connection, session: &str) -> Stored<Saved> {
    let read = |row: &Row| {
        let applied = unsigned(row, "applied")?.unwrap_or_default();
        Ok(Saved { machine: Json::or_default(row, "machine"), activity: read(row), applied })
    };
    let sql = "SELECT machine, activity, applied FROM sessions WHERE id = ?1";
    Ok(db.prepare_cached(sql)?.query_one([session], read)?)
}

pub fn read(row: &Row) -> Activity {
    Json::or_default(row, "activity")
}

pub fn set(
    db: &Connection,
    session: &str,
    Saved { machine, activity, applied }: &Saved,
) -> Stored<()> {
    let sql = "UPDATE sessions SET machine = ?2, activity = ?3, applied = ?4 WHERE id = ?1";
    db.prepare_cached(sql)?.execute(params![
        session,
        Json(machine),
        Json(activity),
        applied.cast_signed()
    ])?;
    Ok(())
}

/// The running session that has this conversation open, other than the one named.
pub fn holder(db: &Connection, conversation: &str, except: &str) -> Stored<Option<String>> {
    let sql = "SELECT id FROM sessions WHERE has_host AND status IN ('starting', 'running')
               AND activity ->> 'conversation' = ?1 AND id != ?2";
    Ok(column(db, sql, [conversation, except])?.pop())
}

/// Whether any session on record, live or not, could resume it.
pub fn names_conversation(db: &Connection, conversation: &str) -> Stored<bool> {
    let sql = "SELECT 1 FROM sessions WHERE activity ->> 'conversation' = ?1";
    Ok(db.prepare_cached(sql)?.exists([conversation])?)
}

/// Whether any agent is at work.
pub fn any_working(db: &Connection) -> Stored<bool> {
    let sql = "SELECT 1 FROM sessions WHERE has_host AND coalesce(agent, 'shell') != 'shell'
               AND activity ->> 'state' = 'working'";
    Ok(db.prepare_cached(sql)?.exists([])?)
}
