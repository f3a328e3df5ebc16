//! One run of one job.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use berth_protocol::api::{Event, IncidentKind, JobName, JobResult, JobRun, Removed, Setback};
use berth_protocol::clock::{self, HOUR};
use berth_protocol::{Error, ErrorKind, Result};
use tokio::time::{Instant, timeout};

use super::{Chore, Plan, Round, jobs};
use crate::incidents::{self, Report};
use crate::store::jobs as rows;
use crate::{Caller, Core, instance, locked};

/// The pause after a failure doubles from an hour, so these take three weeks.
const MAX_ATTEMPTS: u32 = 10;
const LISTED: usize = 1000;
const RECORDED: usize = 20;
/// The subject of a failure to find out what there is to do.
const PLANNING: &str = "plan";

#[derive(Clone, Copy, PartialEq)]
pub enum Asked {
    /// What is parked, or not yet due again, is tried too.
    ByUser,
    ByTheClock,
}

struct Runner {
    round: Round,
    asked: Asked,
    /// By subject. What is still here at the end is no longer anything to be done.
    earlier: HashMap<String, Setback>,
    run: JobRun,
    has_worked: bool,
    newly_parked: Vec<Setback>,
    began: Instant,
}

pub async fn preview(core: &Arc<Core>, caller: &Caller, job: JobName) -> JobRun {
    let mut runner = Runner::new(core, caller, job, Asked::ByUser, Vec::new());
    for Chore { subject, what, bytes, .. } in runner.plan().await {
        bytes.into_iter().for_each(|bytes| runner.note_removed(&subject, &what, bytes));
    }
    shortened(JobRun { dry_run: true, ..runner.finish() }, LISTED)
}

pub async fn run(core: &Arc<Core>, caller: &Caller, job: JobName, asked: Asked) -> Result<JobRun> {
    let (_turn, _work) = (core.upkeep.turn.lock().await, core.work.token());
    let earlier = core.store.call(move |db| rows::get(db, job)).await?.setbacks;
    // With a full disk it must still be able to make room, and has to do without its record.
    let begun = core.store.call(move |db| rows::begin(db, job)).await;
    begun.clone().or_else(|error| if asked == Asked::ByUser { Ok(()) } else { Err(error) })?;
    set_running(core, Some(job));
    let mut runner = Runner::new(core, caller, job, asked, earlier);
    for chore in runner.plan().await.into_iter().take_while(|_| !core.closing.is_cancelled()) {
        runner.carry_out(chore).await;
    }
    let parked = std::mem::take(&mut runner.newly_parked);
    let recorded = record(core, runner.finish()).await;
    tell_of_parking(core, job, &parked).await;
    release_memory(core).await;
    set_running(core, None);
    recorded
}

fn set_running(core: &Core, job: Option<JobName>) {
    *locked(&core.upkeep.running) = job;
    core.announce(Event::UpkeepChanged);
}

/// A run that a shutdown has cut short has no result, and is due again in an hour.
async fn record(core: &Core, run: JobRun) -> Result<JobRun> {
    instance::refuse_if_closing(core)?;
    let (short, setbacks) = (shortened(run.clone(), RECORDED), run.failures.clone());
    crate::logging::failure(
        "recording a job's run",
        core.store.call(move |db| rows::end(db, &short, &setbacks)).await,
    );
    Ok(shortened(run, LISTED))
}

async fn release_memory(core: &Core) {
    crate::logging::failure(
        "freeing the database's cache",
        core.store.call(rows::release_memory).await,
    );
    berth_process::memory::give_back();
}

fn shortened(mut run: JobRun, most: usize) -> JobRun {
    run.removed.truncate(most);
    run.left_alone.truncate(most);
    run.failures.truncate(most);
    run
}

async fn tell_of_parking(core: &Core, job: JobName, parked: &[Setback]) {
    let [Setback { what, error, .. }, others @ ..] = parked else { return };
    let others =
        if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    let text = format!(
        "{}: Berth has given up on {what}{others} after {MAX_ATTEMPTS} attempts, because {}. {} `berth gc` tries again.",
        jobs::title(job),
        error.message,
        error.remedy
    );
    incidents::report(core, Report::new(IncidentKind::JobParked, text)).await;
}

