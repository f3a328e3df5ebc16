//! Projects: the repositories and folders that tasks belong to.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Project {
    pub id: String,
    pub name: String,
    /// On the core's machine.
    pub path: PathBuf,
    /// Milliseconds since 1970.
    pub created_at: u64,
    /// Set by a client, if this is on another machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub machine: Option<String>,
}

/// Oldest first.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListProjects {}

/// Adds the repository that holds `path`, or the folder itself if none does. Adding it again
/// returns the same project.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct AddProject {
    /// Absolute, or starting with `~`.
    pub path: PathBuf,
}

/// Takes a project off the list and touches none of its files. Refused while it has open tasks.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RemoveProject {
    pub project: String,
}

/// Says where a project's folder has been moved to, and links its worktrees to it again.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct MoveProject {
    pub project: String,
    pub path: PathBuf,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct InspectProject {
    pub project: String,
}

/// What a project's folder holds right now.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ProjectFolder {
    Repository {
        /// The branch that is checked out; null when `HEAD` is detached.
        current: Option<String>,
        /// Local branches, then remote ones, each in order of name.
        branches: Vec<String>,
    },
    /// A repository with no commit to branch from. Its tasks run in the folder itself.
    NoCommits,
    /// Not a repository. Its tasks run in the folder itself.
    Plain,
}
