//! The core's own life: starting, going idle, and shutting down.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use berth_process::tree;
use berth_protocol::api::{IncidentKind, Status};
use berth_protocol::local::Listener;
use berth_protocol::{Error, ErrorKind, Home, Lock, RELEASE, Result, StopReport};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use crate::incidents::{self, Report};
use crate::store::Store;
use crate::{
    Core, api, awake, budgets, builds, governor, landing, launches, links, logging, notifications,
    restoration, sessions, settings, succession, supervisor, tasks, turns, upkeep, worktrees,
};

/// For a cancelled change to be taken back. What takes longer is left to the next start.
const WORK_GRACE: Duration = Duration::from_secs(10);

/// Serves this home until it is idle or told to shut down. Returns at once if it has a core already.
pub async fn run(home: Home) -> Result<()> {
    home.create()?;
    let Some(lock) = Lock::acquire(&home.core_lock())? else { return Ok(()) };
    let log_mb = settings::load(&home).await.unwrap_or_default().upkeep.log_mb.get();
    logging::start(&home, log_mb as usize * launches::MEGABYTE as usize);
    let listener = Listener::bind(&home.core_socket(), &lock)?;
    let core = match Store::open(&home) {
        Ok(store) => Core::new(home, store),
        Err(error) => return refuse(&listener, &error).await,
    };
    let damaged = core.store.condition.damaged.clone();
    damaged.run_until_cancelled(live(&core, listener)).await.unwrap_or_else(|| {
        tracing::error!("the database is damaged, and the next core will restore it");
        Err(Error::new(
            ErrorKind::Storage,
            "the database is damaged",
            "Start Berth again, which restores it.",
        ))
    })
}

/// Not a crash: starting again would fail the same way.
async fn refuse(listener: &Listener, error: &Error) -> Result<()> {
    tracing::error!("cannot start: {}", error.message);
    api::refuse_next_client(listener, error).await
}

async fn live(core: &Arc<Core>, listener: Listener) -> Result<()> {
    if let Err(error) = start(core).await {
        return refuse(&listener, &error).await;
    }
    logging::failure("taking over", succession::name(&core.home, None));
    tracing::info!(release = RELEASE, pid = std::process::id(), "started");
    let clients = watch::Sender::new(());
    let exit_when_idle = async {
        idle(core, &clients).await;
        core.closing.cancel();
        core.finished.cancel();
        std::future::pending().await
    };
    tokio::select! {
        () = api::serve(core, listener, &clients) => {}
        () = exit_when_idle => {}
    }
    tracing::info!("exiting");
    logging::failure("exiting", crate::paths::delete(core.home.core_marker()).await);
    Ok(())
}

async fn start(core: &Arc<Core>) -> Result<()> {
    empty_scratch(&core.home).await;
    logging::failure("starting", builds::make_own_current(&core.home));
    core.login.refresh(core);
    settings::recall(core).await;
    incidents::recall(core).await;
    start_services(core);
    let has_crashed = report_crash(core).await;
    restoration::finish(core).await?;
    logging::failure("halting resumes", launches::reconcile(core, has_crashed).await);
    sessions::adopt(core).await?;
    core.beside("looking for hosts", |core| async move { sessions::adopt_unrecorded(&core).await });
    tasks::reconcile(core).await?;
    landing::reconcile(core).await?;
    turns::reconcile(core).await?;
    worktrees::start_watching(core).await?;
    tokio::spawn(launches::keep_launching(core.clone()));
    upkeep::keep_up(core).await;
    Ok(())
}

/// Each runs for as long as the core does.
fn start_services(core: &Arc<Core>) {
    tokio::spawn(settings::announce_edits(core.clone()));
    tokio::spawn(notifications::keep_notifying(core.clone()));
    tokio::spawn(budgets::keep_reviewing(core.clone()));
    tokio::spawn(awake::keep_awake(core.clone()));
    tokio::spawn(incidents::keep_saving(core.clone()));
    tokio::spawn(incidents::keep_reporting_storage(core.clone()));
    tokio::spawn(governor::keep_governing(core.clone()));
}

