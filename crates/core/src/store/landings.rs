use berth_protocol::api::Landing;
use berth_protocol::{Error, ErrorKind};
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};

use super::{Json, Stored, all};

const UNDER_WAY: &str = "landing ->> 'state' IN ('queued', 'merging', 'checking')";

#[derive(Clone, Serialize, Deserialize)]
pub struct Move {
    pub branch: String,
    pub before: String,
    pub after: String,
    /// The task's commit that it lands.
    pub tip: String,
    /// The commit that is to take it back, if the branch cannot move back.
    pub revert: Option<String>,
}

pub type Entry = (Landing, Option<Move>);

fn select(db: &Connection, filter: &str, params: impl rusqlite::Params) -> Stored<Vec<Entry>> {
    let read = |row: &Row| Ok((row.get::<_, Json<_>>("landing")?.0, Json::optional(row, "move")?));
    all(db, &format!("SELECT * FROM landings WHERE {filter} ORDER BY rowid"), params, read)
}

pub fn of_task(db: &Connection, task: &str) -> Stored<Vec<Entry>> {
    select(db, "task = ?1", [task])
}

pub fn under_way(db: &Connection) -> Stored<Vec<Entry>> {
    select(db, UNDER_WAY, [])
}

/// Oldest first. Only the branch can tell which were made.
pub fn moves(db: &Connection, task: &str) -> Stored<Vec<Move>> {
    Ok(of_task(db, task)?.into_iter().filter_map(|(_, moved)| moved).collect())
}

/// The last move that has been intended and not undone. Only the branch can tell if it was made.
pub fn last_move(db: &Connection, task: &str) -> Stored<Option<Move>> {
    let filter = "task = ?1 AND move IS NOT NULL AND landing ->> 'state' IN ('merging', 'landed')";
    Ok(select(db, filter, [task])?.pop().and_then(|(_, moved)| moved))
}

/// The last that has landed and not been undone.
pub fn last_landed(db: &Connection, task: &str) -> Stored<Option<(Landing, Move)>> {
    let last = select(db, "task = ?1 AND landing ->> 'state' = 'landed'", [task])?.pop();
    Ok(last.and_then(|(landing, moved)| Some((landing, moved?))))
}

pub fn get(db: &Connection, id: &str) -> Stored<Landing> {
    let missing = || {
        Error::new(
            ErrorKind::NotFound,
            format!("there is no landing `{id}`"),
            "`berth task ls` shows each task's last.",
        )
    };
    Ok(select(db, "id = ?1", [id])?.pop().ok_or_else(missing)?.0)
}

pub fn insert(db: &Connection, landing: &Landing) -> Stored<()> {
    if !select(db, &format!("task = ?1 AND {UNDER_WAY}"), [&landing.task])?.is_empty() {
        let message = "the task is being landed already";
        return Err(Error::new(ErrorKind::Conflict, message, "Wait for that, or cancel it.").into());
    }
    db.execute(
        "DELETE FROM landings WHERE task = ?1 AND landing ->> 'state' != 'landed' AND move ->> 'revert' IS NULL",
        [&landing.task],
    )?;
    db.execute(
        "INSERT INTO landings VALUES (?1, ?2, ?3, NULL)",
        params![landing.id, landing.task, Json(landing)],
    )?;
    Ok(())
}

pub fn update(db: &Connection, landing: &Landing) -> Stored<()> {
    db.execute(
        "UPDATE landings SET landing = ?2 WHERE id = ?1",
        params![landing.id, Json(landing)],
    )?;
    Ok(())
}

pub fn intend(db: &Connection, id: &str, intent: &Move) -> Stored<()> {
    db.execute("UPDATE landings SET move = ?2 WHERE id = ?1", params![id, Json(intent)])?;
    Ok(())
}
