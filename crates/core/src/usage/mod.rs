//! What agents have used and what it cost, from their own transcripts.
//!
//! A stretch of a transcript is counted in the same transaction that moves its position, and each
//! call is remembered by its id. So neither a crash nor a second reading changes the totals.

mod batch;
mod calendar;
mod call;
mod export;
mod formats;
mod import;
mod lines;
mod prices;
mod report;
mod whereabouts;

use std::collections::BTreeMap;

use berth_process::blocking;
use berth_protocol::Result;
use berth_protocol::api::Event;

pub use self::batch::{Batch, Position, UNKNOWN_TYPE};
pub use self::calendar::{day_of, next_midnight, today};
pub use self::call::{Call, Money, Tokens, from_usd, to_usd};
pub use self::export::export;
pub use self::formats::{Transcript, opencode_database, usual_folder};
pub use self::import::import;
pub use self::prices::Prices;
pub use self::report::report;
pub use self::whereabouts::Whereabouts;
use crate::Core;
use crate::agents::Dialect;
use crate::store::usage::{self as rows, Counted, Counter};

/// What was new in a transcript.
#[derive(Default)]
pub struct Reading {
    pub has_counted: bool,
    pub new_calls: u64,
    pub is_subagent: bool,
    pub last_error: Option<(u64, String)>,
    pub resets_at: Option<u64>,
    /// In the whole transcript.
    pub skipped: BTreeMap<String, u64>,
    pub is_cut: bool,
}

/// Counts all that has been added to a transcript. Only the database's failure is an error.
pub async fn catch_up(
    core: &Core,
    dialect: Dialect,
    transcript: &Transcript,
    session: Option<&str>,
) -> Result<Reading> {
    let (key, mut reading) = (transcript.key(dialect), Reading::default());
    let mut position = core.store.call(move |db| rows::position(db, &key)).await?;
    loop {
        let (file, from) = (transcript.clone(), position.clone());
        let batch = match blocking(move || file.read(dialect, from)).await {
            Ok(batch) => batch,
            Err(error) => return Ok(Reading { skipped: [(error.message, 1)].into(), ..reading }),
        };
        (reading.resets_at, reading.is_cut) = (batch.resets_at.or(reading.resets_at), batch.is_cut);
        let has_more = batch.has_more;
        if batch.position != position || !batch.calls.is_empty() {
            let counted;
            (counted, position) =
                save(core, dialect, transcript.key(dialect), session, batch).await?;
            reading.has_counted |= counted.has_changed;
            reading.new_calls += counted.new_calls;
        }
        if !has_more {
            return Ok(Reading {
                skipped: position.skipped,
                is_subagent: position.is_subagent,
                last_error: position.last_error,
                ..reading
            });
        }
    }
}

async fn save(
    core: &Core,
    dialect: Dialect,
    key: String,
    session: Option<&str>,
    mut batch: Batch,
) -> Result<(Counted, Position)> {
    let (prices, session) = (own_prices(core), session.map(str::to_owned));
    let count = move |db: &_| {
        let counted = Counter { db, dialect, prices, session: session.as_deref() }.count(&batch)?;
        (0..counted.too_old)
            .for_each(|_| batch.skip("a call too old to tell from those counted before"));
        rows::set_position(db, &key, &batch.position)?;
        Ok((counted, batch.position))
    };
    let (counted, position) = core.store.call(count).await?;
    if counted.has_changed {
        changed(core);
    }
    Ok((counted, position))
}

/// For when the settings have changed. A call that has a price keeps it.
pub async fn price_unpriced(core: &Core) -> Result<()> {
    let mut prices = own_prices(core);
    if core.store.call(move |db| Counter::price_unpriced(db, &mut prices)).await? {
        changed(core);
    }
    Ok(())
}

fn own_prices(core: &Core) -> Prices {
    Prices::new(core.settings.get().prices.clone())
}

fn changed(core: &Core) {
    core.budgets.review_soon();
    core.announce(Event::UsageChanged);
}
