//! Commit, push and pull, as the user's own git does them.

use berth_git::{Place, Snapshot, paths};
use berth_protocol::api::{CommitChanges, LeftOut};
use berth_protocol::{Error, ErrorKind, Result};

use crate::tasks::Site;
use crate::{Caller, Core};

pub async fn commit(core: &Core, caller: &Caller, request: CommitChanges) -> Result<String> {
    if request.message.trim().is_empty() {
        return Err(Error::new(
            ErrorKind::Invalid,
            "the message is empty",
            "Say what has changed.",
        ));
    }
    change(core, caller, &request.task, async |place| {
        if request.all {
            let _walk = core.walks.turn(place.path()).await;
            refuse_left_out(&place.snapshot().await?)?;
        }
        place.commit_index(&request.message, request.all).await?;
        Ok(place.head().await?.commit.unwrap_or_default())
    })
    .await
}

/// What no diff has shown must not go into a commit of everything.
pub fn refuse_left_out(snapshot: &Snapshot) -> Result<()> {
    let Some(LeftOut { path, reason }) = snapshot.left_out.first() else { return Ok(()) };
    let message = format!("{} is not committed, and {reason}", paths::spelt(path));
    Err(Error::new(
        ErrorKind::Conflict,
        message,
        "Commit it by itself, ignore it or remove it first.",
    ))
}

pub async fn push(core: &Core, caller: &Caller, task: &str) -> Result<()> {
    change(core, caller, task, async |place| {
        let detached = || {
            Error::new(
                ErrorKind::Conflict,
                "the worktree is on no branch",
                "Finish what is in progress there, or switch to a branch.",
            )
        };
        Ok(place.push(&place.head().await?.branch.ok_or_else(detached)?).await?)
    })
    .await
}

pub async fn pull(core: &Core, caller: &Caller, task: &str) -> Result<()> {
    change(core, caller, task, async |place| Ok(place.pull().await?)).await
}

/// Closing the task ends it, so a hook that hangs holds nothing up.
async fn change<T>(
    core: &Core,
    caller: &Caller,
    task: &str,
    work: impl AsyncFnOnce(Place) -> Result<T>,
) -> Result<T> {
    let mut site = Site::with_login(core, caller, task).await?;
    let (_work, _turn) = (core.work.token(), core.queues.turn(&site.task.id).await);
    let cancellable = crate::cancellations::Cancellable::new(core, &site.task.id);
    site.git = site.git.until(cancellable.token.clone());
    let result = work(site.place().await?).await;
    core.lookers.wake(&site.task.id);
    result
}
