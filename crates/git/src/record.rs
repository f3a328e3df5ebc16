//! Git's record of a linked worktree: the folder in the repository that has its index and `HEAD`.
//! Reading it takes no process.

use std::fs;
use std::path::{Path, PathBuf};

use berth_protocol::api::Damage;

use crate::command::{Result, unwritable};

/// Each file with what it means.
const OPERATIONS: [(&str, &str); 7] = [
    ("rebase-merge", "rebase"),
    ("rebase-apply", "rebase"),
    ("MERGE_HEAD", "merge"),
    ("CHERRY_PICK_HEAD", "cherry-pick"),
    ("REVERT_HEAD", "revert"),
    ("sequencer", "cherry-pick"),
    ("BISECT_LOG", "bisect"),
];

/// Where the `.git` at the top of a checkout leads.
pub fn git_folder(top: &Path) -> Option<PathBuf> {
    let link = top.join(".git");
    if link.is_dir() {
        return Some(link);
    }
    let folder = top.join(fs::read_to_string(link).ok()?.strip_prefix("gitdir:")?.trim());
    dunce::canonicalize(folder).ok()
}

/// For a linked worktree.
pub fn damage(worktree: &Path, repository: &Path) -> Option<Damage> {
    let is_there = worktree.symlink_metadata().is_ok_and(|found| found.is_dir());
    match git_folder(worktree) {
        _ if !repository.is_dir() => Some(Damage::RepositoryMissing),
        _ if !is_there => Some(Damage::FolderMissing),
        Some(record) if record.join("HEAD").is_file() => None,
        _ => Some(Damage::Unlinked),
    }
}

/// Found from the repository's side, so also when the worktree has gone.
pub(crate) fn of(worktree: &Path, common: &Path) -> Option<PathBuf> {
    let real =
        |path: &Path| Some(dunce::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
    let is_its = |record: &PathBuf| {
        let link =
            record.join(fs::read_to_string(record.join("gitdir")).unwrap_or_default().trim());
        link.parent().is_some_and(|top| top == worktree || real(top).as_deref() == Some(worktree))
    };
    fs::read_dir(common.join("worktrees")).ok()?.flatten().map(|entry| entry.path()).find(is_its)
}

/// Makes a worktree and a record lead to each other.
pub(crate) fn link(worktree: &Path, record: &Path) -> Result<()> {
    let (forward, back) = (worktree.join(".git"), record.join("gitdir"));
    let line = |path: &Path| {
        format!("{}\n", path.display().to_string().replace(std::path::MAIN_SEPARATOR, "/"))
    };
    fs::write(&back, line(&forward)).map_err(unwritable("write", &back))?;
    if git_folder(worktree).as_deref() == Some(record) || forward.is_dir() || forward.is_symlink() {
        return Ok(());
    }
    fs::write(&forward, format!("gitdir: {}", line(record))).map_err(unwritable("write", &forward))
}

pub(crate) fn operation(record: &Path) -> Option<&'static str> {
    OPERATIONS.into_iter().find(|(marker, _)| record.join(marker).exists()).map(|(_, name)| name)
}

/// The branch that a rebase or a bisect will go back to.
pub(crate) fn branch_in_progress(record: &Path) -> Option<String> {
    let files = ["rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"];
    let name = files.into_iter().find_map(|file| fs::read_to_string(record.join(file)).ok())?;
    Some(name.trim().trim_start_matches("refs/heads/").to_owned())
}
