//! Following a host from its start, or from its adoption, until it is gone.
//!
//! One path serves a new host, an adopted one, and one that came and went while no core ran.

use std::io::ErrorKind::{IsADirectory, NotADirectory, NotFound};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use berth_process::{blocking, tree};
use berth_protocol::api::Event as Change;
use berth_protocol::host::{Acknowledge, Channel, Started};
use berth_protocol::{Backoff, Error, Lock, Result, SessionFolder};
use tokio_util::sync::CancellationToken;

use super::hosts::{Followed, connect};
use super::journal::Journal;
use super::loss;
use crate::activity::{self, Machine, Meter};
use crate::store::{self, sessions as rows};
use crate::{Core, logging, paths};

const FIRST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);
/// Between attempts on a database that cannot be written.
const LONGEST_RETRY: Duration = Duration::from_secs(30);
/// From a host's letting go of its lock to the end of its process.
const EXIT_LIMIT: Duration = Duration::from_secs(2);

pub(super) struct Follower {
    core: Arc<Core>,
    id: String,
    folder: SessionFolder,
    followed: Followed,
    journal: Journal,
}

impl Follower {
    pub fn new(core: &Arc<Core>, id: &str, host_pid: Option<u32>) -> Result<Self> {
        let folder = core.home.session(id)?;
        let followed = core.hosts.add(id);
        host_pid.inspect(|&pid| _ = followed.host_pid.get_or_init(|| pid));
        Ok(Self {
            core: core.clone(),
            id: id.to_owned(),
            folder,
            followed,
            journal: Journal::new(id),
        })
    }

    pub async fn follow(mut self) {
        let (core, id) = (self.core.clone(), self.id.clone());
        let host_gone = CancellationToken::new();
        let listen = async {
            self.listen_while_alive().await;
            host_gone.cancel();
        };
        tokio::join!(listen, activity::attend(&core, &id, &host_gone));
        self.keep_recording_end().await;
    }

    fn host_pid(&self) -> Option<u32> {
        self.followed.host_pid.get().copied()
    }

    async fn listen_while_alive(&mut self) {
        let mut backoff = Backoff::new(FIRST_PAUSE, LONGEST_PAUSE);
        loop {
            let before = self.journal.applied;
            // A host that is stopping takes no connection, and only its lock says that it lives.
            if let Err(error) = self.listen().await {
                tracing::debug!(self.id, "no events: {}", error.message);
            }
            if !self.may_be_alive() {
                break;
            } else if self.journal.applied > before {
                backoff.reset();
            }
            backoff.pause().await;
        }
    }

    async fn keep_recording_end(&mut self) {
        if let Some(pid) = self.host_pid() {
            tree::wait_until_gone(pid, EXIT_LIMIT).await;
        }
        let mut backoff = Backoff::new(LONGEST_PAUSE, LONGEST_RETRY);
        // At a shutdown the row keeps `has_host`, and the next core tries again.
        while let Err(error) = self.record_end_and_loss().await {
            tracing::warn!(self.id, "recording a session's end: {}", error.message);
            self.followed.gone.cancel();
            if self.core.closing.run_until_cancelled(backoff.pause()).await.is_none() {
                return;
            }
        }
    }

    async fn record_end_and_loss(&mut self) -> Result<()> {
        let is_lost = self.record_end().await?;
        if is_lost {
            loss::tell(&self.core, std::slice::from_ref(&self.id)).await;
            self.core.beside("ending what a lost host has left", |core| async move {
                loss::end_leftovers(&core).await
            });
        }
        Ok(())
    }

    /// Not being able to tell, as when out of descriptors, is never taken for death, and nor is a
    /// lock that has been deleted.
    pub fn may_be_alive(&self) -> bool {
        Lock::is_held(&self.folder.lock()) != Ok(false)
            || self.host_pid().is_some_and(|pid| tree::is_host_of(pid, &self.id))
    }

    /// Returns whether the host was lost while some process of its session ran.
    pub async fn record_end(&mut self) -> Result<bool> {
        self.read_files().await?;
        // Before the host is recorded as gone, so that a core that is killed here reads them again.
        let machine = self.machine().await?;
        Meter::default().read(&self.core, &self.id, &machine).await?;
        activity::note_host_gone(&self.core, &self.id).await?;
        logging::failure("tidying a session's folder", loss::tidy(self.folder.clone()).await);
        let id = self.id.clone();
        let is_lost = self.core.store.call(move |db| rows::was_running_unreported(db, &id)).await?;
        self.finish().await.map(|()| is_lost)
    }

    pub async fn machine(&self) -> Result<Machine> {
        let id = self.id.clone();
        Ok(self.core.store.call(move |db| store::activity::get(db, &id)).await?.machine)
    }

    async fn listen(&mut self) -> Result<()> {
        if let Some(pid) = self.host_pid().filter(|_| !self.folder.is_whole()) {
            tree::ask_host_to_mend(pid, &self.id);
        }
        let (mut connection, welcome) =
            connect(&self.folder, Channel::Events { after: self.journal.applied }).await?;
        self.record_start(welcome.started).await?;
        loop {
            let batch = self.journal.receive(&mut connection.reader).await?;
            if batch.is_empty() {
                return Ok(());
            }
            let lines = batch.iter().map(|entry| entry.get().as_bytes()).collect();
            self.journal.take(&self.core, &self.followed, lines).await?;
            // The host may already have gone, with more entries still to be read here.
            if connection
                .writer
                .message(&Acknowledge { through: self.journal.applied })
                .await
                .is_err()
            {
                tracing::trace!(self.id, "the host took no acknowledgement");
            }
        }
    }

    /// Files that are damaged or missing are as good as none: a live host has the truth.
    pub async fn read_files(&mut self) -> Result<()> {
        let (record, journal) = (self.folder.record(), self.folder.journal());
        let read = |path: PathBuf| match std::fs::read(&path) {
            Err(cause) if !matches!(cause.kind(), NotFound | IsADirectory | NotADirectory) => {
                Err(Error::file("read", &path, cause))
            }
            read => Ok(read.unwrap_or_default()),
        };
        let (record, journal) =
            blocking(move || Ok::<_, Error>((read(record)?, read(journal)?))).await?;
        if let Ok(started) = serde_json::from_slice(&record) {
            self.record_start(started).await?;
        }
        self.journal
            .take(&self.core, &self.followed, journal.split(|&byte| byte == b'\n').collect())
            .await
    }

    pub async fn record_start(&mut self, started: Started) -> Result<()> {
        self.followed.host_pid.get_or_init(|| started.host_pid);
        let id = self.id.clone();
        if self.core.store.call(move |db| rows::mark_running(db, &id, started)).await? {
            self.core.announce(Change::SessionsChanged);
        }
        Ok(())
    }

    /// Records that the host is gone. A session that never started leaves nothing behind.
    pub async fn finish(&self) -> Result<()> {
        // A host may be killed between starting its program and saying so.
        if self.host_pid().is_none() {
            loss::end_orphans(&self.core, std::slice::from_ref(&self.id)).await;
        }
        let id = self.id.clone();
        if self.core.store.call(move |db| rows::mark_host_gone(db, &id)).await? {
            paths::delete(self.folder.0.clone()).await?;
        }
        self.core.announce(Change::SessionsChanged);
        Ok(())
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        self.core.hosts.remove(&self.id);
    }
}
