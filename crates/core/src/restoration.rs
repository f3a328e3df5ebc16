//! What a core does when it starts on a database that has been restored.

use std::sync::Arc;

use berth_protocol::Result;
use berth_protocol::api::IncidentKind;

use crate::Core;
use crate::activity::Meter;
use crate::incidents::{self, Report};
use crate::store::{self, RESTORED, Restored, window_state};

/// Returns once usage is exact again, so that no budget or report is given too little.
pub async fn finish(core: &Arc<Core>) -> Result<()> {
    let Some(restored) = core.store.call(|db| window_state::get(db, RESTORED)).await? else {
        return Ok(());
    };
    core.store.call(store::usage::claim_for_newest).await?;
    for id in core.store.call(store::sessions::all_ids).await? {
        Meter::recount(core, &id).await?;
    }
    incidents::report(core, Report::new(IncidentKind::DatabaseRestored, describe(restored))).await;
    core.store.call(|db| window_state::delete(db, RESTORED)).await?;
    core.store.condition.wants_backup.notify_one();
    Ok(())
}

fn describe(Restored { cause, kept_as, lacks_backup }: Restored) -> String {
    let source = match lacks_backup {
        false => {
            "its backup and the changes since. Usage was counted again from the transcripts that are still there"
        }
        true => {
            "its latest changes alone, since its backup is damaged or gone too. Every task with a worktree is back, but older turns, sessions and usage are missing; `berth usage import` reads usage again"
        }
    };
    let kept = kept_as
        .map_or(String::new(), |path| format!(" The damaged file is kept as {}.", path.display()));
    format!("The database could not be used ({cause}), and was restored from {source}.{kept}")
}
