//! One thing for a job to do.

use std::path::PathBuf;
use std::pin::Pin;
use std::sync::Arc;

use berth_process::{blocking, files};
use berth_protocol::api::{LeftAlone, Settings, UpkeepSettings};
use berth_protocol::clock::DAY;
use berth_protocol::{Error, Result};
use rusqlite::Connection;
use tokio_util::sync::CancellationToken;

use crate::paths::delete;
use crate::store::Stored;
use crate::tasks::Site;
use crate::{Caller, Core, store};

/// What a plan or a chore works with.
#[derive(Clone)]
pub struct Round {
    pub core: Arc<Core>,
    pub caller: Arc<Caller>,
    pub settings: Arc<Settings>,
    pub now: u64,
    /// Fires at its deadline, and at a shutdown.
    pub cancel: CancellationToken,
}

/// Gives false if there turned out to be nothing to do.
pub type Work = Pin<Box<dyn Future<Output = Result<bool>> + Send>>;

pub struct Chore {
    pub subject: String,
    pub what: String,
    /// `None` for one that removes nothing.
    pub bytes: Option<u64>,
    pub work: Box<dyn FnOnce(Round) -> Work + Send>,
}

#[derive(Default)]
pub struct Plan {
    pub chores: Vec<Chore>,
    pub left_alone: Vec<LeftAlone>,
}

impl Round {
    pub fn rules(&self) -> &UpkeepSettings {
        &self.settings.upkeep
    }

    pub fn days_ago(&self, days: u32) -> i64 {
        self.now.cast_signed() - i64::from(days) * DAY.cast_signed()
    }

    /// Its git ends with the round.
    pub async fn site(&self, task: &str) -> Result<Site> {
        let mut site = Site::of(&self.core, &self.caller, task).await?;
        site.git = site.git.until(self.cancel.clone());
        Ok(site)
    }

    /// Refuses while the repository is only away. False once the user has given it up.
    pub async fn has_repository(&self, site: &Site) -> Result<bool> {
        let (path, id) = (site.project.path.clone(), site.project.id.clone());
        if blocking(move || berth_git::git_folder(&path).is_some() || path.join("HEAD").is_file())
            .await
        {
            return Ok(true);
        }
        let remedy = "If it was moved, say where with `berth project move`. If it is gone for good, `berth project remove` lets Berth forget this.";
        let missing = site.damaged(berth_protocol::api::Damage::RepositoryMissing);
        match self.core.store.call(move |db| store::expiry::is_project_listed(db, &id)).await? {
            true => Err(Error { remedy: remedy.to_owned(), ..missing }),
            false => Ok(false),
        }
    }

    /// Gives up at the deadline, so that a task which is busy holds up no other chore.
    pub async fn turn(&self, key: &str) -> Result<tokio::sync::OwnedMutexGuard<()>> {
        let turn = self.cancel.run_until_cancelled(self.core.queues.turn(key)).await;
        turn.ok_or_else(|| Error::disconnected("it was busy"))
    }
}

impl Chore {
    pub fn new<W: Future<Output = Result<bool>> + Send + 'static>(
        subject: &str,
        what: String,
        bytes: Option<u64>,
        work: impl FnOnce(Round, String) -> W + Send + 'static,
    ) -> Self {
        let (subject, given) = (subject.to_owned(), subject.to_owned());
        Self { subject, what, bytes, work: Box::new(move |round| Box::pin(work(round, given))) }
    }

    /// It measures the path, and so blocks.
    pub fn deleting(path: PathBuf, what: &str) -> Self {
        let (subject, bytes) = (path.to_string_lossy().into_owned(), files::size(&path));
        let what = format!("{what} {}", path.file_name().unwrap_or_default().display());
        Self::new(&subject, what, Some(bytes), |_, _| async { delete(path).await.map(|()| true) })
    }

    /// For a folder that is named after a session or a task, which may have claimed it by now.
    pub fn deleting_unclaimed(
        path: PathBuf,
        is_claimed: fn(&Connection, &str) -> Stored<bool>,
    ) -> Self {
        let (id, chore) = (name_of(&path), Self::deleting(path, "the leftover folder"));
        let work = move |round: Round| async move {
            let _turn = round.turn(&id).await?;
            match round.core.store.call(move |db| is_claimed(db, &id)).await? {
                true => Ok(false),
                false => (chore.work)(round).await,
            }
        };
        Self {
            work: Box::new(|round| Box::pin(work(round))),
            subject: chore.subject,
            what: chore.what,
            bytes: chore.bytes,
        }
    }
}

/// The entries of a folder, each with when it last changed. It blocks.
pub fn entries(folder: &std::path::Path) -> Result<Vec<(PathBuf, i64)>> {
    let dated = |entry: std::fs::DirEntry| {
        let changed = entry.metadata().and_then(|it| it.modified()).ok()?;
        Some((entry.path(), berth_protocol::clock::of(changed).cast_signed()))
    };
    match folder.read_dir() {
        Ok(entries) => Ok(entries.flatten().filter_map(dated).collect()),
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(Vec::new()),
        Err(cause) => Err(Error::file("read", folder, cause)),
    }
}

/// The same, of those that are named by an id of one of these kinds.
pub fn entries_by_id(folder: &std::path::Path, kinds: &str) -> Result<Vec<(PathBuf, i64)>> {
    let mut found = entries(folder)?;
    found.retain(|(path, _)| crate::ids::is_one(kinds, &name_of(path)));
    Ok(found)
}

pub fn name_of(path: &std::path::Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl From<Vec<Chore>> for Plan {
    fn from(chores: Vec<Chore>) -> Self {
        Self { chores, left_alone: Vec::new() }
    }
}
