//! Getting the database back when it is damaged or deleted: from its latest backup, and the log of
//! what has changed since. Usage is in no log, since the transcripts can be read again.

mod changes;
mod restore;

use std::fs;
use std::path::{Path, PathBuf};

use berth_process::files;
use berth_protocol::{Error, Home, Result, clock, in_use, local};
use rusqlite::backup::{Backup, StepResult};
use rusqlite::{Connection, OpenFlags};

pub use self::changes::ChangeLog;
pub use self::restore::{RESTORED, Restored, restore};
use super::{Failure, Stored};

#[derive(Clone)]
pub struct Backups {
    pub database: PathBuf,
    folder: PathBuf,
}

impl Backups {
    pub fn of(home: &Home) -> Self {
        Self { database: home.database(), folder: home.backups() }
    }

    pub fn latest(&self) -> PathBuf {
        self.folder.join("latest.db")
    }

    fn changes(&self) -> PathBuf {
        self.folder.join("changes.jsonl")
    }

    /// The log's part from before a backup that is not yet complete.
    fn earlier_changes(&self) -> PathBuf {
        self.folder.join("changes-earlier.jsonl")
    }

    /// Tells the next core that this one has met damage.
    fn damage_marker(&self) -> PathBuf {
        self.database.with_extension("db-damaged")
    }

    pub fn create_folder(&self) -> Result<()> {
        Home::create_private_folder(&self.folder)
    }

    pub fn mark_damage(&self, cause: &str) -> Result<()> {
        Home::write_private_file(&self.damage_marker(), cause.as_bytes())
    }

    /// What is known to be wrong before the database is opened.
    pub fn known_damage(&self) -> Option<String> {
        let is_empty = |path: &Path| path.metadata().map_or(true, |found| found.len() == 0);
        let has_past =
            [self.latest(), self.changes(), self.earlier_changes()].iter().any(|it| !is_empty(it));
        let is_missing = has_past && is_empty(&self.database);
        fs::read_to_string(self.damage_marker())
            .ok()
            .or(is_missing.then(|| "it was missing or empty".into()))
    }

    pub fn before_migration(&self, version: u32) -> PathBuf {
        self.folder.join(format!("format-{version}-{}.db", clock::now()))
    }

    /// When a file was put aside, if it is one that expires.
    pub fn put_aside_at(file: &Path) -> Option<u64> {
        let (name, _) = file.file_name()?.to_str()?.split_once(".db")?;
        match name.split('-').collect::<Vec<_>>()[..] {
            ["damaged", time] | ["format", _, time] if time.len() > 10 => time.parse().ok(),
            _ => None,
        }
    }

    /// After [`ChangeLog::turn_over`]. It has a connection of its own, and holds up no other.
    pub fn take(&self) -> Stored<()> {
        self.known_damage().map_or(Ok(()), |cause| Err(Failure::damage(&cause)))?;
        copy(
            &Connection::open_with_flags(&self.database, OpenFlags::SQLITE_OPEN_READ_ONLY)?,
            &self.latest(),
        )?;
        let earlier = self.earlier_changes();
        Ok(files::delete(&earlier).map_err(|cause| Error::file("remove", &earlier, cause))?)
    }
}

/// Page by page, which keeps the row ids that the log goes by. A damaged copy replaces nothing.
pub fn copy(db: &Connection, to: &Path) -> Stored<()> {
    let staged = to.with_extension("new");
    let failed = |cause| Failure::from(Error::file("write", to, cause));
    let copied = || {
        local::private_file()
            .create(true)
            .write(true)
            .truncate(true)
            .open(&staged)
            .map_err(failed)?;
        let mut copy = Connection::open(&staged)?;
        // In one step, since it would begin again at each write that came between two.
        if Backup::new(db, &mut copy)?.step(-1)? != StepResult::Done {
            return Err(failed(std::io::ErrorKind::ResourceBusy.into()));
        }
        copy.pragma_update(None, "journal_mode", "DELETE")?;
        verify(&copy)?;
        copy.close().map_err(|(_, cause)| cause)?;
        in_use::rename(&staged, to).map_err(failed)
    };
    copied().and(files::delete(&staged).map_err(failed))
}

fn verify(db: &Connection) -> Stored<()> {
    match db.query_row("PRAGMA integrity_check(1)", [], |row| row.get::<_, String>(0))? {
        verdict if verdict == "ok" => Ok(()),
        fault => Err(Failure::damage(&fault)),
    }
}
