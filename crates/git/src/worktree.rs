//! Making a worktree, and mending one.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use berth_process::blocking;

use crate::command::{Git, Result, fields, refused, unreadable, unwritable};
use crate::{Place, paths, record};

/// Git's bookkeeping of worktrees is not safe against itself, so callers take turns in each
/// repository.
#[derive(Clone, Copy)]
pub struct Worktree<'a> {
    pub git: &'a Git,
    pub repository: &'a Path,
    pub path: &'a Path,
    pub branch: &'a str,
}

#[derive(Clone, Copy)]
pub enum Start<'a> {
    /// At this commit, or from this remote branch, which it then follows.
    NewBranch(&'a str),
    ExistingBranch,
    Detached(&'a str),
}

impl Worktree<'_> {
    pub fn place(&self) -> Place {
        Place::new(self.git, self.path)
    }

    pub(crate) fn main(&self) -> Place {
        Place::new(self.git, self.repository)
    }

    /// After a failure git leaves a new branch behind, and after a failed hook the folder too.
    pub async fn create(&self, start: Start<'_>) -> Result<()> {
        match start {
            Start::NewBranch(from) => self.add(&["-b", self.branch], self.path, from).await,
            Start::ExistingBranch => self.add(&[], self.path, self.branch).await,
            Start::Detached(commit) => self.add(&["--detach"], self.path, commit).await,
        }
    }

    async fn add(&self, options: &[&str], path: &Path, start: &str) -> Result<()> {
        let options = [&["worktree", "add", "--quiet"], options, &["--"]].concat();
        let args: Vec<&OsStr> =
            options.iter().map(OsStr::new).chain([path.as_os_str(), start.as_ref()]).collect();
        self.main().run(&args).await
    }

    pub async fn exists(&self) -> Result<bool> {
        let path: PathBuf = self.path.to_owned();
        blocking(move || match path.symlink_metadata() {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(false),
            found => found.map(|_| true).map_err(unreadable(&path)),
        })
        .await
    }

    pub async fn branch_tip(&self) -> Result<Option<String>> {
        self.main().branch_tip(self.branch).await
    }

    /// Only if it is at this commit. Git refuses while it is checked out anywhere.
    pub async fn delete_branch_at(&self, commit: &str) -> Result<()> {
        if self.branch_tip().await?.as_deref() == Some(commit) {
            self.main().run(&["branch", "--quiet", "-D", "--", self.branch]).await?;
        }
        Ok(())
    }

    pub(crate) async fn record(&self) -> Result<Option<PathBuf>> {
        let (common, path) = (self.main().common_folder().await?, self.path.to_owned());
        Ok(blocking(move || record::of(&path, &common)).await)
    }

    pub async fn is_on_record(&self) -> Result<bool> {
        Ok(self.record().await?.is_some())
    }

    /// The user has told git that it must stay.
    pub async fn is_locked(&self) -> Result<bool> {
        Ok(self.record().await?.is_some_and(|record| record.join("locked").exists()))
    }

    /// Where `git worktree move` has taken it.
    pub async fn moved_to(&self) -> Result<Option<PathBuf>> {
        if self.record().await?.is_some() {
            return Ok(None);
        }
        Ok(self.main().checkout_of(self.branch).await?.filter(|top| top != self.repository))
    }

    /// Makes it a worktree again. Files that are there stay as they are; a folder that is missing
    /// gets those of its index, or else of its branch. A branch that has gone too is made at `last_tip`.
    pub async fn repair(&self, last_tip: Option<&str>) -> Result<()> {
        if self.path.is_symlink() {
            return refused(
                format!("a link stands in place of {}", self.path.display()),
                "Put the folder back, or remove the link.",
            );
        }
        let record = self.record().await?;
        if let Some(tip) = last_tip.filter(|_| record.is_none())
            && self.branch_tip().await?.is_none()
        {
            self.main().run(&["branch", "--no-track", "--", self.branch, tip]).await?;
        }
        match (self.exists().await?, record) {
            (true, Some(record)) => self.link_to(record).await,
            (true, None) => self.record_anew().await,
            (false, None) => self.create(Start::ExistingBranch).await,
            (false, Some(record)) => {
                tokio::fs::create_dir_all(self.path)
                    .await
                    .map_err(unwritable("make", self.path))?;
                self.link_to(record).await?;
                self.place().check_out_index().await
            }
        }
    }

    async fn link_to(&self, record: PathBuf) -> Result<()> {
        let path = self.path.to_owned();
        blocking(move || record::link(&path, &record)).await
    }

    /// Git makes a record only with a new folder, so it is given one of the same name.
    async fn record_anew(&self) -> Result<()> {
        let scratch = self.git.scratch_folder()?;
        let stand_in = scratch.path().join(self.path.file_name().unwrap_or_default());
        self.add(&["--no-checkout"], &stand_in, self.branch).await?;
        let missing = || unreadable(&stand_in)(std::io::ErrorKind::NotFound.into());
        self.link_to(record::git_folder(&stand_in).ok_or_else(missing)?).await?;
        self.place().run(&["read-tree", "HEAD"]).await
    }
}

impl Place {
    pub async fn check_out_index(&self) -> Result<()> {
        self.run(&["checkout-index", "--all", "--index"]).await
    }

    pub async fn has_no_tracked_file(&self) -> Result<bool> {
        let (listed, top) = (self.bytes(&["ls-files", "-z"], b"").await?, self.path.clone());
        let is_gone = move |path: &[u8]| top.join(paths::native(path)).symlink_metadata().is_err();
        Ok(blocking(move || !listed.is_empty() && fields(&listed).all(is_gone)).await)
    }
}
