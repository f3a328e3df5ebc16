//! A task's history of turns.
//!
//! The transaction that begins or ends a turn marks a snapshot as due. Whoever next takes one, for
//! any reason, settles what was due before it began, so none is lost to a crash.

mod record;
mod rewind;

use std::sync::Arc;
use std::time::Duration;

use berth_protocol::Result;
use berth_protocol::api::{Turn, TurnKind};
use berth_protocol::host::Control;

pub use self::record::{catch_up, snapshot};
pub use self::rewind::{rewind, switch_files};
use crate::store::turns as rows;
use crate::tasks::Site;
use crate::{Caller, Core, logging, sessions, worktrees};

/// How long an agent's hook holds a prompt back for the snapshot before it. With the hook's own
/// start and end, that is under a second.
pub const SNAPSHOT_WAIT: Duration = Duration::from_millis(900);

pub async fn list(core: &Core, caller: &Caller, wanted: &str) -> Result<Vec<Turn>> {
    let site = Site::of(core, caller, wanted).await?;
    logging::failure("taking a snapshot", catch_up(core, &site).await);
    let turns = core.store.call(move |db| rows::list(db, &site.task.id)).await?;
    Ok(turns.into_iter().skip(1).map(|recorded| recorded.turn).collect())
}

pub async fn mark(core: &Core, caller: &Caller, wanted: &str) -> Result<Turn> {
    let site = Site::of(core, caller, wanted).await?;
    site.place().await?;
    let (id, asked) = (site.task.id.clone(), site.task.id.clone());
    let number =
        core.store.call(move |db| rows::add(db, &id, TurnKind::Marked, None, None)).await?;
    let taken = snapshot(core, &site).await.map(|look| look.snapshot);
    let read = taken.as_ref().map(drop).map_err(Clone::clone);
    let finish = move |db: &_| match read {
        Ok(()) => Ok(Ok(rows::get(db, &asked, number)?.turn)),
        Err(error) => rows::delete(db, &asked, number).map(|()| Err(error)),
    };
    let turn = core.store.call(finish).await??;
    logging::failure("counting a task's changes", worktrees::survey(core, &site, &taken?).await);
    Ok(turn)
}

/// Takes the snapshot that is due, and then lets go the session's hooks of these entries.
pub fn record_soon(core: &Core, task: String, session: &str, hooks: Vec<u64>) {
    let session = session.to_owned();
    core.announce(berth_protocol::api::Event::TurnsChanged);
    core.beside("taking a snapshot", |core| async move {
        let taken = async {
            let site = Site::of(&core, &Caller::default(), &task).await?;
            Ok::<_, berth_protocol::Error>((catch_up(&core, &site).await?, site))
        };
        let taken = taken.await;
        for &entry in &hooks {
            sessions::tell_host_unheeded(
                &core,
                &session,
                Control::Answer { entry, reply: Default::default() },
            );
        }
        core.lookers.wake(&task);
        match taken? {
            (Some(snapshot), site) if hooks.is_empty() => {
                worktrees::survey(&core, &site, &snapshot).await
            }
            _ => Ok(()),
        }
    });
}

/// Takes what the last core left due.
pub async fn reconcile(core: &Arc<Core>) -> Result<()> {
    for task in core.store.call(rows::tasks_with_due).await? {
        record_soon(core, task, "", Vec::new());
    }
    Ok(())
}
