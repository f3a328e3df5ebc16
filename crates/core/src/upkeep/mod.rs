//! The jobs that keep what Berth stores from growing.
//!
//! A job only lists [`Chore`]s, so its preview is its real run with nothing done. Each chore checks
//! again under its own subject's turn, and one that fails holds up no other.

mod chore;
mod conversations;
mod database;
mod files;
mod jobs;
mod orphans;
mod removed;
mod run;
mod schedule;
mod scrollback;
mod turns;
mod worktrees;

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};

use berth_protocol::Result;
use berth_protocol::api::{Job, JobName, JobRun, RunUpkeep};
use tokio::sync::Notify;

use self::chore::{Chore, Plan, Round};
pub use self::schedule::keep_up;
use crate::{Caller, Core, locked, settings, store};

#[derive(Default)]
pub struct Upkeep {
    /// Held for the whole of a job's run.
    turn: tokio::sync::Mutex<()>,
    running: Mutex<Option<JobName>>,
    wake: Notify,
    /// The scheduler need not look while the clock is between these two.
    looked_at: AtomicU64,
    next_due_at: AtomicU64,
}

pub async fn list(core: &Core) -> Result<Vec<Job>> {
    let (settings, running) = (core.settings.get(), *locked(&core.upkeep.running));
    let describe = move |db: &_, name| {
        let record = store::jobs::get(db, name)?;
        Ok(Job {
            name,
            title: jobs::title(name).to_owned(),
            rule: jobs::rule(name, &settings.upkeep),
            due_at: schedule::due_at(name, &record, &settings.upkeep),
            last: record.last,
            is_running: running == Some(name),
        })
    };
    core.store.call(move |db| jobs::ALL.into_iter().map(|name| describe(db, name)).collect()).await
}

pub async fn run_now(core: &Arc<Core>, caller: &Caller, request: RunUpkeep) -> Result<Vec<JobRun>> {
    // A mistake in the file must not let through what its rules would have kept.
    settings::last_readable(core).await.1.map_or(Ok(()), Err)?;
    let mut runs = Vec::new();
    for job in jobs::ALL.into_iter().filter(|&job| request.job.is_none_or(|only| only == job)) {
        runs.push(match request.dry_run {
            Some(true) => run::preview(core, caller, job).await,
            _ => run::run(core, caller, job, run::Asked::ByUser).await?,
        });
    }
    Ok(runs)
}
