//! One task's landing: commit, merge among objects, check, and only then move the branch.

use std::sync::Arc;

use berth_git::{Lineage, Merged, paths};
use berth_protocol::api::{LandTasks, Landing, LandingMethod, LandingState};
use berth_protocol::{Error, Result};
use tokio_util::sync::CancellationToken;

use super::{Reverts, check, reassess_project, save, save_end};
use crate::store::landings::{self as rows, Move};
use crate::tasks::{self, Base, Site};
use crate::{Caller, Core, logging, store, turns, worktrees};

/// The base may move while the checks run, and is then merged and checked again.
const ROUNDS: usize = 3;

pub struct Attempt<'a> {
    pub core: &'a Arc<Core>,
    pub caller: &'a Caller,
    pub request: &'a LandTasks,
    pub cancel: &'a CancellationToken,
    pub landing: Landing,
}

impl Attempt<'_> {
    /// Returns whether it landed.
    pub async fn run(mut self, follows_failure: bool) -> bool {
        let outcome = match follows_failure {
            true => Err(Error::conflict("a task before it did not land", "Land it again.")),
            false => self.land().await,
        };
        self.landing.state = match (&outcome, self.landing.state) {
            (Ok(()), _) => LandingState::Landed,
            _ if follows_failure || self.cancel.is_cancelled() => LandingState::Cancelled,
            (_, state) if state.is_under_way() => LandingState::Failed,
            (_, state) => state,
        };
        self.landing.error = outcome.err().filter(|_| !self.cancel.is_cancelled());
        logging::failure("recording a landing", save_end(self.core, &self.landing).await);
        self.core.lookers.wake_all();
        self.landing.state == LandingState::Landed
    }

    pub async fn enter(&mut self, state: LandingState) -> Result<()> {
        if self.cancel.is_cancelled() {
            return Err(Error::conflict(
                "the landing was cancelled",
                "Land it again when you want it.",
            ));
        }
        self.landing.state = state;
        save(self.core, &self.landing).await
    }

    async fn land(&mut self) -> Result<()> {
        let project = tasks::find(self.core, &self.landing.task).await?.project;
        let _turn = self.core.queues.turn(&format!("land {project}")).await;
        self.enter(LandingState::Merging).await?;
        let mut site = Site::with_login(self.core, self.caller, &self.landing.task).await?;
        // Moving the branch, unlike all before it, is never cut short.
        let (repository, branch) = (site.repository()?, self.base(&site).await?.branch);
        site.git = site.git.until(self.cancel.clone());
        self.landing.into = Some(branch.clone());
        let tip = self.commit(&site, &branch).await?;
        for _ in 0..ROUNDS {
            let before = self.base(&site).await?.tip;
            let after = self.merge(&site, &branch, &before, &tip).await?;
            repository.refuse_to_move(&branch, &before, &after).await?;
            site.place().await?.share_submodule_commits(&repository, &before, &after).await?;
            if self.request.skip_checks != Some(true) {
                check::run(self, &site, &after).await?;
            }
            self.enter(LandingState::Merging).await?;
            let intent =
                Move { branch: branch.clone(), before, after, tip: tip.clone(), revert: None };
            self.record(&site, intent.clone()).await?;
            if repository.move_branch(&branch, &intent.before, &intent.after).await? {
                self.landing.commit = Some(intent.after);
                logging::failure(
                    "counting changes",
                    reassess_project(self.core, self.caller, &project).await,
                );
                return Ok(());
            }
        }
        Err(Error::conflict(
            format!("`{branch}` kept moving while the task was being checked"),
            "Land it again.",
        ))
    }

    async fn base(&self, site: &Site) -> Result<Base> {
        let Some(checkout) = &site.checkout else {
            return Err(Error::conflict(
                "the task runs in the project's own folder, with no branch to land",
                "Commit its changes there.",
            ));
        };
        let base = match &self.request.into {
            Some(branch) => site
                .repository()?
                .branch_tip(branch)
                .await?
                .map(|tip| Base { branch: branch.clone(), tip }),
            None => site.base().await?,
        };
        let name = self.request.into.as_ref().unwrap_or(&checkout.base);
        base.ok_or_else(|| {
            Error::conflict(
                format!("there is no local branch `{name}` to land on"),
                "Choose another, as with `--into`.",
            )
        })
    }

    fn message<'a>(&'a self, site: &'a Site) -> &'a str {
        self.request
            .message
            .as_deref()
            .filter(|it| !it.trim().is_empty())
            .unwrap_or(&site.task.name)
    }

    /// Gives the commit that has all of the task's work.
    async fn commit(&mut self, site: &Site, base: &str) -> Result<String> {
        let (place, id) = (site.place().await?, site.task.id.clone());
        let _held = tasks::hold_open(self.core, Some(&id)).await?;
        if self.core.store.call(move |db| store::turns::is_any_under_way(db, &id)).await? {
            return Err(Error::conflict(
                "an agent is at work in the task",
                "Wait for its turn to end, or interrupt it.",
            ));
        }
        let look = turns::snapshot(self.core, site).await?;
        let status = place.status().await?;
        drop(look.walk);
        let summary = &status.summary;
        if let Some(operation) =
            summary.operation.as_deref().or(summary.conflicted.first().map(|_| "conflict"))
        {
            return Err(Error::conflict(
                format!("the task has an unfinished {operation}"),
                "Finish or abort it there first.",
            ));
        }
        if summary.branch.as_deref() == Some(base) {
            return Err(Error::conflict(
                format!("the task has `{base}` itself checked out"),
                "Switch it back to its own branch.",
            ));
        }
        worktrees::refuse_left_out(&look.snapshot)?;
        if status.files > 0 {
            place.commit_index(self.message(site), true).await?;
            self.landing.has_committed = true;
        }
        worktrees::survey_now(self.core, site).await?;
        place
            .head()
            .await?
            .commit
            .ok_or_else(|| Error::conflict("the task has no commit", "Commit its work first."))
    }

    async fn merge(&mut self, site: &Site, branch: &str, base: &str, tip: &str) -> Result<String> {
        let repository = site.repository()?;
        let message = format!("Reapply \"{}\"", site.task.name);
        let merged =
            match Reverts::pending(site, base, tip).await?.reapply(base, Some(&message)).await? {
                Merged::Clean(onto) => self.candidate(site, &onto, tip).await?,
                conflicted => conflicted,
            };
        let commit = match merged {
            Merged::Clean(commit) => commit,
            Merged::Conflicted(files) => {
                let error = Error::conflict(
                    format!("it conflicts with `{branch}` in {}", paths::some_of(&files)),
                    "Resolve that in the task, or hand it back to the agent.",
                );
                (self.landing.state, self.landing.conflicts) = (LandingState::Conflicted, files);
                return Err(error);
            }
        };
        let changes_nothing =
            repository.tree_of(&commit).await? == repository.tree_of(base).await?;
        if commit == base || (changes_nothing && commit != tip) {
            let message = format!("`{branch}` already has all that the task has changed");
            return Err(Error::conflict(message, "There is nothing to land."));
        }
        Ok(commit)
    }

    async fn candidate(&self, site: &Site, base: &str, tip: &str) -> Result<Merged> {
        let (repository, lineage) =
            (site.repository()?, Lineage { base, tip, landed: site.landed_in(base).await? });
        if lineage.landed == Some(tip) || repository.contains(base, tip).await? {
            return Ok(Merged::Clean(base.to_owned()));
        }
        let message = match self.landing.method {
            LandingMethod::Merge => format!("Merge: {}", self.message(site)),
            _ => self.message(site).to_owned(),
        };
        Ok(repository.candidate(&lineage, self.landing.method, &message).await?)
    }

    /// With both its ends kept from git's collector, so that it can be undone and redone.
    async fn record(&self, site: &Site, intent: Move) -> Result<()> {
        let (repository, id) = (site.repository()?, self.landing.id.clone());
        let both = repository
            .private_commit(
                &repository.tree_of(&intent.after).await?,
                &[&intent.after, &intent.tip],
            )
            .await?;
        repository.pin(&site.pin(&format!("landings/{id}")), &both).await?;
        self.core.store.call(move |db| rows::intend(db, &id, &intent)).await
    }
}
