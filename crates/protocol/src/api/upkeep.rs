//! The jobs that keep what Berth stores from growing.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Error;

/// In the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum JobName {
    /// Removals that failed, and worktrees that are on no record.
    Worktrees,
    /// The saved state of removed worktrees.
    Removed,
    /// Turns, and the refs that keep their snapshots.
    Turns,
    /// Closed sessions and their output.
    Scrollback,
    /// Pasted images, unused copies of Berth's programs, and old backups.
    Files,
    Logs,
    /// Checkpoint, vacuum and backup.
    Database,
    /// Measures Berth itself, for the trends.
    Trends,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum JobResult {
    Done,
    NothingToDo,
    Failed,
    TimedOut,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct JobRun {
    pub job: JobName,
    pub result: JobResult,
    /// Nothing was changed, and `removed` says what would go.
    pub dry_run: bool,
    pub started_at: u64,
    pub took_ms: u64,
    /// The first 1,000 in a reply, and the first 20 in a job's record.
    pub removed: Vec<Removed>,
    /// Of all that was removed.
    pub count: usize,
    pub bytes: u64,
    /// What it will not touch, bounded as `removed` is.
    pub left_alone: Vec<LeftAlone>,
    /// Also those of earlier runs that are not due to be tried again. Bounded as `removed` is.
    pub failures: Vec<Setback>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Removed {
    /// The id of a task or session, or a path.
    pub subject: String,
    /// Such as "12 turns of fix-login".
    pub what: String,
    /// In the state folder. What refs keep in a repository is git's to free, and is not counted.
    pub bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LeftAlone {
    pub subject: String,
    pub what: String,
    /// Completes "it stays because ...".
    pub because: String,
}

/// One part of a job that has failed. It holds up none of the others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Setback {
    pub subject: String,
    pub what: String,
    pub error: Error,
    /// In a row.
    pub attempts: u32,
    pub failed_at: u64,
    /// Null once it is parked: then only `upkeep.run` tries it.
    pub retry_at: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Job {
    pub name: JobName,
    /// Such as "Closed scrollback".
    pub title: String,
    /// Its rule as the settings have it, in a sentence.
    pub rule: String,
    pub last: Option<JobRun>,
    pub due_at: u64,
    pub is_running: bool,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListJobs {}

/// Runs jobs now, with what is parked, and answers when they have ended.
#[derive(Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct RunUpkeep {
    /// By default, all.
    pub job: Option<JobName>,
    pub dry_run: Option<bool>,
}
