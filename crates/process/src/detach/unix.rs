use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::process::{Child, Command};

/// Above every signal's number, the real-time ones too.
const SIGNALS: i32 = 65;
/// The descriptors that are checked one by one where the system cannot mark a whole range.
const DESCRIPTORS: i32 = 4096;
/// The core needs a descriptor for each session, and macOS starts apps with 256. Sessions inherit
/// the limit, so on Linux it goes no higher than programs that use `select` can take. On macOS only
/// a twelfth as many folders can be watched, so there it is `OPEN_MAX`.
const ENOUGH_DESCRIPTORS: u64 = if cfg!(target_os = "macos") { 10240 } else { 1024 };

/// The runtime reaps the child if its handle is dropped.
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    let prepare = || {
        rustix::process::setsid()?;
        restore_ignored_signals();
        withhold_descriptors();
        raise_descriptor_limit()
    };
    // SAFETY: between fork and exec, `prepare` makes system calls and allocates nothing.
    unsafe { command.pre_exec(prepare) }.spawn()
}

/// A caller under `nohup`, or in a script's background, would otherwise pass its deafness to HUP
/// or Ctrl+C on to every later session.
fn restore_ignored_signals() {
    for signal in 1..SIGNALS {
        // SAFETY: the default action is valid for any signal, and a bad number merely fails.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

fn raise_descriptor_limit() -> io::Result<()> {
    let limit = getrlimit(Resource::Nofile);
    let enough = limit.maximum.unwrap_or(u64::MAX).min(ENOUGH_DESCRIPTORS);
    let current = limit.current.map(|current| current.max(enough));
    Ok(setrlimit(Resource::Nofile, Rlimit { current, ..limit })?)
}

/// A pipe that the caller inherited must not be held open for months by a daemon.
fn withhold_descriptors() {
    #[cfg(target_os = "linux")]
    {
        let (first, last, flags) = (3u32, u32::MAX, libc::CLOSE_RANGE_CLOEXEC);
        // SAFETY: the call takes only numbers, and closes nothing until exec.
        if unsafe { libc::syscall(libc::SYS_close_range, first, last, flags) } == 0 {
            return;
        }
    }
    for descriptor in 3..DESCRIPTORS {
        // SAFETY: the call takes only numbers, and fails harmlessly on a closed descriptor.
        unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
}
