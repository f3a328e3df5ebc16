//! The one way in which a session's machine and its prompts change.

use std::sync::Arc;

use berth_acp::Order;
use berth_protocol::Result;
use berth_protocol::api::{AgentState, Event, PromptState, Session, Settings, TurnEnd};
use berth_protocol::clock;
use berth_protocol::host::Control;
use rusqlite::Connection;
use serde_json::Value;

use super::machine::{Effect, Fate, Machine, World};
use crate::notifications::Notification;
use crate::store::activity::{self as rows, Saved};
use crate::store::{self, Stored, prompts};
use crate::{Core, conversations, sessions, turns};

const CONTINUATION: &str = "The rate limit has reset. Please go on from where you stopped.";

/// A change under way, within its transaction.
pub struct Step<'a> {
    pub db: &'a Connection,
    pub id: &'a str,
    pub saved: Saved,
    pub world: World,
    pub settings: Arc<Settings>,
    /// Whoever changes a prompt says so.
    pub has_changed_prompts: bool,
    aftermath: Aftermath,
}

/// What is to be done once the transaction is committed.
#[derive(Default)]
struct Aftermath {
    events: Vec<Event>,
    is_news: bool,
    released: Vec<u64>,
    /// For a bridge.
    verdict: Option<TurnEnd>,
    notification: Option<Notification>,
    /// The task, if it keeps a history.
    task: Option<String>,
    /// A snapshot is due, for which the hooks of these entries wait.
    snapshot: Option<Vec<u64>>,
}

pub async fn change<T: Send + 'static>(
    core: &Core,
    id: &str,
    work: impl FnOnce(&mut Step) -> Stored<T> + Send + 'static,
) -> Result<T> {
    let (session, settings, is_watched) =
        (id.to_owned(), core.settings.get(), core.watched.has(id));
    let transaction = move |db: &Connection| {
        let before = rows::get(db, &session)?;
        let mut step = Step::new(db, &session, before.clone(), settings, is_watched)?;
        let value = work(&mut step)?;
        Ok((value, step.finish(&before)?))
    };
    let (value, aftermath) = core.store.call(transaction).await?;
    aftermath.events.into_iter().for_each(|event| core.announce(event));
    aftermath.notification.into_iter().for_each(|notification| core.notifier.post(notification));
    for entry in aftermath.released {
        sessions::tell_host_unheeded(core, id, Control::Answer { entry, reply: Value::Null });
    }
    if let Some(end) = aftermath.verdict {
        sessions::tell_host_unheeded(core, id, conversations::order(&Order::Verdict { end }));
    }
    match (aftermath.task, aftermath.snapshot) {
        (Some(task), Some(hooks)) => turns::record_soon(core, task, id, hooks),
        (Some(task), None) => core.lookers.wake(&task),
        (None, _) => {}
    }
    if aftermath.is_news {
        core.attendants.wake(id);
    }
    Ok(value)
}

/// Gives a new session its machine, in the transaction that makes its row.
pub fn begin(db: &Connection, id: &str, machine: Machine, settings: Arc<Settings>) -> Stored<()> {
    let before = rows::get(db, id)?;
    Step::new(db, id, Saved { machine, ..before.clone() }, settings, false)?
        .finish(&before)
        .map(drop)
}

impl<'a> Step<'a> {
    fn new(
        db: &'a Connection,
        id: &'a str,
        saved: Saved,
        settings: Arc<Settings>,
        is_watched: bool,
    ) -> Stored<Self> {
        let world = World {
            now: clock::now(),
            stall_ms: u64::from(settings.supervision.stall_seconds.get()) * 1000,
            continues_after_limit: settings.supervision.continue_after_rate_limit,
            is_watched,
            ..World::default()
        };
        let aftermath = Aftermath::default();
        let mut step =
            Self { db, id, saved, world, settings, has_changed_prompts: false, aftermath };
        step.read_queue().map(|()| step)
    }

    fn read_queue(&mut self) -> Stored<()> {
        let queued = prompts::queued(self.db, self.id)?;
        (self.world.queued, self.world.next) = (queued.len(), queued.into_iter().next());
        Ok(())
    }

    pub fn take_over_queue(&mut self) -> Stored<()> {
        let Some(from) = self.saved.machine.takes_over.take() else { return Ok(()) };
        self.has_changed_prompts = true;
        prompts::hand_over(self.db, &from, self.id)?;
        self.read_queue()
    }

