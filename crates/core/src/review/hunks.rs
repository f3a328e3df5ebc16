//! Staging, unstaging and discarding, by file or by hunk.

use berth_git::{Contents, Edit, Place, hunks, paths};
use berth_protocol::api::{Blob, ChangeHunks, ChangedFile, HunkAction, Selection, TurnKind};
use berth_protocol::{Error, ErrorKind, Result};

use super::{checked_id, contents};
use crate::tasks::Site;
use crate::{Caller, Core, turns};

pub async fn change_hunks(
    core: &Core,
    caller: &Caller,
    ChangeHunks { task, action, files }: ChangeHunks,
) -> Result<Option<u32>> {
    let site = Site::of(core, caller, &task).await?;
    let (_work, _turn) = (core.work.token(), core.queues.turn(&site.task.id).await);
    let (place, mut edits) = (site.place().await?, Vec::new());
    for selection in &files {
        edits.extend(edits_for(&place, selection, action == HunkAction::Stage).await?);
    }
    if action != HunkAction::Discard {
        place.edit_index(&edits).await?;
        core.lookers.wake(&site.task.id);
        return Ok(None);
    }
    let look = turns::snapshot(core, &site).await?;
    let to = place.edited_tree(&look.snapshot.tree, &edits).await?;
    place.refuse_to_expose(&look.snapshot.tree, &to).await?;
    let names: Vec<String> = files.into_iter().map(|selection| selection.file.path).collect();
    let what = format!("Discarded changes to {}", paths::some_of(&names));
    turns::switch_files(core, &site, look, &to, TurnKind::Discard, what).await
}

/// From the diff's old side towards its new, or the other way.
async fn edits_for(
    place: &Place,
    Selection { file, hunks }: &Selection,
    is_forward: bool,
) -> Result<Vec<Edit>> {
    let ChangedFile { path, old_path, old, new, .. } = file.clone();
    for Blob { id, mode } in old.iter().chain(&new) {
        checked_id(id).and(
            Some(mode)
                .filter(|it| it.bytes().all(|byte| byte.is_ascii_digit()))
                .ok_or_else(|| Error::protocol("a mode is a number")),
        )?;
    }
    let (old_side, new_side) = ((old_path.unwrap_or_else(|| path.clone()), old), (path, new));
    let ((path, from), (to_path, to)) =
        if is_forward { (old_side, new_side) } else { (new_side, old_side) };
    // A file that is added or deleted is one hunk.
    match (hunks, &from, &to) {
        (Some(chosen), Some(Blob { mode, .. }), Some(_)) => {
            let id = partly(place, file, |hunk| chosen.contains(&hunk) == is_forward).await?;
            Ok(vec![Edit { path, to: Some(Blob { id, mode: mode.clone() }), from }])
        }
        (Some(chosen), ..) if chosen.is_empty() => Ok(Vec::new()),
        _ if path == to_path => Ok(vec![Edit { path, from, to }]),
        _ => Ok(vec![Edit { path, from, to: None }, Edit { path: to_path, from: None, to }]),
    }
}

/// Stores the old side with some of the hunks, and gives its id.
async fn partly(
    place: &Place,
    file: &ChangedFile,
    has_hunk: impl Fn(u32) -> bool,
) -> Result<String> {
    match [
        contents::read(place, file.old.as_ref()).await?,
        contents::read(place, file.new.as_ref()).await?,
    ] {
        [Some(Contents::Bytes(old)), Some(Contents::Bytes(new))]
            if !old.contains(&0) && !new.contains(&0) =>
        {
            Ok(place.store(&hunks::apply(&old, &new, has_hunk)).await?)
        }
        _ => {
            let message = format!("{} cannot be taken apart into hunks", file.path);
            Err(Error::new(ErrorKind::Invalid, message, "Choose the whole file."))
        }
    }
}
