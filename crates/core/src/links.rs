//! Starting and ending links: the processes that hold the connections to other machines.
//!
//! The core starts them because it knows the login shell's environment, which `ssh` needs, and is
//! part of no session. It reads nothing that they carry.

use std::process::Stdio;
use std::time::Duration;

use berth_process::{LaunchError, blocking, detach, tree};
use berth_protocol::link::Record;
use berth_protocol::{
    Backoff, Error, ErrorKind, Home, MachineFolder, ProcessName, RELEASE, Result,
};
use berth_protocol::{StopReport, local};
use tokio::process::{Child, Command};
use tokio::time::timeout;

use crate::agents::Context;
use crate::{Caller, Core, builds, instance, paths, settings};

const START_LIMIT: Duration = Duration::from_secs(20);

pub async fn start(core: &Core, caller: &Caller, machine: String) -> Result<()> {
    let folder = core.home.machine(&machine)?;
    let _turn = core.queues.turn(&format!("link {machine}")).await;
    let wanted = settings::last_readable(core).await.0.machines.remove(&machine);
    let wanted = wanted.ok_or_else(|| Error::no_machine(&machine))?;
    if is_in_order(&folder, &wanted.command).await? {
        return Ok(());
    }
    let mut link = spawn(core, caller, &machine).await?;
    let is_up = timeout(START_LIMIT, comes_up(&folder, &mut link)).await == Ok(true);
    is_up.then_some(()).ok_or_else(|| {
        let message = format!("the link to {machine} did not start");
        Error::new(ErrorKind::Launch, message, format!("Run `berth link {machine}` to see why."))
    })
}

/// Ends one that leads elsewhere, or that would not know this release to be newer than the other machine's.
async fn is_in_order(folder: &MachineFolder, command: &[String]) -> Result<bool> {
    let place = folder.clone();
    let (last, live) = blocking(move || (Record::read(&place), Record::of_live(&place))).await;
    let has_moved = last.is_some_and(|last| last.command != command);
    match live {
        Some(link) if !has_moved && link.release == RELEASE && is_listening(folder).await => {
            return Ok(true);
        }
        Some(link) => drop(end(&link).await),
        None => {}
    }
    if has_moved {
        paths::delete(folder.0.clone()).await?;
    }
    Ok(false)
}

async fn spawn(core: &Core, caller: &Caller, machine: &str) -> Result<Child> {
    core.login.settled().await;
    let env = Context::without_waiting(core, caller).await.unfiltered();
    instance::refuse_if_closing(core)?;
    let program = builds::own_program("berth");
    let mut command = Command::new(&program);
    command.args(["link", machine]).current_dir(core.home.state()).env_clear().envs(env);
    command.envs(core.home.variable().map(|home| (Home::VARIABLE, home)));
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    Ok(detach::spawn(&mut command).map_err(|cause| LaunchError::Spawn { program, cause })?)
}

async fn comes_up(folder: &MachineFolder, link: &mut Child) -> bool {
    let mut backoff = Backoff::new(Duration::from_millis(2), Duration::from_millis(50));
    while !is_listening(folder).await {
        if !matches!(link.try_wait(), Ok(None)) {
            return false;
        }
        backoff.pause().await;
    }
    true
}

async fn is_listening(folder: &MachineFolder) -> bool {
    local::connect(&folder.socket()).await.is_ok()
}

pub async fn running(core: &Core) -> Vec<Record> {
    let home = core.home.clone();
    blocking(move || Record::all_live(&home)).await
}

/// Nothing on the other machines is stopped.
pub async fn end_all(core: &Core) -> StopReport {
    let mut report = StopReport::default();
    for link in running(core).await {
        report.merge(end(&link).await);
    }
    report
}

async fn end(&Record { pid, .. }: &Record) -> StopReport {
    tree::stop_from(pid).await.unwrap_or_else(|_| {
        let survivors = tree::is_running(pid).then(|| ProcessName { pid, name: "berth".into() });
        StopReport { survivors: survivors.into_iter().collect(), spared: Vec::new() }
    })
}
