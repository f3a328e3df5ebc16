//! Repositories, worktrees, snapshots, diffs and merges.
//!
//! libgit2 reads refs and objects. Whatever touches a work tree or runs a hook goes through the
//! user's own `git`, as a child that can be ended; so does any repository that libgit2 cannot open.

mod command;
mod diff;
mod history;
pub mod hunks;
mod ignoring;
mod landing;
mod locks;
mod merge;
pub mod paths;
mod place;
mod ready;
mod record;
mod remote;
mod removal;
mod repository;
mod snapshot;
mod staging;
mod status;
mod submodules;
mod worktree;

pub use command::{Git, GitError};
pub use diff::Contents;
pub use history::is_object_id;
pub use landing::Lineage;
pub use merge::Merged;
pub use place::Place;
pub use record::{damage, git_folder};
pub use removal::Removal;
pub use repository::{Head, Repository};
pub use snapshot::Snapshot;
pub use staging::Edit;
pub use status::Status;
pub use submodules::SUBMODULE;
pub use worktree::{Start, Worktree};
