//! Making a worktree on a branch of its own, and removing it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use berth_process::{LaunchError, blocking};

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

    /// Whether something else has taken the branch or the folder. Only if not may a failed
    /// [`Self::create`] be taken back.
    pub async fn is_taken(&self) -> Result<bool> {
        Ok(self.exists().await? || self.branch_tip().await?.is_some())
    }

    /// Takes back as much of [`Self::create`] as happened. Only for a worktree in which nothing
    /// has been started. The branch goes only if it is still at `commit`, and checked out nowhere.
    pub async fn abandon(&self, commit: &str) -> Result<()> {
        // Forced twice, because git locks a worktree while it is making it.
        if self.exists().await? && self.delete(&["--force", "--force"]).await.is_err() {
            // A git that was ended has dropped its record and left files.
            let path = self.path.to_owned();
            blocking(move || std::fs::remove_dir_all(&path).map_err(unreadable(&path))).await?;
            if self.is_on_record().await? {
                self.delete(&["--force", "--force"]).await?;
            }
        }
        if self.branch_tip().await?.as_deref() == Some(commit) {
            self.git.text(self.repository, &["branch", "--quiet", "-D", "--", self.branch]).await?;
        }
        Ok(())
    }

    /// What [`Self::remove`] would lose. After a removal that was cut short, the tracked files that
    /// are missing are no loss: they were found unchanged before it began.
    pub async fn unsaved(&self, was_being_removed: bool) -> Result<Option<Unsaved>> {
        if self.exists().await? {
            if was_being_removed {
                // The link to the repository may be among the files that went.
                self.git.text(self.repository, &["worktree", "repair"]).await?;
            }
            return unsaved::find(self.git, self.path, self.branch, was_being_removed).await;
        }
        // It may have been moved, or be on a drive that is unplugged. Git's record holds its index
        // and its `HEAD`, and is the user's to prune.
        let is_missing = !was_being_removed && self.is_on_record().await?;
        Ok(is_missing.then_some(Unsaved::Missing))
    }

    /// Only once [`Self::unsaved`] has found nothing. The branch stays.
    pub async fn remove(&self, was_being_removed: bool) -> Result<()> {
        if self.exists().await? || self.is_on_record().await? {
            self.delete(if was_being_removed { &["--force"] } else { &[] }).await?;
        }
        Ok(())
    }

    /// Git follows no link in doing so.
    async fn delete(&self, options: &[&str]) -> Result<()> {
        let options = [&["worktree", "remove"], options, &["--"]].concat();
        let args: Vec<&OsStr> =
            options.iter().map(OsStr::new).chain([self.path.as_os_str()]).collect();
        self.git.text(self.repository, &args).await.map(drop)
    }

    /// False as well when the repository itself has gone.
    async fn is_on_record(&self) -> Result<bool> {
        match self.git.worktrees(self.repository).await {
            Err(GitError::Launch(LaunchError::NoFolder(_))) => Ok(false),
            paths => Ok(paths?.iter().any(|path| path == self.path)),
        }
    }

    async fn branch_tip(&self) -> Result<Option<String>> {
        match Repository::find(self.git, self.repository).await? {
            Some(repository) => repository.commit(&format!("refs/heads/{}", self.branch)).await,
            None => Ok(None),
        }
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
