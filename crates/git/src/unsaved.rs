//! What removing a worktree would lose. `git worktree remove` is no judge of that: it deletes
//! ignored files such as `.env`, changes that the index was told to overlook, and the only record
//! of commits that are on no branch.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};

use berth_process::blocking;
use walkdir::WalkDir;

use crate::command::{Git, Result, unreadable};

/// How many paths are named.
const EXAMPLES: usize = 5;

/// In the worktree's own git folder, each with what it means.
const OPERATIONS: [(&str, &str); 7] = [
    ("rebase-merge", "rebase"),
    ("rebase-apply", "rebase"),
    ("MERGE_HEAD", "merge"),
    ("CHERRY_PICK_HEAD", "cherry-pick"),
    ("REVERT_HEAD", "revert"),
    ("sequencer", "cherry-pick or revert"),
    ("BISECT_LOG", "bisect"),
];

/// Displayed, it completes "the worktree was kept because ...".
#[derive(Debug, PartialEq, Eq)]
pub enum Unsaved {
    /// Git knows of it, but it is not there.
    Missing,
    /// A link, or a folder that git no longer knows.
    NotAWorktree,
    Operation(&'static str),
    Changes(Vec<String>),
    /// Untracked, ignored, or hidden from `git status`.
    Files(Vec<String>),
    Commit(String),
}

impl fmt::Display for Unsaved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |paths: &[String]| match paths.split_at_checked(EXAMPLES) {
            Some((named, [_, ..])) => format!("{} and more", named.join(", ")),
            _ => paths.join(", "),
        };
        match self {
            Self::Missing => write!(
                f,
                "it is missing, and may only have been moved; if you deleted it, run `git worktree prune` and close the task again"
            ),
            Self::NotAWorktree => write!(f, "it is no longer a worktree that git knows"),
            Self::Operation(operation) => write!(f, "a {operation} is in progress in it"),
            Self::Changes(paths) => write!(f, "it has uncommitted changes: {}", list(paths)),
            Self::Files(paths) => {
                write!(f, "it has files that git does not track: {}", list(paths))
            }
            Self::Commit(id) => write!(f, "its commit {id:.10} is on no branch"),
        }
    }
}

pub async fn find(
    git: &Git,
    worktree: &Path,
    branch: &str,
    ignore_deleted: bool,
) -> Result<Option<Unsaved>> {
    let path = worktree.to_owned();
    // Without its `.git` file, git would answer for whatever repository lies above.
    if blocking(move || path.is_symlink() || !path.join(".git").is_file()).await {
        return Ok(Some(Unsaved::NotAWorktree));
    }
    if let Some(operation) = operation_in_progress(git, worktree).await? {
        return Ok(Some(Unsaved::Operation(operation)));
    }
    let changes = changes(git, worktree, ignore_deleted).await?;
    if !changes.is_empty() {
        return Ok(Some(Unsaved::Changes(changes)));
    }
    let files = files_outside_git(git, worktree).await?;
    if !files.is_empty() {
        return Ok(Some(Unsaved::Files(files)));
    }
    Ok(commit_on_no_branch(git, worktree, branch).await?.map(Unsaved::Commit))
}

async fn operation_in_progress(git: &Git, worktree: &Path) -> Result<Option<&'static str>> {
    let folder = PathBuf::from(git.text(worktree, &["rev-parse", "--absolute-git-dir"]).await?);
    let found = move || OPERATIONS.into_iter().find(|(marker, _)| folder.join(marker).exists());
    Ok(blocking(found).await.map(|(_, operation)| operation))
}

async fn changes(git: &Git, worktree: &Path, ignore_deleted: bool) -> Result<Vec<String>> {
    let args = [
        "status",
        "--porcelain",
        "-z",
        "--untracked-files=no",
        "--no-renames",
        "--ignore-submodules=none",
    ];
    let status = git.bytes(worktree, &args, b"").await?;
    let counts = |entry: &&[u8]| !(ignore_deleted && entry.starts_with(b" D"));
    let paths = status.split(|&byte| byte == 0).filter(counts).filter_map(|entry| entry.get(3..));
    Ok(paths.take(EXAMPLES + 1).map(|path| String::from_utf8_lossy(path).into_owned()).collect())
}

/// Walks the folder itself, so no setting and no nested repository can hide a file.
async fn files_outside_git(git: &Git, worktree: &Path) -> Result<Vec<String>> {
    let index = git.bytes(worktree, &["ls-files", "-z", "-v"], b"").await?;
    let worktree = worktree.to_owned();
    blocking(move || {
        // `H` marks the files whose changes `git status` reports.
        let watched: HashSet<&[u8]> =
            index.split(|&byte| byte == 0).filter_map(|entry| entry.strip_prefix(b"H ")).collect();
        let mut found = Vec::new();
        for entry in WalkDir::new(&worktree).min_depth(1).sort_by_file_name() {
            let entry = entry.map_err(|cause| unreadable(&worktree)(cause.into()))?;
            let path = as_git_path(entry.path().strip_prefix(&worktree).unwrap_or(entry.path()));
            if !entry.file_type().is_dir() && path != b".git" && !watched.contains(&path[..]) {
                found.push(String::from_utf8_lossy(&path).into_owned());
            }
            if found.len() > EXAMPLES {
                break;
            }
        }
        Ok(found)
    })
    .await
}

fn as_git_path(path: &Path) -> Vec<u8> {
    path.iter().map(|part| part.as_encoded_bytes()).collect::<Vec<_>>().join(&b'/')
}

/// A commit that only this worktree's `HEAD`, its log or its private refs still lead to.
async fn commit_on_no_branch(git: &Git, worktree: &Path, branch: &str) -> Result<Option<String>> {
    let reference = format!("refs/heads/{branch}");
    let log = async |name| {
        git.text(worktree, &["rev-list", "--walk-reflogs", "--ignore-missing", name, "--"]).await
    };
    let private =
        git.text(worktree, &["for-each-ref", "--format=%(objectname)", "refs/worktree"]).await?;
    let (visited, remembered) = (log("HEAD").await?, log(&reference).await?);
    // What the branch's own log remembers, such as a commit before it was amended, stays.
    let revisions = (visited.lines().chain(private.lines()).map(|id| format!("{id}\n")))
        .chain(remembered.lines().map(|id| format!("^{id}\n")))
        .collect::<String>();
    let args = [
        "rev-list",
        "--max-count=1",
        "--stdin",
        "HEAD",
        "--not",
        "--branches",
        "--tags",
        "--remotes",
        "--",
    ];
    let found = git.bytes(worktree, &args, revisions.as_bytes()).await?;
    Ok(String::from_utf8_lossy(&found).lines().next().map(str::to_owned))
}
