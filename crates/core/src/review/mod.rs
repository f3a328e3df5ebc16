//! Diffs, and how far the user has come in reviewing them.

mod comments;
mod contents;
mod hunks;
mod recent;

use berth_protocol::api::{
    ChangeCount, ChangedFile, Diff, DiffScope, Event, FinishReview, LeftOut, MarkViewed,
};
use berth_protocol::{Error, ErrorKind, Result};

pub use self::comments::{add_comment, comments, edit_comment, send_comments};
pub use self::contents::{MAX_TEXT, file_diff, image_url};
pub use self::hunks::change_hunks;
pub use self::recent::RecentDiffs;
use crate::store::{self, review as rows};
use crate::tasks::Site;
use crate::{Caller, Core, turns, worktrees};

pub fn count(files: &[ChangedFile]) -> ChangeCount {
    let sum = |lines: fn(&ChangedFile) -> u32| files.iter().map(lines).fold(0, u32::saturating_add);
    ChangeCount {
        files: files.len() as u32,
        added: sum(|it| it.added),
        removed: sum(|it| it.removed),
    }
}

/// A client's word for an object becomes an argument of git's.
fn checked_id(id: &str) -> Result<&str> {
    let refusal = || {
        Error::new(
            ErrorKind::Invalid,
            format!("{id:?} is not an object's id"),
            "Give one that a diff has named.",
        )
    };
    Some(id).filter(|id| berth_git::is_object_id(id)).ok_or_else(refusal)
}

pub async fn diff(core: &Core, caller: &Caller, task: &str, scope: DiffScope) -> Result<Diff> {
    let site = Site::of(core, caller, task).await?;
    let (from, to, left_out) = ends(core, &site, scope).await?;
    let mut files = core.diffs.between(&site, &from, &to).await?;
    let id = site.task.id;
    let (viewed, reviewed) =
        core.store.call(move |db| Ok((rows::viewed(db, &id)?, rows::last(db, &id)?))).await?;
    for file in &mut files {
        file.viewed = viewed.get(&file.path).map(String::as_str)
            == Some(file.new.as_ref().map_or("", |new| &new.id));
    }
    Ok(Diff { from, to, files, left_out, reviewed_at: reviewed.map(|(_, at)| at) })
}

pub async fn patch(core: &Core, caller: &Caller, task: &str, scope: DiffScope) -> Result<String> {
    let site = Site::of(core, caller, task).await?;
    let (from, to, _) = ends(core, &site, scope).await?;
    Ok(site.repository()?.patch(&from, &to).await?)
}

/// The two trees, and what the second lacks.
async fn ends(
    core: &Core,
    site: &Site,
    scope: DiffScope,
) -> Result<(String, String, Vec<LeftOut>)> {
    let (repository, id) = (site.repository()?, site.task.id.clone());
    let from = match scope {
        DiffScope::Between { from, to } => {
            return Ok((checked_id(&from)?.into(), checked_id(&to)?.into(), Vec::new()));
        }
        DiffScope::Staged => {
            let place = site.place().await?;
            let from = match place.head().await?.commit {
                Some(head) => place.tree_of(&head).await?,
                None => place.empty_tree().await?,
            };
            return Ok((from, place.staged_tree().await?, Vec::new()));
        }
        DiffScope::Turn { number } => {
            turns::catch_up(core, site).await?;
            let rows = core.store.call(move |db| store::turns::get(db, &id, number)).await?;
            match (rows.start_tree, rows.end_tree, rows.turn.ended_at) {
                (Some(from), Some(to), _) => {
                    return Ok((repository.tree_of(&from).await?, to, rows.turn.left_out));
                }
                (Some(from), None, None) => Some(repository.tree_of(&from).await?),
                _ => {
                    let message = format!(
                        "turn {number} has no diff. {}",
                        rows.turn.caveat.unwrap_or_default()
                    );
                    return Err(Error::new(
                        ErrorKind::NotFound,
                        message.trim(),
                        "The next turn's diff has what it changed.",
                    ));
                }
            }
        }
        DiffScope::Unstaged => Some(site.place().await?.staged_tree().await?),
        DiffScope::Reviewed => {
            core.store.call(move |db| rows::last(db, &id)).await?.map(|(tree, _)| tree)
        }
        DiffScope::Base => None,
    };
    let now = turns::snapshot(core, site).await?.snapshot;
    let from = match from {
        Some(from) => from,
        None => {
            worktrees::origin_tree(core, site, now.head.as_deref(), site.base().await?.as_ref())
                .await?
        }
    };
    Ok((from, now.tree, now.left_out))
}

pub async fn mark_viewed(core: &Core, request: MarkViewed) -> Result<()> {
    let mark =
        move |db: &_| rows::mark_viewed(db, &store::tasks::find(db, &request.task)?.id, &request);
    core.store.call(mark).await.inspect(|()| core.announce(Event::ReviewChanged))
}

pub async fn finish(
    core: &Core,
    caller: &Caller,
    FinishReview { task, tree }: FinishReview,
) -> Result<()> {
    let site = Site::of(core, caller, &task).await?;
    let repository = site.repository()?;
    repository
        .pin(&site.pin("reviewed"), &repository.private_commit(checked_id(&tree)?, &[]).await?)
        .await?;
    core.store
        .call(move |db| rows::finish(db, &site.task.id, &tree))
        .await
        .inspect(|()| core.announce(Event::ReviewChanged))
}
