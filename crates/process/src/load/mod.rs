//! What processes and the machine use. Every call here reads afresh, blocks, and keeps nothing.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "other.rs")]
mod os;

use std::collections::HashMap;
use std::path::Path;

use sysinfo::{
    MemoryRefreshKind, Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System,
    UpdateKind,
};

pub use self::os::own_threads;

#[derive(Clone)]
pub struct Process {
    pub pid: u32,
    pub name: String,
    /// Counts a shared page in full, so a sum of these is too high.
    pub resident: u64,
    /// Since it started.
    pub cpu_ms: u64,
    /// Empty unless the table was read with it.
    environment: Vec<std::ffi::OsString>,
}

impl Process {
    /// In bytes, with its share of shared pages where the system tells. That takes far longer.
    pub fn memory(&self) -> u64 {
        os::proportional_memory(self.pid).unwrap_or(self.resident)
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.environment.iter().find_map(|it| it.to_str()?.strip_prefix(name)?.strip_prefix('='))
    }
}

#[derive(Default)]
pub struct Table {
    processes: HashMap<u32, Process>,
    children: HashMap<u32, Vec<u32>>,
}

impl Table {
    pub fn read() -> Self {
        Self::read_with(ProcessRefreshKind::nothing())
    }

    pub fn with_environments() -> Self {
        Self::read_with(ProcessRefreshKind::nothing().with_environ(UpdateKind::Always))
    }

    fn read_with(wanted: ProcessRefreshKind) -> Self {
        let (Ok(mut system), mut table) = (System::new(), Self::default()) else {
            return Self::default();
        };
        let wanted = wanted.with_memory().with_cpu().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        for found in system.processes().values().filter(|it| it.status() != ProcessStatus::Zombie) {
            let process = Process {
                pid: found.pid().as_u32(),
                name: found.name().to_string_lossy().into_owned(),
                resident: found.memory(),
                cpu_ms: found.accumulated_cpu_time(),
                environment: found.environ().to_vec(),
            };
            table
                .children
                .entry(found.parent().map_or(0, Pid::as_u32))
                .or_default()
                .push(process.pid);
            table.processes.insert(process.pid, process);
        }
        table
    }

    pub fn get(&self, pid: u32) -> Option<&Process> {
        self.processes.get(&pid)
    }

    pub fn all(&self) -> impl Iterator<Item = &Process> {
        self.processes.values()
    }

    pub fn children(&self, pid: u32) -> impl Iterator<Item = &Process> {
        self.children.get(&pid).into_iter().flatten().filter_map(|&child| self.get(child))
    }

    /// Its descendants, without itself.
    pub fn below(&self, pid: u32) -> Vec<&Process> {
        let (mut found, mut next) = (Vec::from_iter(self.children(pid)), 0);
        // Windows keeps a dead parent's id, so the line of parents can be a circle.
        while let Some(parent) = found.get(next).map(|process| process.pid) {
            found.extend(self.children(parent).filter(|child| child.pid != pid));
            next += 1;
        }
        found
    }
}

pub fn own_descriptors() -> Option<u64> {
    let (mut system, own) = (System::new().ok()?, Pid::from_u32(std::process::id()));
    let wanted = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, wanted);
    system.process(own)?.open_files().map(|count| count as u64)
}

/// All of it, and what programs can still have, in bytes. In a container, that container's.
pub fn machine_memory() -> Option<(u64, u64)> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let (total, free) =
        (Some(system.total_memory()).filter(|&it| it > 0)?, system.available_memory());
    // The container's own figure for what is free counts its file cache as used.
    Some(match system.cgroup_limits().filter(|limits| limits.total_memory < total) {
        Some(it) => (it.total_memory, free.min(it.total_memory.saturating_sub(it.rss))),
        None => (total, free),
    })
}

/// In bytes, on the disk that this path is on or would be on.
pub fn free_disk(path: &Path) -> Option<u64> {
    path.ancestors().find_map(|folder| fs4::available_space(folder).ok())
}

/// Without reading the table, where the system allows.
pub fn own_memory() -> Option<u64> {
    os::proportional_memory(std::process::id())
}
