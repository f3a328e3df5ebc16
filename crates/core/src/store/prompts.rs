use berth_protocol::api::{Prompt, PromptState, TurnEnd};
use rusqlite::{Connection, Row, params};

use super::{Json, Stored, Word, all, column, now, unsigned};
use crate::activity::Next;
use crate::ids;

/// Of the prompts that have ended, in all sessions.
const KEPT: usize = 1000;
const LISTED: usize = 20;
const HISTORY: usize = 100;

pub fn insert(db: &Connection, session: &str, text: &str) -> Stored<String> {
    let id = ids::new('q');
    let sql = "INSERT INTO prompts (id, session, text, state, position, created_at) VALUES (?1, ?2, ?3, 'queued',
               (SELECT coalesce(max(position), 0) + 1 FROM prompts WHERE session = ?2), ?4)";
    db.execute(sql, params![id, session, text, now()])?;
    forget_oldest(db).map(|()| id)
}

/// One in doubt is still the user's to decide on.
fn forget_oldest(db: &Connection) -> Stored<()> {
    let sql = format!(
        "SELECT id FROM prompts WHERE ending IS NOT NULL AND state != 'in_doubt' ORDER BY rowid DESC LIMIT -1 OFFSET {KEPT}"
    );
    column::<String>(db, &sql, [])?.iter().try_for_each(|id| {
        Ok(db.prepare_cached("DELETE FROM prompts WHERE id = ?1")?.execute([id]).map(drop)?)
    })
}

pub fn get(db: &Connection, id: &str) -> Stored<Prompt> {
    Ok(db.query_one("SELECT * FROM prompts WHERE id = ?1", [id], read)?)
}

/// By its id, or the start of it.
pub fn find(db: &Connection, wanted: &str) -> Stored<Prompt> {
    let sql = "SELECT id FROM prompts WHERE length(?1) > 2 AND id >= ?1 AND id < ?1 || '~' LIMIT 2";
    get(db, &ids::only_match("prompt", wanted, column(db, sql, [wanted])?, "berth queue SESSION")?)
}

pub fn list(db: &Connection, session: &str) -> Stored<Vec<Prompt>> {
    let sql = format!(
        "SELECT * FROM prompts WHERE session = ?1 AND (state NOT IN ('finished', 'cancelled') OR id IN
             (SELECT id FROM prompts WHERE session = ?1 AND ending IS NOT NULL ORDER BY rowid DESC LIMIT {LISTED}))
         ORDER BY ending IS NULL, state = 'queued', coalesce(ending ->> 'ended_at', position), rowid"
    );
    all(db, &sql, [session], read)
}

/// Also in the sessions whose place this one has taken.
pub fn last_end(db: &Connection, session: &str) -> Stored<Option<TurnEnd>> {
    let sql = "SELECT ending FROM prompts WHERE ending IS NOT NULL AND session IN
               (SELECT id FROM sessions WHERE position = (SELECT position FROM sessions WHERE id = ?1))
               ORDER BY +rowid DESC LIMIT 1";
    Ok(column(db, sql, [session])?.pop().map(|Json(end)| end))
}

pub fn history(db: &Connection) -> Stored<Vec<String>> {
    column(
        db,
        &format!("SELECT text FROM prompts GROUP BY text ORDER BY max(rowid) DESC LIMIT {HISTORY}"),
        [],
    )
}

/// In their order.
pub fn queued(db: &Connection, session: &str) -> Stored<Vec<Next>> {
    let sql = "SELECT id, created_at, is_forced, max(created_at) OVER () AS last FROM prompts WHERE session = ?1 AND state = 'queued' ORDER BY position";
    let read = |row: &Row| {
        let created_at = unsigned(row, "created_at")?.unwrap_or_default();
        let last_queued_at = unsigned(row, "last")?.unwrap_or_default();
        Ok(Next {
            id: row.get("id")?,
            created_at,
            last_queued_at,
            is_forced: row.get("is_forced")?,
        })
    };
    all(db, sql, [session], read)
}

pub fn set_text(db: &Connection, id: &str, text: &str) -> Stored<()> {
    db.execute("UPDATE prompts SET text = ?2 WHERE id = ?1", [id, text])?;
    Ok(())
}

/// Among those that are queued, from 0.
pub fn move_to(db: &Connection, Prompt { id, session, .. }: &Prompt, place: usize) -> Stored<()> {
    let mut order: Vec<String> = queued(db, session)?.into_iter().map(|next| next.id).collect();
    order.retain(|other| other != id);
    order.insert(place.min(order.len()), id.clone());
    let last: i64 =
        db.query_one("SELECT max(position) FROM prompts WHERE session = ?1", [session], |row| {
            row.get(0)
        })?;
    for (position, id) in (last + 1..).zip(order) {
        db.prepare_cached("UPDATE prompts SET position = ?2 WHERE id = ?1")?
            .execute(params![id, position])?;
    }
    Ok(())
}

pub fn force(db: &Connection, id: &str) -> Stored<()> {
    db.execute(
        "UPDATE prompts SET state = 'queued', ending = NULL, is_forced = 1 WHERE id = ?1",
        [id],
    )?;
    Ok(())
}

/// For when a turn comes between: the user has not seen what the input will hold after it.
pub fn unforce(db: &Connection, session: &str) -> Stored<()> {
    db.prepare_cached("UPDATE prompts SET is_forced = 0 WHERE session = ?1 AND is_forced")?
        .execute([session])?;
    Ok(())
}

/// Returns the number of this attempt.
pub fn mark_sent(db: &Connection, id: &str) -> Stored<u32> {
    let sql =
        "UPDATE prompts SET state = 'sent', attempt = attempt + 1 WHERE id = ?1 RETURNING attempt";
    Ok(db.query_one(sql, [id], |row| row.get(0))?)
}

pub fn mark_unsent(db: &Connection, id: &str) -> Stored<()> {
    db.execute("UPDATE prompts SET state = 'queued' WHERE id = ?1 AND state = 'sent'", [id])?;
    Ok(())
}

/// A receipt is true whenever it comes, so it also takes back a doubt, and a second sending.
pub fn mark_accepted(db: &Connection, id: &str, at: u64) -> Stored<()> {
    let sql = "UPDATE prompts SET state = 'running', accepted_at = ?2, ending = NULL WHERE id = ?1";
    db.execute(sql, params![id, at.cast_signed()])?;
    Ok(())
}

pub fn mark_ended(db: &Connection, id: &str, state: PromptState, end: &TurnEnd) -> Stored<()> {
    let sql = "UPDATE prompts SET state = ?2 ->> '$', ending = ?3 WHERE id = ?1";
    db.execute(sql, params![id, Json(state), Json(end)])?;
    Ok(())
}

/// Those that have not run go with a conversation when it is resumed.
pub fn hand_over(db: &Connection, from: &str, to: &str) -> Stored<()> {
    db.execute(
        "UPDATE prompts SET session = ?2, is_forced = 0 WHERE session = ?1 AND state IN ('queued', 'in_doubt')",
        [from, to],
    )?;
    Ok(())
}

fn read(row: &Row) -> rusqlite::Result<Prompt> {
    Ok(Prompt {
        id: row.get("id")?,
        session: row.get("session")?,
        text: row.get("text")?,
        state: row.get::<_, Word<_>>("state")?.0,
        created_at: unsigned(row, "created_at")?.unwrap_or_default(),
        accepted_at: unsigned(row, "accepted_at")?,
        end: row.get::<_, Option<Json<_>>>("ending")?.map(|Json(end)| end),
    })
}
