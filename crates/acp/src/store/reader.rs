use std::path::{Path, PathBuf};

use berth_protocol::api::{
    ConversationPage, Excerpt, Item, ItemBody, TextPart, ToolOutput, ToolUse,
};
use berth_protocol::{Error, ErrorKind, Result};
use rusqlite::{Connection, Row};

use super::{CONTEXT, CONTROLS, PROGRESS, Progress, fact, open};

const PART_BYTES: usize = 256 << 10;

/// Sees the conversation as it was when it was opened.
pub struct Reader {
    db: Connection,
    path: PathBuf,
}

impl Reader {
    /// `None` until the bridge has made it.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let begin = || open(path).and_then(|db| db.execute_batch("BEGIN").map(|()| db));
        let db = path.exists().then(begin).transpose().map_err(|it| unreadable(path, it))?;
        Ok(db.map(|db| Self { db, path: path.to_owned() }))
    }

    /// Of `limit` items from that number on, or of the last as many, those changed since `after`.
    pub fn page(&self, from: Option<u64>, limit: u64, after: u64) -> Result<ConversationPage> {
        let read = || {
            let Progress { revision, first, end, .. } =
                fact(&self.db, PROGRESS, 0)?.unwrap_or_default();
            let from = from.unwrap_or(end.saturating_sub(limit)).clamp(first, end);
            let sql = "SELECT number, at, body FROM items
                       WHERE number >= ?1 AND number < ?2 AND revision > ?3 ORDER BY number";
            let bounds = [from, from + limit, after.min(revision)].map(u64::cast_signed);
            let items = self.db.prepare(sql)?.query_map(bounds, item)?.collect::<Result<_, _>>()?;
            let controls = fact(&self.db, CONTROLS, after.min(revision))?;
            let context = fact(&self.db, CONTEXT, 0)?;
            Ok(ConversationPage { revision, first, end, items, controls, context, is_live: false })
        };
        read().map_err(|cause| unreadable(&self.path, cause))
    }

    pub fn part(&self, whole: u64, from: u64) -> Result<TextPart> {
        let read = || {
            let sql = "SELECT id, text FROM pieces WHERE whole = ?1 AND id >= ?2 ORDER BY id";
            let mut statement = self.db.prepare_cached(sql)?;
            let mut rows = statement.query([whole.cast_signed(), from.cast_signed()])?;
            let mut part = TextPart::default();
            while let Some(row) = rows.next()? {
                if part.text.len() >= PART_BYTES {
                    part.next = Some(row.get::<_, i64>(0)?.cast_unsigned());
                    break;
                }
                part.text.push_str(row.get_ref(1)?.as_str()?);
            }
            Ok(part)
        };
        let part = read().map_err(|cause| unreadable(&self.path, cause))?;
        Some(part).filter(|part| !part.text.is_empty()).ok_or_else(|| {
            let message = "that text is no longer in the conversation";
            Error::new(ErrorKind::NotFound, message, "The agent may have replaced it. Look again.")
        })
    }

    /// Gives each item's number and all its text, the newest first.
    pub fn each_text(&self, mut visit: impl FnMut(u64, &str)) -> Result<()> {
        let mut read = || {
            let sql = "SELECT number, at, body FROM items ORDER BY number DESC";
            self.db
                .prepare(sql)?
                .query_map([], item)?
                .try_for_each(|item| item.map(|item| visit(item.number, &self.text_of(item.body))))
        };
        read().map_err(|cause| unreadable(&self.path, cause))
    }

    fn text_of(&self, body: ItemBody) -> String {
        let texts = match body {
            ItemBody::Prompt { text } => vec![self.whole(text)],
            ItemBody::Message(speech) | ItemBody::Thought(speech) => vec![speech.text],
            ItemBody::Tool(tool) => self.texts_of(tool),
            ItemBody::Plan { steps } => steps.into_iter().map(|step| step.text).collect(),
            ItemBody::Notice { title, text, .. } => {
                [title].into_iter().chain(text.map(|text| self.whole(text))).collect()
            }
            ItemBody::End { end, .. } => Vec::from_iter(end.message),
            ItemBody::Image(_) | ItemBody::Unknown => Vec::new(),
        };
        texts.join("\n")
    }

    fn texts_of(
        &self,
        ToolUse { title, input, output, printed, result, .. }: ToolUse,
    ) -> Vec<String> {
        let output = output.into_iter().filter_map(|output| match output {
            ToolOutput::Text { text } | ToolOutput::Diff { patch: text, .. } => Some(text),
            ToolOutput::Image(_) | ToolOutput::Unknown => None,
        });
        let excerpts = input.into_iter().chain(output).chain(printed).chain(result);
        [title].into_iter().chain(excerpts.map(|it| self.whole(it))).collect()
    }

    /// Or its beginning, if the rest was lost to a full disk.
    fn whole(&self, Excerpt { text, whole, .. }: Excerpt) -> String {
        let (mut all, mut from) = (String::new(), Some(0));
        while let Some(Ok(part)) = whole.zip(from).map(|(whole, from)| self.part(whole, from)) {
            all.push_str(&part.text);
            from = part.next;
        }
        if all.is_empty() { text } else { all }
    }
}

fn item(row: &Row) -> rusqlite::Result<Item> {
    let [number, at] = [row.get::<_, i64>(0)?, row.get(1)?].map(i64::cast_unsigned);
    let body = serde_json::from_str(row.get_ref(2)?.as_str()?).unwrap_or(ItemBody::Unknown);
    Ok(Item { number, at, body })
}

fn unreadable(path: &Path, cause: rusqlite::Error) -> Error {
    let message = format!("could not read the conversation in {}: {cause}", path.display());
    Error::new(ErrorKind::Storage, message, "`berth capture` shows it as plain text.")
}
