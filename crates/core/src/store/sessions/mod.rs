mod recovery;

use berth_protocol::api::{AgentOptions, Session, SessionScope, SessionStatus};
use berth_protocol::host::{Exit, Started};
use berth_protocol::{Outcome, StopReport};
use rusqlite::{Connection, Row, params};

pub use self::recovery::*;
use super::{Json, Stored, Word, all, column, now, unsigned};
use crate::ids;

/// Of the sessions outside any task, this many of the newest stay open after they have ended.
/// Scripts start thousands, and close none.
const RECENT: usize = 10;

#[derive(Default)]
pub struct NewSession {
    pub id: String,
    pub task: Option<String>,
    pub name: String,
    pub agent: Option<String>,
    pub argv: Vec<String>,
    pub cwd: String,
    pub timeout_ms: Option<u64>,
    pub given: Vec<String>,
    pub withheld: Vec<String>,
    /// By default, after all others.
    pub position: Option<u64>,
    pub build: Option<String>,
    pub options: AgentOptions,
}

/// A session whose host runs.
pub struct Hosted {
    pub session: String,
    pub task: Option<String>,
    pub host_pid: u32,
}

pub fn list(db: &Connection, scope: SessionScope) -> Stored<Vec<Session>> {
    let filter = filter_for(scope);
    all(
        db,
        &format!(
            "SELECT * FROM sessions WHERE status != 'starting' AND {filter} ORDER BY +position, rowid"
        ),
        [],
        read,
    )
}

/// Written so that no plan reads the sessions or the tasks that are closed.
fn filter_for(scope: SessionScope) -> String {
    let live = "SELECT id FROM sessions WHERE has_host AND (status = 'running' OR lingering)";
    let in_tabs = "SELECT sessions.id FROM tasks CROSS JOIN sessions ON task = tasks.id
                   WHERE state != 'closed' AND sessions.closed_at IS NULL";
    let recent = format!(
        "SELECT id FROM (SELECT * FROM sessions WHERE task IS NULL ORDER BY rowid DESC LIMIT {RECENT})
         WHERE closed_at IS NULL"
    );
    // After a reboot there may be many more than the few recent ones.
    let queued = "SELECT session FROM launches";
    match scope {
        SessionScope::Live => format!("id IN ({live})"),
        SessionScope::Open => {
            format!("id IN ({live} UNION ALL {in_tabs} UNION ALL {recent} UNION ALL {queued})")
        }
        SessionScope::All => "true".to_owned(),
    }
}

pub fn open_ids(db: &Connection) -> Stored<Vec<String>> {
    column(db, &format!("SELECT id FROM sessions WHERE {}", filter_for(SessionScope::Open)), [])
}

pub fn exists(db: &Connection, id: &str) -> Stored<bool> {
    Ok(db.prepare_cached("SELECT 1 FROM sessions WHERE id = ?1")?.exists([id])?)
}

pub fn all_ids(db: &Connection) -> Stored<Vec<String>> {
    column(db, "SELECT id FROM sessions", [])
}

pub fn get(db: &Connection, id: &str) -> Stored<Session> {
    Ok(db.query_one("SELECT * FROM sessions WHERE id = ?1", [id], read)?)
}

/// One that is starting is given as it will be once it runs, but for its pids.
pub fn get_even_if_starting(db: &Connection, id: &str) -> Stored<Session> {
    let read = |row: &Row| match row.get_ref("status")?.as_str()? {
        "starting" => read_as(row, SessionStatus::Running),
        _ => read(row),
    };
    Ok(db.query_one("SELECT * FROM sessions WHERE id = ?1", [id], read)?)
}

/// By its id, or the start of it.
pub fn find(db: &Connection, wanted: &str) -> Stored<Session> {
    let sql = "SELECT id FROM sessions
               WHERE length(?1) > 2 AND id >= ?1 AND id < ?1 || '~' AND status != 'starting' LIMIT 2";
    get(db, &ids::only_match("session", wanted, column(db, sql, [wanted])?, "berth ls --all")?)
}

