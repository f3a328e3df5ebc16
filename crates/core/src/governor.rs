//! Stopping a task that passes its limits. Nothing is sampled while none is set.
//!
//! Samples decide, so that the whole task is stopped in order and named. Where the system can hold
//! processes under a ceiling, one a little above the limit protects the machine between samples.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use berth_process::blocking;
use berth_process::ceiling::{Ceiling, Height};
use berth_process::load::{Process, Table};
use berth_protocol::Result;
use berth_protocol::api::{Event, IncidentKind, LimitSettings};
use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::incidents::{self, Report};
use crate::launches::MEGABYTE;
use crate::store::sessions::Hosted;
use crate::{Core, logging, sessions, store};

const INTERVAL: Duration = Duration::from_secs(1);
/// Then what is resident is no upper bound: most of a runaway's memory may not be.
const MEMORY_IS_COMPRESSED: bool = cfg!(target_os = "macos");

/// By task.
type Hosts = HashMap<String, Vec<Hosted>>;

#[derive(Default)]
struct Governor {
    /// By task, for as long as it has a host.
    ceilings: HashMap<String, (Height, Option<Ceiling>)>,
}

/// Runs for as long as the core does.
pub async fn keep_governing(core: Arc<Core>) {
    let (mut governor, mut stopping) = (Governor::default(), HashMap::new());
    loop {
        let mut events = core.events.subscribe();
        let limits = limits_of(&core.settings.get().limits);
        let mut hosts =
            if limits == Height::NONE { Hosts::new() } else { hosts_by_task(&core).await };
        if limits == Height::NONE || hosts.is_empty() && governor.ceilings.is_empty() {
            governor = Governor::default();
            let matters = |event| match event {
                Ok(Event::SessionsChanged) => limits != Height::NONE,
                event => matches!(event, Ok(Event::SettingsChanged) | Err(_)),
            };
            while !matters(events.recv().await) {}
            continue;
        }
        stopping.retain(|_, stop: &mut tokio::task::JoinHandle<()>| !stop.is_finished());
        let breaches;
        (governor, hosts, breaches) = blocking(move || {
            let breaches = governor.sample(&hosts, limits);
            (governor, hosts, breaches)
        })
        .await;
        for (task, breach) in breaches {
            let sessions = hosts.remove(&task).unwrap_or_default();
            stopping
                .entry(task.clone())
                .or_insert_with(|| tokio::spawn(stop(core.clone(), task, sessions, breach)));
        }
        sleep(INTERVAL).await;
    }
}

fn limits_of(LimitSettings { task_memory_mb, task_processes, .. }: &LimitSettings) -> Height {
    let memory = task_memory_mb.map(|megabytes| u64::from(megabytes.get()) * MEGABYTE);
    Height { memory, processes: task_processes.map(|count| count.get().into()) }
}

async fn hosts_by_task(core: &Core) -> Hosts {
    let mut hosts = Hosts::new();
    for hosted in core.store.call(store::sessions::hosted).await.unwrap_or_default() {
        if let Some(task) = hosted.task.clone() {
            hosts.entry(task).or_default().push(hosted);
        }
    }
    hosts
}

impl Governor {
    /// The tasks that are over a limit, each with what completes "it was stopped because ...".
    fn sample(&mut self, hosts: &Hosts, limits: Height) -> Vec<(String, String)> {
        let above = |limit: Option<u64>| limit.map(|limit| limit + limit / 4 + 1);
        let height = Height { memory: above(limits.memory), processes: above(limits.processes) };
        let (table, mut breaches) = (Table::read(), Vec::new());
        // The system may have killed a task's only process, and its host has gone with that.
        let lifted =
            self.ceilings.extract_if(|task, (own, _)| !hosts.contains_key(task) || *own != height);
        for (task, (_, mut ceiling)) in lifted {
            let has_killed = ceiling.as_mut().is_some_and(Ceiling::has_killed);
            breaches.extend(breach(&[], limits, has_killed).map(|it| (task, it)));
        }
        for (task, hosts) in hosts {
            let trees: Vec<_> =
                hosts.iter().map(|it| (it.host_pid, table.below(it.host_pid))).collect();
            let has_killed = self.enclose(task, height, &trees);
            let processes: Vec<&Process> = trees.into_iter().flat_map(|(_, tree)| tree).collect();
            breaches.extend(breach(&processes, limits, has_killed).map(|it| (task.clone(), it)));
        }
        breaches
    }

    /// Returns whether the system has killed any of them. After a failure, samples alone must do.
    fn enclose(&mut self, task: &str, height: Height, trees: &[(u32, Vec<&Process>)]) -> bool {
        let failed = |cause: std::io::Error| tracing::warn!("no ceiling for a task: {cause}");
        let make = || (height, Ceiling::new(task, height).map_err(failed).ok().flatten());
        let (_, slot) = self.ceilings.entry(task.to_owned()).or_insert_with(make);
        let Some(ceiling) = slot else { return false };
        let enclosed = trees.iter().try_for_each(|(host, tree)| {
            ceiling.enclose(*host, &Vec::from_iter(tree.iter().map(|process| process.pid)))
        });
        slot.take_if(|_| enclosed.map_err(failed).is_err());
        slot.as_mut().is_some_and(Ceiling::has_killed)
    }
}

fn breach(processes: &[&Process], limits: Height, has_killed: bool) -> Option<String> {
    let count = processes.len() as u64;
    if let Some(limit) = limits.processes.filter(|&limit| count > limit) {
        return Some(format!(
            "it ran {count} processes, over the limit of {limit} (`limits.task_processes`)"
        ));
    }
    let limit = limits.memory?;
    let over = format!("over the limit of {} MB (`limits.task_memory_mb`)", limit / MEGABYTE);
    if has_killed {
        return Some(format!("its memory went {over}"));
    }
    let sum =
        |measure: fn(&Process) -> u64| Some(processes.iter().copied().map(measure).sum::<u64>());
    let used = sum(|it| it.resident)
        .filter(|&most| most > limit || MEMORY_IS_COMPRESSED)
        .and_then(|_| sum(Process::memory));
    used.filter(|&used| used > limit)
        .map(|used| format!("it used {} MB of memory, {over}", used.div_ceil(MEGABYTE)))
}

/// Its tabs stay, so its output can be read and its agents resumed.
async fn stop(core: Arc<Core>, task: String, hosts: Vec<Hosted>, breach: String) {
    let ending = JoinSet::from_iter(hosts.iter().map(|hosted| {
        let (core, id) = (core.clone(), hosted.session.clone());
        async move { sessions::end(&core, &id).await }
    }));
    logging::failure("naming a task that was stopped", tell(&core, task, hosts, &breach).await);
    ending.join_all().await.into_iter().for_each(|it| logging::failure("stopping a task", it));
}

async fn tell(core: &Core, id: String, hosts: Vec<Hosted>, breach: &str) -> Result<()> {
    let task = crate::tasks::find(core, &id).await?;
    let text = format!(
        "The task `{}` was stopped, because {breach}. Its files and output are as it left them.",
        task.name
    );
    incidents::report(core, Report::new(IncidentKind::TaskStopped, text).of_task(Some(task.id)))
        .await;
    let notes = [format!("Its sessions were stopped, because {breach}.")];
    let record = move |db: &_| {
        hosts.iter().try_for_each(|it| store::sessions::mark_over_limit(db, &it.session))?;
        store::tasks::set_notes(db, &id, &notes)
    };
    core.store.call(record).await?;
    core.announce(Event::TasksChanged);
    Ok(())
}
