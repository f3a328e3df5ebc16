use berth_protocol::api::{ChangeCount, LeftOut, Turn, TurnEnd, TurnKind};
use berth_protocol::{Error, ErrorKind};
use rusqlite::{Connection, Row, params};

use super::{Json, Stored, Word, all, column, now, unsigned};
use crate::usage::to_usd;

/// Of a prompt, in characters.
const SHOWN: usize = 2000;
const OVERLAP: &str =
    "Another agent was at work in the same folder, so this holds its changes too.";

pub struct Recorded {
    pub turn: Turn,
    pub start_tree: Option<String>,
    pub end_tree: Option<String>,
    pub held_until: u64,
}

/// The task's beginning. With no tree, a snapshot is due.
pub fn begin_history(db: &Connection, task: &str, tree: Option<&str>) -> Stored<()> {
    let sql = "INSERT INTO turns (task, number, kind, started_at, ended_at, end_tree, due)
               VALUES (?1, 0, 'marked', ?2, ?2, ?3, iif(?3 IS NULL, 'end', NULL))";
    db.execute(sql, params![task, now(), tree])?;
    Ok(())
}

/// Its beginning no longer says where a next turn starts, so a closed task that opens again needs a
/// new one.
pub fn note_expiry(db: &Connection, task: &str) -> Stored<()> {
    let sql = "UPDATE turns SET caveat = 'expired' WHERE task = ?1 AND number = 0
               AND NOT EXISTS (SELECT 1 FROM turns WHERE task = ?1 AND number > 0)";
    db.execute(sql, [task])?;
    Ok(())
}

pub fn begin_anew_if_expired(db: &Connection, task: &str) -> Stored<()> {
    let sql = "UPDATE turns SET due = 'end', ended_at = ?2, start_tree = NULL, end_tree = NULL, caveat = NULL
               WHERE task = ?1 AND number = 0 AND caveat = 'expired'";
    db.execute(sql, params![task, now()])?;
    Ok(())
}

pub fn has_history(db: &Connection, task: &str) -> Stored<bool> {
    Ok(db.prepare_cached("SELECT 1 FROM turns WHERE task = ?1")?.exists([task])?)
}

/// The session's task, if it keeps a history.
pub fn task_of(db: &Connection, session: &str) -> Stored<Option<String>> {
    let sql =
        "SELECT turns.task FROM sessions JOIN turns USING (task) WHERE id = ?1 AND number = 0";
    Ok(column(db, sql, [session])?.pop())
}

fn insert(
    db: &Connection,
    task: &str,
    kind: TurnKind,
    prompt: Option<&str>,
    at: i64,
) -> Stored<u32> {
    let sql = "INSERT INTO turns (task, number, kind, prompt, started_at)
               SELECT ?1, max(number) + 1, ?2, ?3, ?4 FROM turns WHERE task = ?1 RETURNING number";
    db.prepare_cached("UPDATE tasks SET has_refs = 1 WHERE id = ?1 AND NOT has_refs")?
        .execute([task])?;
    Ok(db.query_one(sql, params![task, Word(kind), prompt, at], |row| row.get(0))?)
}

fn open_turn(db: &Connection, task: &str, session: &str, at: u64) -> Stored<u32> {
    let open = "SELECT number FROM turns WHERE session = ?1 AND ended_at IS NULL";
    if let Some(number) = column(db, open, [session])?.pop() {
        return Ok(number);
    }
    let number = insert(db, task, TurnKind::Agent, None, at.cast_signed())?;
    let sql = "UPDATE turns SET session = ?3, due = 'start' WHERE task = ?1 AND number = ?2";
    db.execute(sql, params![task, number, session])?;
    Ok(number)
}

pub fn begin(
    db: &Connection,
    task: &str,
    session: &str,
    prompt: Option<&str>,
    at: u64,
    held_until: u64,
) -> Stored<()> {
    let sql = "UPDATE turns SET prompt = coalesce(prompt, ?3), held_until = max(held_until, ?4) WHERE task = ?1 AND number = ?2";
    db.execute(
        sql,
        params![task, open_turn(db, task, session, at)?, prompt, held_until.cast_signed()],
    )?;
    Ok(())
}

/// Its usage is what the session has had beyond its earlier turns.
pub fn end(
    db: &Connection,
    task: &str,
    session: &str,
    end: &TurnEnd,
    prompt: Option<&str>,
) -> Stored<()> {
    let beyond = |what: &str| {
        let sum =
            |table| format!("(SELECT coalesce(sum({what}), 0) FROM {table} WHERE session = ?3)");
        let expired = format!("(SELECT expired_{what} FROM sessions WHERE id = ?3)");
        format!("{what} = max(0, {} - {} - {expired})", sum("usage"), sum("turns"))
    };
    let sql = format!(
        "UPDATE turns SET due = 'end', ending = ?4, ended_at = ?5, {},
         prompt = coalesce((SELECT substr(text, 1, {SHOWN}) FROM prompts WHERE id = ?6), prompt)
         WHERE task = ?1 AND number = ?2",
        ["calls", "unpriced_calls", "cost"].map(beyond).join(", ")
    );
    let number = open_turn(db, task, session, end.ended_at)?;
    db.execute(
        &sql,
        params![task, number, session, Json(end), end.ended_at.cast_signed(), prompt],
    )?;
    Ok(())
}

/// A turn of Berth's own, whose last snapshot is due. With no start, it follows the last one.
pub fn add(
    db: &Connection,
    task: &str,
    kind: TurnKind,
    what: Option<&str>,
    start: Option<&str>,
) -> Stored<u32> {
    let number = insert(db, task, kind, what, now())?;
    let sql = "UPDATE turns SET due = 'end', ended_at = started_at, start_tree = ?3 WHERE task = ?1 AND number = ?2";
    db.execute(sql, params![task, number, start])?;
    Ok(number)
}

