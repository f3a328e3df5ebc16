//! What needs the network. Git has no terminal here, so a prompt fails at once.

use crate::Place;
use crate::command::{GitError, Result, refused};

/// Where GitHub and its like, and GitLab, keep them.
const PULL_REQUEST_REFS: [&str; 2] = ["pull", "merge-requests"];

impl Place {
    async fn remotes(&self) -> Result<Vec<String>> {
        Ok(self.text(&["remote"]).await?.lines().map(str::to_owned).collect())
    }

    /// The first of these that exists, or else the only one.
    async fn remote_among(&self, preferred: &[&str]) -> Result<String> {
        let remotes = self.remotes().await?;
        match (preferred.iter().find(|name| remotes.iter().any(|it| it == *name)), &remotes[..]) {
            (Some(name), _) => Ok((*name).to_owned()),
            (None, [only]) => Ok(only.clone()),
            _ => refused(
                "the repository has no remote named `origin`",
                "Add one with `git remote add`.",
            ),
        }
    }

    /// Of `origin/main`, the remote and its own name for the branch.
    pub async fn split_remote_branch(&self, name: &str) -> Result<Option<(String, String)>> {
        let split = |remote: String| {
            let branch = name.strip_prefix(&remote)?.strip_prefix('/')?.to_owned();
            Some((remote, branch))
        };
        Ok(self.remotes().await?.into_iter().find_map(split))
    }

    /// Such as `origin/main`.
    pub async fn upstream_of(&self, branch: &str) -> Result<Option<String>> {
        let args = ["for-each-ref", "--format=%(upstream:short)", &format!("refs/heads/{branch}")];
        Ok(self.text(&args).await?.lines().next().filter(|it| !it.is_empty()).map(str::to_owned))
    }

    /// Fetches a remote branch, or a local one's upstream, and gives its tip. `None` if it is neither.
    pub async fn fetch_branch(&self, name: &str) -> Result<Option<String>> {
        let name = self.upstream_of(name).await?.unwrap_or_else(|| name.to_owned());
        let Some((remote, branch)) = self.split_remote_branch(&name).await? else {
            return Ok(None);
        };
        let tracking = format!("refs/remotes/{name}");
        self.fetch(&remote, &format!("+refs/heads/{branch}:{tracking}")).await?;
        self.commit(&tracking).await
    }

    /// Gives its tip.
    pub async fn fetch_pull_request(&self, number: u32) -> Result<String> {
        let remote = self.remote_among(&["upstream", "origin"]).await?;
        let own = self.git.scratch_folder()?;
        let name = own.path().file_name().unwrap_or_default().to_string_lossy().replace('.', "");
        let local = format!("refs/berth/fetching/{name}");
        for kind in PULL_REQUEST_REFS {
            match self.fetch(&remote, &format!("+refs/{kind}/{number}/head:{local}")).await {
                Err(GitError::Failed { message, .. })
                    if message.contains(&format!("refs/{kind}/")) => {}
                fetched => {
                    fetched?;
                    // Git keeps it for two weeks even so, and by then it has its task's branch.
                    let tip = self.text(&["rev-parse", &local]).await?;
                    return self.unpin("fetching", |pin| pin.ends_with(&name)).await.map(|()| tip);
                }
            }
        }
        refused(format!("the remote `{remote}` has no pull request {number}"), "Check its number.")
    }

    async fn fetch(&self, remote: &str, refspec: &str) -> Result<()> {
        self.run(&["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--", remote, refspec])
            .await
    }

    /// Under its own name, so that a branch which follows `origin/main` is never pushed over that.
    pub async fn push(&self, branch: &str) -> Result<()> {
        let mut remote = None;
        for key in [
            &format!("branch.{branch}.pushRemote"),
            "remote.pushDefault",
            &format!("branch.{branch}.remote"),
        ] {
            remote = remote.or(self.setting(key).await?.filter(|remote| remote != "."));
        }
        let remote = match remote {
            Some(remote) => remote,
            None => self.remote_among(&["origin"]).await?,
        };
        let refspec = format!("refs/heads/{branch}:refs/heads/{branch}");
        self.run(&["push", "--quiet", "--set-upstream", "--", &remote, &refspec]).await
    }

    pub async fn pull(&self) -> Result<()> {
        // With none of these set, git refuses to join histories that have parted.
        let chosen = self
            .text_if_any(&["config", "--get-regexp", r"^(pull\.(rebase|ff)|branch\..*\.rebase)$"])
            .await?;
        let merge = chosen.is_none().then_some("--no-rebase");
        self.run(&["pull", "--quiet", "--no-edit"].into_iter().chain(merge).collect::<Vec<_>>())
            .await
    }
}
