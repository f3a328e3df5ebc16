//! The small parent that starts the core again when it crashes, and gives way with it to a
//! newer build.

use std::io;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use berth_process::LaunchError;
use berth_protocol::{Error, ErrorKind, Home, Lock, Result};

use crate::{builds, succession};

/// Tells the core who its supervisor is.
pub const PID_VARIABLE: &str = "BERTH_SUPERVISOR";
/// Tells a supervisor which build has made way for it.
const PREDECESSOR_VARIABLE: &str = "BERTH_PREDECESSOR";

/// A core that lived this long had started well, so its crash begins a new count.
const HEALTHY_AFTER: Duration = Duration::from_secs(5);
const FIRST_DELAY: Duration = Duration::from_millis(10);
const LONGEST_DELAY: Duration = Duration::from_secs(2);
/// After this many crashes in a row the supervisor exits, until a client next needs a core.
const MAX_CRASHES: u32 = 20;

/// Returns when the core has exited by choice, or at once if the home has a supervisor already.
pub fn supervise(home: &Home) -> Result<()> {
    home.create()?;
    let mut predecessor = std::env::var(PREDECESSOR_VARIABLE).ok();
    while let Some(lock) = Lock::acquire(&home.supervisor_lock())? {
        let fallback = predecessor.take();
        // A core that starts deletes the note, so one that cannot start hands back.
        succession::name(home, fallback.as_deref())?;
        let ran = keep_running(home);
        let Some((build, program)) = succession::successor(home) else { return ran };
        drop(lock);
        let mut successor = Command::new(program);
        successor.args(["core", "--supervise"]).env_remove(PREDECESSOR_VARIABLE);
        let own = builds::own().filter(|_| fallback != Some(build));
        successor.envs(own.map(|own| (PREDECESSOR_VARIABLE, own)));
        // If that cannot be started, this build carries on.
        if builds::pass_to(successor).is_ok() {
            break;
        }
    }
    Ok(())
}

fn keep_running(home: &Home) -> Result<()> {
    let program = std::env::current_exe().map_err(|cause| spawn_error("berth".into(), cause))?;
    let mut crashes = 0;
    while crashes < MAX_CRASHES {
        let began = Instant::now();
        let mut core = Command::new(&program);
        core.arg("core").env(PID_VARIABLE, std::process::id().to_string()).stdin(Stdio::null());
        let status = core.status().map_err(|cause| spawn_error(program.clone(), cause))?;
        if status.success() || home.successor().exists() {
            return Ok(());
        }
        crashes = if began.elapsed() >= HEALTHY_AFTER { 0 } else { crashes + 1 };
        std::thread::sleep(LONGEST_DELAY.min(FIRST_DELAY * (1 << crashes)));
    }
    let message = format!("the core crashed {MAX_CRASHES} times in a row");
    Err(Error::new(ErrorKind::Launch, message, format!("See {}.", home.logs().display())))
}

fn spawn_error(program: std::path::PathBuf, cause: io::Error) -> Error {
    LaunchError::Spawn { program, cause }.into()
}
