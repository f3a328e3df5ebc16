use std::path::{Path, PathBuf};

use rusqlite::{Connection, Row, params};

use super::{Stored, all, column, now};
use crate::paths;

#[derive(Clone)]
pub struct Checkout {
    pub path: PathBuf,
    pub branch: String,
    pub base: String,
    /// Where the branch left its base.
    pub base_commit: String,
    /// Where Berth began the branch, if it did.
    pub branch_start: Option<String>,
    pub standing: Standing,
}

#[derive(Clone, Default)]
pub struct Standing {
    pub is_removed: bool,
    /// The folder that holds it while it is removed, or is about to.
    pub set_aside: Option<PathBuf>,
    pub deletes_branch: bool,
    /// What was set aside is being deleted.
    pub is_purging: bool,
}

pub fn get(db: &Connection, task: &str) -> Stored<Option<Checkout>> {
    Ok(all(db, "SELECT * FROM worktrees WHERE task = ?1", [task], read)?.pop())
}

/// Whether a worktree that is on disk, is about to be or can come back has this folder, or has this
/// branch. An empty branch is nobody's.
pub fn is_place_taken(db: &Connection, project: &str, path: &Path, branch: &str) -> Stored<bool> {
    let sql = "SELECT 1 FROM worktrees WHERE (removed_at IS NULL OR set_aside IS NOT NULL)
               AND (path = ?2 OR project = ?1 AND branch = ?3)";
    Ok(db.prepare_cached(sql)?.exists([project, &paths::text(path)?, branch])?)
}

/// Whether a worktree that should be on disk has this folder or this branch.
pub fn is_in_use(db: &Connection, project: &str, path: &str, branch: &str) -> Stored<bool> {
    let sql = "SELECT 1 FROM worktrees WHERE (removed_at IS NULL OR is_restoring)
               AND (path = ?2 OR project = ?1 AND branch = ?3)";
    Ok(db.prepare_cached(sql)?.exists([project, path, branch])?)
}

pub fn insert(db: &Connection, task: &str, project: &str, checkout: &Checkout) -> Stored<()> {
    let Checkout { path, branch, base, base_commit, branch_start, .. } = checkout;
    let sql = "INSERT INTO worktrees (task, project, path, branch, base, base_commit, branch_start) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)";
    db.execute(
        sql,
        params![task, project, paths::text(path)?, branch, base, base_commit, branch_start],
    )?;
    Ok(())
}

/// For one that has not been made yet. Returns false if another has claimed that folder or branch.
pub fn move_if_free(db: &Connection, task: &str, project: &str, to: &Checkout) -> Stored<bool> {
    let sql = "UPDATE worktrees SET path = ?2, branch = ?3 WHERE task = ?1";
    Ok(!is_place_taken(db, project, &to.path, &to.branch)?
        && db.execute(sql, [task, &paths::text(&to.path)?, &to.branch])? > 0)
}

pub fn set_path(db: &Connection, task: &str, path: &Path) -> Stored<()> {
    db.execute("UPDATE worktrees SET path = ?2 WHERE task = ?1", [task, &paths::text(path)?])?;
    Ok(())
}

/// Returns whether the user has chosen to keep it, now or before.
pub fn choose_to_keep(db: &Connection, task: &str, keep: bool) -> Stored<bool> {
    let sql = "UPDATE worktrees SET kept_by_user = kept_by_user OR ?2 WHERE task = ?1 AND removed_at IS NULL
               RETURNING kept_by_user";
    Ok(column(db, sql, params![task, keep])?.contains(&true))
}

/// With no folder, the intent is dropped.
pub fn intend_removal(
    db: &Connection,
    task: &str,
    folder: Option<&Path>,
    deletes_branch: bool,
) -> Stored<()> {
    let sql = "UPDATE worktrees SET set_aside = ?2, deletes_branch = ?3 WHERE task = ?1";
    db.execute(sql, params![task, folder.map(paths::text).transpose()?, deletes_branch])?;
    Ok(())
}

/// With no reason to keep it, it has been removed.
pub fn mark_closed(db: &Connection, task: &str, kept_reason: Option<&str>) -> Stored<()> {
    let sql = "UPDATE worktrees SET kept_reason = ?2, removed_at = iif(?2 IS NULL, ?3, NULL),
                   clock_had_been = (SELECT max(created_at) FROM tasks WHERE created_at > ?3)
               WHERE task = ?1 AND removed_at IS NULL";
    db.execute(sql, params![task, kept_reason, now()])?;
    Ok(())
}

pub fn intend_restore(db: &Connection, task: &str, intends: bool) -> Stored<()> {
    db.execute("UPDATE worktrees SET is_restoring = ?2 WHERE task = ?1", params![task, intends])?;
    Ok(())
}

pub fn mark_restored(db: &Connection, task: &str, new_branch: Option<&str>) -> Stored<()> {
    let sql = "UPDATE worktrees SET removed_at = NULL, set_aside = NULL, is_restoring = 0, deletes_branch = 0,
               kept_by_user = 0, kept_reason = NULL, branch = coalesce(?2, branch) WHERE task = ?1";
    db.execute(sql, params![task, new_branch])?;
    Ok(())
}

/// Closed tasks whose worktree was on its way out, or with true, on its way back.
pub fn in_transit(db: &Connection) -> Stored<Vec<(String, bool)>> {
    let sql = "SELECT task, is_restoring FROM worktrees JOIN tasks ON id = task
               WHERE state = 'closed' AND (is_restoring OR set_aside IS NOT NULL AND removed_at IS NULL)";
    all(db, sql, [], |row| Ok((row.get(0)?, row.get(1)?)))
}

fn read(row: &Row) -> rusqlite::Result<Checkout> {
    Ok(Checkout {
        path: row.get::<_, String>("path")?.into(),
        branch: row.get("branch")?,
        base: row.get("base")?,
        base_commit: row.get("base_commit")?,
        branch_start: row.get("branch_start")?,
        standing: Standing {
            is_removed: row.get::<_, Option<i64>>("removed_at")?.is_some(),
            set_aside: row.get::<_, Option<String>>("set_aside")?.map(PathBuf::from),
            deletes_branch: row.get("deletes_branch")?,
            is_purging: row.get("is_purging")?,
        },
    })
}
