use std::path::Path;

use berth_protocol::api::Project;
use berth_protocol::{Error, ErrorKind};
use rusqlite::{Connection, Row, params};

use super::{Stored, all, column, now, unsigned};
use crate::{ids, paths};

pub fn list(db: &Connection) -> Stored<Vec<Project>> {
    all(db, "SELECT * FROM projects WHERE removed_at IS NULL ORDER BY rowid", [], read)
}

pub fn get(db: &Connection, id: &str) -> Stored<Project> {
    Ok(db.query_one("SELECT * FROM projects WHERE id = ?1", [id], read)?)
}

/// By id, name or path.
pub fn find(db: &Connection, wanted: &str) -> Stored<Project> {
    let sql = "SELECT id FROM projects WHERE removed_at IS NULL AND ?1 IN (id, name, path) LIMIT 2";
    get(db, &ids::only_match("project", wanted, column(db, sql, [wanted])?, "berth project ls")?)
}

/// Also says whether it was not on the list before.
pub fn add(db: &Connection, root: &Path) -> Stored<(Project, bool)> {
    let Project { id, .. } = record(db, root)?;
    let list = "UPDATE projects SET removed_at = NULL WHERE id = ?1 AND removed_at IS NOT NULL";
    let is_new = db.execute(list, [&id])? > 0;
    Ok((get(db, &id)?, is_new))
}

/// Gives it a row, and does not put it on the list.
pub fn record(db: &Connection, root: &Path) -> Stored<Project> {
    let path = paths::text(root)?;
    let name = root.file_name().map_or(path.as_str().into(), |name| name.to_string_lossy());
    let sql =
        "INSERT INTO projects (id, name, path, created_at, removed_at) VALUES (?1, ?2, ?3, ?4, ?4)
               ON CONFLICT (path) DO NOTHING";
    db.execute(sql, params![ids::new('p'), name, path, now()])?;
    Ok(db.query_one("SELECT * FROM projects WHERE path = ?1", [&path], read)?)
}

/// Its approvals were given for the old path, and go with it.
pub fn set_path(db: &Connection, project: &Project, root: &Path) -> Stored<()> {
    let (old, new) = (paths::text(&project.path)?, paths::text(root)?);
    // The folder may have been added as a project of its own since the move.
    db.execute("DELETE FROM projects WHERE path = ?1 AND id != ?2 AND id NOT IN (SELECT project FROM tasks)", [&new, &project.id])?;
    if db.execute("UPDATE OR IGNORE projects SET path = ?2 WHERE id = ?1", [&project.id, &new])?
        == 0
    {
        let message = format!("{new} is another project, with tasks of its own");
        return Err(Error::new(
            ErrorKind::Conflict,
            message,
            "Move the folder back, or close this project's tasks.",
        )
        .into());
    }
    db.execute("UPDATE OR IGNORE approvals SET project = ?2 WHERE project = ?1", [old, new])?;
    Ok(())
}

/// False if it has open tasks.
pub fn remove_if_unused(db: &Connection, id: &str) -> Stored<bool> {
    let hide = "UPDATE projects SET removed_at = ?2 WHERE id = ?1
                AND NOT EXISTS (SELECT 1 FROM tasks WHERE project = ?1 AND state != 'closed')";
    let removed = db.execute(hide, params![id, now()])? > 0;
    let forget = "DELETE FROM projects WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM tasks WHERE project = ?1)";
    db.execute(forget, [id])?;
    Ok(removed)
}

fn read(row: &Row) -> rusqlite::Result<Project> {
    Ok(Project {
        id: row.get("id")?,
        name: row.get("name")?,
        path: row.get::<_, String>("path")?.into(),
        created_at: unsigned(row, "created_at")?.unwrap_or_default(),
        machine: None,
    })
}
