//! The thread that owns the connection, and runs each call as one transaction.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use berth_process::blocking;
use berth_protocol::{Backoff, Error, ErrorKind, Home, Result};
use rusqlite::Connection;
use tokio::sync::{Notify, mpsc, oneshot, watch};
use tokio_util::sync::CancellationToken;

use super::recovery::{Backups, ChangeLog};
use super::{Failure, Stored, database_error, open};
use crate::logging;

/// Calls that wait for the thread. Further callers wait their turn to queue.
const QUEUE: usize = 256;
/// For another program's lock, which is waited for only once: every call queues behind the wait.
const LOCK_WAIT: Duration = Duration::from_secs(2);
/// A backup is wanted once the log of changes is over this, and over the database's own size.
const LOG_BYTES: u64 = 4_000_000;

type Job = Box<dyn FnOnce(&mut Owner) + Send>;

pub struct Store {
    jobs: mpsc::Sender<Job>,
    backups: Backups,
    pub condition: Arc<Condition>,
}

#[derive(Default)]
pub struct Condition {
    /// Why it cannot be written, until it next is.
    pub trouble: watch::Sender<Option<Error>>,
    /// No call is answered any more. The core must exit, and the next one restores the database.
    pub damaged: CancellationToken,
    pub wants_backup: Notify,
    pub writes: AtomicU64,
}

struct Owner {
    connection: Connection,
    log: ChangeLog,
    backups: Backups,
    condition: Arc<Condition>,
    /// The log's size at which a backup is next asked for.
    log_limit: u64,
}

impl Store {
    pub fn open(home: &Home) -> Result<Self> {
        let (backups, condition) = (Backups::of(home), Arc::<Condition>::default());
        let (connection, log) =
            open::open(&backups).map_err(|it| it.explained(&backups.database))?;
        connection.busy_timeout(LOCK_WAIT).map_err(|it| database_error(&backups.database, it))?;
        let mut owner = Owner {
            connection,
            log,
            backups: backups.clone(),
            condition: condition.clone(),
            log_limit: 0,
        };
        owner.move_log_limit(0);
        let (jobs, mut queue) = mpsc::channel::<Job>(QUEUE);
        let serve = move || {
            while let Some(job) = queue.blocking_recv() {
                if catch_unwind(AssertUnwindSafe(|| job(&mut owner))).is_err() {
                    tracing::error!("a database call panicked, and was rolled back");
                }
            }
        };
        let thread = std::thread::Builder::new().name("store".into());
        thread.spawn(serve).map_err(|cause| database_error(&backups.database, cause))?;
        Ok(Self { jobs, backups, condition })
    }

