//! Closed sessions and their output. Their usage is kept apart, and stays.

use std::collections::HashSet;

use berth_process::{blocking, files};
use berth_protocol::{Lock, Result, SessionFolder};

use super::chore::{entries_by_id, name_of};
use super::{Chore, Plan, Round};
use crate::paths::delete;
use crate::store::{self, expiry};
use crate::window;

pub async fn plan(round: &Round) -> Result<Plan> {
    let (before, kept) =
        (round.days_ago(round.rules().scrollback_days), round.rules().scrollbacks_kept);
    let (store, home) = (&round.core.store, round.core.home.clone());
    // First, so that a session which starts meanwhile is not taken for one with no record.
    let folders = blocking({
        let folder = home.sessions();
        move || entries_by_id(&folder, "s")
    })
    .await?;
    let expired = store.call(move |db| expiry::sessions(db, before, kept, window::LAYOUT)).await?;
    let known: HashSet<String> = store.call(store::sessions::all_ids).await?.into_iter().collect();
    // A folder is made a moment before its record.
    let unknown_before = before.min(round.days_ago(1));
    let mut chores = super::conversations::chores(round).await?;
    blocking(move || {
        for (id, name) in expired {
            let bytes = files::size(&home.session(&id)?.0);
            chores.push(Chore::new(
                &id,
                format!("the output of {name} ({id})"),
                Some(bytes),
                forget,
            ));
        }
        let is_dead = |folder: &SessionFolder| {
            Lock::is_held(&folder.lock()) == Ok(false) || !folder.0.is_dir()
        };
        let unknown = folders
            .into_iter()
            .filter(|(path, at)| *at <= unknown_before && !known.contains(&name_of(path)));
        let dead = unknown.map(|(path, _)| SessionFolder(path)).filter(is_dead);
        chores.extend(
            dead.map(|folder| Chore::deleting_unclaimed(folder.0, store::sessions::exists)),
        );
        Ok(chores.into())
    })
    .await
}

async fn forget(Round { core, .. }: Round, id: String) -> Result<bool> {
    delete(core.home.session(&id)?.0).await?;
    core.store.call(move |db| expiry::forget_session(db, &id)).await.map(|()| true)
}
