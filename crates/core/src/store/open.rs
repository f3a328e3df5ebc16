//! Opening the database, restoring it if need be, and bringing its schema up to date.

use std::io::Read;
use std::path::Path;

use berth_protocol::{Error, ErrorKind, RELEASE, local};
use rusqlite::{Connection, OpenFlags};
use rusqlite_migration::{M, Migrations};

use super::recovery::{self, Backups, ChangeLog};
use super::{Failure, Stored, database_error};

/// In order. A file is never edited once a release has shipped it.
const MIGRATIONS: &[M] = &[
    M::up(include_str!("../../../../migrations/0001_initial.sql")),
    M::up(include_str!("../../../../migrations/0002_supervision.sql")),
    M::up(include_str!("../../../../migrations/0003_worktrees.sql")),
    M::up(include_str!("../../../../migrations/0004_upkeep.sql")),
    M::up(include_str!("../../../../migrations/0005_delegation.sql")),
];
const LATEST: u32 = MIGRATIONS.len() as u32;
/// A number from here on is no release's, but damage.
const UNHEARD_OF: u32 = 10_000;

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
/// Enough for every statement of a session's turn.
const CACHED_STATEMENTS: usize = 96;

pub fn open(backups: &Backups) -> Stored<(Connection, ChangeLog)> {
    backups.create_folder()?;
    let cause = match backups.known_damage() {
        Some(cause) => cause,
        None => match open_as_it_is(backups) {
            Err(failure) if failure.is_damage() => failure.to_string(),
            opened => return opened,
        },
    };
    tracing::error!("restoring the database: {cause}");
    recovery::restore(backups, cause)?;
    open_as_it_is(backups)
}

fn open_as_it_is(backups: &Backups) -> Stored<(Connection, ChangeLog)> {
    let path = &backups.database;
    // SQLite gives its other files the mode of this one.
    local::private_file()
        .create(true)
        .append(true)
        .open(path)
        .map_err(|e| database_error(path, e))?;
    let version = schema_version(path)?;
    if version >= UNHEARD_OF {
        return Err(Failure::damage("its header is overwritten"));
    } else if version > LATEST {
        return Err(from_newer_release(path, version).into());
    }
    let mut connection = Connection::open(path)?;
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    connection.execute_batch(PRAGMAS)?;
    let is_outdated = |version| (1..LATEST).contains(&version);
    if is_outdated(version) {
        recovery::copy(&connection, &backups.before_migration(version))?;
    }
    migrate(&mut connection)?;
    let mut log = ChangeLog::open(&connection, backups.clone())?;
    // The log's lines fit only a backup of their own format.
    if is_outdated(version) || schema_version(&backups.latest()).is_ok_and(is_outdated) {
        log.turn_over(&connection)?;
        backups.take()?;
    }
    Ok((connection, log))
}

pub fn migrate(db: &mut Connection) -> Stored<()> {
    Migrations::from_slice(MIGRATIONS).to_latest(db).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
        other => database_error(Path::new(db.path().unwrap_or("")), other).into(),
    })
}

pub fn version_of(db: &Connection) -> Stored<u32> {
    Ok(db.query_one("PRAGMA user_version", [], |row| row.get::<_, i32>(0))?.cast_unsigned())
}

/// Changes nothing. Even a read-only connection would create the log's files, so it is used only
/// when they exist, and may hold a newer version than the file's own header.
fn schema_version(path: &Path) -> Stored<u32> {
    if path.with_extension("db-wal").exists() {
        return version_of(&Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?);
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
    let path = path.display();
    Error::new(
        ErrorKind::Storage,
        format!(
            "{path} is from a newer release: it has format {version}, and Berth {RELEASE} reads up to {LATEST}"
        ),
        "Update Berth, or set BERTH_HOME to another folder. The file was left as it is.",
    )
}