    /// Brings the prompts, and then the activity, up to date with the machine.
    pub fn settle(&mut self) -> Stored<()> {
        loop {
            for effect in std::mem::take(&mut self.saved.machine.effects) {
                self.carry_out(effect)?;
            }
            if self.saved.machine.is_in_turn()
                && self.world.next.as_ref().is_some_and(|it| it.is_forced)
            {
                prompts::unforce(self.db, self.id)?;
            }
            self.read_queue()?;
            self.saved.activity = self.saved.machine.conclude(&self.world);
            if self.saved.machine.effects.is_empty() {
                break;
            }
        }
        if let Some(request) = &mut self.saved.activity.request {
            request.id = format!("{}.{}", self.id, request.id);
        }
        Ok(())
    }

    fn finish(mut self, before: &Saved) -> Stored<Aftermath> {
        self.settle()?;
        if self.saved != *before {
            rows::set(self.db, self.id, &self.saved)?;
        }
        let has_ended_turn = before.machine.is_in_turn() && !self.saved.machine.is_in_turn();
        let changes = [
            (self.saved.activity != before.activity || has_ended_turn, Event::SessionsChanged),
            (self.has_changed_prompts, Event::PromptsChanged),
            (
                self.has_changed_prompts && store::review::has_sent(self.db, self.id)?,
                Event::ReviewChanged,
            ),
        ];
        self.aftermath.events =
            changes.into_iter().filter_map(|(has, event)| has.then_some(event)).collect();
        self.aftermath.is_news = self.saved != *before || self.has_changed_prompts;
        if self.saved.applied != before.applied || self.aftermath.snapshot.is_some() {
            self.aftermath.task = store::turns::task_of(self.db, self.id)?;
        }
        Ok(self.aftermath)
    }

    fn carry_out(&mut self, effect: Effect) -> Stored<()> {
        let db = self.db;
        match effect {
            Effect::Release { entry } => self.aftermath.released.push(entry),
            Effect::Notify => self.aftermath.notification = self.notification()?,
            Effect::TurnBegan { at, prompt, hook } => match store::turns::task_of(db, self.id)? {
                Some(task) => {
                    let held_until =
                        hook.map_or(0, |_| at + turns::SNAPSHOT_WAIT.as_millis() as u64);
                    store::turns::begin(db, &task, self.id, prompt.as_deref(), at, held_until)?;
                    self.aftermath.snapshot.get_or_insert_default().extend(hook);
                }
                None => self.aftermath.released.extend(hook),
            },
            Effect::TurnEnded { end, prompt } => {
                let machine = &self.saved.machine;
                self.aftermath.verdict =
                    (machine.is_acp && !machine.has_ended()).then(|| end.clone());
                if let Some(task) = store::turns::task_of(db, self.id)? {
                    store::turns::end(db, &task, self.id, &end, prompt.as_deref())?;
                    self.aftermath.snapshot.get_or_insert_default();
                }
            }
            Effect::Claim { conversation } => {
                let dialect = self.saved.machine.dialect;
                dialect.map_or(Ok(()), |dialect| {
                    store::usage::claim(db, dialect, &conversation, self.id)
                })?;
            }
            Effect::Continue => {
                let id = prompts::insert(db, self.id, CONTINUATION)?;
                prompts::move_to(db, &prompts::get(db, &id)?, 0)?;
                self.has_changed_prompts = true;
            }
            Effect::Prompt { id, fate } => {
                match fate {
                    Fate::Accepted { at } => prompts::mark_accepted(db, &id, at)?,
                    Fate::Ended(end) => prompts::mark_ended(db, &id, PromptState::Finished, &end)?,
                    Fate::InDoubt(end) => prompts::mark_ended(db, &id, PromptState::InDoubt, &end)?,
                    Fate::Unsent => prompts::mark_unsent(db, &id)?,
                }
                self.has_changed_prompts = true;
            }
        }
        Ok(())
    }

    fn notification(&mut self) -> Stored<Option<Notification>> {
        let activity = self.saved.machine.conclude(&self.world);
        // A spent budget has one notification, however many it stops.
        let is_muted = activity.state == AgentState::Done && !self.settings.notifications.when_done;
        if is_muted || activity.state == AgentState::Idle {
            return Ok(None);
        }
        let Session { name, task, .. } = store::sessions::get_even_if_starting(self.db, self.id)?;
        let task = task.map(|task| store::tasks::get(self.db, &task)).transpose()?.flatten();
        let who = task.map_or(name.clone(), |task| format!("{} · {name}", task.name));
        let is_own_reason = matches!(activity.state, AgentState::Stalled | AgentState::Exited);
        Ok(Some(Notification {
            title: format!("{who}: {}", activity.state.words()),
            body: activity.detail.filter(|_| !is_own_reason).unwrap_or(activity.reason),
            session: Some(self.id.to_owned()),
        }))
    }
}
