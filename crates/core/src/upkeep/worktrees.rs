//! Worktrees that should have gone and have not. They are removed as any other is, so they can be
//! restored.

use berth_process::{blocking, files};
use berth_protocol::Result;
use berth_protocol::api::LeftAlone;

use super::{Chore, Plan, Round, orphans};
use crate::store::expiry;
use crate::tasks;

pub async fn plan(round: &Round) -> Result<Plan> {
    if !round.rules().retry_removals {
        return Ok(Plan::default());
    }
    let (mut plan, store) = (orphans::plan(round).await?, &round.core.store);
    for (id, name) in store.call(expiry::failed_removals).await? {
        let (site, what) = (round.site(&id).await?, format!("the worktree of {name}"));
        match tasks::reason_not_to_retry(&round.core, &site).await {
            Ok(Some(because)) => plan.left_alone.push(LeftAlone { subject: id, what, because }),
            Ok(None) => {
                let bytes = blocking(move || files::size(&site.task.worktree)).await;
                plan.chores.push(Chore::new(&id, what, Some(bytes), retry));
            }
            // The chore meets the same failure, and counts it.
            Err(_) => plan.chores.push(Chore::new(&id, what, None, retry)),
        }
    }
    for (id, name) in store.call(|db| expiry::half_removed(db, tasks::STILL_LISTED)).await? {
        plan.chores.push(Chore::new(&id, format!("git's record of {name}"), Some(0), finish));
    }
    Ok(plan)
}

pub async fn retry(round: Round, task: String) -> Result<bool> {
    let _turn = round.turn(&task).await?;
    tasks::retry_removal(&round.core, round.site(&task).await?).await
}

async fn finish(round: Round, task: String) -> Result<bool> {
    let _turn = round.turn(&task).await?;
    tasks::finish_removal(&round.core, &round.site(&task).await?).await
}
