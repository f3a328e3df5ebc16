//! Giving a new worktree what its checkout lacks.

use std::path::Path;

use berth_git::{Place, Worktree, paths};
use berth_process::blocking;
use berth_protocol::Result;

use crate::scripts::read_text;

const INCLUDE: &str = ".worktreeinclude";

/// Returns notes on what could not be done, since the worktree is of use without it.
pub async fn furnish(worktree: Worktree<'_>) -> Vec<String> {
    let submodules = worktree.place().copy_submodules(worktree.repository).await;
    let mut notes = Vec::from_iter(
        submodules.err().map(|error| format!("A submodule is not checked out: {error}")),
    );
    match copy_included(&Place::new(worktree.git, worktree.repository), worktree.path).await {
        Ok(failed) if failed.is_empty() => {}
        Ok(failed) => notes.push(format!("Not copied for {INCLUDE}: {}.", paths::some_of(&failed))),
        Err(error) => notes.push(format!("Nothing was copied for {INCLUDE}: {}", error.message)),
    }
    notes
}

/// The list is the project folder's own, so a branch from elsewhere cannot ask for the user's files.
async fn copy_included(project: &Place, to: &Path) -> Result<Vec<String>> {
    let list = project.path().join(INCLUDE);
    let Some(patterns) = blocking(move || read_text(&list)).await? else { return Ok(Vec::new()) };
    Ok(project.copy_ignored(&patterns, to).await?)
}
