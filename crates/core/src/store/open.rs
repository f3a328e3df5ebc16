//! Opening the database and bringing its schema up to date.

use std::io::Read;
use std::path::Path;

use berth_protocol::{Error, ErrorKind, RELEASE, Result, local};
use rusqlite::{Connection, OpenFlags};
use rusqlite_migration::{M, Migrations};

use super::database_error;

/// In order. A file is never edited once a release has shipped it.
const MIGRATIONS: &[M] = &[
    M::up(include_str!("../../../../migrations/0001_initial.sql")),
    M::up(include_str!("../../../../migrations/0002_supervision.sql")),
    M::up(include_str!("../../../../migrations/0003_worktrees.sql")),
];

/// `auto_vacuum` comes first, because it cannot be switched on after WAL. The log is cut back to
/// 4 MiB whenever it is reset.
const PRAGMAS: &str = "
    PRAGMA auto_vacuum = INCREMENTAL;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA journal_size_limit = 4194304;
    PRAGMA foreign_keys = ON;
    PRAGMA temp_store = MEMORY;
";

pub fn open(path: &Path) -> Result<Connection> {
    let failed = |cause: &dyn std::fmt::Display| database_error(path, cause);
    // SQLite gives its other files the mode of this one.
    local::private_file().create(true).append(true).open(path).map_err(|e| failed(&e))?;
    let version = schema_version(path)?;
    if version as usize > MIGRATIONS.len() {
        return Err(from_newer_release(path, version));
    }
    let mut connection = Connection::open(path).map_err(|e| failed(&e))?;
    connection.execute_batch(PRAGMAS).map_err(|e| failed(&e))?;
    Migrations::from_slice(MIGRATIONS).to_latest(&mut connection).map_err(|e| failed(&e))?;
    Ok(connection)
}

/// Changes nothing. Even a read-only connection would create the log's files, so it is used only
/// when they exist, and may hold a newer version than the file's own header.
fn schema_version(path: &Path) -> Result<u32> {
    if path.with_extension("db-wal").exists() {
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY);
        let version =
            connection.and_then(|db| db.query_one("PRAGMA user_version", [], |row| row.get(0)));
        return version.map_err(|cause| database_error(path, cause));
    }
    let mut header = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(64).read_to_end(&mut header));
    read.map_err(|cause| database_error(path, cause))?;
    match (header.starts_with(b"SQLite format 3\0"), header.get(60..)) {
        (true, Some(&[a, b, c, d])) => Ok(u32::from_be_bytes([a, b, c, d])),
        // Empty, or no database at all, which opening it will say.
        _ => Ok(0),
    }
}

fn from_newer_release(path: &Path, version: u32) -> Error {
    let (path, known) = (path.display(), MIGRATIONS.len());
    Error::new(
        ErrorKind::Storage,
        format!(
            "{path} is from a newer release: it has format {version}, and Berth {RELEASE} reads up to {known}"
        ),
        "Update Berth, or set BERTH_HOME to another folder. The file was left as it is.",
    )
}
