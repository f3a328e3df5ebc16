//! Which task was started by which agent.

use berth_protocol::api::Session;
use rusqlite::{Connection, params};

use super::{Stored, all, column};

/// The ids of task `?1` and all its descendants.
pub(super) const WITH_DESCENDANTS: &str = "WITH RECURSIVE tree (id) AS (
    SELECT ?1 UNION SELECT tasks.id FROM tasks JOIN tree ON parent_task = tree.id) SELECT id FROM tree";

/// The ids of task `?2` and all its ancestors.
pub(super) const WITH_ANCESTORS: &str = "WITH RECURSIVE line (id) AS (
    SELECT ?2 UNION SELECT parent_task FROM tasks JOIN line USING (id)) SELECT id FROM line";

/// Where a new child stands.
#[derive(Clone)]
pub struct Place {
    pub parent_session: String,
    pub parent_task: Option<String>,
    pub family: String,
    pub depth: u32,
}

pub fn place_below(db: &Connection, parent: &Session) -> Stored<Place> {
    let sql = "SELECT coalesce(family, id), depth FROM tasks WHERE id = ?1";
    let own: Option<(String, u32)> = all(db, sql, [&parent.task], |row| row.try_into())?.pop();
    let (family, depth) = own.unwrap_or((parent.id.clone(), 0));
    Ok(Place {
        parent_session: parent.id.clone(),
        parent_task: parent.task.clone(),
        family,
        depth: depth + 1,
    })
}

pub fn count_open(db: &Connection, family: &str) -> Stored<u32> {
    let sql = "SELECT count(*) FROM tasks WHERE family = ?1 AND state != 'closed'";
    Ok(db.query_one(sql, [family], |row| row.get(0))?)
}

pub fn adopt(db: &Connection, task: &str, place: &Place) -> Stored<()> {
    let sql = "UPDATE tasks SET parent_session = ?2, parent_task = ?3, family = ?4, depth = ?5 WHERE id = ?1";
    let Place { parent_session, parent_task, family, depth } = place;
    db.execute(sql, params![task, parent_session, parent_task, family, depth])?;
    Ok(())
}

/// To the session that takes their parent's place.
pub fn hand_over(db: &Connection, from: &str, to: &str) -> Stored<()> {
    db.execute("UPDATE tasks SET parent_session = ?2 WHERE parent_session = ?1", [from, to])?;
    db.execute("UPDATE tasks SET family = ?2 WHERE family = ?1 AND state != 'closed'", [from, to])?;
    Ok(())
}

pub fn open_children(db: &Connection, session: &str) -> Stored<Vec<String>> {
    let sql = "SELECT id FROM tasks WHERE parent_session = ?1 AND state != 'closed' ORDER BY rowid";
    column(db, sql, [session])
}

/// Their ids and names, in every generation. The open ones come first, and then the newest.
pub fn descendants_of_session(db: &Connection, session: &str) -> Stored<Vec<(String, String)>> {
    let sql = "WITH RECURSIVE tree (id) AS (SELECT id FROM tasks WHERE parent_session = ?1
               UNION SELECT tasks.id FROM tasks JOIN tree ON parent_task = tree.id)
               SELECT id, name FROM tree CROSS JOIN tasks USING (id) ORDER BY state = 'closed', tasks.rowid DESC";
    all(db, sql, [session], |row| row.try_into())
}

/// Their ids and names, the eldest generation first.
pub fn open_descendants(db: &Connection, task: &str) -> Stored<Vec<(String, String)>> {
    let sql = format!(
        "SELECT id, name FROM tasks WHERE id IN ({WITH_DESCENDANTS}) AND id != ?1 AND +state != 'closed'
         ORDER BY depth, +rowid"
    );
    all(db, &sql, [task], |row| row.try_into())
}

/// The one that the task began with, or whichever has taken its place.
pub fn agent_of(db: &Connection, task: &str) -> Stored<Option<String>> {
    let sql = "SELECT id FROM sessions WHERE task = ?1 AND coalesce(agent, 'shell') != 'shell'
               ORDER BY +position, rowid DESC LIMIT 1";
    Ok(column(db, sql, [task])?.pop())
}
