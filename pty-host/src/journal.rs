//! Numbered events, kept until the core has acknowledged them. They are also in a file, for a
//! core that comes back after the host has gone.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use berth_protocol::clock::now;
use berth_protocol::frame::{Connection, FrameReader, FrameWriter};
use berth_protocol::host::{Acknowledge, Entry, Event};
use berth_protocol::{Error, Home, Result, local};
use tokio::sync::watch;

use crate::log;

/// Of unacknowledged entries, as JSON. Past it the oldest go, which shows as a gap in the numbers.
const MAX_BYTES: usize = 2 << 20;
/// The file is rewritten once it holds this much more than twice what it needs to.
const FILE_SLACK: usize = 64 << 10;

pub struct Journal {
    state: RefCell<State>,
    last_number: watch::Sender<u64>,
    last_news: Cell<u64>,
}

struct State {
    /// Each with its length in the file.
    entries: VecDeque<(Entry, usize)>,
    bytes: usize,
    path: PathBuf,
    /// Closed for a rewrite, since Windows may refuse to replace a file that is open.
    file: Option<File>,
    file_bytes: usize,
    /// The program has exited, and only the host's own last entry is still taken. So nothing can
    /// push the outcome out.
    sealed: bool,
}

impl Journal {
    pub fn create(path: PathBuf) -> Result<Self> {
        let file = Some(open(&path).map_err(|cause| Error::file("create", &path, cause))?);
        let state =
            State { entries: VecDeque::new(), bytes: 0, path, file, file_bytes: 0, sealed: false };
        Ok(Self {
            state: RefCell::new(state),
            last_number: watch::Sender::new(0),
            last_news: Cell::new(0),
        })
    }

    /// Returns the entry's number, unless the journal takes no more.
    pub fn append(&self, event: Event) -> Option<u64> {
        let mut state = self.state.borrow_mut();
        if state.sealed && !matches!(event, Event::Closed { .. }) {
            return None;
        }
        state.sealed |= matches!(event, Event::Exited(_));
        let number = self.last_number() + 1;
        if matches!(event, Event::Report { .. } | Event::Hook { .. } | Event::ReporterGone) {
            self.last_news.set(number);
        }
        log::failure(state.append(Entry { number, at: now(), event }));
        self.last_number.send_replace(number);
        Some(number)
    }

    pub fn write_afresh(&self) -> io::Result<()> {
        self.state.borrow_mut().rewrite()
    }

    pub fn last_number(&self) -> u64 {
        *self.last_number.borrow()
    }

    /// Whether the program has said anything of its state since that entry.
    pub fn has_news_after(&self, number: u64) -> bool {
        self.last_news.get() > number
    }

    pub async fn serve(&self, mut connection: Connection, after: u64) -> Result<()> {
        tokio::select! {
            sent = self.send(&mut connection.writer, after) => sent,
            left = self.take_acknowledgements(&mut connection.reader) => left,
        }
    }

    async fn send(&self, writer: &mut FrameWriter, mut after: u64) -> Result<()> {
        let mut last_number = self.last_number.subscribe();
        loop {
            let Some(entry) = self.entry_after(after) else {
                last_number.changed().await.map_err(Error::disconnected)?;
                continue;
            };
            writer.message(&entry).await?;
            if matches!(entry.event, Event::Closed { .. }) {
                return Ok(());
            }
            after = entry.number;
        }
    }

    fn entry_after(&self, number: u64) -> Option<Entry> {
        let entries = &self.state.borrow().entries;
        let index = entries.partition_point(|(entry, _)| entry.number <= number);
        entries.get(index).map(|(entry, _)| entry.clone())
    }

    async fn take_acknowledgements(&self, reader: &mut FrameReader) -> Result<()> {
        while let Some(Acknowledge { through }) = reader.message().await? {
            self.state.borrow_mut().drop_while(|entry, _| entry.number <= through);
        }
        Ok(())
    }
}

impl State {
    /// The entry is kept in memory even if the disk refuses it.
    fn append(&mut self, entry: Entry) -> io::Result<()> {
        let line = line_of(&entry)?;
        self.entries.push_back((entry, line.len()));
        self.bytes += line.len();
        self.drop_while(|_, bytes| bytes > MAX_BYTES);
        if self.file_bytes > 2 * self.bytes + FILE_SLACK {
            return self.rewrite();
        }
        self.file_bytes += line.len();
        let file = self.file.take().map_or_else(|| open(&self.path), Ok)?;
        self.file.insert(file).write_all(line.as_bytes())
    }

    fn drop_while(&mut self, unwanted: impl Fn(&Entry, usize) -> bool) {
        while let Some((_, length)) =
            self.entries.pop_front_if(|(entry, _)| unwanted(entry, self.bytes))
        {
            self.bytes -= length;
        }
    }

    fn rewrite(&mut self) -> io::Result<()> {
        // Counted first, so that a disk that refuses is not asked again for every entry.
        self.file_bytes = self.bytes;
        let lines: io::Result<String> =
            self.entries.iter().map(|(entry, _)| line_of(entry)).collect();
        self.file = None;
        let written = Home::write_private_file(&self.path, lines?.as_bytes());
        self.file = Some(open(&self.path)?);
        written.map_err(io::Error::other)
    }
}

fn open(path: &std::path::Path) -> io::Result<File> {
    local::private_file().create(true).append(true).open(path)
}

fn line_of(entry: &Entry) -> io::Result<String> {
    Ok(serde_json::to_string(entry)? + "\n")
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_full_journal_drops_the_oldest_and_never_the_outcome() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        let journal = Journal::create(path.clone()).unwrap();
        let flood = || {
            (0..10_000).for_each(|_| _ = journal.append(Event::Title { text: "x".repeat(1000) }))
        };
        let exited = Event::Exited(Default::default());
        flood();
        journal.append(exited.clone());
        flood();

        assert!(journal.entry_after(0).unwrap().number > 7000);
        assert_eq!(journal.entry_after(10_000).unwrap().event, exited);
        let file = std::fs::read_to_string(path).unwrap();
        assert!(file.len() < 3 * MAX_BYTES);
        assert_eq!(
            serde_json::from_str::<Entry>(file.lines().last().unwrap()).unwrap().event,
            exited
        );
    }
}