pub fn delete(db: &Connection, task: &str, number: u32) -> Stored<()> {
    db.execute("DELETE FROM turns WHERE task = ?1 AND number = ?2", params![task, number])?;
    Ok(())
}

pub fn due(db: &Connection, task: &str) -> Stored<Vec<Recorded>> {
    all(db, "SELECT * FROM turns WHERE task = ?1 AND due IS NOT NULL ORDER BY number", [task], read)
}

pub fn tasks_with_due(db: &Connection) -> Stored<Vec<String>> {
    column(db, "SELECT DISTINCT task FROM turns WHERE due IS NOT NULL", [])
}

/// As the last turn to end left it.
pub fn last_tree(db: &Connection, task: &str) -> Stored<Option<String>> {
    let sql = "SELECT end_tree FROM turns WHERE task = ?1 AND end_tree IS NOT NULL ORDER BY settled DESC, ended_at DESC, number DESC LIMIT 1";
    Ok(column(db, sql, [task])?.pop())
}

/// What a snapshot has found, or failed to.
pub struct Outcome {
    pub start_tree: Option<String>,
    pub end_tree: Option<String>,
    pub changes: Option<ChangeCount>,
    pub left_out: Vec<LeftOut>,
    pub caveat: Option<String>,
}

/// A turn that has ended since its start was found due still awaits its end.
pub fn settle(db: &Connection, task: &str, turn: &Turn, outcome: Outcome) -> Stored<()> {
    let Outcome { start_tree, end_tree, changes, left_out, caveat } = outcome;
    let settled = if turn.ended_at.is_some() { "end" } else { "start" };
    let sql =
        "UPDATE turns SET due = nullif(due, ?3), start_tree = ?4, end_tree = ?5, changes = ?6,
               left_out = ?7, caveat = coalesce(?8, caveat), settled = (SELECT max(settled) + 1 FROM turns WHERE task = ?1)
               WHERE task = ?1 AND number = ?2";
    db.execute(
        sql,
        params![
            task,
            turn.number,
            settled,
            start_tree,
            end_tree,
            changes.map(Json),
            Json(left_out),
            caveat
        ],
    )?;
    Ok(())
}

/// With the beginning.
pub fn list(db: &Connection, task: &str) -> Stored<Vec<Recorded>> {
    let mut turns = all(db, "SELECT * FROM turns WHERE task = ?1 ORDER BY number", [task], read)?;
    let mut open: Vec<usize> = Vec::new();
    for index in 0..turns.len() {
        let Turn { kind: TurnKind::Agent, started_at, .. } = turns[index].turn else { continue };
        open.retain(|&other| turns[other].turn.ended_at.is_none_or(|end| end > started_at));
        open.push(index);
        for &overlapping in open.iter().filter(|_| open.len() > 1) {
            turns[overlapping].turn.caveat.get_or_insert_with(|| OVERLAP.to_owned());
        }
    }
    Ok(turns)
}

pub fn get(db: &Connection, task: &str, number: u32) -> Stored<Recorded> {
    let found = all(
        db,
        "SELECT * FROM turns WHERE task = ?1 AND number = ?2",
        params![task, number],
        read,
    )?
    .pop();
    let missing = || {
        Error::new(
            ErrorKind::NotFound,
            format!("the task has no turn {number}"),
            "`berth turn ls` lists them. Old ones expire, by `upkeep.turn_days`.",
        )
    };
    Ok(found.ok_or_else(missing)?)
}

pub fn is_any_under_way(db: &Connection, task: &str) -> Stored<bool> {
    Ok(db
        .prepare_cached("SELECT 1 FROM turns WHERE task = ?1 AND ended_at IS NULL")?
        .exists([task])?)
}

/// Of the task's sessions that can take a prompt, the one that last had a turn, else its first agent.
/// A program that has said that it is ready counts as one.
pub fn agent_of(db: &Connection, task: &str) -> Stored<Option<String>> {
    let sql = "SELECT id FROM (SELECT *, (SELECT max(number) FROM turns WHERE session = sessions.id) AS last FROM sessions)
               WHERE task = ?1 AND closed_at IS NULL
               AND (last IS NOT NULL OR coalesce(agent, 'shell') != 'shell' OR activity ->> 'state' = 'idle')
               ORDER BY status = 'running' DESC, last DESC, position LIMIT 1";
    Ok(column(db, sql, [task])?.pop())
}

fn read(row: &Row) -> rusqlite::Result<Recorded> {
    let is_priced = row.get::<_, i64>("calls")? > 0 && row.get::<_, i64>("unpriced_calls")? == 0;
    let turn = Turn {
        number: row.get("number")?,
        kind: row.get::<_, Word<_>>("kind")?.0,
        session: row.get("session")?,
        prompt: row.get("prompt")?,
        end: Json::optional(row, "ending")?,
        cost_usd: is_priced.then_some(to_usd(row.get("cost")?)),
        changes: Json::optional(row, "changes")?,
        left_out: row.get::<_, Json<_>>("left_out")?.0,
        caveat: row.get("caveat")?,
        started_at: unsigned(row, "started_at")?.unwrap_or_default(),
        ended_at: unsigned(row, "ended_at")?,
    };
    let held_until = unsigned(row, "held_until")?.unwrap_or_default();
    Ok(Recorded {
        turn,
        start_tree: row.get("start_tree")?,
        end_tree: row.get("end_tree")?,
        held_until,
    })
}
