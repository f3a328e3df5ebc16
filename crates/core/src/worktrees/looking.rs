//! Keeping the status fresh of the tasks that are on some screen, and of no others.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use berth_protocol::api::{Event, WorktreeStatus};
use berth_protocol::{Error, ErrorKind, Result};
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout};

use super::allowance::Allowance;
use crate::tasks::Site;
use crate::{Caller, Core, locked, logging};

/// A grid shows a few dozen.
const MAX_TASKS: usize = 1000;
/// An edit deep in a worktree sends no event, so a task is also polled: soon after a change, and
/// ever less often without one.
const FIRST_POLL: Duration = Duration::from_secs(1);
const LAST_POLL: Duration = Duration::from_secs(16);
/// However many events come, a look is followed by a rest this many times as long.
const REST_FACTOR: u32 = 3;
const SHORTEST_REST: Duration = Duration::from_millis(100);
/// Walking down the list of tasks is no reason to walk their folders.
const GLANCE: Duration = Duration::from_millis(60);

#[derive(Default)]
pub struct Lookers {
    /// Each connection's own list, pruned as they go.
    lists: Mutex<Vec<Weak<Mutex<Vec<String>>>>>,
    /// An entry goes when its task is on no list.
    tasks: Mutex<HashMap<String, Arc<Looker>>>,
}

#[derive(Default)]
struct Looker {
    wake: Notify,
    status: watch::Sender<Option<WorktreeStatus>>,
}

impl Lookers {
    /// Something may have changed. That costs nothing unless the task is on a screen.
    pub fn wake(&self, task: &str) {
        locked(&self.tasks).get(task).inspect(|looker| looker.wake.notify_one());
    }

    pub fn wake_all(&self) {
        locked(&self.tasks).values().for_each(|looker| looker.wake.notify_one());
    }

    fn is_listed(&self, task: &str) -> bool {
        let has_it = |list: Arc<Mutex<Vec<String>>>| locked(&list).iter().any(|id| id == task);
        locked(&self.lists).iter().filter_map(Weak::upgrade).any(has_it)
    }
}

pub async fn look_at(core: &Arc<Core>, caller: &Caller, tasks: Vec<String>) -> Result<()> {
    if tasks.len() > MAX_TASKS {
        let message = format!("{} tasks are over the limit of {MAX_TASKS}", tasks.len());
        return Err(Error::new(ErrorKind::Limit, message, "Name those that are in view."));
    }
    let (own, mut lists) = (Arc::downgrade(&caller.looking_at), locked(&core.lookers.lists));
    lists.retain(|list| list.strong_count() > 0 && !list.ptr_eq(&own));
    lists.push(own);
    locked(&caller.looking_at).clone_from(&tasks);
    core.lookers.wake_all();
    for task in tasks {
        locked(&core.lookers.tasks).entry(task.clone()).or_insert_with(|| {
            let looker = Arc::<Looker>::default();
            tokio::spawn(keep_looking(core.clone(), caller.detached(), task, looker.clone()));
            looker
        });
    }
    Ok(())
}

async fn keep_looking(core: Arc<Core>, caller: Caller, task: String, looker: Arc<Looker>) {
    let (mut poll, mut allowance) = (FIRST_POLL, Allowance::default());
    sleep(GLANCE).await;
    while core.lookers.is_listed(&task) {
        let began = Instant::now();
        let has_changed = look(&core, &caller, &task, &looker, &mut allowance).await;
        sleep(SHORTEST_REST.max(began.elapsed() * REST_FACTOR)).await;
        let is_woken = timeout(poll, looker.wake.notified()).await.is_ok();
        poll = if has_changed || is_woken { FIRST_POLL } else { LAST_POLL.min(poll * 2) };
    }
    locked(&core.lookers.tasks).remove(&task);
}

/// Returns whether anything has changed.
async fn look(
    core: &Core,
    caller: &Caller,
    task: &str,
    looker: &Looker,
    allowance: &mut Allowance,
) -> bool {
    let last = looker.status.borrow().clone();
    let site = Site::of(core, caller, task).await;
    let status = match &site {
        Ok(site) => super::status::read(core, site, last.as_ref()).await,
        Err(error) => Err(error.clone()),
    };
    let failed = |error| (WorktreeStatus { error: Some(error), ..Default::default() }, Vec::new());
    let (status, written) = status.unwrap_or_else(failed);
    if last.as_ref() == Some(&status) {
        return false;
    }
    let has_new_files =
        status.git.is_some() && last.is_none_or(|last| last.revision != status.revision);
    looker.status.send_replace(Some(status));
    core.announce(Event::WorktreeChanged);
    let is_wanted = has_new_files && core.lookers.is_listed(task) && allowance.spend(written);
    if let Some(site) = site.ok().filter(|_| is_wanted) {
        logging::failure("counting a task's changes", super::survey_now(core, &site).await);
    }
    true
}

pub async fn status(core: &Core, caller: &Caller, wanted: &str) -> Result<WorktreeStatus> {
    let is_own = locked(&caller.looking_at).iter().any(|id| id == wanted);
    let kept =
        locked(&core.lookers.tasks).get(wanted).filter(|_| is_own).map(|it| it.status.subscribe());
    if let Some(mut kept) = kept
        && let Ok(Some(status)) = kept.wait_for(Option::is_some).await.map(|status| status.clone())
    {
        return Ok(status);
    }
    super::status::read(core, &Site::of(core, caller, wanted).await?, None)
        .await
        .map(|(status, _)| status)
}
