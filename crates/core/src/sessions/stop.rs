//! Ending sessions.

use std::sync::Arc;
use std::time::Duration;

use berth_protocol::api::{Event, Session, SessionScope, StoppedSession};
use berth_protocol::host::{self, Control};
use berth_protocol::{Error, ErrorKind, ProcessName, Result, StopReport};
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::hosts::{silent, tell_host};
use crate::store::sessions as rows;
use crate::{Core, activity, logging, prompts, settings};

/// Well past the time after which a host gives up on a process, and reports it.
const STOP_LIMIT: Duration = Duration::from_secs(20);
/// A host that is only starting does not listen yet, so the request is repeated.
const REPEAT_AFTER: Duration = Duration::from_millis(500);

/// Ends the session's processes and takes it out of its task's tabs.
pub async fn close(core: &Core, wanted: &str) -> Result<StoppedSession> {
    let id = super::find(core, wanted).await?.id;
    let report = close_by_id(core, id.clone()).await?;
    Ok(StoppedSession { session: super::find(core, &id).await?, report })
}

/// Side by side. All are tried, even if one fails.
pub async fn close_each(core: &Arc<Core>, ids: Vec<String>) -> Result<StopReport> {
    let closing = ids.into_iter().map(|id| {
        let core = core.clone();
        async move { close_by_id(&core, id).await }
    });
    let mut all = StopReport::default();
    for report in JoinSet::from_iter(closing).join_all().await {
        all.merge(report?);
    }
    Ok(all)
}

async fn close_by_id(core: &Core, id: String) -> Result<StopReport> {
    let closed = id.clone();
    // A program that has filled the disk must still be stoppable.
    let recorded = core.store.call(move |db| rows::mark_closed(db, &closed)).await;
    let report = end(core, &id).await?;
    let cancelled = prompts::cancel_all(core, &id).await;
    if recorded.is_ok() && cancelled.is_err() {
        let id = id.clone();
        core.beside_until_stored("cancelling prompts", move |core| {
            let id = id.clone();
            async move { prompts::cancel_all(&core, &id).await }
        });
    }
    let recorded = recorded.and(cancelled);
    crate::launches::note_closed(core, &id).await;
    core.announce(Event::SessionsChanged);
    recorded.map_err(|error| Error {
        message: format!("the session was stopped, but {}", error.message),
        ..error
    })?;
    Ok(report)
}

/// Ends every session's processes, and leaves the tabs. A host that will not stop is a survivor.
pub async fn end_all(core: &Arc<Core>) -> Result<StopReport> {
    let ending = core.hosts.ids().into_iter().map(|id| {
        let core = core.clone();
        async move { end(&core, &id).await }
    });
    let mut all = StopReport::default();
    for report in JoinSet::from_iter(ending).join_all().await {
        match report {
            Ok(report) => all.merge(report),
            Err(error) => tracing::warn!("stopping a session: {}", error.message),
        }
    }
    let has_host = |session: &Session| {
        core.hosts.get(&session.id).is_some_and(|host| !host.gone.is_cancelled())
    };
    for session in super::list(core, SessionScope::Live).await?.into_iter().filter(has_host) {
        let processes = [(session.host_pid, host::PROGRAM.to_owned()), (session.pid, session.name)];
        all.survivors.extend(
            processes.into_iter().filter_map(|(pid, name)| Some(ProcessName { pid: pid?, name })),
        );
    }
    Ok(all)
}

/// Returns when the host and its tree are gone.
pub async fn end(core: &Core, id: &str) -> Result<StopReport> {
    // Broken settings must never stand between the user and a stop.
    let spare = settings::load(&core.home).await.ok().map(|settings| settings::spare(&settings));
    if let Some(host) = core.hosts.get(id) {
        logging::failure("recording a stop", activity::note_stop(core, id).await);
        let request = Control::Stop { spare };
        let stopped = async {
            loop {
                match tell_host::<()>(core, id, &request).await {
                    Err(error) if error.kind != ErrorKind::Ended => return Err(error),
                    _ if timeout(REPEAT_AFTER, host.gone.cancelled()).await.is_ok() => {
                        return Ok(());
                    }
                    _ => {}
                }
            }
        };
        timeout(STOP_LIMIT, stopped).await.map_err(|_| silent(id))??;
    }
    let asked = id.to_owned();
    match core.store.call(move |db| rows::report(db, &asked)).await? {
        Some(report) => Ok(report),
        // The host was killed, and what it had started may still run.
        None => Ok(super::loss::end_orphans(core, &[id.to_owned()]).await),
    }
}
