//! What was saved of removed worktrees, once the time for restoring them is over.

use std::path::{Path, PathBuf};

use berth_git::Removal;
use berth_process::{blocking, files};
use berth_protocol::Result;
use berth_protocol::api::Event;

use super::chore::{entries_by_id, name_of};
use super::{Chore, Plan, Round};
use crate::store::{self, expiry};
use crate::tasks;

pub async fn plan(round: &Round) -> Result<Plan> {
    let (before, store) = (round.days_ago(round.rules().removed_days), &round.core.store);
    let expired = store.call(move |db| expiry::removed(db, before)).await?;
    let chore = |((id, name), folder): (expiry::Named, String)| {
        Chore::new(
            &id,
            format!("the saved worktree of {name}"),
            Some(files::size(Path::new(&folder))),
            purge,
        )
    };
    let mut chores: Vec<Chore> = blocking(move || expired.into_iter().map(chore).collect()).await;
    for folder in unclaimed(round, before.min(round.days_ago(1))).await? {
        chores.push(blocking(move || Chore::deleting_unclaimed(folder, is_claimed)).await);
    }
    Ok(chores.into())
}

/// As when clearing up after a restore or a check has failed.
async fn unclaimed(round: &Round, before: i64) -> Result<Vec<PathBuf>> {
    let folder = round.core.home.removed();
    let mut found = blocking(move || entries_by_id(&folder, "tl")).await?;
    found.retain(|(_, changed_at)| *changed_at <= before);
    let keep_unclaimed = move |db: &_| {
        let mut unclaimed = Vec::new();
        for (path, _) in found {
            unclaimed.extend((!is_claimed(db, &name_of(&path))?).then_some(path));
        }
        Ok(unclaimed)
    };
    round.core.store.call(keep_unclaimed).await
}

fn is_claimed(db: &rusqlite::Connection, task: &str) -> store::Stored<bool> {
    Ok(store::worktrees::get(db, task)?.is_some_and(|it| it.standing.set_aside.is_some()))
}

/// While the repository is away, what was saved may be all that there is, so it stays.
async fn purge(round: Round, task: String) -> Result<bool> {
    let (_turn, core) = (round.turn(&task).await?, &round.core);
    let site = round.site(&task).await?;
    let has_repository = round.has_repository(&site).await?;
    let (id, before) = (task.clone(), round.days_ago(round.rules().removed_days));
    let is_due = core.store.call(move |db| expiry::intend_purge(db, &id, before)).await?;
    let folder = site.checkout.as_ref().and_then(|it| it.standing.set_aside.as_deref());
    let Some((worktree, folder)) = site.worktree().zip(folder).filter(|_| is_due) else {
        return Ok(false);
    };
    let removal = Removal { worktree, folder, name: &tasks::name_of(&task) };
    if has_repository {
        removal.purge().await?;
        removal.unpin().await?;
    } else {
        crate::paths::delete(folder.to_owned()).await?;
    }
    core.store.call(move |db| expiry::mark_purged(db, &task)).await?;
    core.announce(Event::TasksChanged);
    Ok(true)
}
