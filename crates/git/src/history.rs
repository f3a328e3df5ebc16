//! Commits and refs of Berth's own, and how commits are related.

use crate::Place;
use crate::command::{GitError, Result, refused, trimmed};

/// On one command line, which Windows limits to 32,000 characters.
const MAX_PARENTS: usize = 200;

/// A whole id of either hash. Only such a text from a client may become an argument of git's.
pub fn is_object_id(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl Place {
    /// Unsigned and by Berth, so that it works with no `user.name` and asks for no key.
    pub async fn private_commit(&self, tree: &str, parents: &[&str]) -> Result<String> {
        let mut place = self.clone();
        for role in ["AUTHOR", "COMMITTER"] {
            place = place.with(&format!("GIT_{role}_NAME"), "Berth");
            place = place.with(&format!("GIT_{role}_EMAIL"), "berth@localhost");
        }
        let (mut rest, mut made) = (parents, None);
        loop {
            let some = rest.split_off(..rest.len().min(MAX_PARENTS)).unwrap_or_default();
            let parents: Vec<&str> =
                made.as_deref().into_iter().chain(some.iter().copied()).collect();
            let commit =
                place.commit_tree(tree, &parents, "--no-gpg-sign", b"Saved by Berth\n").await?;
            if rest.is_empty() {
                return Ok(commit);
            }
            made = Some(commit);
        }
    }

    pub(crate) async fn commit_tree(
        &self,
        tree: &str,
        parents: &[&str],
        signing: &str,
        message: &[u8],
    ) -> Result<String> {
        let parents = parents.iter().flat_map(|parent| ["-p", parent]);
        let args: Vec<&str> =
            ["commit-tree", signing].into_iter().chain(parents).chain([tree]).collect();
        Ok(trimmed(&self.bytes(&args, message).await?))
    }

    /// Keeps an object from git's collector, under `refs/berth/`.
    pub async fn pin(&self, name: &str, id: &str) -> Result<()> {
        self.change_pins(&[&format!("refs/berth/{name}"), id], b"").await
    }

    async fn change_pins(&self, args: &[&str], orders: &[u8]) -> Result<()> {
        let args = [&["-c", "core.hooksPath=/dev/null", "update-ref"], args].concat();
        let mut changed = self.bytes(&args, orders).await;
        if matches!(changed, Err(GitError::Failed { .. }))
            && matches!(self.remove_stale_locks_of_pins().await, Ok(true))
        {
            changed = self.bytes(&args, orders).await;
        }
        changed.map(drop)
    }

    /// The names, as [`Self::pin`] takes them, of those under this one.
    pub async fn pins(&self, under: &str) -> Result<Vec<String>> {
        let pattern = format!("refs/berth/{under}/");
        let listed = self.text(&["for-each-ref", "--format=%(refname:lstrip=2)", &pattern]).await?;
        Ok(listed.lines().map(str::to_owned).collect())
    }

    /// Deletes the doomed ones, and succeeds only once git lists none of them.
    pub async fn unpin(&self, under: &str, is_doomed: impl Fn(&str) -> bool) -> Result<()> {
        let doomed = async || {
            let names = self.pins(under).await?.into_iter().filter(|name| is_doomed(name));
            Result::Ok(names.map(|name| format!("delete refs/berth/{name}\n")).collect::<String>())
        };
        let orders = doomed().await?;
        if orders.is_empty() {
            return Ok(());
        }
        // Never through a symbolic ref, which could lead to a branch.
        self.change_pins(&["--no-deref", "--stdin"], orders.as_bytes()).await?;
        match doomed().await?.is_empty() {
            true => Ok(()),
            false => refused(
                format!("refs under refs/berth/{under} are still there after their deletion"),
                "Run `git fsck` in the repository.",
            ),
        }
    }

    pub async fn empty_tree(&self) -> Result<String> {
        self.text(&["mktree"]).await
    }

    /// The newest commit that `tip` shares with any of the others.
    pub async fn fork_point(&self, tip: &str, others: &[&str]) -> Result<Option<String>> {
        self.text_if_any(&[&["merge-base", tip], others].concat()).await
    }

    pub async fn contains(&self, tip: &str, commit: &str) -> Result<bool> {
        Ok(self.text_if_any(&["merge-base", "--is-ancestor", commit, tip]).await?.is_some())
    }

    /// Local and remote, by their full names.
    pub async fn branches_with(&self, commit: &str) -> Result<Vec<String>> {
        let args = [
            "for-each-ref",
            "--format=%(refname)",
            "--contains",
            commit,
            "refs/heads",
            "refs/remotes",
        ];
        Ok(self.text(&args).await?.lines().map(str::to_owned).collect())
    }

    /// How many commits lead to `tip` and to none of the others.
    pub async fn count_beyond(&self, tip: &str, others: &[&str]) -> Result<u32> {
        let args = [&["rev-list", "--count", tip, "--not"], others, &["--"]].concat();
        Ok(self.text(&args).await?.parse().unwrap_or(0))
    }
}
