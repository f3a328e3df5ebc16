//! Reading a repository: where it is, what is checked out, and what a name refers to.
//!
//! Each question goes to libgit2 first, which needs no process, and to `git` if that has no answer.

use std::path::{Path, PathBuf};

use berth_process::blocking;
use git2::ErrorCode;

use crate::Place;
use crate::command::{Git, Result, unreadable};

pub struct Repository {
    git: Git,
    /// The folder that it was found from, which decides whose `HEAD` is meant.
    folder: PathBuf,
    root: PathBuf,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Head {
    /// `None` when detached.
    pub branch: Option<String>,
    /// `None` before the first commit.
    pub commit: Option<String>,
}

impl Repository {
    /// The repository that holds this folder, if one does.
    pub async fn find(git: &Git, folder: &Path) -> Result<Option<Self>> {
        let start = folder.to_owned();
        let root = match blocking(move || main_checkout(&start)).await {
            Ok(root) => root,
            Err(error) if error.code() == ErrorCode::NotFound => return Ok(None),
            Err(_) => git
                .worktrees(folder)
                .await?
                .into_iter()
                .next()
                .map_or_else(|| folder.to_owned(), |(path, _)| path),
        };
        let root = blocking(move || dunce::canonicalize(&root).map_err(unreadable(&root))).await?;
        Ok(Some(Self { git: git.clone(), folder: folder.to_owned(), root }))
    }

    /// Git, run in the folder that it was found from.
    pub fn place(&self) -> Place {
        Place::within(&self.git, &self.folder)
    }

    /// The main checkout, also when found from a linked worktree; for a bare repository, itself.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn is_valid_branch_name(name: &str) -> bool {
        git2::Branch::name_is_valid(name).unwrap_or(false)
    }
}

impl Place {
    pub async fn head(&self) -> Result<Head> {
        let by_library = self.read(|repository| {
            Ok(repository.find_reference("HEAD")?.symbolic_target_bytes().map(lossy))
        });
        let target = match by_library.await {
            Some(target) => target,
            None => self.text_if_any(&["symbolic-ref", "--quiet", "HEAD"]).await?,
        };
        let branch = target.and_then(|name| Some(name.strip_prefix("refs/heads/")?.to_owned()));
        Ok(Head { branch, commit: self.commit("HEAD").await? })
    }

    /// The id of the commit that a branch, tag or other revision names.
    pub async fn commit(&self, revision: &str) -> Result<Option<String>> {
        let wanted = revision.to_owned();
        let by_library = self.read(move |repository| match repository.revparse_single(&wanted) {
            Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
            object => Ok(Some(object?.peel_to_commit()?.id().to_string())),
        });
        if let Some(commit) = by_library.await {
            return Ok(commit);
        }
        let peeled = format!("{revision}^{{commit}}");
        self.text_if_any(&["rev-parse", "--verify", "--quiet", "--end-of-options", &peeled]).await
    }

    pub async fn branch_tip(&self, branch: &str) -> Result<Option<String>> {
        match Repository::is_valid_branch_name(branch) {
            true => self.commit(&format!("refs/heads/{branch}")).await,
            false => Ok(None),
        }
    }

    pub async fn tree_of(&self, commit: &str) -> Result<String> {
        let peeled = format!("{commit}^{{tree}}");
        let wanted = peeled.clone();
        match self.read(move |repository| Ok(repository.revparse_single(&wanted)?.id())).await {
            Some(id) => Ok(id.to_string()),
            None => self.text(&["rev-parse", "--verify", "--end-of-options", &peeled]).await,
        }
    }

    pub async fn local_branches(&self) -> Result<Vec<String>> {
        self.names_under("refs/heads/").await
    }

    pub async fn remote_branches(&self) -> Result<Vec<String>> {
        let mut names = self.names_under("refs/remotes/").await?;
        names.retain(|name| !name.ends_with("/HEAD"));
        Ok(names)
    }

    async fn names_under(&self, prefix: &'static str) -> Result<Vec<String>> {
        let by_library = self.read(move |repository| {
            let references = repository.references_glob(&format!("{prefix}*"))?;
            references.map(|reference| Ok(lossy(reference?.name_bytes()))).collect()
        });
        let mut names: Vec<String> = match by_library.await {
            Some(names) => names,
            None => {
                let args = ["for-each-ref", "--format=%(refname)", prefix];
                self.text(&args).await?.lines().map(str::to_owned).collect()
            }
        };
        names.sort_unstable();
        Ok(names.iter().filter_map(|name| name.strip_prefix(prefix)).map(str::to_owned).collect())
    }

    /// `None` if libgit2 cannot do it, as with reftable or SHA-256. `git` then gives the answer,
    /// or the better error.
    pub(crate) async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&git2::Repository) -> std::result::Result<T, git2::Error> + Send + 'static,
    ) -> Option<T> {
        let folder = self.path.clone();
        blocking(move || work(&git2::Repository::discover(folder)?)).await.ok()
    }
}

fn main_checkout(folder: &Path) -> std::result::Result<PathBuf, git2::Error> {
    let mut repository = git2::Repository::discover(folder)?;
    if repository.is_worktree() {
        repository = git2::Repository::open(repository.commondir())?;
    }
    // A git folder that is kept apart from its checkout does not record where that is.
    let checkout = repository.workdir().filter(|checkout| checkout.join(".git").exists());
    let above = || folder.ancestors().find(|folder| folder.join(".git").is_file());
    Ok(checkout
        .or_else(|| above().filter(|_| !repository.is_bare()))
        .unwrap_or(repository.path())
        .to_owned())
}

fn lossy(name: &[u8]) -> String {
    String::from_utf8_lossy(name).into_owned()
}
