//! What each session is doing, and what is done about it.
//!
//! Its [`Machine`] lives in the database. Every change loads it, moves it and saves it in one
//! transaction with its prompts and its place in the host's journal, so each event counts once
//! whenever the core is killed. An attendant for each live session does what takes time.

mod attendant;
mod change;
mod machine;
mod meter;
mod requests;
mod resets;
mod signal;
mod watching;

use berth_protocol::Result;
use berth_protocol::api::{AgentState, Event, Session};
use berth_protocol::host::{self, Entry};
use tokio::sync::broadcast::error::RecvError;

pub use self::attendant::{Attendants, attend};
pub use self::change::{Step, begin, change};
pub use self::machine::{Machine, Next, Sending};
pub use self::meter::Meter;
pub use self::requests::{answer, dismiss, explain, interrupt, snooze};
use self::signal::Signal;
pub use self::signal::{Need, Said, shortened};
pub use self::watching::{Watched, watch};
use crate::agents::Manners;
use crate::store::{self, Stored};
use crate::{Caller, Core};

/// Reads one session's journal.
pub struct Listener {
    manners: Option<&'static Manners>,
    last_title: Option<Signal>,
}

impl Listener {
    pub fn new(machine: &Machine) -> Self {
        Self { manners: machine.manners(), last_title: None }
    }

    /// In one transaction, but for those that have been taken before. A title that only turns its
    /// spinner costs none.
    pub async fn hear(&mut self, core: &Core, id: &str, entries: &[Entry]) -> Result<()> {
        let (mut signals, mut last_title) = (Vec::new(), self.last_title.clone());
        for entry in entries {
            let Some(signal) = Signal::of(entry, self.manners) else {
                continue;
            };
            let is_title = matches!(entry.event, host::Event::Title { .. });
            if !is_title || last_title.replace(signal.clone()).as_ref() != Some(&signal) {
                signals.push((signal, entry.number, entry.at));
            }
        }
        if !signals.is_empty() {
            change(core, id, |step| signals.into_iter().try_for_each(|it| take(step, it))).await?;
        }
        self.last_title = last_title;
        Ok(())
    }
}

fn take(step: &mut Step, (signal, number, at): (Signal, u64, u64)) -> Stored<()> {
    if number <= step.saved.applied {
        return Ok(());
    }
    step.saved.machine.take(signal, number, at);
    step.saved.applied = number;
    step.settle()
}

/// For an entry that cannot be taken, so that no later reading of the journal meets it.
pub async fn skip(core: &Core, id: &str, number: u64) -> Result<bool> {
    change(core, id, move |step| {
        let is_new = number > step.saved.applied;
        step.saved.applied = step.saved.applied.max(number);
        Ok(is_new)
    })
    .await
}

/// For a session whose host has gone. It changes nothing if the program's exit is known.
pub async fn note_host_gone(core: &Core, id: &str) -> Result<()> {
    change(core, id, |step| {
        step.saved.machine.take(Signal::Lost, step.saved.applied, step.world.now);
        // No attendant is left to tell the user of a crash.
        step.saved.machine.tick(&step.world);
        Ok(())
    })
    .await
}

pub async fn note_stop(core: &Core, id: &str) -> Result<()> {
    change(core, id, |step| {
        step.saved.machine.close(step.world.now);
        Ok(())
    })
    .await
}

pub async fn wait_until_idle(core: &Core, caller: &Caller, wanted: &str) -> Result<Session> {
    let id = crate::sessions::find(core, wanted).await?.id;
    wait_for(core, caller, move |db| {
        let store::activity::Saved { machine, activity, .. } = store::activity::get(db, &id)?;
        let has_next = activity.queued > 0
            && (activity.queue_waits_because.is_none() || activity.state == AgentState::Starting);
        let is_idle =
            machine.has_ended() || !(machine.is_in_turn() || machine.awaits_receipt() || has_next);
        is_idle.then(|| store::sessions::get(db, &id)).transpose()
    })
    .await
}

/// Looks again at each change to a session, a prompt or a task, until there is something to be found.
pub async fn wait_for<T: Send + 'static>(
    core: &Core,
    caller: &Caller,
    look: impl Fn(&rusqlite::Connection) -> Stored<Option<T>> + Clone + Send + 'static,
) -> Result<T> {
    let mut events = core.events.subscribe();
    let wait = async {
        loop {
            if let Some(found) = core.store.call(look.clone()).await? {
                return Ok(found);
            }
            while !matches!(
                events.recv().await,
                Ok(Event::SessionsChanged
                    | Event::PromptsChanged
                    | Event::TasksChanged
                    | Event::LaunchesChanged)
                    | Err(RecvError::Lagged(_))
            ) {}
        }
    };
    let abandoned = || berth_protocol::Error::disconnected("the wait was abandoned");
    caller.gone.run_until_cancelled(wait).await.ok_or_else(abandoned)?
}
