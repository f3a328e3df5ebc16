use rusqlite::{Connection, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Json, Stored, column};

pub fn get<T: DeserializeOwned>(db: &Connection, name: &str) -> Stored<Option<T>> {
    let mut values = column(db, "SELECT value FROM window_state WHERE name = ?1", [name])?;
    Ok(values.pop().map(|Json(value)| value))
}

/// Returns whether the value changed.
pub fn set(db: &Connection, name: &str, value: &impl Serialize) -> Stored<bool> {
    let sql = "INSERT INTO window_state VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value != ?2";
    Ok(db.execute(sql, params![name, Json(value)])? > 0)
}

pub fn delete(db: &Connection, name: &str) -> Stored<()> {
    db.execute("DELETE FROM window_state WHERE name = ?1", [name])?;
    Ok(())
}
