//! Changes gather in memory until they are saved, and stay there while the disk refuses them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use berth_protocol::api::{ContextUse, Controls, Excerpt, Item, ItemBody};
use berth_protocol::{Error, Result, clock, in_use, local};
use rusqlite::{Connection, params};
use serde::Serialize;

use super::{CONTEXT, CONTROLS, PROGRESS, Progress, SCHEMA, fact, open};

const EXCERPT_BYTES: usize = 4 << 10;
const PIECE_BYTES: usize = 64 << 10;
/// Or a quarter of the conversation's own limit, so that none pushes out all the rest.
const MOST_OF_ONE_TEXT: u64 = 128 << 20;
/// Past this, a disk that refuses costs the long texts that wait. Their excerpts stay.
const MOST_UNSAVED: usize = 128 << 20;

pub struct Writer {
    db: Connection,
    path: PathBuf,
    most_bytes: u64,
    progress: Progress,
    items: BTreeMap<u64, Item>,
    pieces: Vec<Piece>,
    discarded: Vec<u64>,
    facts: BTreeMap<&'static str, String>,
    unsaved_bytes: usize,
}

struct Piece {
    whole: u64,
    /// Its item is an earlier one, or the one that is added next.
    until: u64,
    text: String,
}

impl Writer {
    /// It begins as a copy of `earlier`, if that can be read. No reader finds it half made.
    pub fn create(path: &Path, earlier: Option<&Path>, most_bytes: u64) -> Result<Self> {
        let failed = |cause: String| Error::file("create", path, cause);
        let draft = path.with_extension("new");
        let make = |fill: &dyn Fn(&mut Connection) -> rusqlite::Result<()>| {
            let file = local::private_file().write(true).create(true).truncate(true).open(&draft);
            drop(file.map_err(|cause| cause.to_string())?);
            let filled = open(&draft).and_then(|mut db| {
                fill(&mut db).and_then(|()| db.pragma_update(None, "journal_mode", "WAL"))
            });
            filled.map_err(|cause| cause.to_string())
        };
        if earlier.is_none_or(|earlier| make(&|db| copy(earlier, db)).is_err()) {
            make(&|db| db.execute_batch(SCHEMA)).map_err(failed)?;
        }
        in_use::rename(&draft, path).map_err(|cause| failed(cause.to_string()))?;
        Self::open(path, most_bytes).map_err(|cause| failed(cause.to_string()))
    }

    fn open(path: &Path, most_bytes: u64) -> rusqlite::Result<Self> {
        let db = open(path)?;
        db.execute_batch("PRAGMA wal_autocheckpoint = 256; PRAGMA journal_size_limit = 1048576")?;
        Ok(Self {
            progress: fact(&db, PROGRESS, 0)?.unwrap_or_default(),
            db,
            path: path.to_owned(),
            most_bytes,
            items: BTreeMap::new(),
            pieces: Vec::new(),
            discarded: Vec::new(),
            facts: BTreeMap::new(),
            unsaved_bytes: 0,
        })
    }

    /// The number that the next item gets.
    pub fn end(&self) -> u64 {
        self.progress.end
    }

    pub fn add(&mut self, body: ItemBody) -> Item {
        let item = Item { number: self.progress.end, at: clock::now(), body };
        self.progress.end += 1;
        self.unsaved_bytes += EXCERPT_BYTES;
        self.put(&item);
        item
    }

    pub fn put(&mut self, item: &Item) {
        if item.number >= self.progress.first {
            self.items.insert(item.number, item.clone());
        }
    }

    pub fn excerpt(&mut self, text: &str) -> Excerpt {
        let mut excerpt = Excerpt::default();
        self.extend(&mut excerpt, text);
        excerpt
    }

    pub fn extend(&mut self, excerpt: &mut Excerpt, more: &str) {
        let most = MOST_OF_ONE_TEXT.min(self.most_bytes / 4);
        let Some(room) = most.checked_sub(excerpt.bytes) else { return };
        if more.len() as u64 <= room {
            return self.append(excerpt, more);
        }
        self.append(excerpt, split(more, room as usize).0);
        self.append(
            excerpt,
            &format!("\n[The rest is over the limit of {most} bytes for one text.]"),
        );
    }

    fn append(&mut self, excerpt: &mut Excerpt, mut more: &str) {
        excerpt.bytes += more.len() as u64;
        if excerpt.whole.is_none() {
            let fitting;
            (fitting, more) = split(more, EXCERPT_BYTES.saturating_sub(excerpt.text.len()));
            excerpt.text.push_str(fitting);
            if more.is_empty() {
                return;
            }
            self.progress.wholes += 1;
            excerpt.whole = Some(self.progress.wholes);
            self.add_piece(self.progress.wholes, &excerpt.text);
        }
        self.unsaved_bytes += more.len();
        while let Some(whole) = excerpt.whole.filter(|_| !more.is_empty()) {
            let piece;
            (piece, more) = split(more, PIECE_BYTES);
            self.add_piece(whole, piece);
        }
    }

