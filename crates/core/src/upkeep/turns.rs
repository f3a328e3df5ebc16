//! Old turns. Their refs are in the project's own repository, which outlasts the worktree, and their
//! rows go only once git has confirmed that the refs have.

use std::collections::HashSet;

use berth_protocol::Result;
use berth_protocol::api::Event;

use super::{Chore, Plan, Round};
use crate::store::expiry::{self, Turns};
use crate::store::turns as rows;
use crate::tasks::{self, Site};

pub async fn plan(round: &Round) -> Result<Plan> {
    let chore = |Turns { task: (id, name), numbers, .. }| {
        let what = match numbers.len() {
            0 => format!("the snapshots of {name}"),
            1 => format!("1 turn of {name}"),
            count => format!("{count} turns of {name}"),
        };
        Chore::new(&id, what, Some(0), collect)
    };
    Ok(expired(round, None).await?.into_iter().map(chore).collect::<Vec<_>>().into())
}

async fn expired(round: &Round, only: Option<String>) -> Result<Vec<Turns>> {
    let (before, kept) = (round.days_ago(round.rules().turn_days), round.rules().turns_kept.get());
    round.core.store.call(move |db| expiry::turns(db, before, kept, only.as_deref())).await
}

async fn collect(round: Round, task: String) -> Result<bool> {
    let _turn = round.turn(&task).await?;
    let Some(turns) = expired(&round, Some(task.clone())).await?.pop() else { return Ok(false) };
    let site = round.site(&task).await?;
    if site.has_history && round.has_repository(&site).await? {
        match turns.is_all {
            true => site.repository()?.unpin(&tasks::name_of(&task), |_| true).await?,
            false => unpin_some(&round, &site, turns.numbers.iter().copied().collect()).await?,
        }
    }
    round.core.store.call(move |db| expiry::forget_turns(db, &turns)).await?;
    round.core.announce(Event::TurnsChanged);
    Ok(true)
}

async fn unpin_some(round: &Round, site: &Site, doomed: HashSet<u32>) -> Result<()> {
    let (repository, id) = (site.repository()?, site.task.id.clone());
    let all = round.core.store.call(move |db| rows::list(db, &id)).await?;
    let (going, staying): (Vec<_>, Vec<_>) =
        all.iter().partition(|it| doomed.contains(&it.turn.number));
    let trees: HashSet<&String> =
        going.iter().flat_map(|it| it.start_tree.iter().chain(&it.end_tree)).collect();
    let pins = repository.pins(&site.pin("turns")).await?;
    // A turn that began where another ended has had no ref of its own for its start.
    for recorded in staying {
        let pin = site.pin(&format!("turns/{}/start", recorded.turn.number));
        if let Some(tree) =
            recorded.start_tree.as_ref().filter(|it| trees.contains(it) && !pins.contains(&pin))
        {
            repository.pin(&pin, &repository.private_commit(tree, &[]).await?).await?;
        }
    }
    let is_doomed = |pin: &str| {
        pin.rsplit('/').nth(1).and_then(|it| it.parse().ok()).is_some_and(|it| doomed.contains(&it))
    };
    Ok(repository.unpin(&site.pin("turns"), is_doomed).await?)
}
