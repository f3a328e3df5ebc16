//! Going back: to the end of a turn, or past one turn alone.

use std::collections::HashSet;

use berth_git::{Merged, Place, SUBMODULE, Snapshot, paths};
use berth_protocol::api::{ChangedFile, Event, LeftOut, Rewind, RewindTurn, Rewound, TurnKind};
use berth_protocol::{Error, Result};

use super::record::{self, Look};
use crate::store::turns::{self as rows, Recorded};
use crate::tasks::Site;
use crate::{Caller, Core, logging, worktrees};

pub async fn rewind(core: &Core, caller: &Caller, request: RewindTurn) -> Result<Rewound> {
    let RewindTurn { task, turn: number, how, preview, expected } = request;
    let site = Site::of(core, caller, &task).await?;
    let (_work, _turn) = (core.work.token(), core.queues.turn(&site.task.id).await);
    let (place, look, id) =
        (site.place().await?, record::snapshot(core, &site).await?, site.task.id.clone());
    let (turn, history) =
        core.store.call(move |db| Ok((rows::get(db, &id, number)?, rows::list(db, &id)?))).await?;
    let from = look.snapshot.tree.clone();
    if expected.is_some_and(|expected| expected != from) {
        return Err(Error::conflict(
            "the files have changed since the preview".to_owned(),
            "Look at it again.",
        ));
    }
    let target = target(&place, &turn, how, &from).await;
    let to = target.clone().unwrap_or_else(|_| from.clone());
    let is_submodule =
        |file: &ChangedFile| file.old.iter().chain(&file.new).all(|it| it.mode == SUBMODULE);
    let (submodules, files): (Vec<_>, Vec<_>) =
        place.changed_files(&from, &to).await?.into_iter().partition(is_submodule);
    let overwrites = match how {
        Rewind::Restore => changed_outside_turns(&place, &history, number, &from, &files).await?,
        Rewind::Revert => Vec::new(),
    };
    let obstacle = obstacle(&place, &look.snapshot, target, &files, &history).await.err();
    let stays = |ChangedFile { path, .. }| LeftOut {
        path,
        reason: "it is a submodule, which stays at its commit".to_owned(),
    };
    let left_out =
        submodules.into_iter().map(stays).chain(look.snapshot.left_out.clone()).collect();
    let mut rewound = Rewound { turn: None, from, to, files, overwrites, left_out, obstacle };
    if !preview {
        rewound.obstacle.take().map_or(Ok(()), Err)?;
        let (kind, what) = match how {
            Rewind::Restore if number == 0 => {
                (TurnKind::Restore, "Restored to the beginning".to_owned())
            }
            Rewind::Restore => (TurnKind::Restore, format!("Restored to turn {number}")),
            Rewind::Revert => (TurnKind::Revert, format!("Reverted turn {number}")),
        };
        rewound.turn = switch_files(core, &site, look, &rewound.to, kind, what).await?;
    }
    Ok(rewound)
}

async fn target(
    place: &Place,
    Recorded { turn, start_tree, end_tree, .. }: &Recorded,
    how: Rewind,
    now: &str,
) -> Result<String> {
    let number = turn.number;
    match (how, start_tree, end_tree) {
        (Rewind::Restore, _, Some(end)) => Ok(place.tree_of(end).await?),
        (Rewind::Revert, Some(start), Some(end)) => {
            match place.carry_change(end, start, now).await? {
                Merged::Clean(tree) => Ok(tree),
                Merged::Conflicted(files) => Err(Error::conflict(
                    format!("later changes build on turn {number} in {}", paths::some_of(&files)),
                    "Take those changes back first, or restore to the turn before it.",
                )),
            }
        }
        _ => Err(Error::conflict(
            format!("turn {number} has no snapshot to go by"),
            "Choose one that has ended with a diff.",
        )),
    }
}

async fn obstacle(
    place: &Place,
    now: &Snapshot,
    target: Result<String>,
    files: &[ChangedFile],
    history: &[Recorded],
) -> Result<()> {
    if history.iter().any(|it| it.turn.ended_at.is_none()) {
        return Err(Error::conflict(
            "an agent is at work on these files".to_owned(),
            "Wait for its turn to end, or interrupt it.",
        ));
    }
    let is_changed = |path: &String| {
        files.iter().any(|it| it.path == *path || it.old_path.as_ref() == Some(path))
    };
    if let Some(file) = now.left_out.iter().find(|it| is_changed(&it.path)) {
        return Err(Error::conflict(
            format!(
                "{} would change and cannot be saved first, because {}",
                file.path, file.reason
            ),
            "Move it aside, or commit it.",
        ));
    }
    let target = target?;
    place.refuse_to_overwrite(&now.tree, &target).await?;
    Ok(place.refuse_to_expose(&now.tree, &target).await?)
}

/// Those of `files` that were changed between two turns, or since the last, after turn `number`.
async fn changed_outside_turns(
    place: &Place,
    history: &[Recorded],
    number: u32,
    now: &str,
    files: &[ChangedFile],
) -> Result<Vec<String>> {
    let later = || history.iter().filter(|it| it.turn.number >= number && it.end_tree.is_some());
    let starts = later().skip(1).filter_map(|it| it.start_tree.as_deref()).chain([now]);
    let mut changed = HashSet::new();
    for (end, start) in later()
        .filter_map(|it| it.end_tree.as_deref())
        .zip(starts)
        .filter(|(end, start)| end != start)
    {
        changed.extend(place.paths_between(end, start).await?);
    }
    let paths = files.iter().flat_map(|file| file.old_path.iter().chain([&file.path]));
    Ok(paths.filter(|path| changed.contains(*path)).cloned().collect())
}

/// Makes the files as they are in a tree, as a turn of Berth's own, whose number it returns. What
/// they were is saved and on record before the first is touched.
pub async fn switch_files(
    core: &Core,
    site: &Site,
    Look { snapshot, walk }: Look<'_>,
    to: &str,
    kind: TurnKind,
    what: String,
) -> Result<Option<u32>> {
    if snapshot.tree == to {
        return Ok(None);
    }
    let (id, before) = (site.task.id.clone(), snapshot.tree.clone());
    let number =
        core.store.call(move |db| rows::add(db, &id, kind, Some(&what), Some(&before))).await?;
    let switched = async {
        record::pin(site, &snapshot, number, "start").await?;
        Ok::<_, Error>(snapshot.switch_to(to).await?)
    };
    let (switched, after) = (switched.await, record::take(core, site, &walk).await?);
    drop(walk);
    if after.tree == snapshot.tree {
        let id = site.task.id.clone();
        core.store.call(move |db| rows::delete(db, &id, number)).await?;
        core.announce(Event::TurnsChanged);
    }
    core.lookers.wake(&site.task.id);
    logging::failure("counting a task's changes", worktrees::survey(core, site, &after).await);
    switched.map(|()| (after.tree != snapshot.tree).then_some(number))
}
