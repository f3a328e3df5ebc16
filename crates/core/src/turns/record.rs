//! Taking a snapshot, and giving it to the turns that are due one.

use berth_git::Snapshot;
use berth_protocol::api::Event;
use berth_protocol::{Result, clock};

use crate::Core;
use crate::review::count;
use crate::store::turns::{self as rows, Outcome, Recorded};
use crate::tasks::Site;
use crate::worktrees::Walk;

/// A last snapshot that is this much later than its turn's end was not taken in the ordinary way.
const LATE_MS: u64 = 30_000;
const EARLY: &str =
    "It began before a snapshot could be taken, so this may hold earlier changes too.";
const LATE: &str = "Its snapshot was taken late, so this may hold later changes too.";

/// While it is held, nothing else of Berth's looks at the folder or changes its files.
pub struct Look<'a> {
    pub snapshot: Snapshot,
    pub walk: Walk<'a>,
}

pub async fn snapshot<'a>(core: &'a Core, site: &Site) -> Result<Look<'a>> {
    let walk = core.walks.turn(&site.task.worktree).await;
    Ok(Look { snapshot: take(core, site, &walk).await?, walk })
}

/// Takes one only if one is due.
pub async fn catch_up(core: &Core, site: &Site) -> Result<Option<Snapshot>> {
    if due(core, site).await?.is_empty() {
        return Ok(None);
    }
    let walk = core.walks.turn(&site.task.worktree).await;
    match due(core, site).await?.is_empty() {
        true => Ok(None),
        false => take(core, site, &walk).await.map(Some),
    }
}

async fn due(core: &Core, site: &Site) -> Result<Vec<Recorded>> {
    let id = site.task.id.clone();
    core.store.call(move |db| rows::due(db, &id)).await
}

/// Only with the folder's turn.
pub(super) async fn take(core: &Core, site: &Site, _: &Walk<'_>) -> Result<Snapshot> {
    let due = due(core, site).await?;
    let mut taken = async { Ok(site.place().await?.snapshot().await?) }.await;
    let taken_at = clock::now();
    for recorded in &due {
        let id = site.task.id.clone();
        let last = core.store.call(move |db| rows::last_tree(db, &id)).await?;
        let start_tree = recorded.start_tree.clone().or(last);
        let outcome = match &taken {
            Ok(snapshot) => apply(site, recorded, start_tree.clone(), snapshot, taken_at).await,
            Err(error) => Err(berth_protocol::Error::clone(error)),
        };
        let outcome = outcome.unwrap_or_else(|error| {
            let caveat = Some(format!("A snapshot could not be taken: {}", error.message));
            taken = Err(error);
            Outcome { start_tree, end_tree: None, changes: None, left_out: Vec::new(), caveat }
        });
        let (id, turn) = (site.task.id.clone(), recorded.turn.clone());
        core.store.call(move |db| rows::settle(db, &id, &turn, outcome)).await?;
        core.announce(Event::TurnsChanged);
    }
    taken
}

/// `start` is the turn's own first snapshot, or else where the turn before it ended.
async fn apply(
    site: &Site,
    recorded: &Recorded,
    start: Option<String>,
    snapshot: &Snapshot,
    taken_at: u64,
) -> Result<Outcome> {
    let Recorded { turn, held_until, .. } = recorded;
    let Snapshot { tree, left_out, .. } = snapshot;
    let (repository, left_out) = (site.repository()?, left_out.clone());
    let Some(ended_at) = turn.ended_at else {
        // The agent may have been at work already, and no edit of its may be missed.
        let earlier = start.filter(|start| taken_at > *held_until && start != tree);
        if earlier.is_none() {
            pin(site, snapshot, turn.number, "start").await?;
        }
        let caveat = earlier.is_some().then(|| EARLY.to_owned());
        return Ok(Outcome {
            start_tree: earlier.or(Some(tree.clone())),
            end_tree: None,
            changes: None,
            left_out,
            caveat,
        });
    };
    pin(site, snapshot, turn.number, "end").await?;
    let start = start.unwrap_or_else(|| tree.clone());
    let changes = Some(count(&repository.changed_files(&start, tree).await?));
    let caveat = (taken_at > ended_at + LATE_MS).then(|| LATE.to_owned());
    Ok(Outcome { start_tree: Some(start), end_tree: Some(tree.clone()), changes, left_out, caveat })
}

/// On top of `HEAD`, so that commits which the agent later drops are kept too.
pub(super) async fn pin(site: &Site, snapshot: &Snapshot, turn: u32, end: &str) -> Result<()> {
    let repository = site.repository()?;
    let commit =
        repository.private_commit(&snapshot.tree, snapshot.head.as_deref().as_slice()).await?;
    Ok(repository.pin(&site.pin(&format!("turns/{turn}/{end}")), &commit).await?)
}
