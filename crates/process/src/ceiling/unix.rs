//! A cgroup v2 beside this process's own, which needs the one above to be the user's, as under a
//! systemd user session. macOS has nothing of the kind.

use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::fs::Access;

use super::Height;

const ROOT: &str = "/sys/fs/cgroup";
/// A cgroup counts threads, of which a runtime or a browser has dozens in each process.
const THREADS_EACH: u64 = 64;

/// It is lifted when this is dropped.
pub struct Ceiling {
    group: PathBuf,
    kills_before: u64,
}

pub fn mechanism() -> Option<&'static str> {
    parent_group().map(|_| "cgroup v2")
}

fn own_group() -> Option<PathBuf> {
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    let own = groups.lines().find_map(|line| line.strip_prefix("0::/"));
    Some(Path::new(ROOT).join(own.filter(|own| !own.is_empty())?))
}

fn parent_group() -> Option<PathBuf> {
    let parent = own_group()?.parent()?.to_owned();
    let controllers = fs::read_to_string(parent.join("cgroup.subtree_control")).ok()?;
    let has = |name| controllers.split_whitespace().any(|it| it == name);
    let is_ours = rustix::fs::access(parent.join("cgroup.procs"), Access::WRITE_OK).is_ok();
    (is_ours && has("memory") && has("pids")).then_some(parent)
}

impl Ceiling {
    /// `None` where the system offers none.
    pub fn new(name: &str, height: Height) -> io::Result<Option<Self>> {
        let Some(parent) = parent_group() else { return Ok(None) };
        let mut ceiling = Self { group: parent.join(format!("berth-{name}")), kills_before: 0 };
        fs::create_dir_all(&ceiling.group)?;
        ceiling.kills_before = ceiling.kills();
        ceiling.set(height).map(|()| Some(ceiling))
    }

    fn set(&self, Height { memory, processes }: Height) -> io::Result<()> {
        let text = |limit: Option<u64>| limit.map_or("max".to_owned(), |limit| limit.to_string());
        fs::write(self.group.join("memory.max"), text(memory))?;
        // Or a runaway would fill the swap instead. A kernel without swap has no such file.
        let swap = self.group.join("memory.swap.max");
        swap.exists().then(|| fs::write(&swap, text(memory.map(|_| 0)))).transpose()?;
        fs::write(self.group.join("pids.max"), text(processes.map(|count| count * THREADS_EACH)))
    }

    /// Their later children are under it from the start.
    pub fn enclose(&mut self, _host: u32, pids: &[u32]) -> io::Result<()> {
        let file = self.group.join("cgroup.procs");
        let listed = fs::read_to_string(&file)?;
        let within: std::collections::HashSet<&str> = listed.lines().collect();
        let mut outside =
            pids.iter().map(u32::to_string).filter(|pid| !within.contains(pid.as_str()));
        outside.try_for_each(|pid| move_into(&self.group, &pid))
    }

    /// Whether, since this was last asked, the system has killed a process for its memory, which a
    /// sample then no longer shows.
    pub fn has_killed(&mut self) -> bool {
        let kills = self.kills();
        kills > std::mem::replace(&mut self.kills_before, kills)
    }

    fn kills(&self) -> u64 {
        let events = fs::read_to_string(self.group.join("memory.events")).unwrap_or_default();
        events.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok()).unwrap_or(0)
    }
}

/// Unless it has ended.
fn move_into(group: &Path, pid: &str) -> io::Result<()> {
    match fs::write(group.join("cgroup.procs"), pid) {
        Err(cause) if cause.raw_os_error() == Some(libc::ESRCH) => Ok(()),
        moved => moved,
    }
}

impl Drop for Ceiling {
    /// Only an empty group can be removed.
    fn drop(&mut self) {
        let remove = || {
            let own = own_group().ok_or(io::ErrorKind::NotFound)?;
            fs::read_to_string(self.group.join("cgroup.procs"))?
                .lines()
                .try_for_each(|pid| move_into(&own, pid))?;
            fs::remove_dir(&self.group)
        };
        let lifted = remove().or_else(|_| self.set(Height::NONE));
        if let Err(cause) = lifted {
            eprintln!("could not lift the limits of {}: {cause}", self.group.display());
        }
    }
}
