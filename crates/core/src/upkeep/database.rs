//! The database's own upkeep, and the trends that it holds.

use berth_protocol::Result;

use super::{Chore, Plan, Round};
use crate::health;
use crate::store::{self, jobs as rows};

pub async fn plan(round: &Round) -> Result<Plan> {
    let free = round.core.store.call(rows::free_bytes).await?;
    let back_up = |round: Round, _| async move {
        round.core.store.checkpoint().await?;
        round.core.store.back_up().await.map(|()| true)
    };
    Ok(vec![
        Chore::new("calls", "the ids of old calls".into(), None, forget_old_calls),
        Chore::new(
            "vacuum",
            "the database's free pages".into(),
            Some(free).filter(|&it| it > 0),
            vacuum,
        ),
        Chore::new("backup", "the backup".into(), None, back_up),
    ]
    .into())
}

/// This and the next go a step at a time, so that other calls come in between.
async fn forget_old_calls(round: Round, _: String) -> Result<bool> {
    let before = round.days_ago(round.rules().call_days.get());
    repeat(&round, move |db| store::usage::forget_some_ids(db, before)).await
}

async fn vacuum(round: Round, _: String) -> Result<bool> {
    repeat(&round, rows::vacuum_a_little).await
}

async fn repeat(
    Round { core, cancel, .. }: &Round,
    step: impl Fn(&rusqlite::Connection) -> store::Stored<bool> + Copy + Send + 'static,
) -> Result<bool> {
    let mut has_worked = false;
    while !cancel.is_cancelled() && core.store.call(step).await? {
        has_worked = true;
    }
    Ok(has_worked)
}

pub fn plan_trends() -> Plan {
    let measure = |Round { core, .. }, _| async move {
        let figures = health::own_figures(&core).await?;
        core.store.call(move |db| rows::add_trend(db, &figures)).await.map(|()| true)
    };
    vec![Chore::new("trends", "measuring Berth".into(), None, measure)].into()
}
