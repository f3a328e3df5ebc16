//! What has happened unasked that the user should know of. The list lives in memory, so that a
//! database which cannot be written can be on it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use berth_protocol::api::{Event, Incident, IncidentKind};
use berth_protocol::{Backoff, Result, clock};
use tokio::sync::Notify;

use crate::notifications::Notification;
use crate::store::window_state;
use crate::{Core, locked};

const SAVED: &str = "incidents";
const KEPT: usize = 100;
const MAX_TEXT: usize = 1000;
const FIRST_RETRY: Duration = Duration::from_secs(1);
const LONGEST_RETRY: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Incidents {
    /// Newest first.
    list: Mutex<Vec<Incident>>,
    unsaved: Notify,
}

pub struct Report(Incident);

impl Report {
    pub fn new(kind: IncidentKind, text: String) -> Self {
        let (text, at) = (text.chars().take(MAX_TEXT).collect(), clock::now());
        Self(Incident {
            kind,
            text,
            task: None,
            session: None,
            at,
            count: 1,
            is_seen: false,
            machine: None,
        })
    }

    pub fn of_session(self, id: &str) -> Self {
        Self(Incident { session: Some(id.to_owned()), ..self.0 })
    }

    pub fn of_task(self, task: Option<String>) -> Self {
        Self(Incident { task, ..self.0 })
    }
}

/// Before anything is reported. A list that cannot be read is no reason not to start.
pub async fn recall(core: &Core) {
    let saved = core.store.call(|db| window_state::get(db, SAVED)).await;
    *locked(&core.incidents.list) = saved.ok().flatten().unwrap_or_default();
}

/// One that repeats before it has been seen is only counted.
pub async fn report(core: &Core, Report(mut incident): Report) {
    {
        let mut list = locked(&core.incidents.list);
        match list.iter().position(|it| !it.is_seen && it.text == incident.text) {
            Some(same) => incident.count += list.remove(same).count,
            None => notify(core, &incident),
        }
        list.insert(0, incident);
        list.truncate(KEPT);
    }
    save_and_announce(core).await;
}

fn notify(core: &Core, Incident { kind, text, session, .. }: &Incident) {
    tracing::warn!("{kind:?}: {text}");
    let title = match kind {
        IncidentKind::StorageFailed => "Berth cannot save",
        IncidentKind::DatabaseRestored => "Berth has restored its database",
        IncidentKind::TaskStopped => "A task was stopped",
        IncidentKind::LaunchesHalted => "The queue needs you",
        _ => return,
    };
    core.notifier.post(Notification {
        title: title.to_owned(),
        body: text.clone(),
        session: session.clone(),
    });
}

pub fn list(core: &Core) -> Vec<Incident> {
    locked(&core.incidents.list).clone()
}

pub async fn see(core: &Core) -> Result<()> {
    let see = |it: &mut Incident| !std::mem::replace(&mut it.is_seen, true);
    if locked(&core.incidents.list).iter_mut().map(see).filter(|&was_new| was_new).count() > 0 {
        save_and_announce(core).await;
    }
    Ok(())
}

async fn save_and_announce(core: &Core) {
    if save(core).await.is_err() {
        core.incidents.unsaved.notify_one();
    }
    core.announce(Event::IncidentsChanged);
}

async fn save(core: &Core) -> Result<()> {
    let list = list(core);
    core.store.call(move |db| window_state::set(db, SAVED, &list)).await.map(drop)
}

/// Runs for as long as the core does.
pub async fn keep_saving(core: Arc<Core>) {
    loop {
        core.incidents.unsaved.notified().await;
        let mut backoff = Backoff::new(FIRST_RETRY, LONGEST_RETRY);
        while save(&core).await.is_err() {
            backoff.pause().await;
        }
    }
}

/// Runs for as long as the core does.
pub async fn keep_reporting_storage(core: Arc<Core>) {
    let mut trouble = core.store.condition.trouble.subscribe();
    loop {
        let error = trouble.borrow_and_update().clone();
        if let Some(error) = error {
            let text = format!(
                "Berth could not save, because {}. Agents carry on, and what they do is counted once it can. {}",
                error.message, error.remedy
            );
            report(&core, Report::new(IncidentKind::StorageFailed, text)).await;
        }
        if trouble.changed().await.is_err() {
            return;
        }
    }
}