/// An agent may call before its start is on record.
pub fn find_even_if_starting(db: &Connection, wanted: &str) -> Stored<Session> {
    if exists(db, wanted)? { get_even_if_starting(db, wanted) } else { find(db, wanted) }
}

pub fn options(db: &Connection, id: &str) -> Stored<AgentOptions> {
    let read = |row: &Row| Ok(Json::or_default(row, "options"));
    Ok(db.query_one("SELECT options FROM sessions WHERE id = ?1", [id], read)?)
}

pub fn hosted(db: &Connection) -> Stored<Vec<Hosted>> {
    let sql = "SELECT id, task, host_pid FROM sessions WHERE has_host AND host_pid IS NOT NULL";
    all(db, sql, [], |row| {
        Ok(Hosted { session: row.get(0)?, task: row.get(1)?, host_pid: row.get(2)? })
    })
}

pub fn reports_in(db: &Connection, task: &str) -> Stored<Vec<StopReport>> {
    let sql = "SELECT report FROM sessions WHERE task = ?1 AND report IS NOT NULL";
    Ok(column(db, sql, [task])?.into_iter().map(|Json(report)| report).collect())
}

pub fn host_pids(db: &Connection) -> Stored<Vec<u32>> {
    column(
        db,
        "SELECT host_pid FROM sessions WHERE has_host AND host_pid IS NOT NULL ORDER BY position",
        [],
    )
}

pub fn host_pids_in(db: &Connection, task: &str) -> Stored<Vec<u32>> {
    column(
        db,
        "SELECT host_pid FROM sessions WHERE task = ?1 AND has_host AND host_pid IS NOT NULL",
        [task],
    )
}

pub fn any_in_task(db: &Connection, task: &str) -> Stored<bool> {
    Ok(db.prepare_cached("SELECT 1 FROM sessions WHERE task = ?1")?.exists([task])?)
}

pub fn unclosed_in_task(db: &Connection, task: &str) -> Stored<Vec<String>> {
    column(
        db,
        "SELECT id FROM sessions WHERE task = ?1 AND (closed_at IS NULL OR has_host)",
        [task],
    )
}

/// What a restart needs beyond a [`Session`]: the timeout, and the names of variables given by hand.
pub fn launch_options(db: &Connection, id: &str) -> Stored<(Option<u64>, Vec<String>)> {
    let read = |row: &Row| Ok((unsigned(row, "timeout_ms")?, row.get::<_, Json<_>>("given")?.0));
    Ok(db.query_one("SELECT timeout_ms, given FROM sessions WHERE id = ?1", [id], read)?)
}

/// `None` unless the host lived to make one.
pub fn report(db: &Connection, id: &str) -> Stored<Option<StopReport>> {
    let mut reports =
        column(db, "SELECT report FROM sessions WHERE id = ?1 AND report IS NOT NULL", [id])?;
    Ok(reports.pop().map(|Json(report)| report))
}

pub fn insert(db: &Connection, new: &NewSession) -> Stored<()> {
    let sql = "INSERT INTO sessions
                   (id, task, name, agent, argv, cwd, timeout_ms, given, withheld, position, status, created_at, build, options)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9,
                   coalesce(?10, (SELECT max(position) + 1 FROM sessions), 1), 'starting', ?11, ?12, ?13)";
    let (timeout, position) =
        (new.timeout_ms.map(u64::cast_signed), new.position.map(u64::cast_signed));
    let (argv, given, withheld) = (Json(&new.argv), Json(&new.given), Json(&new.withheld));
    db.execute(
        sql,
        params![
            new.id,
            new.task,
            free_name(db, new)?,
            new.agent,
            argv,
            new.cwd,
            timeout,
            given,
            withheld,
            position,
            now(),
            new.build,
            Json(&new.options)
        ],
    )?;
    Ok(())
}

/// Numbers a task's second shell. A session that takes another's place keeps that one's name.
fn free_name(db: &Connection, new: &NewSession) -> Stored<String> {
    let sql = "SELECT name FROM sessions WHERE task = ?1 AND closed_at IS NULL";
    let taken: Vec<String> =
        column(db, sql, [new.task.as_ref().filter(|_| new.position.is_none())])?;
    let numbered = (2..).map(|number| format!("{} {number}", new.name));
    Ok([new.name.clone()]
        .into_iter()
        .chain(numbered)
        .find(|name| !taken.contains(name))
        .unwrap_or_default())
}

