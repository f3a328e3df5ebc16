//! Each row that has changed since the latest backup, whole, one a line.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use berth_protocol::{Error, local};
use rusqlite::types::{Value as Sql, ValueRef};
use rusqlite::{Connection, Row, params_from_iter};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Backups;
use crate::store::{Stored, all, column};

/// Each with when an update is worth a line. A session's row changes at every hook, and a task's
/// count of changes at every edit. The layout, with its drafts, changes at every key, and an open
/// window sends it again to a new core.
const TABLES: [(&str, &str); 13] = [
    ("projects", "true"),
    ("tasks", "old.changes IS new.changes"),
    ("worktrees", "true"),
    (
        "sessions",
        "old.machine IS new.machine AND old.activity IS new.activity AND old.applied IS new.applied
         OR NOT json_valid(old.machine) OR NOT json_valid(old.activity)
         OR NOT json_valid(new.machine) OR NOT json_valid(new.activity)
         OR old.activity -> 'state' IS NOT new.activity -> 'state'
         OR old.activity -> 'conversation' IS NOT new.activity -> 'conversation'
         OR old.machine -> 'sending' IS NOT new.machine -> 'sending'
         OR old.machine -> 'last_turn' IS NOT new.machine -> 'last_turn'
         OR old.machine -> 'transcripts' IS NOT new.machine -> 'transcripts'",
    ),
    ("prompts", "true"),
    ("turns", "true"),
    ("reviews", "true"),
    ("comments", "true"),
    ("approvals", "true"),
    ("landings", "true"),
    ("launches", "true"),
    ("budgets", "true"),
    ("window_state", "new.name != 'layout'"),
];

const MAX_UNWRITTEN: usize = 4 << 20;

/// Begins a log that is not the first, and so is not complete without a backup.
const FOLLOWS_BACKUP: &[u8] = b"follows a backup";

/// A new log repeats these, so that losing the backup loses no task that has anything on disk.
const ESSENTIALS: &str = "
    CREATE TEMP TABLE IF NOT EXISTS standing (id TEXT);
    INSERT INTO standing SELECT id FROM tasks WHERE state != 'closed'
        UNION SELECT task FROM worktrees WHERE kept_reason IS NOT NULL OR set_aside IS NOT NULL;
    INSERT INTO changed SELECT 'projects', rowid FROM projects
        UNION ALL SELECT 'tasks', rowid FROM tasks WHERE id IN standing
        UNION ALL SELECT 'worktrees', rowid FROM worktrees WHERE task IN standing
        UNION ALL SELECT 'turns', rowid FROM turns WHERE task IN standing AND number = 0
        UNION ALL SELECT 'launches', rowid FROM launches WHERE task IS NOT NULL;
    DELETE FROM standing;
";

#[derive(Serialize, Deserialize)]
struct Change {
    table: String,
    rowid: i64,
    /// `None` once it is deleted.
    row: Option<Map<String, Value>>,
}

pub struct ChangeLog {
    backups: Backups,
    file: File,
    /// What the disk has refused, up to a limit. Past that only a backup makes the log whole again.
    unwritten: Vec<u8>,
}

impl ChangeLog {
    /// Triggers note the changes in a temporary table, so a rollback takes them back too.
    pub fn open(db: &Connection, backups: Backups) -> Stored<Self> {
        let mut sql = "CREATE TEMP TABLE changed (name TEXT, id INTEGER);".to_owned();
        for (table, matters) in TABLES {
            for (change, row, when) in
                [("INSERT", "new", "true"), ("UPDATE", "new", matters), ("DELETE", "old", "true")]
            {
                sql += &format!(
                    "CREATE TEMP TRIGGER {table}_{change} AFTER {change} ON main.{table} WHEN {when}
                     BEGIN INSERT INTO changed VALUES ('{table}', {row}.rowid); END;"
                );
            }
        }
        db.execute_batch(&sql)?;
        let file = append_to(&backups.changes())
            .map_err(|it| Error::file("open", &backups.changes(), it))?;
        Ok(Self { backups, file, unwritten: Vec::new() })
    }

    /// The lines for a transaction that is about to be committed.
    pub fn gather(db: &Connection) -> Stored<Vec<u8>> {
        let sql = "SELECT name, id FROM changed GROUP BY name, id ORDER BY max(rowid)";
        let mut lines = Vec::new();
        for (table, rowid) in all::<(String, i64)>(db, sql, [], |row| row.try_into())? {
            let row =
                all(db, &format!("SELECT * FROM {table} WHERE rowid = ?1"), [rowid], read)?.pop();
            // First, so that a line which a kill has cut short spoils no other.
            lines.push(b'\n');
            serde_json::to_writer(&mut lines, &Change { table, rowid, row })
                .map_err(Error::protocol)?;
        }
        if !lines.is_empty() {
            db.prepare_cached("DELETE FROM changed")?.execute([])?;
        }
        Ok(lines)
    }