/// Returns whether the last core has crashed.
async fn report_crash(core: &Core) -> bool {
    let marker = core.home.core_marker();
    let has_crashed = marker.exists();
    if has_crashed {
        let text = "Berth's core ended unexpectedly, and has been started again. What it had begun is finished or taken back.";
        incidents::report(core, Report::new(IncidentKind::CoreRestarted, text.to_owned())).await;
        // Its last change may have reached the database and not the log.
        core.store.condition.wants_backup.notify_one();
    } else {
        logging::failure("marking the start", Home::write_private_file(&marker, b""));
    }
    has_crashed
}

/// Of what a core that was killed has left there.
async fn empty_scratch(home: &Home) {
    let folder = home.scratch();
    let empty = move || crate::paths::delete_temporaries(&folder);
    logging::failure("clearing up", berth_process::blocking(empty).await);
}

/// Each client holds a receiver of `clients`, and marks it changed when it arrives.
async fn idle(core: &Core, clients: &watch::Sender<()>) {
    loop {
        clients.closed().await;
        core.hosts.all_gone().await;
        let wait = settings::load(&core.home).await.unwrap_or_default().core.idle_exit_seconds;
        let mut arrivals = clients.subscribe();
        let is_quiet = tokio::select! {
            _ = arrivals.changed() => false,
            () = sleep(Duration::from_secs(wait.get().into())) => true,
        };
        drop(arrivals);
        let has_work = !core.work.is_empty() || core.launches.is_waiting();
        if is_quiet && clients.is_closed() && core.hosts.ids().is_empty() && !has_work {
            return;
        }
    }
}

pub fn supervisor_pid() -> Option<u32> {
    let named = std::env::var(supervisor::PID_VARIABLE).ok()?.parse().ok();
    named.filter(|pid| tree::ancestors().first() == Some(pid))
}

pub async fn status(core: &Core) -> Result<Status> {
    let (core_pid, supervisor_pid) = (std::process::id(), supervisor_pid());
    let host_pids = core.store.call(crate::store::sessions::host_pids).await?;
    let link_pids = links::running(core).await.into_iter().map(|link| link.pid);
    Ok(Status {
        release: RELEASE.to_owned(),
        build: builds::own(),
        next_build: core.succession.next_build(),
        core_pid,
        supervisor_pid,
        sessions: host_pids.len(),
        pids: [core_pid]
            .into_iter()
            .chain(supervisor_pid)
            .chain(host_pids)
            .chain(link_pids)
            .collect(),
        watches: core.watches.count(),
        debounced: core.watches.debounced(),
        writes: core.store.condition.writes.load(Ordering::Relaxed),
        home: core.home.state().to_owned(),
        settings_file: core.home.settings().to_owned(),
        settings_error: settings::load(&core.home).await.err(),
    })
}

pub async fn shutdown(core: &Arc<Core>) -> Result<StopReport> {
    core.closing.cancel();
    core.work.close();
    logging::failure("halting what is queued", launches::halt_for_shutdown(core).await);
    let mut report = sessions::end_all(core).await?;
    if timeout(WORK_GRACE, core.work.wait()).await.is_err() {
        tracing::warn!("exiting with work unfinished");
    }
    // A launch that was under way has a host by now.
    report.merge(sessions::end_all(core).await?);
    report.merge(links::end_all(core).await);
    report.survivors.sort_by_key(|process| process.pid);
    report.survivors.dedup();
    core.finished.cancel();
    Ok(report)
}

pub fn refuse_if_closing(core: &Core) -> Result<()> {
    if core.closing.is_cancelled() {
        return Err(Error::new(
            ErrorKind::Conflict,
            "Berth is shutting down",
            "Try again in a moment.",
        ));
    }
    Ok(())
}
