//! Making a worktree on a branch of its own, and removing it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use berth_process::blocking;

use crate::Repository;
use crate::command::{Git, GitError, Result, unreadable};
use crate::unsaved::{self, Unsaved};

/// Git's bookkeeping of worktrees is not safe against itself, so callers take turns in each
/// repository.
pub struct Worktree<'a> {
    pub git: &'a Git,
    pub repository: &'a Path,
    pub path: &'a Path,
    pub branch: &'a str,
}

impl Worktree<'_> {
    /// After a failure, call [`Self::abandon`]: git leaves the branch behind, and after a failed
    /// hook the folder too.
    pub async fn create(&self, commit: &str) -> Result<()> {
        let options = ["worktree", "add", "--quiet", "-b", self.branch, "--"].map(OsStr::new);
        let args = [&options[..], &[self.path.as_os_str(), commit.as_ref()]].concat();
        self.git.text(self.repository, &args).await.map(drop)
    }

    /// Takes back as much of [`Self::create`] as happened. Only for a worktree in which nothing
    /// has been started. The branch goes only if it is still at `commit`.
    pub async fn abandon(&self, commit: &str) -> Result<()> {
        if self.exists().await? {
            // Twice, because git locks a worktree while it is making it.
            self.delete(&["--force", "--force"]).await?;
        }
        let Some(repository) = Repository::find(self.git, self.repository).await? else {
            return Ok(());
        };
        let reference = format!("refs/heads/{}", self.branch);
        if repository.commit(&reference).await?.as_deref() == Some(commit) {
            self.git.text(self.repository, &["update-ref", "-d", &reference, commit]).await?;
        }
        Ok(())
    }

    /// Removes the folder, unless that would lose something. The branch stays.
    pub async fn remove_if_nothing_is_lost(&self) -> Result<Option<Unsaved>> {
        if !self.exists().await? {
            // Deleted by hand. Git may still have it on record, or may have pruned it already.
            return match self.delete(&[]).await {
                Ok(()) | Err(GitError::Failed { .. } | GitError::Launch(_)) => Ok(None),
                Err(error) => Err(error),
            };
        }
        let unsaved = unsaved::find(self.git, self.path, self.branch).await?;
        if unsaved.is_none() {
            self.delete(&[]).await?;
        }
        Ok(unsaved)
    }

    /// The one place where a worktree is removed. Git follows no link in doing so.
    async fn delete(&self, options: &[&str]) -> Result<()> {
        let options = [&["worktree", "remove"], options, &["--"]].concat();
        let args: Vec<&OsStr> =
            options.iter().map(OsStr::new).chain([self.path.as_os_str()]).collect();
        self.git.text(self.repository, &args).await.map(drop)
    }

    async fn exists(&self) -> Result<bool> {
        let path: PathBuf = self.path.to_owned();
        blocking(move || match path.symlink_metadata() {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(false),
            found => found.map(|_| true).map_err(unreadable(&path)),
        })
        .await
    }
}
