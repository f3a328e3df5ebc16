//! Landing a task on its base branch, here or through a pull request.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Error;

/// Queues the tasks, and answers at once. Each is checked on top of the one before, and one that
/// fails cancels those after it. Uncommitted changes are committed first, with the user's hooks.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct LandTasks {
    pub tasks: Vec<String>,
    /// By default, `tasks.landing` of the settings.
    pub method: Option<LandingMethod>,
    /// For the commits that it makes; by default the task's name.
    pub message: Option<String>,
    /// A local branch, in place of the task's base.
    pub into: Option<String>,
    pub skip_checks: Option<bool>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LandingMethod {
    /// A fast-forward where that is possible.
    #[default]
    Merge,
    Squash,
    Rebase,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Landing {
    pub id: String,
    pub task: String,
    pub method: LandingMethod,
    pub state: LandingState,
    /// Null until its turn has come.
    pub into: Option<String>,
    /// The branch's tip once it has landed.
    pub commit: Option<String>,
    /// It committed changes that were uncommitted.
    pub has_committed: bool,
    /// The session that runs its checks.
    pub check: Option<String>,
    pub conflicts: Vec<String>,
    /// Why it did not land.
    pub error: Option<Error>,
    pub created_at: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LandingState {
    Queued,
    Merging,
    Checking,
    Landed,
    Conflicted,
    CheckFailed,
    Failed,
    Cancelled,
    Undone,
}

impl LandingState {
    pub fn is_under_way(self) -> bool {
        matches!(self, Self::Queued | Self::Merging | Self::Checking)
    }
}

/// Oldest first.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListLandings {
    pub task: String,
}

/// Answers once it is no longer under way.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct WaitForLanding {
    pub landing: String,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct CancelLanding {
    pub landing: String,
}

/// Takes back the task's last landing. The branch moves back if nothing has followed and it has
/// not been pushed; otherwise it gets a commit that reverts the landing.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct UndoLanding {
    pub task: String,
}

/// Queues a prompt with the conflict or the check's output of the task's last landing.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct HandBack {
    pub task: String,
    /// By default, the task's agent that last had a turn.
    pub session: Option<String>,
}

/// Files that git cannot merge, counting uncommitted changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Clash {
    /// Another open task, or null for the base branch.
    pub task: Option<String>,
    pub files: Vec<String>,
}

/// Brings `changes` and `clashes` of the project's open tasks up to date, and answers with this
/// one's. They are also renewed after each turn and landing, and while a task is watched.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct FindClashes {
    pub task: String,
}

/// Pushes the branch, and opens a pull request through `gh`.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct OpenPullRequest {
    pub task: String,
    pub title: String,
    pub body: String,
    pub draft: bool,
}

/// Asks GitHub through `gh`, each time. Null if the branch has none. An error of the kind `launch`
/// means that `gh` is not installed.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetPullRequest {
    pub task: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PullRequest {
    pub number: u32,
    pub url: String,
    pub title: String,
    /// `open`, `draft`, `merged` or `closed`.
    pub state: String,
    pub checks: Vec<PullRequestCheck>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PullRequestCheck {
    pub name: String,
    pub state: CheckState,
    pub url: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckState {
    Pending,
    Passed,
    Failed,
    Skipped,
}
