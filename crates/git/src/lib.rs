//! Repositories and worktrees.
//!
//! libgit2 reads refs and objects. Whatever touches a work tree or runs a hook goes through the
//! user's own `git`, as a child that can be ended; so does any repository that libgit2 cannot open.

mod command;
mod repository;
mod unsaved;
mod worktree;

pub use command::{Git, GitError};
pub use repository::{Head, Repository};
pub use unsaved::Unsaved;
pub use worktree::Worktree;
