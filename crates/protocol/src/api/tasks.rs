//! Tasks: a name, a branch, a worktree and the sessions in it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{AgentOptions, ChangeCount, Clash, Landing, Session, Setup};
use crate::{Size, StopReport};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Task {
    pub id: String,
    pub project: String,
    pub name: String,
    pub state: TaskState,
    /// Set if an agent has started it.
    #[serde(default)]
    pub parent: Option<Parent>,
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
    /// Until when `task.restore` can bring back the worktree that was removed.
    pub restorable_until: Option<u64>,
    /// What is wrong with the folder of a task that is not closed. `task.repair` mends it.
    pub damage: Option<Damage>,
    /// What did not go as asked when it was last made, closed, restored or repaired.
    pub notes: Vec<String>,
    /// Null if the project has no setup script.
    pub setup: Option<Setup>,
    /// The first and the last of the ports that are its own, while it is open.
    pub ports: Option<(u16, u16)>,
    /// Against its base, when that was last looked at.
    pub changes: Option<ChangeCount>,
    pub clashes: Vec<Clash>,
    /// Its last one.
    pub landing: Option<Landing>,
    /// Milliseconds since 1970.
    pub created_at: u64,
    pub closed_at: Option<u64>,
    /// Set by a client, if this is on another machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub machine: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "TaskParent")]
pub struct Parent {
    /// The agent's, or the one that has since taken its place.
    pub session: String,
    /// Null if that runs outside any task.
    pub task: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TaskState {
    /// It has a name and nothing on disk, and waits for room. `launch.list` says why.
    Queued,
    /// Git is making the worktree. If that fails, the task disappears.
    Creating,
    Open,
    /// Open, but its folder is not there.
    Missing,
    Closing,
    Closed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Damage {
    /// Its folder has been deleted or moved, or a link stands in its place.
    FolderMissing,
    /// The project's folder has. `project.move` says where it is.
    RepositoryMissing,
    /// The folder is there, and git no longer knows it as a worktree.
    Unlinked,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Kept {
    /// The user chose to keep it. Otherwise upkeep removes it once nothing stands in the way, and
    /// it has no uncommitted file or commit of its own.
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

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetTask {
    pub task: String,
}

/// Which closed tasks to list beside the open ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ClosedTasks {
    #[default]
    None,
    /// Those whose worktree is still on disk.
    Kept,
    /// Those too whose worktree can be restored.
    Restorable,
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
    /// Fetch the base's upstream first, and start from that if it is ahead. By default,
    /// `tasks.fetch` of the settings.
    pub fetch: Option<bool>,
    /// Work on this branch, local or remote, instead of a new one.
    pub branch: Option<String>,
    /// Fetch this pull request from the remote, and work on a branch of it.
    pub pull_request: Option<u32>,
    /// Run in the project's own folder, with no branch or worktree.
    pub in_place: Option<bool>,
    pub agent: Option<String>,
    pub prompt: Option<String>,
    /// With `agent`, further arguments for it. Without, the command to run.
    pub argv: Option<Vec<String>>,
    /// A session whose conversation the task's agent goes on with, as a copy. It gives the agent,
    /// the arguments, and the commit to start from; uncommitted changes stay where they are.
    pub fork: Option<String>,
    pub options: Option<AgentOptions>,
    pub size: Option<Size>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct CreatedTask {
    pub task: Task,
    /// The setup's, if the agent waits for one. Null if the task is queued.
    pub session: Option<Session>,
}

/// Changes the name alone; the branch and folder keep theirs.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RenameTask {
    /// An id, a unique start of one, or a name.
    pub task: String,
    pub name: String,
}

/// Stops the task's sessions, runs its teardown script, and removes its worktree so that it can be
/// restored. If that cannot be done, it is refused and the task stays open. Closing a task that is
/// queued or still being created cancels it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct CloseTask {
    pub task: String,
    /// Leave the worktree where it is, until it is released.
    pub keep: bool,
    /// Remove a worktree that the user has kept. Nothing else does.
    pub release: Option<bool>,
    /// Restoring the task brings the branch back.
    pub delete_branch: Option<bool>,
    pub skip_teardown: Option<bool>,
    /// Whether its open descendants are closed too, in the same way, or left to run. With any,
    /// a request that does not say is refused.
    pub close_children: Option<bool>,
}

/// What removing the task's worktree would save, and what it would drop.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct PlanRemoval {
    pub task: String,
}

#[derive(Debug, Default, Serialize, Deserialize, TS)]
pub struct RemovalPlan {
    /// Folders that can be built again, which a restore does not bring back.
    pub dropped: Vec<String>,
    /// Files that are changed or untracked.
    pub uncommitted: u32,
    /// Commits that the base lacks, and that have not been landed.
    pub unlanded: u32,
}

/// Opens a closed task again, with its worktree as it was. It starts no session.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RestoreTask {
    pub task: String,
}

/// Mends a task's `damage`, or removes the locks that git has left in it. A missing folder
/// is made again from the branch, the index and the last snapshot.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RepairTask {
    pub task: String,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ClosedTask {
    pub task: Task,
    pub report: StopReport,
    /// As in `RemovalPlan`.
    pub dropped: Vec<String>,
}