    pub fn append(&mut self, lines: Vec<u8>) -> io::Result<()> {
        if self.unwritten.len() < MAX_UNWRITTEN {
            self.unwritten.extend(lines);
        }
        self.file.write_all(&self.unwritten).map(|()| self.unwritten = Vec::new())
    }

    pub fn bytes(&self) -> u64 {
        self.file.metadata().map_or(0, |found| found.len())
    }

    /// Begins a new file. The old one is needed until a backup that begins after this is complete.
    pub fn turn_over(&mut self, db: &Connection) -> Stored<()> {
        self.backups.create_folder()?;
        db.execute_batch(ESSENTIALS)?;
        let head = [FOLLOWS_BACKUP, &Self::gather(db)?].concat();
        let (current, earlier) = (self.backups.changes(), self.backups.earlier_changes());
        let turn = || {
            if current.exists() && earlier.exists() {
                io::copy(&mut File::open(&current)?, &mut append_to(&earlier)?)?;
                fs::remove_file(&current)?;
            } else if current.exists() {
                fs::rename(&current, &earlier)?;
            }
            self.file = append_to(&current)?;
            self.append(head)
        };
        Ok(turn().map_err(|cause| Error::file("write", &earlier, cause))?)
    }
}

fn append_to(path: &Path) -> io::Result<File> {
    local::private_file().create(true).append(true).open(path)
}

fn read(row: &Row) -> rusqlite::Result<Map<String, Value>> {
    let field = |(index, name): (usize, &str)| {
        let value = match row.get_ref(index)? {
            ValueRef::Integer(number) => number.into(),
            ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
            _ => Value::Null,
        };
        Ok((name.to_owned(), value))
    };
    row.as_ref().column_names().enumerate().map(field).collect()
}

pub fn needs_backup(backups: &Backups) -> bool {
    let first = File::open(backups.earlier_changes()).or_else(|_| File::open(backups.changes()));
    let mut head = [0; FOLLOWS_BACKUP.len()];
    first.and_then(|mut file| file.read_exact(&mut head)).is_ok() && head == FOLLOWS_BACKUP
}

/// With foreign keys off. Lines from before the backup do no harm, since all later ones follow.
pub fn replay(db: &Connection, backups: &Backups) -> Stored<()> {
    for path in [backups.earlier_changes(), backups.changes()].iter().filter(|it| it.exists()) {
        let unreadable = |cause| Error::file("read", path, cause);
        for line in BufReader::new(File::open(path).map_err(unreadable)?).split(b'\n') {
            let Ok(change) = serde_json::from_slice::<Change>(&line.map_err(unreadable)?) else {
                continue;
            };
            match apply(db, change) {
                Err(failure) if failure.is_of_storage() => return Err(failure),
                Err(failure) => tracing::warn!("a logged change was left out: {failure}"),
                Ok(()) => {}
            }
        }
    }
    Ok(())
}

fn apply(db: &Connection, Change { table, rowid, row }: Change) -> Stored<()> {
    if !TABLES.iter().any(|(known, _)| *known == table) {
        return Ok(());
    }
    let Some(mut row) = row else {
        // An expired session leads to transcripts that may have to be counted again. It expires anew.
        if table == "sessions" {
            return Ok(());
        }
        return Ok(db
            .execute(&format!("DELETE FROM {table} WHERE rowid = ?1"), [rowid])
            .map(drop)?);
    };
    let columns: Vec<String> = column(db, "SELECT name FROM pragma_table_info(?1)", [&table])?;
    row.retain(|name, _| columns.contains(name));
    let names: String = row.keys().map(|name| format!(", {name}")).collect();
    let sql = format!(
        "INSERT OR REPLACE INTO {table} (rowid{names}) VALUES (?{})",
        ", ?".repeat(row.len())
    );
    let values = row.into_values().map(|value| match value {
        Value::String(text) => Sql::Text(text),
        other => other.as_i64().map_or(Sql::Null, Sql::Integer),
    });
    db.prepare_cached(&sql)?
        .execute(params_from_iter([Sql::Integer(rowid)].into_iter().chain(values)))?;
    Ok(())
}
