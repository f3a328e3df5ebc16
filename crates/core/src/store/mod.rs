//! The database. One thread owns the connection, and runs each call as one transaction.

pub mod activity;
pub mod budgets;
pub mod landings;
mod open;
pub mod projects;
pub mod prompts;
pub mod review;
pub mod scripts;
pub mod sessions;
pub mod surveys;
pub mod tasks;
pub mod turns;
pub mod usage;
pub mod window_state;
pub mod worktrees;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use berth_protocol::{Error, ErrorKind, Result};
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{Connection, Params, Row, ToSql};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::{mpsc, oneshot};

/// Calls that wait for the thread. Further callers wait their turn to queue.
const QUEUE: usize = 256;

type Job = Box<dyn FnOnce(&mut Connection) + Send>;

pub struct Store {
    jobs: mpsc::Sender<Job>,
    path: PathBuf,
}

/// Why a transaction was rolled back.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Sql(#[from] rusqlite::Error),
    #[error(transparent)]
    Refused(#[from] Error),
}

pub type Stored<T> = std::result::Result<T, Failure>;

impl Store {
    pub fn open(path: &Path) -> Result<Self> {
        let mut connection = open::open(path)?;
        let (jobs, mut queue) = mpsc::channel::<Job>(QUEUE);
        let serve = move || {
            while let Some(job) = queue.blocking_recv() {
                if catch_unwind(AssertUnwindSafe(|| job(&mut connection))).is_err() {
                    tracing::error!("a database call panicked, and was rolled back");
                }
            }
        };
        let thread = std::thread::Builder::new().name("store".into());
        thread.spawn(serve).map_err(|cause| database_error(path, cause))?;
        Ok(Self { jobs, path: path.to_owned() })
    }

    pub async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Stored<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        let job = move |connection: &mut Connection| {
            if reply.send(in_transaction(connection, work)).is_err() {
                tracing::trace!("the caller of a database call has gone");
            }
        };
        self.jobs.send(Box::new(job)).await.map_err(|cause| database_error(&self.path, cause))?;
        match answer.await.map_err(|_| database_error(&self.path, "the call panicked"))? {
            Ok(value) => Ok(value),
            Err(Failure::Refused(error)) => Err(error),
            Err(Failure::Sql(cause)) => Err(database_error(&self.path, cause)),
        }
    }
}

fn in_transaction<T>(
    connection: &mut Connection,
    work: impl FnOnce(&Connection) -> Stored<T>,
) -> Stored<T> {
    let transaction = connection.transaction()?;
    let value = work(&transaction)?;
    transaction.commit()?;
    Ok(value)
}

fn database_error(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorKind::Storage,
        format!("the database {} failed: {cause}", path.display()),
        "Check that the disk has room and that no other program has the file open. If it is \
         damaged, move it aside: worktrees and branches are not stored in it.",
    )
}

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
    berth_protocol::host::now().cast_signed()
}

fn unsigned(row: &Row, column: &str) -> rusqlite::Result<Option<u64>> {
    Ok(row.get::<_, Option<i64>>(column)?.map(i64::cast_unsigned))
}

/// A value that is stored as JSON text.
struct Json<T>(T);

impl<T: DeserializeOwned> Json<T> {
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