/// Returns whether that was news.
pub fn mark_running(db: &Connection, id: &str, started: Started) -> Stored<bool> {
    let sql = "UPDATE sessions SET status = 'running', pid = ?2, host_pid = ?3 WHERE id = ?1 AND status = 'starting'";
    Ok(db.execute(sql, params![id, started.pid, started.host_pid])? > 0)
}

pub fn mark_exited(db: &Connection, id: &str, exit: Exit, at: u64) -> Stored<()> {
    let sql = "UPDATE sessions SET status = 'exited', exit_code = ?2, signal = ?3, timed_out = ?4,
               stopped = ?5, lingering = ?6, ended_at = ?7 WHERE id = ?1";
    let Exit { outcome: Outcome { exit_code, signal, timed_out }, stopped, lingering } = exit;
    db.execute(
        sql,
        params![id, exit_code, signal, timed_out, stopped, lingering, at.cast_signed()],
    )?;
    Ok(())
}

pub fn save_report(db: &Connection, id: &str, report: &StopReport) -> Stored<()> {
    db.execute("UPDATE sessions SET report = ?2 WHERE id = ?1", params![id, Json(report)])?;
    Ok(())
}

/// A session that never started is forgotten, for which this returns true. One that was still
/// running has been interrupted.
pub fn mark_host_gone(db: &Connection, id: &str) -> Stored<bool> {
    let sql =
        "UPDATE sessions SET has_host = 0, host_pid = NULL, ended_at = coalesce(ended_at, ?2),
               status = iif(status = 'running', 'interrupted', status) WHERE id = ?1";
    db.execute(sql, params![id, now()])?;
    Ok(db.execute("DELETE FROM sessions WHERE id = ?1 AND status = 'starting'", [id])? > 0)
}

pub fn mark_closed(db: &Connection, id: &str) -> Stored<()> {
    db.execute(
        "UPDATE sessions SET closed_at = coalesce(closed_at, ?2) WHERE id = ?1",
        params![id, now()],
    )?;
    db.execute("DELETE FROM launches WHERE session = ?1 AND NOT is_starting", [id])?;
    Ok(())
}

pub fn mark_over_limit(db: &Connection, id: &str) -> Stored<()> {
    db.execute("UPDATE sessions SET was_over_limit = 1 WHERE id = ?1", [id])?;
    Ok(())
}

pub fn rename(db: &Connection, id: &str, name: &str) -> Stored<()> {
    db.execute("UPDATE sessions SET name = ?2 WHERE id = ?1", [id, name])?;
    Ok(())
}

fn read(row: &Row) -> rusqlite::Result<Session> {
    read_as(row, row.get::<_, Word<_>>("status")?.0)
}

fn read_as(row: &Row, status: SessionStatus) -> rusqlite::Result<Session> {
    let (exit_code, signal) = (row.get("exit_code")?, row.get("signal")?);
    let outcome = Outcome { exit_code, signal, timed_out: row.get("timed_out")? };
    let options: AgentOptions = Json::or_default(row, "options");
    Ok(Session {
        view: options.view.unwrap_or_default(),
        delegates: options.delegates == Some(true),
        id: row.get("id")?,
        task: row.get("task")?,
        name: row.get("name")?,
        agent: row.get("agent")?,
        argv: row.get::<_, Json<_>>("argv")?.0,
        cwd: row.get::<_, String>("cwd")?.into(),
        status,
        activity: super::activity::read(row),
        pid: row.get("pid")?,
        host_pid: row.get("host_pid")?,
        outcome: (status == SessionStatus::Exited).then_some(outcome),
        stopped: row.get("stopped")?,
        withheld: row.get::<_, Json<_>>("withheld")?.0,
        position: unsigned(row, "position")?.unwrap_or_default(),
        created_at: unsigned(row, "created_at")?.unwrap_or_default(),
        ended_at: unsigned(row, "ended_at")?,
        closed_at: unsigned(row, "closed_at")?,
        machine: None,
    })
}