impl Runner {
    fn new(
        core: &Arc<Core>,
        caller: &Caller,
        job: JobName,
        asked: Asked,
        earlier: Vec<Setback>,
    ) -> Self {
        let (now, cancel, settings) = (clock::now(), core.closing.clone(), core.settings.get());
        let run = JobRun {
            job,
            result: JobResult::NothingToDo,
            dry_run: false,
            started_at: now,
            took_ms: 0,
            removed: Vec::new(),
            count: 0,
            bytes: 0,
            left_alone: Vec::new(),
            failures: Vec::new(),
        };
        Self {
            round: Round {
                core: core.clone(),
                caller: Arc::new(caller.detached()),
                settings,
                now,
                cancel,
            },
            asked,
            earlier: earlier.into_iter().map(|it| (it.subject.clone(), it)).collect(),
            run,
            has_worked: false,
            newly_parked: Vec::new(),
            began: Instant::now(),
        }
    }

    async fn plan(&mut self) -> Vec<Chore> {
        let job = self.run.job;
        let plan = |round| async move { jobs::plan(job, &round).await };
        let Some(Plan { chores, left_alone }) =
            self.attempt(PLANNING, "looking for what to do", plan).await
        else {
            self.run.failures.extend(self.earlier.drain().map(|(_, setback)| setback));
            return Vec::new();
        };
        self.run.left_alone = left_alone;
        chores
    }

    async fn carry_out(&mut self, Chore { subject, what, bytes, work }: Chore) {
        if self.attempt(&subject, &what, work).await == Some(true) {
            self.has_worked = true;
            bytes.into_iter().for_each(|bytes| self.note_removed(&subject, &what, bytes));
        }
    }

    fn note_removed(&mut self, subject: &str, what: &str, bytes: u64) {
        self.has_worked = true;
        (self.run.count, self.run.bytes) = (self.run.count + 1, self.run.bytes + bytes);
        if self.run.removed.len() < LISTED {
            self.run.removed.push(Removed {
                subject: subject.to_owned(),
                what: what.to_owned(),
                bytes,
            });
        }
    }

    /// `None` if it has failed, now or too lately to be tried again.
    async fn attempt<T, W: Future<Output = Result<T>>>(
        &mut self,
        subject: &str,
        what: &str,
        work: impl FnOnce(Round) -> W,
    ) -> Option<T> {
        let (earlier, now) = (self.earlier.remove(subject), clock::now());
        let must_wait =
            |it: &Setback| it.retry_at.is_none_or(|at| (it.failed_at..at).contains(&now));
        if self.asked == Asked::ByTheClock && earlier.as_ref().is_some_and(must_wait) {
            self.run.failures.extend(earlier);
            return None;
        }
        let failed = |error| {
            let attempts = earlier.map_or(0, |it| it.attempts) + 1;
            let retry_at = (attempts < MAX_ATTEMPTS).then(|| now + (HOUR << (attempts - 1)));
            Setback {
                subject: subject.to_owned(),
                what: what.to_owned(),
                error,
                attempts,
                failed_at: now,
                retry_at,
            }
        };
        let outcome = in_time(&self.round, work).await.map_err(failed);
        let note = |setback: Setback| {
            self.newly_parked.extend((setback.attempts == MAX_ATTEMPTS).then(|| setback.clone()));
            self.run.failures.push(setback);
        };
        outcome.map_err(note).ok()
    }

    fn finish(self) -> JobRun {
        let is_late = |it: &Setback| it.error.kind == ErrorKind::TimedOut;
        let result = match &self.run.failures[..] {
            [] if self.has_worked => JobResult::Done,
            [] => JobResult::NothingToDo,
            failures if failures.iter().all(is_late) => JobResult::TimedOut,
            _ => JobResult::Failed,
        };
        JobRun { result, took_ms: self.began.elapsed().as_millis() as u64, ..self.run }
    }
}

/// At the deadline the work is told to end, and is waited for, so that no two runs ever overlap.
async fn in_time<T, W: Future<Output = Result<T>>>(
    round: &Round,
    work: impl FnOnce(Round) -> W,
) -> Result<T> {
    let (cancel, seconds) = (round.cancel.child_token(), round.rules().timeout_seconds.get());
    let mut work = Box::pin(work(Round { cancel: cancel.clone(), ..round.clone() }));
    if let Ok(outcome) = timeout(Duration::from_secs(seconds.into()), &mut work).await {
        return outcome;
    }
    cancel.cancel();
    work.await.map_err(|_| {
        let remedy = "Look for a disk or a git that hangs, or raise `upkeep.timeout_seconds`.";
        Error::new(
            ErrorKind::TimedOut,
            format!("it did not finish within {seconds} s, and was stopped"),
            remedy,
        )
    })
}