    pub async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Stored<T> + Send + 'static,
    ) -> Result<T> {
        self.ask(|owner| owner.in_transaction(work)).await
    }

    /// For the record of what has been done and cannot be taken back. It waits out a full disk or a
    /// lock, since until it is written its subject would seem to be busy.
    pub async fn insist<T: Send + 'static>(
        &self,
        until: &CancellationToken,
        work: impl FnOnce(&Connection) -> Stored<T> + Clone + Send + 'static,
    ) -> Result<T> {
        let mut backoff = Backoff::new(LOCK_WAIT / 20, LOCK_WAIT);
        loop {
            match self.call(work.clone()).await {
                Err(error)
                    if error.kind == ErrorKind::Storage
                        && self.condition.trouble.borrow().is_some() =>
                {
                    until.run_until_cancelled(backoff.pause()).await.ok_or(error)?;
                }
                answer => return answer,
            }
        }
    }

    /// Why it cannot be written now. After trouble, only a real write shows that it is over.
    pub async fn probe(&self) -> Option<Error> {
        let rows = if self.condition.trouble.borrow().is_some() { "true" } else { "false" };
        let sql =
            format!("UPDATE jobs SET began_at = began_at + 1 WHERE name = 'trends' AND {rows}");
        let refusal = self.call(move |db| Ok(db.execute(&sql, [])?)).await.err();
        refusal.or_else(|| self.condition.trouble.borrow().clone())
    }

    /// Moves the write-ahead log into the file and empties it, unless somebody is reading.
    pub async fn checkpoint(&self) -> Result<()> {
        self.ask(|Owner { connection, .. }| {
            connection.busy_timeout(Duration::ZERO)?;
            let done = connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
            Ok(connection.busy_timeout(LOCK_WAIT).and(done)?)
        })
        .await
    }

    pub async fn back_up(&self) -> Result<()> {
        self.ask(|owner| {
            owner.log.turn_over(&owner.connection).map(|()| owner.move_log_limit(owner.log.bytes()))
        })
        .await?;
        let backups = self.backups.clone();
        let taken = blocking(move || backups.take()).await;
        // It reads every page, so this is where damage is likeliest to be met.
        self.ask(|_| taken).await
    }

    async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Owner) -> Stored<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        let job = move |owner: &mut Owner| {
            if !owner.condition.damaged.is_cancelled()
                && reply.send(work(owner).map_err(|failure| owner.judge(failure))).is_err()
            {
                tracing::trace!("the caller of a database call has gone");
            }
        };
        self.jobs
            .send(Box::new(job))
            .await
            .map_err(|it| database_error(&self.backups.database, it))?;
        let answer = answer.await;
        if self.condition.damaged.is_cancelled() {
            // To its caller this is a crash, after which what is safe to repeat is repeated.
            std::future::pending::<()>().await;
        }
        let remedy = "Please report this fault, with `berth doctor --bundle`.";
        answer.map_err(|_| Error::new(ErrorKind::Other, "a database call panicked", remedy))?
    }
}

impl Owner {
    fn in_transaction<T>(&mut self, work: impl FnOnce(&Connection) -> Stored<T>) -> Stored<T> {
        let before = self.connection.total_changes();
        let transaction = self.connection.transaction()?;
        let value = work(&transaction)?;
        let has_changed = transaction.total_changes() != before;
        let lines = has_changed.then(|| ChangeLog::gather(&transaction)).transpose()?;
        transaction.commit()?;
        lines.into_iter().for_each(|lines| self.note_write(lines));
        Ok(value)
    }

    fn note_write(&mut self, lines: Vec<u8>) {
        self.condition.writes.fetch_add(1, Ordering::Relaxed);
        // On a full disk the database may still take changes, in pages that it has already.
        let refusal = self.log.append(lines).err();
        if refusal.is_none() && self.condition.trouble.borrow().is_some() {
            self.condition.wants_backup.notify_one();
        }
        self.set_trouble(refusal.map(|it| database_error(&self.backups.database, it)));
        if self.log.bytes() > self.log_limit {
            self.move_log_limit(self.log.bytes());
            self.condition.wants_backup.notify_one();
        }
    }

    fn move_log_limit(&mut self, from: u64) {
        let database = self.backups.database.metadata().map_or(0, |found| found.len());
        self.log_limit = from + LOG_BYTES.max(database);
    }

    fn judge(&self, failure: Failure) -> Error {
        let (is_damage, is_of_storage, cause) =
            (failure.is_damage(), failure.is_of_storage(), failure.to_string());
        let error = failure.explained(&self.backups.database);
        let marked = is_damage.then(|| self.backups.mark_damage(&cause));
        match marked {
            Some(Ok(())) => self.condition.damaged.cancel(),
            // With no room for the marker, there is none for a restore.
            Some(Err(_)) => self.set_trouble(Some(error.clone())),
            None if is_of_storage => self.set_trouble(Some(error.clone())),
            None => {}
        }
        error
    }

    fn set_trouble(&self, trouble: Option<Error>) {
        if self.condition.trouble.borrow().is_some() != trouble.is_some() {
            let wait = if trouble.is_some() { Duration::ZERO } else { LOCK_WAIT };
            let set = self.connection.busy_timeout(wait);
            logging::failure(
                "setting a wait",
                set.map_err(|it| database_error(&self.backups.database, it)),
            );
            self.condition.trouble.send_replace(trouble);
        }
    }
}
