//! What Berth and its tasks use, and what has gone wrong.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Job, Task};

/// Reads the process table twice, a quarter of a second apart. Nothing is measured between calls, so
/// a view asks again every few seconds for as long as it can be seen.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetHealth {}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Health {
    pub release: String,
    pub started_at: u64,
    pub measured_at: u64,
    pub checks: Vec<Check>,
    pub machine: MachineLoad,
    /// Each open task, and last, with no task, the sessions that have none.
    pub tasks: Vec<TaskLoad>,
    pub gauges: Vec<Gauge>,
    pub jobs: Vec<Job>,
    pub strays: Vec<Stray>,
    /// Closed tasks whose worktree is on disk.
    pub kept: Vec<Task>,
    /// Newest first.
    pub incidents: Vec<Incident>,
}

/// One thing about the set-up.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Check {
    /// Such as "Git".
    pub name: String,
    pub verdict: Verdict,
    pub detail: String,
    pub remedy: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Passed,
    Warning,
    Failed,
}

/// In bytes. What the system does not tell is null.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, TS)]
pub struct MachineLoad {
    pub memory: Option<u64>,
    pub free_memory: Option<u64>,
    /// Where worktrees are made.
    pub free_disk: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct TaskLoad {
    pub task: Option<String>,
    pub name: String,
    pub processes: u32,
    /// In bytes. On Linux, shared pages are divided among those who share them.
    pub memory: u64,
    /// 100 is one core.
    pub cpu_percent: f32,
}

/// Something that Berth itself uses. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Resource {
    CoreMemory,
    HostMemory,
    /// With its webview.
    WindowMemory,
    /// This and the next three are the core's.
    Descriptors,
    Threads,
    Watches,
    /// All that waits in the core, for a time or for an event.
    Timers,
    /// Without usage history and closed tasks' summaries, which are kept for good.
    Rows,
    Database,
    /// The state folder, without worktrees.
    Disk,
    Logs,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Gauge {
    pub resource: Resource,
    pub title: String,
    pub is_bytes: bool,
    /// Null where the system does not tell, and for a window that is closed.
    pub value: Option<u64>,
    /// What it should stay under with the sessions and tasks that are open now.
    pub bound: u64,
    /// Time and value, oldest first: one an hour for two days, and before that one a day.
    pub trend: Vec<(u64, u64)>,
}

/// A process that has outlived the session that started it.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Stray {
    pub pid: u32,
    pub name: String,
    pub session: String,
    pub memory: u64,
    /// It is on the list of programs that a stop spares.
    pub is_shared: bool,
}

/// Ends one stray process, shared or not, and what it has started.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct EndStray {
    pub pid: u32,
}

/// Walks every worktree, which can take many seconds.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct MeasureDisk {}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct DiskUse {
    /// Open and kept worktrees. A task in its project's own folder has none.
    pub tasks: Vec<TaskDisk>,
    /// The saved state of removed worktrees.
    pub removed: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct TaskDisk {
    pub task: String,
    pub bytes: u64,
}

/// Writes a file for a bug report, and answers with its path. It has figures, ids and kinds of
/// error, and no name, path, prompt, variable or terminal text.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SaveDiagnostics {}

/// Something that happened unasked, and that the user should know of. The newest 100 are kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Incident {
    pub kind: IncidentKind,
    /// Whole sentences: what happened, and what Berth did about it.
    pub text: String,
    pub task: Option<String>,
    pub session: Option<String>,
    /// When it last happened.
    pub at: u64,
    /// How often it has happened since it was last seen.
    pub count: u32,
    pub is_seen: bool,
    /// Set by a client, if this is on another machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub machine: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum IncidentKind {
    CoreRestarted,
    HostLost,
    /// A host's files, or the core's record of a live session, had to be made again.
    SessionRecovered,
    /// The disk is full, or the database is locked.
    StorageFailed,
    DatabaseRestored,
    MessageSetAside,
    /// A task passed a limit, and its sessions were stopped.
    TaskStopped,
    LaunchesHalted,
    /// Part of a job has failed too often to be tried again unasked.
    JobParked,
}

/// Newest first. It costs nothing, so a window asks at each `incidents_changed`.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListIncidents {}

/// Marks them all as seen.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SeeIncidents {}
