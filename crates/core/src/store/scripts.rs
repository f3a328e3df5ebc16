use berth_protocol::api::{Script, ScriptKind, Session, Setup, SetupState, StartSession};
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::{Json, Stored, Word, column};

/// Tasks on different branches may each have their own version of a script.
const APPROVALS: usize = 20;

/// The launch that waits for a task's setup.
#[derive(Clone, Serialize, Deserialize)]
pub struct WaitingAgent {
    pub start: StartSession,
    /// The conversation that it forks.
    pub fork: Option<String>,
}

pub fn is_approved(
    db: &Connection,
    project: &str,
    kind: ScriptKind,
    command: &str,
) -> Stored<bool> {
    let sql = "SELECT 1 FROM approvals WHERE project = ?1 AND kind = ?2 AND command = ?3";
    Ok(db.prepare_cached(sql)?.exists([project, kind.as_str(), command])?)
}

pub fn approve(
    db: &Connection,
    project: &str,
    Script { kind, command, .. }: &Script,
) -> Stored<()> {
    db.execute(
        "INSERT OR REPLACE INTO approvals VALUES (?1, ?2, ?3)",
        [project, kind.as_str(), command],
    )?;
    let older = format!(
        "SELECT rowid FROM approvals WHERE project = ?1 AND kind = ?2 ORDER BY rowid DESC LIMIT -1 OFFSET {APPROVALS}"
    );
    db.execute(
        &format!("DELETE FROM approvals WHERE rowid IN ({older})"),
        [project, kind.as_str()],
    )?;
    Ok(())
}

pub fn set_setup(
    db: &Connection,
    task: &str,
    state: SetupState,
    session: Option<String>,
) -> Stored<()> {
    let setup = Setup { state, session, agent_waits: false };
    db.execute("UPDATE tasks SET setup = ?2 WHERE id = ?1", params![task, Json(setup)])?;
    Ok(())
}

/// Returns the one that it replaces.
pub fn swap_waiting_agent(
    db: &Connection,
    task: &str,
    agent: Option<WaitingAgent>,
) -> Stored<Option<WaitingAgent>> {
    let sql = "SELECT waiting_agent FROM tasks WHERE id = ?1 AND waiting_agent IS NOT NULL";
    let old = column(db, sql, [task])?.pop().map(|Json(agent)| agent);
    db.execute(
        "UPDATE tasks SET waiting_agent = ?2 WHERE id = ?1",
        params![task, agent.map(Json)],
    )?;
    Ok(old)
}

pub fn mark_session(db: &Connection, session: &str, kind: ScriptKind) -> Stored<()> {
    db.execute("UPDATE sessions SET script = ?2 WHERE id = ?1", params![session, Word(kind)])?;
    Ok(())
}

pub fn kind_of(db: &Connection, session: &str) -> Stored<Option<ScriptKind>> {
    let sql = "SELECT script FROM sessions WHERE id = ?1 AND script IS NOT NULL";
    Ok(column(db, sql, [session])?.pop().map(|Word(kind)| kind))
}

/// Those that have not been closed.
pub fn sessions_of(db: &Connection, task: &str, kind: ScriptKind) -> Stored<Vec<Session>> {
    let sql = "SELECT id FROM sessions WHERE task = ?1 AND script = ?2 AND closed_at IS NULL AND status != 'starting'";
    column::<String>(db, sql, params![task, Word(kind)])?
        .iter()
        .map(|id| super::sessions::get(db, id))
        .collect()
}

/// The newest session that followed the task's setup.
pub fn session_after(db: &Connection, task: &str, setup: &str) -> Stored<Option<String>> {
    let sql = "SELECT id FROM sessions WHERE task = ?1 AND status != 'starting' AND script IS NULL
               AND rowid > (SELECT rowid FROM sessions WHERE id = ?2) ORDER BY rowid DESC LIMIT 1";
    Ok(column(db, sql, [task, setup])?.pop())
}

pub fn first_session(db: &Connection, task: &str) -> Stored<Option<String>> {
    let sql =
        "SELECT id FROM sessions WHERE task = ?1 AND status != 'starting' ORDER BY rowid LIMIT 1";
    Ok(column(db, sql, [task])?.pop())
}
