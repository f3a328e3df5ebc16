//! A conversation on disk: a SQLite file that its bridge writes and the core reads.
//!
//! An item is a row of bounded size, and a long text is a run of pieces. Each save is a revision,
//! so neither a change nor a page costs more as the conversation grows.

mod reader;
mod writer;

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};

pub use self::reader::Reader;
pub use self::writer::Writer;

const SCHEMA: &str = "
    PRAGMA user_version = 1;
    CREATE TABLE items (number INTEGER PRIMARY KEY, revision INTEGER NOT NULL, at INTEGER NOT NULL, body TEXT NOT NULL) STRICT;
    -- `until` is a number that its item does not exceed.
    CREATE TABLE pieces (id INTEGER PRIMARY KEY, whole INTEGER NOT NULL, until INTEGER NOT NULL, text TEXT NOT NULL) STRICT;
    CREATE INDEX pieces_by_whole ON pieces (whole);
    -- `progress`, `controls` and `context`, as JSON.
    CREATE TABLE facts (name TEXT PRIMARY KEY, revision INTEGER NOT NULL, value TEXT NOT NULL) STRICT;";

const PROGRESS: &str = "progress";
const CONTROLS: &str = "controls";
const CONTEXT: &str = "context";

#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
struct Progress {
    revision: u64,
    first: u64,
    end: u64,
    wholes: u64,
}

/// A reader needs to write too: it finishes the log of a bridge that was killed.
fn open(path: &Path) -> rusqlite::Result<Connection> {
    let db = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    db.busy_timeout(Duration::from_secs(5))?;
    db.execute_batch("PRAGMA cache_size = -256; PRAGMA synchronous = NORMAL")?;
    Ok(db)
}

/// If it has changed since that revision.
fn fact<T: serde::de::DeserializeOwned>(
    db: &Connection,
    name: &str,
    after: u64,
) -> rusqlite::Result<Option<T>> {
    use rusqlite::OptionalExtension;
    let sql = "SELECT value FROM facts WHERE name = ?1 AND revision > ?2";
    let json: Option<String> =
        db.query_one(sql, (name, after.cast_signed()), |row| row.get(0)).optional()?;
    Ok(json.and_then(|json| serde_json::from_str(&json).ok()))
}
