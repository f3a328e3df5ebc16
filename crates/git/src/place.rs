//! Git, run in one folder. Each subject adds its methods in a file of its own.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::command::{Git, Result};

#[derive(Clone)]
pub struct Place {
    pub(crate) git: Git,
    pub(crate) path: PathBuf,
}

impl Place {
    /// For the top of a worktree or a repository. Should that have lost its `.git`, git fails, and
    /// does not answer for whatever repository lies above.
    pub fn new(git: &Git, top: &Path) -> Self {
        Self::within(&git.with("GIT_CEILING_DIRECTORIES", top.parent().unwrap_or(top)), top)
    }

    pub(crate) fn within(git: &Git, folder: &Path) -> Self {
        Self { git: git.clone(), path: folder.to_owned() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn with(&self, name: &str, value: impl AsRef<OsStr>) -> Self {
        Self::within(&self.git.with(name, value), &self.path)
    }

    pub(crate) async fn bytes(&self, args: &[impl AsRef<OsStr>], input: &[u8]) -> Result<Vec<u8>> {
        self.git.bytes(&self.path, args, input).await
    }

    pub(crate) async fn text(&self, args: &[impl AsRef<OsStr>]) -> Result<String> {
        self.git.text(&self.path, args).await
    }

    pub(crate) async fn text_if_any(&self, args: &[&str]) -> Result<Option<String>> {
        self.git.text_if_any(&self.path, args).await
    }

    pub(crate) async fn run(&self, args: &[impl AsRef<OsStr>]) -> Result<()> {
        self.bytes(args, b"").await.map(drop)
    }

    pub(crate) async fn setting(&self, key: &str) -> Result<Option<String>> {
        self.text_if_any(&["config", "--get", key]).await
    }

    /// The folder that the repository's worktrees share.
    pub(crate) async fn common_folder(&self) -> Result<PathBuf> {
        Ok(self.text(&["rev-parse", "--path-format=absolute", "--git-common-dir"]).await?.into())
    }
}
