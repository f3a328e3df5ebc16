//! When each job runs. They come due by the wall clock, which sleep does not stop and which may jump.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use berth_protocol::api::{JobName, UpkeepSettings};
use berth_protocol::{Result, clock};
use tokio::time::sleep;

use super::run::{Asked, run};
use super::{Upkeep, jobs, list};
use crate::store::jobs::Record;
use crate::{Caller, Core, logging, settings};

/// Timers stand still while the machine sleeps, so the clock is looked at this often.
const GLANCE: Duration = Duration::from_secs(60);
/// Nothing runs this soon after the core's start.
const START_MS: u64 = 30_000;
/// After the scheduler's own failure, as on a full disk.
const RETRY_MS: u64 = 300_000;

impl Upkeep {
    /// Two reads of memory and one of the clock, unless something has come due.
    pub fn glance(&self) {
        if !(self.looked_at.load(Relaxed)..self.next_due_at.load(Relaxed)).contains(&clock::now()) {
            self.wake.notify_one();
        }
    }

    /// For when the intervals may have changed.
    pub fn look_again_soon(&self) {
        self.next_due_at.fetch_min(clock::now() + START_MS, Relaxed);
    }

    fn rest_until(&self, due_at: u64) {
        self.looked_at.store(clock::now(), Relaxed);
        self.next_due_at.store(due_at, Relaxed);
    }
}

/// A run that began in the future shows that the clock has been set back, and is due at once.
pub fn due_at(job: JobName, record: &Record, rules: &UpkeepSettings) -> u64 {
    match clock::now() {
        now if record.began_at > now => now,
        _ => {
            (record.began_at + jobs::interval(job, rules)).min(record.retry_at.unwrap_or(u64::MAX))
        }
    }
}

/// Runs for as long as the core does. The caller's part is over before any job's begins.
pub async fn keep_up(core: &Arc<Core>) {
    // Gives a new home's jobs their first times.
    logging::failure("scheduling upkeep", list(core).await);
    core.upkeep.rest_until(clock::now() + START_MS);
    let core = core.clone();
    tokio::spawn(async move { core.closing.run_until_cancelled(keep_waiting(&core)).await });
}

async fn keep_waiting(core: &Arc<Core>) {
    loop {
        tokio::select! {
            () = sleep(GLANCE) => core.upkeep.glance(),
            () = core.store.condition.wants_backup.notified() => {
                let _turn = core.upkeep.turn.lock().await;
                logging::failure("backing up the database", core.store.back_up().await);
            }
            () = core.upkeep.wake.notified() => {
                let next = run_what_is_due(core).await;
                core.upkeep.rest_until(*next.as_ref().unwrap_or(&(clock::now() + RETRY_MS)));
                logging::failure("upkeep", next);
                core.upkeep.glance();
            }
        }
    }
}

/// Returns when the next is due.
async fn run_what_is_due(core: &Arc<Core>) -> Result<u64> {
    settings::last_readable(core).await.1.map_or(Ok(()), Err)?;
    for job in list(core).await?.into_iter().filter(|job| job.due_at <= clock::now()) {
        run(core, &Caller::default(), job.name, Asked::ByTheClock).await?;
    }
    Ok(list(core).await?.iter().map(|job| job.due_at).min().unwrap_or(u64::MAX))
}
