//! The members of a tree on Linux and macOS, and signalling them.

use std::collections::HashSet;
use std::io;

use berth_protocol::host::{self, SESSION_VARIABLE};
use rustix::process::{Pid, Signal};
use tokio::process::{Child, Command};

use super::{Force, Process, table, with_descendants};

#[derive(Default)]
pub struct Members {
    /// Our own children are members, not only `leader`.
    all_children: bool,
    /// The program, which leads a session of its own. Forgotten when that session has emptied,
    /// since its id may then be reused.
    leader: Option<u32>,
    /// Members have one of these entries in their environment.
    tags: Vec<String>,
    /// No member started before this, which saves reading most environments.
    earliest: u64,
    /// Members at the last look, which remain so when their parents die.
    known: HashSet<(u32, u64)>,
}

impl Members {
    /// On Linux every orphan comes to us, so descent says it all. macOS needs the other signs.
    pub fn below_this_process() -> io::Result<Self> {
        adopt_orphans()?;
        let session = std::env::var(SESSION_VARIABLE).ok().filter(|_| !cfg!(target_os = "linux"));
        let earliest = table::one(std::process::id()).map_or(0, |own| own.started);
        Ok(Self { all_children: true, earliest, ..Self::tagged(session.as_slice()) })
    }

    pub fn tagged(sessions: &[String]) -> Self {
        Self { tags: sessions.iter().map(|id| tag_of(id)).collect(), ..Self::default() }
    }

    pub fn from_root(pid: u32) -> io::Result<Self> {
        Ok(Self {
            known: table::one(pid).iter().map(Process::identity).collect(),
            ..Self::default()
        })
    }

    pub fn set_program(&mut self, pid: u32) {
        self.leader = Some(pid).filter(|_| !cfg!(target_os = "linux"));
    }

    pub fn also_marked(&mut self, entry: String) {
        self.earliest = self.leader.and_then(table::one).map_or(0, |leader| leader.started);
        self.tags.push(entry);
    }

    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let prepare = || {
            rustix::process::setsid()?;
            // Work that nobody waits for any more must not go on behind a restarted core's back.
            #[cfg(target_os = "linux")]
            rustix::process::set_parent_process_death_signal(Some(Signal::TERM))?;
            adopt_orphans()
        };
        // SAFETY: between fork and exec, `prepare` makes system calls and allocates nothing.
        let child = unsafe { command.pre_exec(prepare) }.spawn()?;
        let leader = child.id();
        Ok((child, Self { leader, ..Self::default() }))
    }

    pub fn list(&mut self) -> Vec<Process> {
        let is_our_child =
            |process: &Process| self.all_children && process.parent == std::process::id();
        let (mut members, _) = with_descendants(table::all(), |process| {
            is_our_child(process)
                || self.known.contains(&process.identity())
                || self.is_in_session(process)
                || self.has_tag(process)
        });
        // A child that we have yet to reap counts: it may have forked while the table was read.
        members.retain(|process| !process.zombie || is_our_child(process));
        self.leader =
            self.leader.filter(|_| members.iter().any(|process| self.is_in_session(process)));
        self.known = members.iter().map(Process::identity).collect();
        members
    }

    fn is_in_session(&self, process: &Process) -> bool {
        // SAFETY: `getsid` takes a number and touches no memory.
        self.leader
            .is_some_and(|leader| unsafe { libc::getsid(process.pid as i32) } == leader as i32)
    }

    fn has_tag(&self, process: &Process) -> bool {
        let may_be = process.pid != std::process::id() && process.started >= self.earliest;
        may_be && !self.tags.is_empty() && table::has_in_environment(process.pid, &self.tags)
    }

    /// A failure is not reported here: the process is then found again, and named as a survivor.
    pub fn signal(&self, process: &Process, force: Force) {
        let signals: &[Signal] = match force {
            // An interactive shell ignores TERM, and expects to be hung up on.
            Force::Ask if table::ignores_terminate(process) => &[Signal::HUP, Signal::CONT],
            Force::Ask => &[Signal::TERM, Signal::CONT],
            Force::HangUp => &[Signal::HUP, Signal::CONT],
            Force::Kill => &[Signal::KILL],
        };
        let is_same = table::one(process.pid).is_some_and(|now| now.started == process.started);
        let Some(pid) = Pid::from_raw(process.pid as i32).filter(|_| is_same) else { return };
        for &signal in signals {
            if rustix::process::kill_process(pid, signal).is_err() {
                break;
            }
        }
    }

    /// Nothing ties the remaining processes to ours.
    pub fn release(&self) {}
}

/// Goes by the process itself, for when its lock has been deleted.
pub fn is_host_of(pid: u32, session: &str) -> bool {
    table::one(pid).is_some_and(|process| process.name == host::PROGRAM && !process.zombie)
        && table::has_in_environment(pid, &[tag_of(session)])
}

fn tag_of(session: &str) -> String {
    format!("{SESSION_VARIABLE}={session}")
}

/// Asks for its socket and its other files. Returns whether that host is there to be asked.
pub fn ask_host_to_mend(pid: u32, session: &str) -> bool {
    let host = Pid::from_raw(pid as i32).filter(|_| is_host_of(pid, session));
    host.is_some_and(|host| rustix::process::kill_process(host, Signal::USR1).is_ok())
}

/// Makes the orphans among this process's descendants its own children, instead of init's.
fn adopt_orphans() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    Ok(())
}
