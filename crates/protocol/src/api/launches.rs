//! New tasks and resumed sessions that wait for room: under `limits.working_tasks`, and above
//! `limits.free_memory_mb` and `limits.free_disk_mb`.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct QueuedLaunch {
    /// The id of a `queued` task, or of a session that is to be resumed.
    pub subject: String,
    /// Completes "it waits because ...".
    pub because: String,
    /// It will not start by itself, as after a crash. `launch.start` starts it, and for sessions
    /// `session.resume_all` goes on.
    pub is_halted: bool,
    pub queued_at: u64,
}

/// In the order in which they will start.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListLaunches {}

/// Starts it now, whatever the limits say, and answers with its session.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct StartLaunch {
    pub subject: String,
}

/// Takes a session out of the queue. A task leaves it when it is closed.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct CancelLaunch {
    pub subject: String,
}

/// Queues every agent that a reboot, a lost host or a shutdown has ended and that has a conversation
/// to go on with. They start a few at a time. Answers at once, with the whole queue.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ResumeAll {}
