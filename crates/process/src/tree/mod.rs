//! Finding and ending every process that a program has started.
//!
//! On Linux and Windows the system keeps track, so nothing escapes. On macOS it is best effort.
//! Work handed to a daemon outside the tree, such as Docker's, is beyond reach everywhere.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
#[cfg_attr(target_os = "linux", path = "ports_linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "ports_listeners.rs")]
mod ports;
mod spare;
#[cfg_attr(target_os = "linux", path = "table_linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "table_sysinfo.rs")]
mod table;

use std::collections::{HashMap, HashSet};
use std::io;
use std::time::Duration;

use berth_protocol::{ProcessName, StopReport};
use tokio::process::{Child, Command};
use tokio::time::{Instant, sleep};

pub use self::os::{ask_host_to_mend, is_host_of};
pub use self::ports::in_use as ports_in_use;
pub use self::spare::{DEFAULT_SPARE, Spare};
pub use self::table::{arguments, working_folder};

/// Time for a program to act on a request to end, before each harsher step.
const HANG_UP_AFTER: Duration = Duration::from_millis(1500);
const KILL_AFTER: Duration = Duration::from_secs(3);
/// What still runs by now is reported as a survivor.
const GIVE_UP_AFTER: Duration = Duration::from_secs(8);
const LONGEST_PAUSE: Duration = Duration::from_millis(50);
const SHELLS: [&str; 9] = ["sh", "bash", "dash", "zsh", "fish", "ksh", "cmd", "pwsh", "powershell"];

#[derive(Clone, Debug)]
struct Process {
    pid: u32,
    parent: u32,
    /// With the pid, tells this process from a later one with the same number.
    started: u64,
    name: String,
    /// It has exited, and waits for its parent to notice.
    zombie: bool,
}

impl Process {
    fn identity(&self) -> (u32, u64) {
        (self.pid, self.started)
    }

    fn is_shell(&self) -> bool {
        let name = self.name.to_lowercase();
        SHELLS.contains(&name.trim_end_matches(".exe"))
    }

