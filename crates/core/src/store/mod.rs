//! The database.

pub mod activity;
pub mod budgets;
pub mod expiry;
mod failure;
pub mod family;
pub mod jobs;
pub mod landings;
pub mod launches;
mod open;
pub mod projects;
pub mod prompts;
mod recovery;
pub mod review;
pub mod scripts;
pub mod sessions;
pub mod surveys;
pub mod tasks;
mod thread;
pub mod turns;
pub mod usage;
pub mod window_state;
pub mod worktrees;

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{Connection, Params, Row, ToSql};
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::failure::database_error;
pub use self::failure::{Failure, Stored};
pub use self::recovery::{Backups, RESTORED, Restored};
pub use self::thread::Store;

/// Reads every row at once. A cursor that was left open would keep the log from being reused.
fn all<T>(
    db: &Connection,
    sql: &str,
    params: impl Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> Stored<Vec<T>> {
    Ok(db.prepare_cached(sql)?.query_map(params, read)?.collect::<rusqlite::Result<_>>()?)
}

fn column<T: FromSql>(db: &Connection, sql: &str, params: impl Params) -> Stored<Vec<T>> {
    all(db, sql, params, |row| row.get(0))
}

/// SQLite's integers are signed, and the API's times are not.
fn now() -> i64 {
    berth_protocol::clock::now().cast_signed()
}

fn unsigned(row: &Row, column: &str) -> rusqlite::Result<Option<u64>> {
    Ok(row.get::<_, Option<i64>>(column)?.map(i64::cast_unsigned))
}

/// A value that is stored as JSON text.
struct Json<T>(T);

impl<T: DeserializeOwned> Json<T> {
    /// For what can be done without, so that damage to it costs nothing else.
    fn or_default(row: &Row, column: &str) -> T
    where
        T: Default,
    {
        Self::optional(row, column).ok().flatten().unwrap_or_default()
    }

    fn optional(row: &Row, column: &str) -> rusqlite::Result<Option<T>> {
        Ok(row.get::<_, Option<Self>>(column)?.map(|Self(value)| value))
    }
}

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        let json = serde_json::to_string(&self.0);
        json.map(Into::into).map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}

/// A plain enum that is stored as the word that the API has for it.
struct Word<T>(T);

impl<T: Serialize> ToSql for Word<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        let word = serde_json::to_value(&self.0).and_then(serde_json::from_value::<String>);
        word.map(Into::into).map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))
    }
}

impl<T: DeserializeOwned> FromSql for Word<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        serde_json::from_value(value.as_str()?.into()).map(Self).map_err(FromSqlError::other)
    }
}
