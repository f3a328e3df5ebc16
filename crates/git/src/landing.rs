//! Making the commit that a branch is to move to, and moving it there.

use std::path::PathBuf;

use berth_process::blocking;
use berth_protocol::api::LandingMethod;

use crate::command::{Result, refused, unreadable, unwritable};
use crate::{Merged, Place, record};

/// The commits that a landing joins.
pub struct Lineage<'a> {
    pub base: &'a str,
    pub tip: &'a str,
    /// An earlier tip whose changes the base has by a squash or a rebase.
    pub landed: Option<&'a str>,
}

impl Lineage<'_> {
    fn known(&self) -> Vec<&str> {
        [self.base].into_iter().chain(self.landed).collect()
    }
}

impl Place {
    /// Gives the tree that has both.
    pub async fn join(&self, lineage: &Lineage<'_>) -> Result<Merged> {
        let &Lineage { base, tip, landed } = lineage;
        match self.fork_point(tip, &lineage.known()).await? {
            None => refused(
                "the task and its base have no commit in common",
                "In a shallow clone, run `git fetch --unshallow`.",
            ),
            Some(fork) if landed.is_some() => self.carry_change(&fork, tip, base).await,
            Some(_) => self.merge_commits(base, tip).await,
        }
    }

    /// A commit on top of the base. It moves no ref.
    pub async fn candidate(
        &self,
        lineage: &Lineage<'_>,
        method: LandingMethod,
        message: &str,
    ) -> Result<Merged> {
        let &Lineage { base, tip, .. } = lineage;
        let is_ahead = self.contains(tip, base).await?;
        let parents = match method {
            LandingMethod::Merge if is_ahead => return Ok(Merged::Clean(tip.to_owned())),
            LandingMethod::Merge => vec![base, tip],
            LandingMethod::Squash => vec![base],
            LandingMethod::Rebase => return self.rebased(lineage, is_ahead).await,
        };
        match self.join(lineage).await? {
            Merged::Clean(tree) if parents.len() == 1 && tree == self.tree_of(base).await? => {
                Ok(Merged::Clean(base.to_owned()))
            }
            Merged::Clean(tree) => {
                Ok(Merged::Clean(self.user_commit(&tree, &parents, message).await?))
            }
            conflicted => Ok(conflicted),
        }
    }

    async fn rebased(&self, lineage: &Lineage<'_>, is_ahead: bool) -> Result<Merged> {
        let options = ["rev-list", "--reverse", "--topo-order", "--parents", lineage.tip, "--not"];
        let listed = self.text(&[&options[..], &lineage.known(), &["--"]].concat()).await?;
        let commits: Vec<Vec<&str>> =
            listed.lines().map(|line| line.split(' ').collect()).collect();
        if is_ahead && commits.iter().all(|ids| ids.len() == 2) {
            return Ok(Merged::Clean(lineage.tip.to_owned()));
        }
        let mut onto = lineage.base.to_owned();
        for ids in &commits {
            let [commit, parent] = ids[..] else { continue };
            match self.carry_change(parent, commit, &onto).await? {
                Merged::Clean(tree) if tree == self.tree_of(&onto).await? => {}
                Merged::Clean(tree) => onto = self.copy_commit(commit, &tree, &onto).await?,
                Merged::Conflicted(_) => return self.unrebased(lineage).await,
            }
        }
        // A rebase leaves merges out, and with them whatever was edited in one.
        match self.join(lineage).await? {
            Merged::Clean(tree)
                if commits.iter().any(|ids| ids.len() > 2)
                    && tree != self.tree_of(&onto).await? =>
            {
                refused(
                    "a merge commit of the task has changes that a rebase would lose",
                    "Land it as a merge or a squash.",
                )
            }
            _ => Ok(Merged::Clean(onto)),
        }
    }

    /// Why a rebase that met a conflict cannot be done.
    async fn unrebased(&self, lineage: &Lineage<'_>) -> Result<Merged> {
        match self.join(lineage).await? {
            Merged::Clean(_) => refused(
                "one of the task's commits conflicts with the base, though all together do not",
                "Land it as a merge or a squash, or rebase it by hand.",
            ),
            conflicted => Ok(conflicted),
        }
    }

    /// With the same author and message.
    async fn copy_commit(&self, commit: &str, tree: &str, parent: &str) -> Result<String> {
        let format = "--format=%an%x00%ae%x00%ad%x00%B";
        let shown = self
            .text(&["rev-list", "-1", "--no-commit-header", "--date=raw", format, commit, "--"])
            .await?;
        let (mut parts, mut place) = (shown.splitn(4, '\0'), self.clone());
        for (name, value) in ["NAME", "EMAIL", "DATE"].into_iter().zip(parts.by_ref()) {
            place = place.with(&format!("GIT_AUTHOR_{name}"), value);
        }
        let message = format!("{}\n", parts.next().unwrap_or(""));
        place.commit_tree(tree, &[parent], self.signing().await?, message.as_bytes()).await
    }

