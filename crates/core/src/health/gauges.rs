//! What Berth itself uses, against what it should.

use berth_process::load::{self, Process, Table};
use berth_process::{blocking, files};
use berth_protocol::api::{Gauge, Resource};
use berth_protocol::{Home, Lock, Result};

use crate::launches::MEGABYTE;
use crate::store::jobs::{self as rows, Figures};
use crate::{Core, store};

const MIB: u64 = 1 << 20;

pub async fn read(core: &Core, tasks: usize) -> Result<Vec<Gauge>> {
    let (figures, trends) = (own_figures(core).await?, core.store.call(rows::trends).await?);
    let (sessions, tasks) = (core.hosts.ids().len() as u64, tasks as u64);
    let log = u64::from(core.settings.get().upkeep.log_mb.get()) * MEGABYTE;
    let bounds = [
        (
            Resource::CoreMemory,
            "Core memory",
            true,
            40 * MIB + sessions.saturating_sub(25) * MIB / 4,
        ),
        (Resource::HostMemory, "Hosts' memory", true, sessions.max(1) * 16 * MIB),
        (Resource::WindowMemory, "Window memory", true, 1024 * MIB),
        (Resource::Descriptors, "Descriptors", false, 100 + 4 * sessions),
        (Resource::Threads, "Threads", false, 40 + sessions),
        (Resource::Watches, "Watches", false, 10 + 5 * tasks),
        (Resource::Timers, "Timers and waits", false, 100 + 4 * (sessions + tasks)),
        (Resource::Rows, "Rows", false, 500_000),
        (Resource::Database, "Database", true, 4096 * MIB),
        (Resource::Disk, "State on disk", true, 16_384 * MIB),
        (Resource::Logs, "Logs", true, 7 * log),
    ];
    let gauge = |(resource, title, is_bytes, bound): (Resource, &str, bool, u64)| Gauge {
        resource,
        title: title.to_owned(),
        is_bytes,
        value: figures.get(&resource).copied(),
        bound,
        trend: trends.iter().filter_map(|(at, then)| Some((*at, *then.get(&resource)?))).collect(),
    };
    Ok(bounds.map(gauge).into())
}

pub async fn own_figures(core: &Core) -> Result<Figures> {
    let (hosts, home) = (core.store.call(store::sessions::host_pids).await?, core.home.clone());
    let timers = tokio::runtime::Handle::current().metrics().num_alive_tasks() as u64;
    let rows = core.store.call(rows::count_rows).await?;
    let mut figures = blocking(move || measure(&home, &hosts)).await;
    figures.extend([
        (Resource::Watches, core.watches.count() as u64),
        (Resource::Timers, timers),
        (Resource::Rows, rows),
    ]);
    Ok(figures)
}

fn measure(home: &Home, hosts: &[u32]) -> Figures {
    // Before the table is read, which takes some of each for a moment.
    let (descriptors, threads) = (load::own_descriptors(), load::own_threads());
    let (own, table) = (load::own_memory(), Table::read());
    let memory = |pid: u32| table.get(pid).map(Process::memory);
    let window = window_pid(home)
        .and_then(|pid| Some(memory(pid)? + table.children(pid).map(Process::memory).sum::<u64>()));
    let database = ["db", "db-wal"].map(|kind| files::size(&home.database().with_extension(kind)));
    let figures = [
        (Resource::CoreMemory, own.or_else(|| memory(std::process::id()))),
        (Resource::HostMemory, Some(hosts.iter().filter_map(|&pid| memory(pid)).sum())),
        (Resource::WindowMemory, window),
        (Resource::Descriptors, descriptors),
        (Resource::Threads, threads),
        (Resource::Database, Some(database.iter().sum())),
        (Resource::Disk, Some(state_size(home))),
        (Resource::Logs, Some(files::size(&home.logs()))),
    ];
    figures.into_iter().filter_map(|(resource, value)| Some((resource, value?))).collect()
}

fn window_pid(home: &Home) -> Option<u32> {
    Lock::is_held(&home.window_lock()).ok().filter(|&is_open| is_open)?;
    std::fs::read_to_string(home.window_record()).ok()?.parse().ok()
}

fn state_size(home: &Home) -> u64 {
    let worktrees = [home.worktrees(), home.removed(), home.checks()];
    let entries = home.state().read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    entries.filter(|path| !worktrees.contains(path)).map(|path| files::size(&path)).sum()
}
