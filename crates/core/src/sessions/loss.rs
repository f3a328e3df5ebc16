//! A host that has gone without a word, as when it is killed.

use berth_process::blocking;
use berth_process::tree::{self, Spare};
use berth_protocol::api::IncidentKind;
use berth_protocol::{Lock, Result, SessionFolder, StopReport};

use crate::activity::Meter;
use crate::incidents::{self, Report};
use crate::store::sessions as rows;
use crate::{Core, launches, logging, paths, settings};

pub async fn tell(core: &Core, lost: &[String]) {
    let report = match lost {
        [] => return,
        [id] => describe(core, id).await,
        _ => Report::new(
            IncidentKind::HostLost,
            format!(
                "{} sessions were interrupted, as by a reboot. Their output is saved, and their agents can be resumed.",
                lost.len()
            ),
        ),
    };
    incidents::report(core, report).await;
    logging::failure("halting", launches::halt_resumes(core, "a session's host was lost").await);
}

async fn describe(core: &Core, id: &str) -> Report {
    let (title, session) = (super::title(core, id).await, super::find(core, id).await.ok());
    let has_conversation = session.as_ref().is_some_and(|it| it.activity.conversation.is_some());
    let again = if has_conversation { "resumed" } else { "restarted" };
    let text = format!(
        "The host of {title} was lost, so that session was interrupted. Its output is saved, and it can be {again}."
    );
    Report::new(IncidentKind::HostLost, text).of_session(id).of_task(session.and_then(|it| it.task))
}

/// Nothing holds their trees together any more. A report is what says that this has been done.
pub async fn end_leftovers(core: &Core) -> Result<()> {
    let (mut ids, home) = (core.store.call(rows::lost_without_report).await?, core.home.clone());
    // The database may be wrong, and only a host's own lock says that it has gone.
    let is_gone =
        move |id: &String| home.session(id).and_then(|it| Lock::is_held(&it.lock())) == Ok(false);
    let ids = blocking(move || {
        ids.retain(is_gone);
        ids
    })
    .await;
    if ids.is_empty() {
        return Ok(());
    }
    let report = end_orphans(core, &ids).await;
    // An agent that outlived its host may have spent until now.
    for id in &ids {
        Meter::recount(core, id).await?;
    }
    let save = move |db: &_| ids.iter().try_for_each(|id| rows::save_report(db, id, &report));
    core.store.insist(&core.closing, save).await
}

pub async fn end_orphans(core: &Core, sessions: &[String]) -> StopReport {
    let spare = Spare::with_defaults(&settings::last_readable(core).await.0.stop.spare);
    tree::stop_orphans_of(sessions, &spare).await
}

/// Deletes what a killed host had half written, and folds a conversation's log into its file.
pub async fn tidy(folder: SessionFolder) -> Result<()> {
    blocking(move || {
        paths::delete_temporaries(&folder.0)?;
        berth_acp::Reader::open(&folder.conversation()).map(drop)
    })
    .await
}
