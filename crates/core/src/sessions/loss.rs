//! A host that has gone without a word, as when it is killed.

use berth_process::tree::{self, Spare};
use berth_protocol::api::IncidentKind;
use berth_protocol::{Result, StopReport};

use crate::activity::Meter;
use crate::incidents::{self, Report};
use crate::store::{self, sessions as rows};
use crate::{Core, launches, logging, settings};

pub async fn tell(core: &Core, lost: &[String]) {
    let report = match lost {
        [] => return,
        [id] => describe(core, id.clone())
            .await
            .unwrap_or_else(|error| Report::new(IncidentKind::HostLost, error.message)),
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

async fn describe(core: &Core, id: String) -> Result<Report> {
    let describe = move |db: &_| {
        let session = rows::get(db, &id)?;
        let task =
            session.task.as_deref().map(|task| store::tasks::get(db, task)).transpose()?.flatten();
        let place = task.map_or(String::new(), |task| format!(" in `{}`", task.name));
        let again = if session.activity.conversation.is_some() { "resumed" } else { "restarted" };
        let text = format!(
            "The host of {}{place} ({id}) was lost, so that session was interrupted. Its output is saved, and it can be {again}.",
            session.name
        );
        Ok(Report::new(IncidentKind::HostLost, text).of_session(&id).of_task(session.task))
    };
    core.store.call(describe).await
}

/// Nothing holds their trees together any more. A report is what says that this has been done.
pub async fn end_leftovers(core: &Core) -> Result<()> {
    let ids = core.store.call(rows::lost_without_report).await?;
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
    let spare = Spare::new(&settings::spare(&settings::last_readable(core).await.0));
    tree::stop_orphans_of(sessions, &spare).await
}
