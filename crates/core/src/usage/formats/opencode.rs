//! opencode keeps every conversation in one SQLite database.

use std::path::Path;

use rusqlite::{Connection, OpenFlags, Row, params};
use serde::Deserialize;

use super::Transcript;
use crate::usage::batch::{Batch, Position};
use crate::usage::call::{Call, Tokens};

const BATCH_ROWS: usize = 5000;

/// A fork copies messages under new ids but with their times, from before it began.
const MESSAGES: &str = "
    WITH RECURSIVE family (id, root) AS (
        SELECT id, id FROM session WHERE iif(?1 IS NULL,
            parent_id IS NULL OR parent_id NOT IN (SELECT id FROM session), id = ?1)
        UNION SELECT session.id, root FROM session JOIN family ON parent_id = family.id
    )
    SELECT message.id, root, directory, message.time_created, message.time_updated, data,
        session.id = root AS is_own
    FROM family JOIN session ON session.id = family.id JOIN message ON session_id = session.id
    WHERE message.time_updated >= ?2 AND message.time_created >= session.time_created
    ORDER BY message.time_updated";

#[derive(Deserialize)]
struct Message {
    role: String,
    #[serde(rename = "modelID")]
    model: Option<String>,
    #[serde(rename = "providerID")]
    provider: Option<String>,
    tokens: Option<Usage>,
    finish: Option<String>,
}

#[derive(Deserialize)]
struct Usage {
    total: Option<u64>,
    input: u64,
    output: u64,
    #[serde(default)]
    reasoning: u64,
    cache: Cache,
}

#[derive(Deserialize)]
struct Cache {
    read: u64,
    write: u64,
}

pub fn read(transcript: &Transcript, position: Position) -> rusqlite::Result<Batch> {
    let db = open(&transcript.path)?;
    // Another file may have taken its place, so an import goes on only with one that it has begun.
    let is_import = transcript.conversation.is_none();
    let position = if is_import && !position.is_partial { Position::default() } else { position };
    let mut batch = Batch { position, ..Batch::default() };
    let began_at = batch.position.offset;
    let mut statement = db.prepare(MESSAGES)?;
    let mut rows = statement.query(params![transcript.conversation, began_at.cast_signed()])?;
    while let Some(row) = rows.next()? {
        batch.position.offset = row.get::<_, i64>("time_updated")?.max(0).cast_unsigned();
        if batch.calls.len() >= BATCH_ROWS && batch.position.offset > began_at {
            batch.has_more = true;
            break;
        }
        add(row, &mut batch)?;
    }
    batch.position.is_partial = batch.has_more;
    Ok(batch)
}

/// One with no log is open nowhere. Opening it as usual would leave a log in the user's folder.
fn open(path: &Path) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    if path.with_extension("db-wal").exists() {
        return Connection::open_with_flags(path, flags);
    }
    let escape = |name: String, sign: char| name.replace(sign, &format!("%{:02x}", sign as u8));
    let name = ['%', '?', '#'].into_iter().fold(path.to_string_lossy().into_owned(), escape);
    Connection::open_with_flags(format!("file:{name}?immutable=1"), flags)
}

fn add(row: &Row, batch: &mut Batch) -> rusqlite::Result<()> {
    let message =
        serde_json::from_slice::<Message>(row.get_ref("data")?.as_bytes().unwrap_or_default());
    // It ends such a turn as it does any other. A subagent's is not its parent's.
    if message.as_ref().is_ok_and(|it| it.finish.as_deref() == Some("length"))
        && row.get("is_own")?
    {
        let at = row.get::<_, i64>("time_created")?.max(0).cast_unsigned();
        batch.position.last_error =
            Some((at, "The answer was cut at the output token maximum.".into()));
    }
    match message {
        Ok(Message { tokens: Some(usage), model, provider, .. }) => batch.add(Call {
            id: row.get("id")?,
            at: row.get::<_, i64>("time_created")?.max(0).cast_unsigned(),
            conversation: row.get("root")?,
            folder: row.get("directory")?,
            provider: provider.unwrap_or_else(|| "unknown".to_owned()),
            model: model.unwrap_or_else(|| "unknown".to_owned()),
            tokens: usage.into(),
        }),
        Ok(Message { role, .. }) if role == "assistant" => batch.skip("a reply with no usage"),
        Ok(Message { role, .. }) => batch.skip_unless_known(&role, &["user"]),
        Err(_) => batch.skip("a record of an unexpected shape"),
    }
    Ok(())
}

impl From<Usage> for Tokens {
    /// Some releases count reasoning within output and some beside it, which the total tells.
    fn from(Usage { total, input, output, reasoning, cache }: Usage) -> Self {
        let without =
            [input, cache.read, cache.write].into_iter().fold(output, u64::saturating_add);
        let output = if total == Some(without) { output } else { output.saturating_add(reasoning) };
        Self { input, cache_read: cache.read, cache_write: cache.write, output, cache_write_1h: 0 }
    }
}
