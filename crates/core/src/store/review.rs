use std::collections::HashMap;

use berth_protocol::api::{MarkViewed, PromptState, Receipt, Side};
use berth_protocol::{Error, ErrorKind};
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};

use super::{Json, Stored, Word, all, now, unsigned};
use crate::ids;

/// A comment is a draft until it is sent, and again if its prompt is cancelled.
const IS_DRAFT: &str =
    "(prompt IS NULL OR prompt IN (SELECT id FROM prompts WHERE state = 'cancelled'))";

#[derive(Clone, Serialize, Deserialize)]
pub struct Anchor {
    pub tree: String,
    pub path: String,
    pub blob: String,
    pub side: Side,
    pub line: u32,
    pub last_line: u32,
    pub excerpt: String,
}

pub struct Written {
    pub id: String,
    pub anchor: Anchor,
    pub text: String,
    pub receipt: Option<Receipt>,
}

/// The tree that was last reviewed, and when.
pub fn last(db: &Connection, task: &str) -> Stored<Option<(String, u64)>> {
    let read =
        |row: &Row| Ok((row.get("tree")?, unsigned(row, "reviewed_at")?.unwrap_or_default()));
    Ok(all(db, "SELECT * FROM reviews WHERE task = ?1", [task], read)?.pop())
}

pub fn finish(db: &Connection, task: &str, tree: &str) -> Stored<()> {
    db.execute("INSERT OR REPLACE INTO reviews VALUES (?1, ?2, ?3)", params![task, tree, now()])?;
    Ok(())
}

/// The blob that was viewed, by path.
pub fn viewed(db: &Connection, task: &str) -> Stored<HashMap<String, String>> {
    let sql = "SELECT path, blob FROM viewed WHERE task = ?1";
    Ok(all(db, sql, [task], |row| Ok((row.get(0)?, row.get(1)?)))?.into_iter().collect())
}

pub fn mark_viewed(
    db: &Connection,
    task: &str,
    MarkViewed { path, blob, viewed, .. }: &MarkViewed,
) -> Stored<()> {
    match viewed {
        true => db.execute(
            "INSERT OR REPLACE INTO viewed VALUES (?1, ?2, coalesce(?3, ''))",
            params![task, path, blob],
        ),
        false => db.execute("DELETE FROM viewed WHERE task = ?1 AND path = ?2", [task, path]),
    }?;
    Ok(())
}

pub fn comments(db: &Connection, task: &str) -> Stored<Vec<Written>> {
    let sql = "SELECT comments.*, state, accepted_at FROM comments LEFT JOIN prompts ON prompts.id = prompt
               WHERE task = ?1 ORDER BY comments.rowid";
    all(db, sql, [task], read_comment)
}

pub fn add_comment(db: &Connection, task: &str, anchor: &Anchor, text: &str) -> Stored<String> {
    let id = ids::new('c');
    db.execute(
        "INSERT INTO comments VALUES (?1, ?2, ?3, ?4, NULL)",
        params![id, task, Json(anchor), text],
    )?;
    Ok(id)
}

pub fn edit_comment(db: &Connection, id: &str, text: Option<&str>) -> Stored<()> {
    let Some(text) = text else {
        db.execute("DELETE FROM comments WHERE id = ?1", [id])?;
        return Ok(());
    };
    if db.execute(
        &format!("UPDATE comments SET text = ?2 WHERE id = ?1 AND {IS_DRAFT}"),
        [id, text],
    )? == 0
    {
        let message = "that comment has been sent or deleted";
        return Err(Error::new(ErrorKind::Conflict, message, "Write another.").into());
    }
    Ok(())
}

/// Refuses unless it is still that very draft, so that none is sent twice or in an older wording.
pub fn mark_sent(db: &Connection, id: &str, text: &str, prompt: &str) -> Stored<()> {
    let sql = format!("UPDATE comments SET prompt = ?3 WHERE id = ?1 AND text = ?2 AND {IS_DRAFT}");
    if db.execute(&sql, [id, text, prompt])? == 0 {
        let message = "the comments were changed or sent meanwhile";
        return Err(Error::new(ErrorKind::Conflict, message, "Look at them again.").into());
    }
    Ok(())
}

/// Whether any comment has gone to this session.
pub fn has_sent(db: &Connection, session: &str) -> Stored<bool> {
    let sql = "SELECT 1 FROM comments JOIN prompts ON prompts.id = prompt WHERE session = ?1";
    Ok(db.prepare_cached(sql)?.exists([session])?)
}

/// Drafts are the user's own words, and come back with the task.
pub fn forget(db: &Connection, task: &str) -> Stored<()> {
    db.execute("DELETE FROM reviews WHERE task = ?1", [task])?;
    db.execute("DELETE FROM viewed WHERE task = ?1", [task])?;
    db.execute(&format!("DELETE FROM comments WHERE task = ?1 AND NOT {IS_DRAFT}"), [task])?;
    Ok(())
}

fn read_comment(row: &Row) -> rusqlite::Result<Written> {
    // Only prompts that have ended are ever forgotten.
    let state = row.get::<_, Option<Word<_>>>("state")?.map_or(PromptState::Finished, |it| it.0);
    let (prompt, accepted_at) =
        (row.get::<_, Option<String>>("prompt")?, unsigned(row, "accepted_at")?);
    Ok(Written {
        id: row.get("id")?,
        anchor: row.get::<_, Json<_>>("anchor")?.0,
        text: row.get("text")?,
        receipt: prompt.filter(|_| state != PromptState::Cancelled).map(|prompt| Receipt {
            prompt,
            state,
            accepted_at,
        }),
    })
}
