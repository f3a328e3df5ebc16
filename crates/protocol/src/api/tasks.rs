//! Tasks: a name, a branch, a worktree and the sessions in it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Session;
use crate::{Size, StopReport};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Task {
    pub id: String,
    pub project: String,
    pub name: String,
    pub state: TaskState,
    /// The first prompt.
    pub prompt: Option<String>,
    /// Null for a task that runs in the project's own folder.
    pub branch: Option<String>,
    /// What the branch was started from.
    pub base: Option<String>,
    /// The folder in which its sessions start.
    pub worktree: PathBuf,
    /// The folder is the project's own, and Berth never removes it.
    pub in_place: bool,
    /// Why the worktree of a closed task is still on disk.
    pub kept: Option<Kept>,
    /// Milliseconds since 1970.
    pub created_at: u64,
    pub closed_at: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TaskState {
    /// Git is making the worktree. If that fails, the task disappears.
    Creating,
    Open,
    Closing,
    Closed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Kept {
    /// The user chose to keep it. Otherwise removing it would have lost something.
    pub by_user: bool,
    /// Completes "the worktree was kept because ...".
    pub reason: String,
}

/// Oldest first.
#[derive(Debug, Default, Serialize, Deserialize, TS)]
pub struct ListTasks {
    #[serde(default)]
    #[ts(as = "Option<ClosedTasks>", optional)]
    pub closed: ClosedTasks,
}

/// Which closed tasks to list beside the open ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ClosedTasks {
    #[default]
    None,
    /// Those whose worktree is still on disk.
    Kept,
    All,
}

/// Makes a branch, a worktree and a first session, or on failure none of them.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct CreateTask {
    /// A project's path, or any folder in a repository. It becomes a project if it is not one.
    pub folder: PathBuf,
    /// Taken from the prompt if absent.
    pub name: Option<String>,
    /// A branch, tag or commit; by default, what `folder` has checked out.
    pub base: Option<String>,
    /// Run in the project's own folder, with no branch or worktree.
    pub in_place: Option<bool>,
    pub agent: Option<String>,
    pub prompt: Option<String>,
    /// With `agent`, further arguments for it. Without, the command to run.
    pub argv: Option<Vec<String>>,
    /// A session whose conversation the task's agent goes on with, as a copy. It gives the agent,
    /// the arguments, and the commit to start from; uncommitted changes stay where they are.
    pub fork: Option<String>,
    pub size: Option<Size>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct CreatedTask {
    pub task: Task,
    pub session: Session,
}

/// Changes the name alone; the branch and folder keep theirs.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RenameTask {
    /// An id, a unique start of one, or a name.
    pub task: String,
    pub name: String,
}

/// Stops the task's sessions, then removes its worktree if nothing in it would be lost. The
/// branch stays. Closing again tries once more for a worktree that the user did not choose to keep.
/// Closing a task that is still being created cancels it.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct CloseTask {
    pub task: String,
    pub keep: bool,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ClosedTask {
    pub task: Task,
    pub report: StopReport,
}