    fn add_piece(&mut self, whole: u64, text: &str) {
        self.pieces.push(Piece { whole, until: self.progress.end, text: text.to_owned() });
    }

    pub fn discard(&mut self, excerpt: &Excerpt) {
        self.discarded.extend(excerpt.whole);
    }

    pub fn set_controls(&mut self, controls: &Controls) {
        self.facts.insert(CONTROLS, json(controls));
    }

    pub fn set_context(&mut self, context: ContextUse) {
        self.facts.insert(CONTEXT, json(&context));
    }

    pub fn has_changes(&self) -> bool {
        !self.items.is_empty() || !self.facts.is_empty()
    }

    pub fn unsaved_bytes(&self) -> usize {
        self.unsaved_bytes
    }

    /// Returns the new revision.
    pub fn save(&mut self) -> Result<u64> {
        let saved = self.commit().map_err(|cause| Error::file("write", &self.path, cause));
        if saved.is_ok() {
            (self.items, self.discarded, self.facts) = Default::default();
        }
        if saved.is_ok() || self.unsaved_bytes > MOST_UNSAVED {
            (self.pieces, self.unsaved_bytes) = Default::default();
        }
        self.progress = saved?;
        Ok(self.progress.revision)
    }

    fn commit(&self) -> rusqlite::Result<Progress> {
        let mut progress = Progress { revision: self.progress.revision + 1, ..self.progress };
        let (db, revision) = (self.db.unchecked_transaction()?, progress.revision.cast_signed());
        for Item { number, at, body } in self.items.values() {
            db.prepare_cached("INSERT OR REPLACE INTO items VALUES (?1, ?2, ?3, ?4)")?
                .execute(params![number.cast_signed(), revision, at.cast_signed(), json(body)])?;
        }
        for Piece { whole, until, text } in &self.pieces {
            db.prepare_cached("INSERT INTO pieces VALUES (NULL, ?1, ?2, ?3)")?.execute(params![
                whole.cast_signed(),
                until.cast_signed(),
                text
            ])?;
        }
        for whole in &self.discarded {
            db.prepare_cached("DELETE FROM pieces WHERE whole = ?1")?
                .execute([whole.cast_signed()])?;
        }
        drop_oldest(&db, &mut progress, self.most_bytes)?;
        for (name, value) in self.facts.iter().chain([(&PROGRESS, &json(&progress))]) {
            db.prepare_cached("INSERT OR REPLACE INTO facts VALUES (?1, ?2, ?3)")?
                .execute(params![name, revision, value])?;
        }
        db.commit().map(|()| progress)
    }
}

fn copy(earlier: &Path, db: &mut Connection) -> rusqlite::Result<()> {
    rusqlite::backup::Backup::new(&open(earlier)?, db)?.run_to_completion(
        i32::MAX,
        std::time::Duration::ZERO,
        None,
    )?;
    // No tool of an earlier process is still at work, and the new one has controls of its own.
    db.execute_batch(
        "UPDATE items SET body = json_set(body, '$.status', 'unfinished')
         WHERE body ->> 'status' IN ('pending', 'asking', 'running');
         DELETE FROM facts WHERE name = 'controls'",
    )
}

/// A tenth at a time, but never the last item. SQLite uses the freed pages again.
fn drop_oldest(db: &Connection, progress: &mut Progress, most_bytes: u64) -> rusqlite::Result<()> {
    let sql = "SELECT (page_count - freelist_count) * page_size
               FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    let used = || db.prepare_cached(sql)?.query_one([], |row| row.get::<_, i64>(0));
    while progress.first + 1 < progress.end && used()?.cast_unsigned() > most_bytes {
        progress.first += (progress.end - progress.first).div_ceil(10);
        db.execute("DELETE FROM items WHERE number < ?1", [progress.first.cast_signed()])?;
        db.execute("DELETE FROM pieces WHERE until < ?1", [progress.first.cast_signed()])?;
    }
    Ok(())
}

fn split(text: &str, most: usize) -> (&str, &str) {
    text.split_at(text.floor_char_boundary(most))
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Reader;

    #[test]
    fn one_save_that_is_over_the_limit_keeps_what_fits() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("conversation.db");
        let mut writer = Writer::create(&path, None, 2_000_000).unwrap();
        for _ in 0..300 {
            let text = writer.excerpt(&"x".repeat(10_000));
            writer.add(ItemBody::Prompt { text });
        }
        writer.save().unwrap();

        let reader = Reader::open(&path).unwrap().unwrap();
        let page = reader.page(Some(0), 300, 0).unwrap();
        assert!((90..150).contains(&page.items.len()), "{} are left", page.items.len());
        for item in page.items {
            let ItemBody::Prompt { text } = item.body else { panic!("{item:?}") };
            assert_eq!(reader.part(text.whole.unwrap(), 0).unwrap().text.len(), 10_000);
        }
    }
}
