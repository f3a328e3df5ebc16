//! A task's worktree as git sees it, and what is done to it with git.
//!
//! A `path` in this API leads from the worktree's top, with `/` between its parts. A byte that is
//! not UTF-8 stands as the character U+F700 plus that byte, so a path is given back as it came.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Error;

/// Names the tasks that are on this client's screen, in place of the last list, and looks at each
/// at once. Only those are kept fresh, with a `worktree_changed` event for each change. A hidden
/// window names none.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct WatchWorktrees {
    pub tasks: Vec<String>,
}

/// Costs nothing for a task that this client watches.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetWorktreeStatus {
    pub task: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct WorktreeStatus {
    /// Differs whenever a file that git does not ignore, the index, `HEAD` or the base has changed.
    pub revision: String,
    /// Null in a plain folder, and when there is an `error`.
    pub git: Option<GitStatus>,
    pub error: Option<Error>,
    /// The TCP ports on which the task's processes listen.
    pub ports: Vec<u16>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct GitStatus {
    /// Null when `HEAD` is detached.
    pub branch: Option<String>,
    /// Null before the first commit.
    pub head: Option<String>,
    pub upstream: Option<Distance>,
    /// The branch that it would land on. Null for a task in place, and if that branch has gone.
    pub base: Option<Distance>,
    /// `rebase`, `merge`, `cherry-pick`, `revert` or `bisect`, if one is in progress.
    pub operation: Option<String>,
    /// Since when the index, `HEAD` or the branch has been locked, if that is over ten seconds.
    /// `task.repair` removes the locks.
    pub locked_since: Option<u64>,
    pub staged: u32,
    /// With the untracked files.
    pub unstaged: u32,
    pub conflicted: Vec<String>,
}

/// In commits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Distance {
    pub name: String,
    pub ahead: u32,
    pub behind: u32,
}

/// Refused if a file is no longer as the diff showed it. A discard is an entry in the task's
/// turns, which is the answer, so reverting that turn takes it back.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ChangeHunks {
    pub task: String,
    pub action: HunkAction,
    pub files: Vec<Selection>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum HunkAction {
    /// From the `unstaged` diff.
    Stage,
    /// From the `staged` diff.
    Unstage,
    /// From any diff that ends at the files as they are now. The index stays as it is.
    Discard,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Selection {
    pub file: super::ChangedFile,
    /// Places in `FileDiff.hunks`. Null for the whole file.
    pub hunks: Option<Vec<u32>>,
}

/// With the user's hooks and signing. Answers with the commit's id.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct CommitChanges {
    pub task: String,
    pub message: String,
    /// Stage everything first, untracked files too.
    pub all: bool,
}

/// To a remote branch of the same name, which becomes its upstream. Never forced.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct PushBranch {
    pub task: String,
}

/// Merges or rebases as the user's git is set to.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct PullBranch {
    pub task: String,
}
