//! The core and hosts on this machine.

use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use berth_process::environment::{self, AllowList};
use berth_process::{LaunchError, blocking, detach, locked, tree};
use berth_protocol::api::Welcome;
use berth_protocol::frame::Connection;
use berth_protocol::host::{self, SESSION_VARIABLE, Started};
use berth_protocol::link::Record;
use berth_protocol::{Error, ErrorKind, Home, Lock, Result, SessionFolder, clock, local};
use tokio::process::{Child, Command};
use tokio::time::{Instant, sleep};

use crate::install;
use crate::transport::{Endpoint, Opening, Pending, Transport};

/// A core listens within milliseconds of starting, and a restart backs off for two seconds at most.
const START_LIMIT: Duration = Duration::from_secs(60);
/// From an old supervisor's end to its successor's start is one `exec`.
const HANDOVER_LIMIT: Duration = Duration::from_secs(3);
/// A core may crash before it makes way, but a build that fails to take over is not tried for ever.
const MAX_OFFERS: usize = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(50);

pub struct Local {
    home: Home,
    may_start_core: AtomicBool,
    offers: Offers,
}

/// The pids of the cores that have been asked to make way.
#[derive(Default)]
struct Offers(Mutex<Vec<u32>>);

impl Offers {
    /// Returns whether this core is to be asked now.
    fn make(&self, core: u32) -> bool {
        let mut asked = locked(&self.0);
        let is_due = !asked.contains(&core) && asked.len() < MAX_OFFERS;
        asked.extend(is_due.then_some(core));
        is_due
    }
}

impl Local {
    pub fn new(home: Home) -> Self {
        Self { home, may_start_core: true.into(), offers: Offers::default() }
    }

    /// Whether a core, its supervisor, any host or any link is alive.
    pub fn is_anything_running(&self) -> Result<bool> {
        let has_links = !Record::all_live(&self.home).is_empty();
        Ok(has_links || self.is_core_alive()? || live_sessions(&self.home).next().is_some())
    }

    /// Goes by the locks, which a paused or restarting core still holds.
    fn is_core_alive(&self) -> Result<bool> {
        Ok(Lock::is_held(&self.home.core_lock())? || Lock::is_held(&self.home.supervisor_lock())?)
    }

    async fn open_core(&self) -> Result<Connection> {
        let (began, mut pause) = (Instant::now(), FIRST_PAUSE);
        let mut supervisor: Option<Child> = None;
        loop {
            let cause = match local::connect(&self.home.core_socket()).await {
                Ok(connection) => return Ok(connection),
                Err(cause) => cause,
            };
            let ours = supervisor.as_mut().map(|child| child.try_wait().ok().flatten());
            if ours.flatten().is_some_and(|status| !status.success())
                || began.elapsed() >= START_LIMIT
            {
                let remedy = format!(
                    "Run `berth core` to see why, or read the log in {}.",
                    self.home.logs().display()
                );
                return Err(Error::new(
                    ErrorKind::Launch,
                    format!("the core did not start: {cause}"),
                    remedy,
                ));
            }
            let is_starting = matches!(ours, Some(None));
            // Asked before and after the locks, since the note may come or go in between.
            let is_handed_over =
                || self.home.successor().exists() && began.elapsed() < HANDOVER_LIMIT;
            if !is_starting && !is_handed_over() && !self.is_core_alive()? && !is_handed_over() {
                supervisor = Some(self.start_supervisor().await?);
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause + pause / 4);
        }
    }

    async fn copy_binaries(&self) -> Result<PathBuf> {
        let home = self.home.clone();
        blocking(move || {
            refuse_inside_a_session(&home)?;
            home.create()?;
            install::copy_binaries(&home)
        })
        .await
    }

    async fn start_supervisor(&self) -> Result<Child> {
        if !self.may_start_core.load(Ordering::SeqCst) {
            return Err(Error::new(
                ErrorKind::Disconnected,
                "Berth's core is not running",
                "Start it again.",
            ));
        }
        let program = self.copy_binaries().await?;
        // The core outlives this caller by months, and has no use for its secrets or its folder.
        let env = AllowList::with([]).filter(environment::current()).passed;
        let mut command = Command::new(&program);
        command.args(["core", "--supervise"]).current_dir(self.home.state()).env_clear().envs(env);
        command.envs(self.home.variable().map(|home| (Home::VARIABLE, home)));
        command.envs(clock::inherited());
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(detach::spawn(&mut command).map_err(|cause| LaunchError::Spawn { program, cause })?)
    }
}

impl Transport for Local {
    fn open<'a>(&'a self, endpoint: Endpoint<'a>) -> Opening<'a> {
        Box::pin(async move {
            match endpoint {
                Endpoint::Core => self.open_core().await,
                Endpoint::Host(id) => local::connect(&self.home.session(id)?.socket())
                    .await
                    .map_err(Error::disconnected),
            }
        })
    }

    fn allow_starting_core(&self, allowed: bool) {
        self.may_start_core.store(allowed, Ordering::SeqCst);
    }

    /// Never from inside a session, where `berth` may be an agent's own build of work in progress.
    /// If the copy cannot be made, as on a full disk, the old core serves as before.
    fn stage_successor<'a>(&'a self, core: &'a Welcome) -> Pending<'a, Option<String>> {
        Box::pin(async move {
            let is_due = self.may_start_core.load(Ordering::SeqCst) && install::is_newer_than(core);
            if !is_due || !self.offers.make(core.pid) {
                return None;
            }
            let program = self.copy_binaries().await.ok()?;
            Some(program.parent()?.file_name()?.to_str()?.to_owned())
        })
    }
}

/// The live session that this process runs in. The variable can be cleared and the line of parents
/// can be broken, so both are looked at.
pub fn own_session(home: &Home) -> Option<String> {
    let is_live =
        |id: &String| home.session(id).and_then(|it| Lock::is_held(&it.lock())) == Ok(true);
    std::env::var(SESSION_VARIABLE).ok().filter(is_live).or_else(|| session_above(home))
}

fn session_above(home: &Home) -> Option<String> {
    let ancestors = tree::ancestors();
    let is_ours = |folder: &SessionFolder| {
        let record = std::fs::read(folder.record()).unwrap_or_default();
        serde_json::from_slice::<Started>(&record).is_ok_and(|it| ancestors.contains(&it.host_pid))
    };
    // There may be ten thousand folders to look into, and mostly there is no reason to.
    let is_host =
        |&pid: &u32| tree::arguments(pid).first().is_some_and(|it| it.contains(host::PROGRAM));
    let folder = ancestors.iter().any(is_host).then(|| live_sessions(home).find(is_ours))??;
    Some(folder.0.file_name()?.to_str()?.to_owned())
}

/// A core started from a session would be part of its tree, and end with it.
fn refuse_inside_a_session(home: &Home) -> Result<()> {
    if own_session(home).is_none() {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::Conflict,
        "Berth's core is not running, and one started from inside a session would end with it",
        "Open Berth's window, or run `berth status` in a terminal outside Berth.",
    ))
}

fn live_sessions(home: &Home) -> impl Iterator<Item = SessionFolder> {
    let entries = std::fs::read_dir(home.sessions()).into_iter().flatten().flatten();
    entries
        .map(|entry| SessionFolder(entry.path()))
        .filter(|folder| Lock::is_held(&folder.lock()) == Ok(true))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_core_is_asked_once_and_only_a_few_are() {
        let offers = Offers::default();
        let made = [7, 7, 8, 9, 10].map(|core| offers.make(core));
        assert_eq!(made, [true, false, true, true, false]);
    }
}
