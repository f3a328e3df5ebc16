//! What a new task's branch starts from.

use std::path::PathBuf;

use berth_git::{Place, Repository};
use berth_process::blocking;
use berth_protocol::api::CreateTask;
use berth_protocol::{Error, ErrorKind, Home, Result};

use super::naming::{Places, project_folder};
use crate::agents::Context;
use crate::paths;

pub struct Origin {
    pub base: String,
    /// Where the branch leaves its base.
    pub base_commit: String,
    /// What the worktree checks out.
    pub commit: String,
    pub branch: Branch,
    pub places: Places,
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Branch {
    /// Named after the task.
    New,
    Local(String),
    /// A new one of this name, which follows that remote one.
    Following(String, String),
}

fn missing(message: String, remedy: &str) -> Error {
    Error::new(ErrorKind::NotFound, message, remedy)
}

/// `None` if the task is to run in the project's own folder.
pub async fn origin(
    context: &Context,
    repository: Option<&Repository>,
    request: &CreateTask,
) -> Result<Option<Origin>> {
    let is_asked =
        request.base.is_some() || request.branch.is_some() || request.pull_request.is_some();
    let found = match repository.filter(|_| request.in_place != Some(true)) {
        Some(repository) => {
            base(&repository.place(), request.base.as_deref()).await?.map(|base| (repository, base))
        }
        None => None,
    };
    let Some((repository, (base, base_commit))) = found else {
        let remedy = "Leave it out: this task runs in the folder itself, with no branch.";
        return if is_asked {
            Err(missing("there is no base or branch to start from".to_owned(), remedy))
        } else {
            Ok(None)
        };
    };
    let (place, fetches) =
        (repository.place(), request.fetch.unwrap_or(context.settings.tasks.fetch));
    let base_commit =
        if fetches { freshest(&place, &base, base_commit).await? } else { base_commit };
    let (branch, commit) = match (&request.branch, request.pull_request) {
        (None, None) => (Branch::New, base_commit.clone()),
        (None, Some(number)) => (Branch::New, place.fetch_pull_request(number).await?),
        (Some(name), None) => existing(&place, name, fetches).await?,
        (Some(_), Some(_)) => {
            let message = "a task starts from a branch or from a pull request";
            return Err(Error::new(ErrorKind::Invalid, message, "Give one of the two."));
        }
    };
    let fork = if commit == base_commit {
        None
    } else {
        place.fork_point(&commit, &[&base_commit]).await?
    };
    let places = Places {
        folder: project_folder(&worktree_root(context).await?, repository.root()),
        prefix: context.settings.tasks.branch_prefix.clone(),
        branches: place.local_branches().await?,
    };
    Ok(Some(Origin {
        base,
        base_commit: fork.unwrap_or_else(|| commit.clone()),
        commit,
        branch,
        places,
    }))
}

/// Its name and its commit. `None` before the first commit.
async fn base(place: &Place, asked: Option<&str>) -> Result<Option<(String, String)>> {
    let Some(base) = asked else {
        let head = place.head().await?;
        return Ok(head
            .commit
            .map(|commit| (head.branch.unwrap_or_else(|| commit.clone()), commit)));
    };
    let remedy = "Name a branch, tag or commit of this repository.";
    let commit = place
        .commit(base)
        .await?
        .ok_or_else(|| missing(format!("there is no base `{base}` to start from"), remedy))?;
    Ok(Some((base.to_owned(), commit)))
}

/// Commits that have not been pushed are never left behind.
async fn freshest(place: &Place, base: &str, commit: String) -> Result<String> {
    match place.fetch_branch(base).await? {
        Some(fetched)
            if place.branch_tip(base).await?.is_none()
                || place.contains(&fetched, &commit).await? =>
        {
            Ok(fetched)
        }
        _ => Ok(commit),
    }
}

async fn existing(place: &Place, name: &str, fetches: bool) -> Result<(Branch, String)> {
    let (remote, local) = match place.split_remote_branch(name).await? {
        Some((_, local)) if place.branch_tip(name).await?.is_none() => (name.to_owned(), local),
        _ => (format!("origin/{name}"), name.to_owned()),
    };
    if let Some(tip) = place.branch_tip(&local).await? {
        return Ok((Branch::Local(local), tip));
    }
    let (is_valid, remote_ref) =
        (Repository::is_valid_branch_name(&local), format!("refs/remotes/{remote}"));
    if is_valid && fetches {
        place.fetch_branch(&remote).await?;
    }
    let tip = if is_valid { place.commit(&remote_ref).await? } else { None };
    let remedy = "Name a local or remote branch; one that is new on the remote needs a fetch.";
    Ok((
        Branch::Following(local, remote_ref),
        tip.ok_or_else(|| missing(format!("there is no branch `{name}`"), remedy))?,
    ))
}

/// By its true name, which is the one that git records and that programs see.
async fn worktree_root(context: &Context) -> Result<PathBuf> {
    let chosen =
        context.settings.tasks.worktree_folder.as_deref().map(paths::absolute).transpose()?;
    let root = chosen.unwrap_or_else(|| context.home.worktrees());
    let created = root.clone();
    blocking(move || if created.is_dir() { Ok(()) } else { Home::create_private_folder(&created) })
        .await?;
    paths::real_folder(&root).await
}