    fn into_name(self) -> ProcessName {
        ProcessName { pid: self.pid, name: self.name }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Force {
    Ask,
    HangUp,
    Kill,
}

pub struct Tree {
    members: os::Members,
    /// Never spared: stopping a session always stops the program that it was started for.
    program: Option<u32>,
}

impl Tree {
    /// Everything that this process starts from now on. The caller must reap all of its children,
    /// since on Linux the orphans among their descendants become its own.
    pub fn below_this_process() -> io::Result<Self> {
        Ok(Self { members: os::Members::below_this_process()?, program: None })
    }

    pub fn set_program(&mut self, pid: u32) {
        self.program = Some(pid);
        self.members.set_program(pid);
    }

    /// Starts a child that has no terminal, as the root of a tree.
    pub(crate) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let (child, members) = os::Members::spawn(command)?;
        let program = child.id();
        Ok((child, Self { members, program }))
    }

    /// Also those with this entry in their environment, wherever they have gone.
    pub(crate) fn also_marked(&mut self, entry: String) {
        self.members.also_marked(entry);
    }

    pub(crate) fn unspared(&mut self, spare: &Spare) -> Vec<ProcessName> {
        names(spare.partition(self.members.list(), self.program).1)
    }

    pub fn is_empty(&mut self) -> bool {
        self.members.list().is_empty()
    }

    /// Returns when the processes are gone, or with the ones that would not go.
    pub async fn stop(&mut self, spare: &Spare) -> StopReport {
        let began = Instant::now();
        let mut signalled = HashSet::new();
        let mut pause = Duration::from_millis(1);
        loop {
            let (spared, doomed) = spare.partition(self.members.list(), self.program);
            let force = match began.elapsed() {
                elapsed if doomed.is_empty() || elapsed >= GIVE_UP_AFTER => {
                    self.members.release();
                    return StopReport { survivors: names(doomed), spared: names(spared) };
                }
                elapsed if elapsed >= KILL_AFTER => Force::Kill,
                elapsed if elapsed >= HANG_UP_AFTER => Force::HangUp,
                _ => Force::Ask,
            };
            // A process that appears during the grace may be some trap's clean-up, so the request
            // to end goes out only once.
            if force != Force::Ask || signalled.is_empty() {
                let unsignalled = doomed.iter().filter(|p| signalled.insert((p.identity(), force)));
                unsignalled.for_each(|process| self.members.signal(process, force));
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }
}

/// Ends what is left of sessions whose hosts were killed: the processes that carry one's id in their
/// environment, and their descendants.
#[cfg(unix)]
pub async fn stop_orphans_of(sessions: &[String], spare: &Spare) -> StopReport {
    let mut tree = Tree { members: os::Members::tagged(sessions), program: None };
    // Mostly there are none, and reading every environment takes a while.
    match crate::blocking(move || (!tree.is_empty()).then_some(tree)).await {
        Some(mut tree) => tree.stop(spare).await,
        None => StopReport::default(),
    }
}

/// Nothing is left: the job ended its members when the host's handle closed.
#[cfg(windows)]
pub async fn stop_orphans_of(_sessions: &[String], _spare: &Spare) -> StopReport {
    StopReport::default()
}

/// Ends a process that is not ours, and its descendants.
pub async fn stop_from(pid: u32) -> io::Result<StopReport> {
    Ok(Tree { members: os::Members::from_root(pid)?, program: None }.stop(&Spare::default()).await)
}

fn names(processes: Vec<Process>) -> Vec<ProcessName> {
    processes.into_iter().filter(|process| !process.zombie).map(Process::into_name).collect()
}

/// Whether a process with this id exists and has not exited.
pub fn is_running(pid: u32) -> bool {
    table::one(pid).is_some_and(|process| !process.zombie)
}

/// Waits for a process that is known to be on its way out. False if it outlasts `limit`.
pub async fn wait_until_gone(pid: u32, limit: Duration) -> bool {
    let deadline = Instant::now() + limit;
    let mut pause = Duration::from_millis(1);
    while is_running(pid) {
        if Instant::now() >= deadline {
            return false;
        }
        sleep(pause).await;
        pause = LONGEST_PAUSE.min(pause * 2);
    }
    true
}

/// This process's parent, that one's parent, and so on.
pub fn ancestors() -> Vec<u32> {
    let parent = |process: &Process| {
        // Windows keeps a dead parent's id, which a younger process may since have been given.
        table::one(process.parent).filter(|parent| parent.started <= process.started)
    };
    let line = std::iter::successors(table::one(std::process::id()), parent);
    line.skip(1).take(256).map(|process| process.pid).collect()
}

/// How many programs stand between that process and the one that ran this one, shells aside. `None`
/// if this one does not descend from it.
pub fn depth_below(pid: u32) -> Option<u32> {
    let above = std::iter::successors(table::one(std::process::id()), |it| table::one(it.parent));
    let mut depth = 0;
    for process in above.skip(1).take(256) {
        if process.pid == pid {
            return Some(depth);
        }
        // A fork that has not become another program is still the same one.
        let is_fork = || table::arguments(process.pid) == table::arguments(process.parent);
        depth += u32::from(!process.is_shell() && !is_fork());
    }
    None
}

/// What has been started below a process since a time, in milliseconds since 1970, and still runs:
/// the uppermost of each line that is no shell, with its arguments.
pub fn started_below(pid: u32, since: u64) -> Vec<(u32, Vec<String>)> {
    let (all, _) = with_descendants(table::all(), |process| process.parent == pid);
    let since = table::start_mark(since);
    let has_child = |process: &Process| all.iter().any(|other| other.parent == process.pid);
    let counts =
        |it: &&Process| it.started >= since && !it.zombie && !(it.is_shell() && has_child(it));
    let counted: HashSet<u32> = all.iter().filter(counts).map(|process| process.pid).collect();
    let (_, mut below) = with_descendants(all, |process| counted.contains(&process.parent));
    below.retain(|process| counted.contains(&process.pid));
    below.into_iter().map(|process| (process.pid, table::arguments(process.pid))).collect()
}

/// The TCP ports on which the descendants of these processes listen, in order.
pub fn ports_below(pids: &[u32]) -> Vec<u16> {
    let descendants = || {
        let (below, _) = with_descendants(table::all(), |process| pids.contains(&process.parent));
        below.into_iter().map(|process| process.pid).collect()
    };
    let mut ports = if pids.is_empty() { Vec::new() } else { ports::of(descendants) };
    ports.sort_unstable();
    ports.dedup();
    ports
}

/// The processes that `is_root` picks, and all that descend from them.
fn with_descendants(
    processes: Vec<Process>,
    is_root: impl Fn(&Process) -> bool,
) -> (Vec<Process>, Vec<Process>) {
    let (mut picked, mut rest): (Vec<_>, Vec<_>) = processes.into_iter().partition(is_root);
    let mut generation = 0..picked.len();
    while !generation.is_empty() {
        let parents: HashMap<u32, u64> =
            picked[generation.clone()].iter().map(Process::identity).collect();
        // On Windows, an older process is the child of an earlier one with the same number.
        let is_child =
            |it: &mut Process| parents.get(&it.parent).is_some_and(|&since| since <= it.started);
        picked.extend(rest.extract_if(.., is_child));
        generation = generation.end..picked.len();
    }
    (picked, rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_orphan_of_an_earlier_process_with_the_same_id_is_no_descendant() {
        let process = |(pid, parent, started)| Process {
            pid,
            parent,
            started,
            name: String::new(),
            zombie: false,
        };
        let all = [(8, 4, 20), (12, 8, 20), (16, 8, 10), (20, 12, 30)].map(process);
        let (below, _) = with_descendants(all.into(), |it| it.pid == 8);
        assert_eq!(below.iter().map(|it| it.pid).collect::<Vec<_>>(), [8, 12, 20]);
    }
}
