//! Making way for a newer build, with every session left running.
//!
//! The core leaves at an instant when it has nothing under way, so no change is cut short. It names
//! its successor in a file, and its supervisor then becomes that build's.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use berth_process::files;
use berth_protocol::{Error, ErrorKind, Home, Result, program_in};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::{Core, builds, instance, locked, logging};

/// For how long the client that asks waits. After that, it is served by this core meanwhile.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Succession {
    /// The calls that are under way, but for those that only wait.
    pub calls: TaskTracker,
    /// Fires as the core leaves. No call begins after it.
    pub has_begun: CancellationToken,
    next: Mutex<Option<String>>,
}

impl Succession {
    pub fn next_build(&self) -> Option<String> {
        locked(&self.next).clone()
    }
}

/// Returns whether the core is leaving now.
pub async fn request(core: &Arc<Core>, build: String) -> Result<bool> {
    instance::refuse_if_closing(core)?;
    let refusal = |message: String, remedy| Err(Error::new(ErrorKind::Conflict, message, remedy));
    if instance::supervisor_pid().is_none() {
        return refusal("this core was started by hand".into(), "End it, and start the new one.");
    }
    let is_another = builds::own().as_ref() != Some(&build);
    if !is_another || !program_of(&core.home, &build).is_some_and(|it| it.is_file()) {
        return refusal(format!("{build:?} is no other build"), "Run the new `berth status`.");
    }
    if locked(&core.succession.next).replace(build).is_some() {
        return Ok(false);
    }
    tokio::spawn(leave_when_quiet(core.clone()));
    Ok(timeout(PATIENCE, core.succession.has_begun.cancelled()).await.is_ok())
}

async fn leave_when_quiet(core: Arc<Core>) {
    let under_way = [&core.succession.calls, &core.work];
    // A closed tracker still takes work, and can be waited for.
    while let Some(tracker) = under_way.iter().find(|tracker| !tracker.is_empty()) {
        tracker.close();
        tracker.wait().await;
    }
    // Nothing is awaited from here on, so nothing can begin on this, the core's one thread.
    let next = locked(&core.succession.next).take().filter(|_| !core.closing.is_cancelled());
    next.into_iter().for_each(|build| logging::failure("making way", leave(&core, &build)));
}

fn leave(core: &Core, build: &str) -> Result<()> {
    name(&core.home, Some(build))?;
    tracing::info!(build, "making way");
    core.succession.has_begun.cancel();
    core.closing.cancel();
    core.finished.cancel();
    Ok(())
}

/// Notes which build is to follow once the core has exited, if any.
pub fn name(home: &Home, build: Option<&str>) -> Result<()> {
    let note = home.successor();
    match build {
        Some(build) => Home::write_private_file(&note, build.as_bytes()),
        None => files::delete(&note).map_err(|cause| Error::file("delete", &note, cause)),
    }
}

/// The build that has been named, and its program.
pub fn successor(home: &Home) -> Option<(String, PathBuf)> {
    let build = std::fs::read_to_string(home.successor()).ok()?;
    program_of(home, &build).map(|program| (build, program))
}

fn program_of(home: &Home, build: &str) -> Option<PathBuf> {
    let folder = builds::is_name(build).then(|| home.binaries().join(build))?;
    Some(program_in(&folder, "berth"))
}
