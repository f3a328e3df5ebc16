//! Usage: adding to it, asking about it, and forgetting what is no longer needed to keep it exact.

mod count;
mod owner;
pub mod query;

use rusqlite::{Connection, params};

pub use self::count::{Counted, Counter};
pub use self::owner::Owner;
use super::{Json, Stored, column, now};
use crate::agents::Dialect;
use crate::usage::Position;

/// Of calls, in one transaction.
const FORGOTTEN_AT_ONCE: u32 = 5000;

pub fn position(db: &Connection, source: &str) -> Stored<Position> {
    let mut found = column(db, "SELECT position FROM transcripts WHERE source = ?1", [source])?;
    Ok(found.pop().map(|Json(position)| position).unwrap_or_default())
}

pub fn set_position(db: &Connection, source: &str, position: &Position) -> Stored<()> {
    let sql = "INSERT OR REPLACE INTO transcripts (source, position, read_at) VALUES (?1, ?2, ?3)";
    db.prepare_cached(sql)?.execute(params![source, Json(position), now()])?;
    Ok(())
}

/// From now on its new calls are that session's, whoever reads them first.
pub fn claim(db: &Connection, dialect: Dialect, conversation: &str, session: &str) -> Stored<()> {
    let sql = "INSERT INTO conversations (format, name, session, read_at) VALUES (?1, ?2, ?3, ?4)
               ON CONFLICT DO UPDATE SET session = ?3, read_at = ?4";
    db.prepare_cached(sql)?.execute(params![dialect.name(), conversation, session, now()])?;
    Ok(())
}

/// For a restored database, which knows who had each conversation only as of its backup.
pub fn claim_for_newest(db: &Connection) -> Stored<()> {
    for id in column::<String>(db, "SELECT id FROM sessions ORDER BY rowid", [])? {
        let saved = super::activity::get(db, &id)?;
        if let Some((dialect, conversation)) =
            saved.machine.dialect.zip(saved.activity.conversation)
        {
            claim(db, dialect, &conversation, &id)?;
        }
    }
    Ok(())
}

/// The totals stay. A horizon takes the place of the ids, so that nothing is counted twice. Returns
/// whether there were any.
pub fn forget_some_ids(db: &Connection, before: i64) -> Stored<bool> {
    let some = format!(
        "SELECT * FROM counted WHERE counted_at < ?1 ORDER BY counted_at LIMIT {FORGOTTEN_AT_ONCE}"
    );
    let horizon = format!(
        "INSERT INTO counted_horizons SELECT format, max(min(made_at, counted_at)) FROM ({some}) GROUP BY format
         ON CONFLICT DO UPDATE SET until = max(until, excluded.until)"
    );
    db.execute(&horizon, [before])?;
    let calls =
        format!("DELETE FROM counted WHERE (format, call) IN (SELECT format, call FROM ({some}))");
    let mut forgotten = 0;
    for sql in [
        &calls,
        "DELETE FROM transcripts WHERE read_at < ?1",
        "DELETE FROM conversations WHERE read_at < ?1",
    ] {
        forgotten += db.execute(sql, [before])?;
    }
    Ok(forgotten > 0)
}
