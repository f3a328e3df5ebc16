//! The process table on macOS and Windows.

use std::path::PathBuf;

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use super::Process;

pub fn all() -> Vec<Process> {
    let system = read(ProcessesToUpdate::All, ProcessRefreshKind::nothing());
    system.iter().flat_map(|system| system.processes().values()).map(describe).collect()
}

pub fn one(pid: u32) -> Option<Process> {
    inspect(pid, ProcessRefreshKind::nothing(), describe)
}

/// The start time of a process that began then, in milliseconds since 1970.
pub fn start_mark(time: u64) -> u64 {
    time / 1000
}

pub fn arguments(pid: u32) -> Vec<String> {
    let wanted = ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always);
    let text = |argument: &std::ffi::OsString| argument.to_string_lossy().into_owned();
    inspect(pid, wanted, |process| process.cmd().iter().map(text).collect()).unwrap_or_default()
}

pub fn working_folder(pid: u32) -> Option<PathBuf> {
    let wanted = ProcessRefreshKind::nothing().with_cwd(UpdateKind::Always);
    inspect(pid, wanted, |process| process.cwd().map(ToOwned::to_owned))?
}

/// macOS does not say which signals a process ignores, so this goes by the names of shells.
#[cfg(unix)]
pub fn ignores_terminate(process: &Process) -> bool {
    let is_shell = ["sh", "bash", "zsh", "ksh", "tcsh", "dash"].contains(&process.name.as_str());
    let is_mode_flag = |argument: &String| ["-l", "-i", "--login"].contains(&argument.as_str());
    is_shell && arguments(process.pid).iter().skip(1).all(is_mode_flag)
}

/// macOS hides the environment of Apple's own programs.
#[cfg(unix)]
pub fn has_in_environment(pid: u32, entries: &[String]) -> bool {
    let wanted = ProcessRefreshKind::nothing().with_environ(UpdateKind::Always);
    inspect(pid, wanted, |process| {
        process.environ().iter().any(|found| entries.iter().any(|entry| *found == **entry))
    })
    .unwrap_or(false)
}

fn inspect<T>(
    pid: u32,
    wanted: ProcessRefreshKind,
    look: impl FnOnce(&sysinfo::Process) -> T,
) -> Option<T> {
    let pid = Pid::from_u32(pid);
    read(ProcessesToUpdate::Some(&[pid]), wanted)?.process(pid).map(look)
}

fn read(which: ProcessesToUpdate, wanted: ProcessRefreshKind) -> Option<System> {
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(which, true, wanted.without_tasks());
    Some(system)
}

fn describe(process: &sysinfo::Process) -> Process {
    Process {
        pid: process.pid().as_u32(),
        parent: process.parent().map_or(0, Pid::as_u32),
        started: process.start_time(),
        name: process.name().to_string_lossy().into_owned(),
        zombie: process.status() == ProcessStatus::Zombie,
    }
}
