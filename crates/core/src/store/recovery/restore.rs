//! Putting a damaged database aside, and building another. Every step can be repeated.

use std::fs;
use std::path::{Path, PathBuf};

use berth_process::files;
use berth_protocol::{Error, clock, in_use, local};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::{Backups, changes, verify};
use crate::store::{Stored, all, open, window_state};

/// The name under which a [`Restored`] is kept until the user has been told, and usage is counted.
pub const RESTORED: &str = "restored";

#[derive(Serialize, Deserialize)]
pub struct Restored {
    pub cause: String,
    /// Where the damaged file is now.
    pub kept_as: Option<PathBuf>,
    /// There was a backup, and it is damaged or gone too.
    pub lacks_backup: bool,
}

pub fn restore(backups: &Backups, cause: String) -> Stored<()> {
    let (database, staged) = (&backups.database, backups.database.with_extension("new"));
    let kept_as = backups.folder.join(format!("damaged-{}.db", clock::now()));
    let lacks_backup = match begin(&staged, Some(backups.latest()).filter(|it| it.exists())) {
        Err(failure) if failure.is_damage() => begin(&staged, None).map(|()| true)?,
        begun => begun.map(|()| !backups.latest().exists() && changes::needs_backup(backups))?,
    };
    let restored =
        Restored { cause, kept_as: database.exists().then(|| kept_as.clone()), lacks_backup };
    fill(&staged, backups, &restored)?;
    let put_in_place = || {
        // A log that stayed behind would be taken for the new file's.
        for kind in
            ["db", "db-wal", "db-shm"].into_iter().filter(|it| database.with_extension(it).exists())
        {
            in_use::rename(&database.with_extension(kind), &kept_as.with_extension(kind))?;
        }
        in_use::rename(&staged, database)?;
        files::delete(&backups.damage_marker())
    };
    Ok(put_in_place().map_err(|cause| Error::file("replace", database, cause))?)
}

/// With no backup, the log goes back to the very beginning.
fn begin(staged: &Path, backup: Option<PathBuf>) -> Stored<()> {
    let copy = || {
        files::delete(&staged.with_extension("new-journal"))?;
        let mut file =
            local::private_file().create(true).write(true).truncate(true).open(staged)?;
        backup
            .iter()
            .try_for_each(|it| std::io::copy(&mut fs::File::open(it)?, &mut file).map(drop))
    };
    copy().map_err(|cause| Error::file("write", staged, cause))?;
    let mut db = Connection::open(staged)?;
    verify(&db)?;
    if open::version_of(&db)? == 0 {
        db.pragma_update(None, "auto_vacuum", "INCREMENTAL")?;
        open::migrate(&mut db)?;
    }
    Ok(())
}

fn fill(staged: &Path, backups: &Backups, restored: &Restored) -> Stored<()> {
    let mut db = Connection::open(staged)?;
    db.pragma_update(None, "foreign_keys", false)?;
    let transaction = db.transaction()?;
    changes::replay(&transaction, backups)?;
    drop_dangling_rows(&transaction)?;
    window_state::set(&transaction, RESTORED, restored)?;
    Ok(transaction.commit()?)
}

/// They are left where a backup or a line of the log has been lost.
fn drop_dangling_rows(db: &Connection) -> Stored<()> {
    let sql = r#"SELECT "table", rowid FROM pragma_foreign_key_check WHERE rowid IS NOT NULL"#;
    loop {
        let dangling = all::<(String, i64)>(db, sql, [], |row| row.try_into())?;
        if dangling.is_empty() {
            return Ok(());
        }
        for (table, rowid) in dangling {
            db.execute(&format!("DELETE FROM {table} WHERE rowid = ?1"), [rowid])?;
        }
    }
}
