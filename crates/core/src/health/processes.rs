//! The processes of each task, and those that have outlived their session.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use berth_process::blocking;
use berth_process::load::{Process, Table};
use berth_process::tree::{self, Spare};
use berth_protocol::api::{Stray, Task, TaskLoad};
use berth_protocol::host::SESSION_VARIABLE;
use berth_protocol::{Error, ErrorKind, Result, StopReport};
use tokio::time::{Instant, sleep};

use crate::store::sessions::Hosted;
use crate::{Core, store};

/// Processor time is counted in ticks of 10 ms.
const BETWEEN_SAMPLES: Duration = Duration::from_millis(250);

pub async fn read(core: &Core, open: &[Task]) -> Result<(Vec<TaskLoad>, Vec<Stray>)> {
    let hosts = core.store.call(store::sessions::hosted).await?;
    let (before, began) = (blocking(Table::read).await, Instant::now());
    sleep(BETWEEN_SAMPLES).await;
    let (table, passed) = (Arc::new(blocking(Table::with_environments).await), began.elapsed());
    let mut owners: Vec<_> =
        open.iter().map(|task| (Some(task.id.clone()), task.name.clone())).collect();
    owners.extend(
        hosts.iter().any(|it| it.task.is_none()).then(|| (None, "Other sessions".to_owned())),
    );
    let strays = strays(core, table.clone()).await;
    let load = move |(task, name): (Option<String>, String)| {
        let below = |hosted: &Hosted| table.below(hosted.host_pid);
        let processes: Vec<&Process> =
            hosts.iter().filter(|it| it.task == task).flat_map(below).collect();
        let spent =
            |it: &&Process| it.cpu_ms.saturating_sub(before.get(it.pid).map_or(0, |it| it.cpu_ms));
        let cpu_percent =
            processes.iter().map(spent).sum::<u64>() as f32 / passed.as_secs_f32() / 10.0;
        let memory = processes.iter().map(|it| it.memory()).sum();
        TaskLoad { task, name, processes: processes.len() as u32, memory, cpu_percent }
    };
    Ok((blocking(move || owners.into_iter().map(load).collect()).await, strays))
}

/// A session's `PATH` tells this Berth's from another's, even once its record has expired. The
/// hosts are listed after the table was read, so a new session's processes are never strays.
async fn strays(core: &Core, table: Arc<Table>) -> Vec<Stray> {
    let live: HashSet<String> = core.hosts.ids().into_iter().collect();
    let (ours, spare) =
        (core.home.current_binaries(), Spare::with_defaults(&core.settings.get().stop.spare));
    let stray = move |process: &Process| {
        let session = process.variable(SESSION_VARIABLE).filter(|id| !live.contains(*id))?;
        let is_ours = std::env::split_paths(process.variable("PATH")?).any(|folder| folder == ours);
        (is_ours && tree::is_running(process.pid)).then(|| Stray {
            pid: process.pid,
            name: process.name.clone(),
            session: session.to_owned(),
            memory: process.memory(),
            is_shared: spare.covers(process.pid, &process.name),
        })
    };
    let mut strays: Vec<Stray> = blocking(move || table.all().filter_map(stray).collect()).await;
    strays.sort_by_key(|stray| stray.pid);
    strays
}

pub async fn end_stray(core: &Core, pid: u32) -> Result<StopReport> {
    let table = Arc::new(blocking(Table::with_environments).await);
    // The window that asks may itself have been opened from a session, and so may this core.
    let is_above_us = tree::ancestors().contains(&pid);
    if is_above_us || strays(core, table).await.iter().all(|stray| stray.pid != pid) {
        let message = format!("process {pid} is no stray of Berth's");
        return Err(Error::new(
            ErrorKind::NotFound,
            message,
            "It may have ended. `berth doctor` lists them.",
        ));
    }
    tree::stop_from(pid).await.map_err(|cause| {
        Error::new(
            ErrorKind::Launch,
            format!("process {pid} could not be ended: {cause}"),
            "End it with the system's own tools.",
        )
    })
}
