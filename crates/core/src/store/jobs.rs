//! Each job's last run, and the trends.

use std::collections::BTreeMap;

use berth_protocol::api::{JobName, JobRun, Resource, Setback};
use berth_protocol::clock::{DAY, HOUR};
use rusqlite::{Connection, Row, params};

use super::{Json, Stored, Word, all, now, unsigned};

const HOURLY_FOR: u64 = 2 * DAY;
const DAILY_FOR: u64 = 120 * DAY;

pub struct Record {
    pub began_at: u64,
    pub retry_at: Option<u64>,
    pub last: Option<JobRun>,
    pub setbacks: Vec<Setback>,
}

pub type Figures = BTreeMap<Resource, u64>;

/// A job that has never run is first due an hour after this has asked.
pub fn get(db: &Connection, job: JobName) -> Stored<Record> {
    let read = |row: &Row| {
        Ok(Record {
            began_at: unsigned(row, "began_at")?.unwrap_or_default(),
            retry_at: unsigned(row, "retry_at")?,
            last: Json::or_default(row, "last"),
            setbacks: Json::or_default(row, "setbacks"),
        })
    };
    match all(db, "SELECT * FROM jobs WHERE name = ?1", [Word(job)], read)?.pop() {
        Some(record) => Ok(record),
        None => begin(db, job).and_then(|()| get(db, job)),
    }
}

/// A run that never ends, perhaps because it kills the core, is not due again at the next start.
pub fn begin(db: &Connection, job: JobName) -> Stored<()> {
    let sql = "INSERT INTO jobs (name, began_at, retry_at) VALUES (?1, ?2, ?2 + ?3)
               ON CONFLICT DO UPDATE SET began_at = ?2, retry_at = ?2 + ?3";
    db.execute(sql, params![Word(job), now(), HOUR.cast_signed()])?;
    Ok(())
}

pub fn end(db: &Connection, run: &JobRun, setbacks: &[Setback]) -> Stored<()> {
    let retry_at = setbacks.iter().filter_map(|it| it.retry_at).min().map(u64::cast_signed);
    let sql = "UPDATE jobs SET retry_at = ?2, last = ?3, setbacks = ?4 WHERE name = ?1";
    db.execute(sql, params![Word(run.job), retry_at, Json(run), Json(setbacks)])?;
    Ok(())
}

pub fn add_trend(db: &Connection, figures: &Figures) -> Stored<()> {
    db.execute("INSERT OR REPLACE INTO trends VALUES (?1, ?2)", params![now(), Json(figures)])?;
    let thin = format!(
        "DELETE FROM trends WHERE at > ?1 OR at < ?1 - {DAILY_FOR} OR at NOT IN
         (SELECT max(at) FROM trends GROUP BY iif(at < ?1 - {HOURLY_FOR}, -at / {DAY}, at / {HOUR}))"
    );
    db.execute(&thin, [now()])?;
    Ok(())
}

pub fn trends(db: &Connection) -> Stored<Vec<(u64, Figures)>> {
    let read = |row: &Row| {
        Ok((unsigned(row, "at")?.unwrap_or_default(), Json::or_default(row, "figures")))
    };
    all(db, "SELECT * FROM trends ORDER BY at", [], read)
}

/// All that retention bounds: no usage, and no closed task's summary.
pub fn count_rows(db: &Connection) -> Stored<u64> {
    let counts = [
        "sessions",
        "prompts",
        "turns WHERE number > 0",
        "surveys",
        "clashes",
        "reviews",
        "viewed",
        "comments",
        "approvals",
        "launches",
    ]
    .map(|rows| format!("(SELECT count(*) FROM {rows})"));
    Ok(db
        .query_one(&format!("SELECT {}", counts.join(" + ")), [], |row| row.get::<_, i64>(0))?
        .cast_unsigned())
}

/// The bytes of the pages that hold nothing.
pub fn free_bytes(db: &Connection) -> Stored<u64> {
    let sql = "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size";
    Ok(db.query_one(sql, [], |row| row.get::<_, i64>(0))?.cast_unsigned())
}

/// Gives some of them back, and says whether it could.
pub fn vacuum_a_little(db: &Connection) -> Stored<bool> {
    Ok(!all(db, "PRAGMA incremental_vacuum(256)", [], |_| Ok(()))?.is_empty())
}

pub fn release_memory(db: &Connection) -> Stored<()> {
    Ok(db.execute_batch("PRAGMA shrink_memory")?)
}