    /// As the user, through their `commit-msg` hook, and signed if their commits are.
    pub async fn user_commit(&self, tree: &str, parents: &[&str], message: &str) -> Result<String> {
        let folder = self.git.scratch_folder()?;
        let file = folder.path().join("message");
        tokio::fs::write(&file, format!("{}\n", message.trim()))
            .await
            .map_err(unwritable("write", &file))?;
        self.run(&["hook", "run", "--ignore-missing", "commit-msg", "--", &file.to_string_lossy()])
            .await?;
        let message = tokio::fs::read(&file).await.map_err(unreadable(&file))?;
        self.commit_tree(tree, parents, self.signing().await?, &message).await
    }

    async fn signing(&self) -> Result<&'static str> {
        let signs = self.text_if_any(&["config", "--type=bool", "--get", "commit.gpgSign"]).await?;
        Ok(if signs.as_deref() == Some("true") { "--gpg-sign" } else { "--no-gpg-sign" })
    }

    /// A commit on top of `tip` that takes back the change from `before` to `after`.
    pub async fn reverting(
        &self,
        before: &str,
        after: &str,
        tip: &str,
        message: &str,
    ) -> Result<Merged> {
        match self.carry_change(after, before, tip).await? {
            Merged::Clean(tree) => {
                Ok(Merged::Clean(self.user_commit(&tree, &[tip], message).await?))
            }
            conflicted => Ok(conflicted),
        }
    }

    /// Refuses now what [`Self::move_branch`] would refuse later.
    pub async fn refuse_to_move(&self, branch: &str, from: &str, to: &str) -> Result<()> {
        match self.checkout_of(branch).await? {
            Some(top) => Self::new(&self.git, &top).refuse_overlap(from, to).await,
            None => Ok(()),
        }
    }

    /// Moves a branch, with the files of the checkout that has it out. Returns false, and does
    /// nothing, if it is no longer at `from`.
    pub async fn move_branch(&self, branch: &str, from: &str, to: &str) -> Result<bool> {
        let checkout = self.checkout_of(branch).await?.map(|top| Self::new(&self.git, &top));
        if self.branch_tip(branch).await?.as_deref() != Some(from) {
            return Ok(false);
        }
        let Some(checkout) = checkout.map(|checkout| checkout.with("GIT_REFLOG_ACTION", "berth"))
        else {
            let reference = format!("refs/heads/{branch}");
            return self
                .run(&["update-ref", "-m", "berth", &reference, to, from])
                .await
                .map(|()| true);
        };
        checkout.refuse_overlap(from, to).await?;
        if self.contains(to, from).await? {
            let options =
                ["--quiet", "--ff-only", "--no-autostash", "--no-squash", "--no-overwrite-ignore"];
            checkout.run(&[&["merge"], &options[..], &[to]].concat()).await?;
        } else {
            // Unlike `reset --keep`, this leaves what is staged as it is.
            checkout
                .run(&["checkout", "--quiet", "--no-overwrite-ignore", "-B", branch, to, "--"])
                .await?;
        }
        Ok(true)
    }

    /// Refuses if moving this checkout from one commit to another would touch the user's own work.
    async fn refuse_overlap(&self, from: &str, to: &str) -> Result<()> {
        let changed: std::collections::HashSet<_> =
            self.changed_paths(from, to).await?.into_iter().map(|(_, path)| path).collect();
        let entries = self.walk(false).await?.entries.into_iter();
        let both: Vec<_> = entries
            .filter(|it| changed.contains(&it.path))
            .map(|it| crate::paths::to_text(&it.path))
            .collect();
        if both.is_empty() {
            return self.refuse_to_overwrite(from, to).await;
        }
        let (top, files) = (self.path.display(), crate::paths::some_of(&both));
        refused(
            format!("{top} has uncommitted changes to the same files: {files}"),
            "Commit or stash them there, then try again.",
        )
    }

    /// The folder that has this branch checked out. Refuses while it is being rebased or bisected.
    pub(crate) async fn checkout_of(&self, branch: &str) -> Result<Option<PathBuf>> {
        let (worktrees, branch) = (self.git.worktrees(&self.path).await?, branch.to_owned());
        blocking(move || {
            for (top, its_branch) in worktrees {
                let Some(folder) = record::git_folder(&top) else { continue };
                let has_it = its_branch.or_else(|| record::branch_in_progress(&folder)).as_ref()
                    == Some(&branch);
                match record::operation(&folder) {
                    _ if !has_it => {}
                    None => return Ok(Some(top)),
                    Some(operation) => {
                        let cause = format!(
                            "a {operation} of `{branch}` is in progress in {}",
                            top.display()
                        );
                        return refused(cause, "Finish or abort it there, then try again.");
                    }
                }
            }
            Ok(None)
        })
        .await
    }
}
