use berth_protocol::api::{ChangeCount, Clash};
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::{Json, Stored, all, column};

/// A task's files when they were last looked at.
#[derive(Clone, Serialize, Deserialize)]
pub struct Survey {
    pub tree: String,
    pub head: Option<String>,
    /// That tree on top of `head`.
    pub commit: String,
    pub base_tip: Option<String>,
    /// The tree that its changes are counted from, and the files that have changed.
    pub from: String,
    pub paths: Vec<String>,
}

pub fn get(db: &Connection, task: &str) -> Stored<Option<Survey>> {
    Ok(column(db, "SELECT survey FROM surveys WHERE task = ?1", [task])?.pop().map(|Json(it)| it))
}

/// Of the project's other tasks that have a branch.
pub fn beside(db: &Connection, project: &str, task: &str) -> Stored<Vec<(String, Survey)>> {
    let sql = "SELECT task, survey FROM surveys JOIN worktrees USING (task) WHERE project = ?1 AND task != ?2";
    all(db, sql, [project, task], |row| Ok((row.get(0)?, row.get::<_, Json<_>>(1)?.0)))
}

/// Nothing is stored for a task that has been closed meanwhile.
pub fn set(
    db: &Connection,
    task: &str,
    survey: &Survey,
    count: ChangeCount,
    clashes: &[Clash],
) -> Stored<()> {
    let is_open = |id: &str| {
        db.prepare_cached("SELECT 1 FROM tasks WHERE id = ?1 AND state != 'closed'")?.exists([id])
    };
    if !is_open(task)? {
        return Ok(());
    }
    forget(db, task)?;
    db.execute("INSERT INTO surveys VALUES (?1, ?2)", params![task, Json(survey)])?;
    db.execute("UPDATE tasks SET changes = ?2 WHERE id = ?1", params![task, Json(count)])?;
    let mut insert = db.prepare_cached("INSERT INTO clashes VALUES (?1, ?2, ?3)")?;
    for Clash { task: other, files } in clashes {
        match other {
            None => insert.execute(params![task, other, Json(files)])?,
            Some(other) if !is_open(other)? => continue,
            Some(other) => {
                insert.execute(params![task, other, Json(files)])?
                    + insert.execute(params![other, task, Json(files)])?
            }
        };
    }
    Ok(())
}

pub fn forget(db: &Connection, task: &str) -> Stored<()> {
    db.execute("DELETE FROM surveys WHERE task = ?1", [task])?;
    db.execute("DELETE FROM clashes WHERE task = ?1 OR other = ?1", [task])?;
    Ok(())
}
