//! Acting on a host's journal, whether it comes from the host or from its file.

use std::time::Duration;

use berth_protocol::api::{Event as Change, IncidentKind};
use berth_protocol::frame::FrameReader;
use berth_protocol::host::{Entry, Event};
use berth_protocol::{Error, ErrorKind, Result};
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::time::{Instant, sleep, timeout};

use super::hosts::Followed;
use crate::Core;
use crate::activity::{self, Listener};
use crate::incidents::{self, Report};
use crate::store::{self, sessions as rows};

/// Of entries, in one transaction.
const MAX_BATCH: usize = 500;
/// A program that reports more often than this in a second is heard in batches, a pause apart.
const CHATTY: u32 = 10;
const BATCH_PAUSE: Duration = Duration::from_millis(100);

pub struct Journal {
    id: String,
    listener: Option<Listener>,
    /// The number of the last entry that has been acted on.
    pub applied: u64,
    /// When the current second began, and how many times it has had chatter.
    pace: (Instant, u32),
}

/// Enough of an entry to pass over it, whatever else is in it.
#[derive(Deserialize)]
struct Numbered {
    number: u64,
}

/// What a program can send with every token, and that nobody waits for an answer to.
fn is_chatter(entry: &Result<Entry>) -> bool {
    matches!(
        entry,
        Ok(Entry { event: Event::Title { .. } | Event::Report { .. } | Event::Bell, .. })
    )
}

impl Journal {
    pub fn new(id: &str) -> Self {
        Self { id: id.to_owned(), listener: None, applied: 0, pace: (Instant::now(), 0) }
    }

    /// Waits for an entry, and gives all that have come. There are none once the host has hung up.
    pub async fn receive(&mut self, reader: &mut FrameReader) -> Result<Vec<Box<RawValue>>> {
        let mut batch = Vec::from_iter(reader.message().await?);
        if self.pace.0.elapsed() > Duration::from_secs(1) {
            self.pace = (Instant::now(), 0);
        } else if self.pace.1 >= CHATTY {
            sleep(BATCH_PAUSE).await;
            while batch.len() < MAX_BATCH
                && let Ok(Ok(Some(entry))) = timeout(Duration::ZERO, reader.message()).await
            {
                batch.push(entry);
            }
        }
        Ok(batch)
    }

    /// What has no number was cut short by a crash or a full disk. An entry that fails for any reason
    /// but the database's would fail again, and hold up all that follow it.
    pub async fn take(
        &mut self,
        core: &Core,
        followed: &Followed,
        lines: Vec<&[u8]>,
    ) -> Result<()> {
        let parse = |json| {
            let Numbered { number } = serde_json::from_slice(json).ok()?;
            (number > self.applied)
                .then(|| (number, serde_json::from_slice(json).map_err(Error::protocol)))
        };
        let entries: Vec<(u64, Result<Entry>)> = lines.into_iter().filter_map(parse).collect();
        let runs = entries.chunk_by(|(_, one), (_, next)| is_chatter(one) && is_chatter(next));
        for run in runs.flat_map(|run| run.chunks(MAX_BATCH)).collect::<Vec<_>>() {
            let Some((last, entry)) = run.last() else { continue };
            self.pace.1 += u32::from(is_chatter(entry));
            let run: Result<Vec<Entry>> = run.iter().map(|(_, entry)| entry.clone()).collect();
            match async { self.apply(core, followed, run?).await }.await {
                Err(error) if error.kind == ErrorKind::Storage => return Err(error),
                Err(error) => self.set_aside(core, *last, error).await?,
                Ok(()) => {}
            }
            self.applied = *last;
        }
        Ok(())
    }

    async fn set_aside(&self, core: &Core, number: u64, error: Error) -> Result<()> {
        if activity::skip(core, &self.id, number).await? {
            let title = super::title(core, &self.id).await;
            let text = format!(
                "An event of {title} could not be used, and was set aside: {}.",
                error.message
            );
            incidents::report(
                core,
                Report::new(IncidentKind::MessageSetAside, text).of_session(&self.id),
            )
            .await;
        }
        Ok(())
    }

    /// Acting on an entry twice does no harm. Only chatter comes several at once.
    async fn apply(
        &mut self,
        core: &Core,
        followed: &Followed,
        mut entries: Vec<Entry>,
    ) -> Result<()> {
        let (id, asked) = (self.id.clone(), self.id.clone());
        let listener = match self.listener.take() {
            Some(listener) => listener,
            None => Listener::new(
                &core.store.call(move |db| store::activity::get(db, &asked)).await?.machine,
            ),
        };
        self.listener.insert(listener).hear(core, &id, &entries).await?;
        match entries.pop() {
            Some(Entry { at, event: Event::Exited(exit), .. }) => {
                core.store.call(move |db| rows::mark_exited(db, &id, exit, at)).await?;
                followed.program_ended.cancel();
                core.announce(Change::SessionsChanged);
                Ok(())
            }
            Some(Entry { event: Event::Closed { report }, .. }) => {
                core.store.call(move |db| rows::save_report(db, &id, &report)).await
            }
            _ => Ok(()),
        }
    }
}
