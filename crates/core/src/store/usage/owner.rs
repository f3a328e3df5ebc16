//! Whose usage a call is.

use std::path::Path;

use rusqlite::{Connection, Row};

use crate::store::{Stored, all};

#[derive(Clone)]
pub struct Owner {
    pub session: String,
    pub agent: String,
    pub project: Option<String>,
    pub task: Option<String>,
    /// Earlier calls in a conversation that it reopened are not its own.
    pub since: i64,
}

impl Owner {
    pub fn session(db: &Connection, id: &str) -> Stored<Option<Self>> {
        let sql = "SELECT agent, project, task, sessions.created_at, cwd
                   FROM sessions LEFT JOIN tasks ON task = tasks.id WHERE sessions.id = ?1";
        let read = |row: &Row| {
            let agent = row.get::<_, Option<String>>(0)?.unwrap_or_default();
            let (project, task, since) = (row.get(1)?, row.get(2)?, row.get(3)?);
            Ok((Self { session: id.to_owned(), agent, project, task, since }, row.get(4)?))
        };
        let Some((mut owner, cwd)): Option<(_, String)> = all(db, sql, [id], read)?.pop() else {
            return Ok(None);
        };
        if owner.project.is_none() {
            (owner.project, _) = place_of(db, &cwd)?;
        }
        Ok(Some(owner))
    }

    /// For a call that no session of Berth's made.
    pub fn outside(db: &Connection, agent: &str, folder: Option<&str>) -> Stored<Self> {
        let (project, task) = folder.map_or(Ok((None, None)), |folder| place_of(db, folder))?;
        let place = task.as_deref().or(project.as_deref()).unwrap_or("");
        let session = format!("import:{agent}:{place}");
        Ok(Self { session, agent: agent.to_owned(), project, task, since: 0 })
    }
}

/// The project and the task of the nearest folder above that is one's.
fn place_of(db: &Connection, folder: &str) -> Stored<(Option<String>, Option<String>)> {
    let sql =
        "SELECT project, task FROM (SELECT * FROM worktrees WHERE path = ?1 ORDER BY rowid DESC)
               UNION ALL SELECT id, NULL FROM projects WHERE path = ?1";
    for above in Path::new(folder).ancestors().filter_map(Path::to_str) {
        let places = all(db, sql, [above], |row| Ok((row.get(0)?, row.get(1)?)))?;
        if let Some(place) = places.into_iter().next() {
            return Ok(place);
        }
    }
    Ok((None, None))
}
