//! Running the project's checks on exactly what would land.

use std::path::PathBuf;
use std::sync::Arc;

use berth_git::{Removal, Start, Worktree};
use berth_protocol::api::{Landing, LandingState, ScriptKind};
use berth_protocol::{Home, Result};

use super::attempt::Attempt;
use crate::scripts::{self, Book, Stage};
use crate::tasks::{self, Site};
use crate::{Core, logging, paths, sessions, turns};

/// In the task's own worktree if that holds just what would land, since it is set up already.
/// Otherwise in one that is made for it.
pub async fn run(attempt: &mut Attempt<'_>, site: &Site, commit: &str) -> Result<()> {
    let (core, book) = (attempt.core, Book::of(attempt.core, site).await?);
    if book.get(ScriptKind::Check).is_none() {
        return Ok(());
    }
    attempt.enter(LandingState::Checking).await?;
    let tree = site.repository()?.tree_of(commit).await?;
    let holds_it =
        async || turns::snapshot(core, site).await.map(|look| look.snapshot.tree == tree);
    if holds_it().await? {
        pass(attempt, &book, ScriptKind::Check, &Stage::of(site)).await?;
        // An edit in the meantime may be why it passed.
        if holds_it().await? {
            return Ok(());
        }
    }
    let (folder, name) = (folder_of(core, &attempt.landing).await?, attempt.landing.id.clone());
    let (worktree, stage) =
        (scratch(site, &site.git, &folder), Stage { site, folder: &folder, name: &name });
    let checked = async {
        let turn = core.queues.turn(&site.project.id).await;
        worktree.create(Start::Detached(commit)).await?;
        drop(turn);
        tasks::furnish(worktree).await;
        pass(attempt, &book, ScriptKind::Setup, &stage).await?;
        let checked = pass(attempt, &book, ScriptKind::Check, &stage).await;
        logging::failure("tearing down a check", tear_down(core, &book, &stage).await);
        checked
    };
    let checked = checked.await;
    logging::failure("clearing up after a check", clear_up(core, site, &attempt.landing).await);
    checked
}

/// A script that fails keeps its tab.
async fn pass(
    attempt: &mut Attempt<'_>,
    book: &Book,
    kind: ScriptKind,
    stage: &Stage<'_>,
) -> Result<()> {
    let core = attempt.core;
    if book.get(kind).is_none() {
        return Ok(());
    }
    let session = book.start(core, kind, stage).await?.id;
    attempt.landing.check = Some(session.clone());
    let passed = async {
        attempt.enter(LandingState::Checking).await?;
        let ended =
            attempt.cancel.run_until_cancelled(scripts::success(core, kind, &session)).await;
        ended
            .unwrap_or(Ok(()))
            .inspect_err(|_| attempt.landing.state = LandingState::CheckFailed)?;
        attempt.enter(LandingState::Checking).await
    };
    let passed = passed.await;
    match attempt.landing.state {
        LandingState::CheckFailed => sessions::end(core, &session).await.and(passed),
        _ => sessions::close(core, &session).await.and(passed),
    }
}

async fn tear_down(core: &Arc<Core>, book: &Book, stage: &Stage<'_>) -> Result<()> {
    if book.get(ScriptKind::Teardown).is_none() {
        return Ok(());
    }
    let session = book.start(core, ScriptKind::Teardown, stage).await?.id;
    let ended = scripts::success(core, ScriptKind::Teardown, &session).await;
    sessions::close(core, &session).await.and(ended)
}

async fn folder_of(core: &Core, landing: &Landing) -> Result<PathBuf> {
    Home::create_private_folder(&core.home.checks())?;
    Ok(paths::real_folder(&core.home.checks()).await?.join(&landing.id))
}

fn scratch<'a>(site: &'a Site, git: &'a berth_git::Git, path: &'a std::path::Path) -> Worktree<'a> {
    Worktree { git, repository: &site.project.path, path, branch: "" }
}

/// Removes the worktree that was made for a landing's checks, if there is one.
pub async fn clear_up(core: &Core, site: &Site, landing: &Landing) -> Result<()> {
    if let Some(session) = &landing.check {
        sessions::end(core, session).await?;
    }
    let (git, path, folder) = (
        site.context.git(),
        folder_of(core, landing).await?,
        core.home.removed().join(&landing.id),
    );
    let _turn = core.queues.turn(&site.project.id).await;
    Ok(Removal { worktree: scratch(site, &git, &path), folder: &folder, name: &landing.id }
        .discard()
        .await?)
}
