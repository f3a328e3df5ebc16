//! The core's own life: starting, going idle, and shutting down.

use std::sync::Arc;
use std::time::Duration;

use berth_process::tree;
use berth_protocol::api::Status;
use berth_protocol::local::Listener;
use berth_protocol::{Error, ErrorKind, Home, Lock, RELEASE, Result, StopReport};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use crate::settings;
use crate::store::Store;
use crate::{
    Core, api, awake, budgets, landing, logging, notifications, sessions, supervisor, tasks, turns,
    usage, worktrees,
};

/// For a cancelled change to be taken back. What takes longer is left to the next start.
const WORK_GRACE: Duration = Duration::from_secs(10);

/// Serves this home until it is idle or told to shut down. Returns at once if it has a core already.
pub async fn run(home: Home) -> Result<()> {
    home.create()?;
    let Some(lock) = Lock::acquire(&home.core_lock())? else { return Ok(()) };
    logging::start(&home);
    let listener = Listener::bind(&home.core_socket(), &lock)?;
    let core = match start(home).await {
        Ok(core) => core,
        Err(error) => {
            // Not a crash: starting again would fail the same way.
            tracing::error!("cannot start: {}", error.message);
            return api::refuse_next_client(&listener, &error).await;
        }
    };
    tracing::info!(release = RELEASE, pid = std::process::id(), "started");
    let clients = watch::Sender::new(());
    let exit_when_idle = async {
        idle(&core, &clients).await;
        core.closing.cancel();
        core.finished.cancel();
        std::future::pending().await
    };
    tokio::select! {
        () = api::serve(&core, listener, &clients) => {}
        () = exit_when_idle => {}
    }
    tracing::info!("exiting");
    Ok(())
}

async fn start(home: Home) -> Result<Arc<Core>> {
    let store = Store::open(&home.database())?;
    let core = Core::new(home, store);
    empty_scratch(&core.home).await;
    core.login.refresh(&core);
    settings::recall(&core).await;
    tokio::spawn(settings::announce_edits(core.clone()));
    tokio::spawn(notifications::keep_notifying(core.clone()));
    tokio::spawn(budgets::keep_reviewing(core.clone()));
    tokio::spawn(awake::keep_awake(core.clone()));
    sessions::adopt(&core).await?;
    tokio::spawn(usage::keep_forgetting(core.clone()));
    tasks::reconcile(&core).await?;
    landing::reconcile(&core).await?;
    turns::reconcile(&core).await?;
    worktrees::start_watching(&core).await?;
    Ok(core)
}

/// Of what a core that was killed has left there.
async fn empty_scratch(home: &Home) {
    let folder = home.scratch();
    let empty = move || {
        let failed = |cause| Error::file("empty", &folder, cause);
        folder
            .read_dir()
            .map_err(failed)?
            .flatten()
            .try_for_each(|it| std::fs::remove_dir_all(it.path()))
            .map_err(failed)
    };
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
        if is_quiet && clients.is_closed() && core.hosts.ids().is_empty() && core.work.is_empty() {
            return;
        }
    }
}

pub async fn status(core: &Core) -> Result<Status> {
    let core_pid = std::process::id();
    let supervisor_pid =
        std::env::var(supervisor::PID_VARIABLE).ok().and_then(|pid| pid.parse().ok());
    let supervisor_pid = supervisor_pid.filter(|pid| tree::ancestors().first() == Some(pid));
    let host_pids = core.store.call(crate::store::sessions::host_pids).await?;
    Ok(Status {
        release: RELEASE.to_owned(),
        core_pid,
        supervisor_pid,
        sessions: host_pids.len(),
        pids: [core_pid].into_iter().chain(supervisor_pid).chain(host_pids).collect(),
        watches: core.watches.count(),
        debounced: core.watches.debounced(),
        home: core.home.state().to_owned(),
        settings_file: core.home.settings().to_owned(),
        settings_error: settings::load(&core.home).await.err(),
    })
}

pub async fn shutdown(core: &Arc<Core>) -> Result<StopReport> {
    core.closing.cancel();
    core.work.close();
    let mut report = sessions::end_all(core).await?;
    if timeout(WORK_GRACE, core.work.wait()).await.is_err() {
        tracing::warn!("exiting with work unfinished");
    }
    // A launch that was under way has a host by now.
    report.merge(sessions::end_all(core).await?);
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
