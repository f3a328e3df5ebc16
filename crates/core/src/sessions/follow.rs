//! Following a host from its start, or from its adoption, until it is gone.
//!
//! One path serves a new host, an adopted one, and one that came and went while no core ran.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use berth_process::{blocking, tree};
use berth_protocol::api::Event as Change;
use berth_protocol::host::{Acknowledge, Channel, Entry, Event, Started};
use berth_protocol::{Error, Lock, Result, SessionFolder};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::hosts::{Followed, connect};
use crate::activity::{self, Listener, Machine, Meter};
use crate::store::{self, sessions as rows};
use crate::{Core, logging};

const FIRST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);
/// Between attempts on a database that cannot be written.
const LONGEST_RETRY: Duration = Duration::from_secs(30);
/// From a host's letting go of its lock to the end of its process.
const EXIT_LIMIT: Duration = Duration::from_secs(2);

/// Takes up every session that had a host when the last core ended. What the files say is in the
/// database by the time this returns, so no client is told that a dead session runs.
pub async fn adopt(core: &Arc<Core>) -> Result<()> {
    for (id, was_closing) in core.store.call(rows::with_host).await? {
        let mut follower = Follower::new(core, &id)?;
        let is_alive = follower.may_be_alive();
        let caught_up =
            if is_alive { follower.read_files().await } else { follower.record_end().await };
        if !is_alive && caught_up.is_ok() {
            continue;
        }
        logging::failure("reading a session's files", caught_up);
        let was_stopping = follower.machine().await?.is_closing;
        tokio::spawn(follower.follow());
        let core = core.clone();
        tokio::spawn(async move {
            match (was_closing, was_stopping) {
                (true, _) => logging::failure("finishing a close", super::close(&core, &id).await),
                (_, true) => {
                    logging::failure("finishing a stop", super::stop::end(&core, &id).await)
                }
                _ => {}
            }
        });
    }
    Ok(())
}

pub(super) struct Follower {
    core: Arc<Core>,
    id: String,
    folder: SessionFolder,
    followed: Followed,
    host_pid: Option<u32>,
    listener: Option<Listener>,
    /// The number of the last journal entry that has been acted on.
    applied: u64,
}

impl Follower {
    pub fn new(core: &Arc<Core>, id: &str) -> Result<Self> {
        let folder = core.home.session(id)?;
        let followed = core.hosts.add(id);
        Ok(Self {
            core: core.clone(),
            id: id.to_owned(),
            folder,
            followed,
            host_pid: None,
            listener: None,
            applied: 0,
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

    async fn listen_while_alive(&mut self) {
        let mut pause = FIRST_PAUSE;
        loop {
            // A host that is stopping takes no connection, and only its lock says that it lives.
            if let Err(error) = self.listen().await {
                tracing::debug!(self.id, "no events: {}", error.message);
            }
            if !self.may_be_alive() {
                break;
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    async fn keep_recording_end(&mut self) {
        if let Some(pid) = self.host_pid {
            tree::wait_until_gone(pid, EXIT_LIMIT).await;
        }
        let mut pause = LONGEST_PAUSE;
        // At a shutdown the row keeps `has_host`, and the next core tries again.
        while let Err(error) = self.record_end().await {
            tracing::warn!(self.id, "recording a session's end: {}", error.message);
            self.followed.gone.cancel();
            if self.core.closing.run_until_cancelled(sleep(pause)).await.is_none() {
                return;
            }
            pause = LONGEST_RETRY.min(pause * 2);
        }
    }

    /// Not being able to tell, as when out of descriptors, is never taken for death.
    fn may_be_alive(&self) -> bool {
        Lock::is_held(&self.folder.lock()) != Ok(false)
    }

    async fn record_end(&mut self) -> Result<()> {
        self.read_files().await?;
        // Before the host is recorded as gone, so that a core that is killed here reads them again.
        let machine = self.machine().await?;
        Meter::default().read(&self.core, &self.id, &machine).await?;
        activity::note_host_gone(&self.core, &self.id).await?;
        self.finish().await
    }

    async fn machine(&self) -> Result<Machine> {
        let id = self.id.clone();
        Ok(self.core.store.call(move |db| store::activity::get(db, &id)).await?.machine)
    }

    async fn listen(&mut self) -> Result<()> {
        let (mut connection, welcome) =
            connect(&self.folder, Channel::Events { after: self.applied }).await?;
        self.record_start(welcome.started).await?;
        while let Some(entry) = connection.reader.message().await? {
            self.apply(entry).await?;
            // The host may already have gone, with more entries still to be read here.
            if connection.writer.message(&Acknowledge { through: self.applied }).await.is_err() {
                tracing::trace!(self.id, "the host took no acknowledgement");
            }
        }
        Ok(())
    }

    /// A line that does not parse was cut short by a crash or a full disk.
    async fn read_files(&mut self) -> Result<()> {
        let (record, journal) = (self.folder.record(), self.folder.journal());
        let read = |path: PathBuf| match std::fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            read => read.map_err(|cause| Error::file("read", &path, cause)),
        };
        let (record, journal) =
            blocking(move || Ok::<_, Error>((read(record)?, read(journal)?))).await?;
        if let Ok(started) = serde_json::from_slice(&record) {
            self.record_start(started).await?;
        }
        for line in journal.split(|&byte| byte == b'\n') {
            match serde_json::from_slice::<Entry>(line) {
                Ok(entry) if entry.number > self.applied => self.apply(entry).await?,
                _ => {}
            }
        }
        Ok(())
    }

    pub async fn record_start(&mut self, started: Started) -> Result<()> {
        self.host_pid = Some(started.host_pid);
        let id = self.id.clone();
        if self.core.store.call(move |db| rows::mark_running(db, &id, started)).await? {
            self.core.announce(Change::SessionsChanged);
        }
        Ok(())
    }

    /// Acting on an entry twice does no harm.
    async fn apply(&mut self, entry: Entry) -> Result<()> {
        let listener = match self.listener.take() {
            Some(listener) => listener,
            None => Listener::new(&self.machine().await?),
        };
        self.listener.insert(listener).hear(&self.core, &self.id, &entry).await?;
        let Entry { number, at, event } = entry;
        let (store, id) = (&self.core.store, self.id.clone());
        match event {
            Event::Exited(exit) => {
                store.call(move |db| rows::mark_exited(db, &id, exit, at)).await?;
                self.followed.program_ended.cancel();
                self.core.announce(Change::SessionsChanged);
            }
            Event::Closed { report } => {
                store.call(move |db| rows::save_report(db, &id, &report)).await?
            }
            _ => {}
        }
        self.applied = number;
        Ok(())
    }

    /// Records that the host is gone. A session that never started leaves nothing behind.
    pub async fn finish(&self) -> Result<()> {
        let id = self.id.clone();
        if self.core.store.call(move |db| rows::mark_host_gone(db, &id)).await? {
            remove_folder(&self.folder).await?;
        }
        self.core.announce(Change::SessionsChanged);
        Ok(())
    }
}

/// For a session that never started.
pub(super) async fn remove_folder(SessionFolder(folder): &SessionFolder) -> Result<()> {
    let folder = folder.clone();
    blocking(move || match std::fs::remove_dir_all(&folder) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
            Err(Error::file("remove", &folder, cause))
        }
        _ => Ok(()),
    })
    .await
}

impl Drop for Follower {
    fn drop(&mut self) {
        self.core.hosts.remove(&self.id);
    }
}
