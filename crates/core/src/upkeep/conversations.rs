//! The conversations of Berth's own agent. One stays while a session could resume it.

use berth_agent::Folder;
use berth_process::{blocking, files};
use berth_protocol::{Lock, Result};

use super::chore::{entries, name_of};
use super::{Chore, Round};
use crate::paths::delete;
use crate::store::activity::names_conversation;

pub async fn chores(round: &Round) -> Result<Vec<Chore>> {
    let (home, before) = (round.core.home.clone(), round.days_ago(round.rules().scrollback_days));
    let find = move || {
        let is_old = |(path, made_at): &(std::path::PathBuf, i64)| {
            let Some(folder) = Folder::of(&home, &name_of(path)) else { return false };
            files::modified_at(&folder.history()).map_or(*made_at, u64::cast_signed) <= before
        };
        let old = entries(&home.conversations())?.into_iter().filter(is_old);
        Ok::<_, berth_protocol::Error>(Vec::from_iter(
            old.map(|(path, _)| (name_of(&path), files::size(&path))),
        ))
    };
    let (old, mut chores) = (blocking(find).await?, Vec::new());
    for (id, bytes) in old {
        if !is_wanted(round, &id).await? {
            chores.push(Chore::new(
                &id,
                format!("the agent's conversation {id}"),
                Some(bytes),
                forget,
            ));
        }
    }
    Ok(chores)
}

/// Another editor may have it open.
async fn is_wanted(round: &Round, id: &str) -> Result<bool> {
    let (lock, id) = (Folder(round.core.home.conversations().join(id)).lock(), id.to_owned());
    Ok(blocking(move || Lock::is_held(&lock)).await?
        || round.core.store.call(move |db| names_conversation(db, &id)).await?)
}

async fn forget(round: Round, id: String) -> Result<bool> {
    if is_wanted(&round, &id).await? {
        return Ok(false);
    }
    delete(round.core.home.conversations().join(id)).await.map(|()| true)
}
