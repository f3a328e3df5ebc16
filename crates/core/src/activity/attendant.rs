//! One task for each live session, which does what its machine calls for. It sleeps until the
//! machine changes or a deadline comes, so an idle session costs nothing.

use std::collections::HashMap;
use std::future::pending;
use std::io::ErrorKind::NotFound;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use berth_process::blocking;
use berth_protocol::clock;
use berth_protocol::extension::Spending;
use berth_protocol::host::Control;
use berth_protocol::{Error, Home, Result};
use serde_json::json;
use tokio::sync::Notify;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::change::Step;
use super::requests::press_interrupt;
use super::{Machine, Meter, change};
use crate::store::Stored;
use crate::store::activity::Saved;
use crate::{Core, budgets, locked, prompts, sessions, store, usage};

/// Transcripts are read at each hook, and this often within a turn. A watch would not do: macOS and
/// Windows report a file that stays open only once it is closed.
const METER_MS: u64 = 2000;
/// And for this long after the last sign of life, since an agent writes a moment late.
const METER_AFTER_MS: u64 = 3000;
/// Timers stand still while the machine sleeps, and deadlines are by the clock.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);
const RETRY_PAUSE: Duration = Duration::from_secs(2);

/// By session. An entry goes with its attendant.
#[derive(Default)]
pub struct Attendants(Mutex<HashMap<String, Arc<Notify>>>);

impl Attendants {
    pub fn wake(&self, id: &str) {
        locked(&self.0).get(id).inspect(|attendant| attendant.notify_one());
    }

    pub fn wake_all(&self) {
        locked(&self.0).values().for_each(|attendant| attendant.notify_one());
    }
}

struct Attendant<'a> {
    core: &'a Core,
    id: &'a str,
    meter: Meter,
    /// The journal's entry at the last reading, and when that entry was new.
    metered: (u64, u64),
    /// What the file that hooks read says, once that is known.
    hold: Option<Option<String>>,
    is_screen_watched: bool,
}

/// What one round found to do.
struct Errands {
    saved: Saved,
    must_interrupt: bool,
    deadline: Option<u64>,
    /// Whether a budget has a limit for it, if it has asked to spend.
    is_limited: bool,
}

/// A round is never cut short: what it has committed, such as a notification, is still to be done.
pub async fn attend(core: &Core, id: &str, dismissed: &CancellationToken) {
    let wake = Arc::new(Notify::new());
    locked(&core.attendants.0).insert(id.to_owned(), wake.clone());
    let (meter, metered) = (Meter::default(), (0, 0));
    let mut attendant = Attendant { core, id, meter, metered, hold: None, is_screen_watched: true };
    while !dismissed.is_cancelled() {
        let pause = match attendant.round().await {
            Ok(deadline) => {
                deadline.map(|at| Duration::from_millis(at.saturating_sub(clock::now())))
            }
            Err(error) => {
                tracing::warn!(id, "attending to a session: {}", error.message);
                dismissed.run_until_cancelled(sleep(RETRY_PAUSE)).await;
                continue;
            }
        };
        let due = async {
            match pause {
                Some(pause) => sleep(pause.min(LONGEST_SLEEP)).await,
                None => pending().await,
            }
        };
        tokio::select! {
            () = wake.notified() => {}
            () = due => {}
            () = dismissed.cancelled() => {}
        }
    }
}

impl Attendant<'_> {
    /// Returns when the next round is due.
    async fn round(&mut self) -> Result<Option<u64>> {
        let (core, id) = (self.core, self.id);
        let session = id.to_owned();
        let before = core.store.call(move |db| store::activity::get(db, &session)).await?;
        let next_reading = self.read_transcripts(&before).await?;
        let Errands { saved, must_interrupt, deadline, is_limited } =
            change(core, id, plan).await?;
        let machine = &saved.machine;
        if machine.has_ended() {
            return Ok(deadline);
        }
        self.write_hold(machine).await?;
        if must_interrupt {
            press_interrupt(core, id, machine).await?;
        }
        // Only one that had asked before the reading, so that all its earlier calls have been counted.
        if let Some(entry) = before
            .machine
            .asks_to_spend
            .filter(|_| before.machine.asks_to_spend == machine.asks_to_spend)
        {
            let reply = json!(Spending { refusal: machine.hold.clone(), is_limited });
            sessions::tell_host_unheeded(core, id, Control::Answer { entry, reply });
        }
        if machine.dialect.is_some()
            && machine.has_been_ready()
            && std::mem::take(&mut self.is_screen_watched)
        {
            sessions::tell_host_unheeded(core, id, Control::StopWatching);
        }
        prompts::deliver(core, id, &saved).await?;
        let midnight = machine.hold.as_ref().and_then(|_| usage::next_midnight());
        Ok([deadline, next_reading, midnight].into_iter().flatten().min())
    }

    /// Returns when they are next to be read, unless a hook comes first.
    async fn read_transcripts(
        &mut self,
        Saved { machine, applied, .. }: &Saved,
    ) -> Result<Option<u64>> {
        let (applied, now) = (*applied, clock::now());
        if applied != self.metered.0 {
            self.metered = (applied, now);
        }
        let is_lively = machine.is_spending() || now < self.metered.1 + METER_AFTER_MS;
        if is_lively || machine.is_in_turn() {
            self.meter.read(self.core, self.id, machine).await?;
        }
        Ok((is_lively && (machine.is_acp || !machine.transcripts.is_empty()))
            .then_some(now + METER_MS))
    }

    /// In a file, so that hooks refuse a prompt without asking the core.
    async fn write_hold(&mut self, Machine { hold, dialect, is_acp, .. }: &Machine) -> Result<()> {
        if dialect.is_none() || *is_acp || self.hold.as_ref() == Some(hold) {
            return Ok(());
        }
        let path = self.core.home.session(self.id)?.hold();
        let text = hold.as_ref().map(|why| format!("{why} Raise it in Berth to go on."));
        blocking(move || match text {
            Some(text) => Home::write_private_file(&path, text.as_bytes()),
            None => match std::fs::remove_file(&path) {
                Err(cause) if cause.kind() != NotFound => Err(Error::file("remove", &path, cause)),
                _ => Ok(()),
            },
        })
        .await?;
        self.hold = Some(hold.clone());
        Ok(())
    }
}

impl Drop for Attendant<'_> {
    fn drop(&mut self) {
        locked(&self.core.attendants.0).remove(self.id);
    }
}

fn plan(step: &mut Step) -> Stored<Errands> {
    step.take_over_queue()?;
    let machine = &mut step.saved.machine;
    let is_metered = machine.dialect.is_some();
    let is_concerned = is_metered || step.world.queued > 0;
    machine.hold = if is_concerned {
        budgets::hold_on(step.db, step.id, &step.settings.budgets)?
    } else {
        None
    };
    if is_metered {
        machine.unbudgeted_model = budgets::blind_spot(step.db, step.id, &step.settings.budgets)?;
    }
    let is_limited = machine.asks_to_spend.is_some()
        && budgets::is_limited(step.db, step.id, &step.settings.budgets)?;
    let must_interrupt = is_metered && machine.keep_interrupting(step.world.now);
    machine.tick(&step.world);
    step.settle()?;
    let deadline = step.saved.machine.next_deadline(&step.world);
    Ok(Errands { saved: step.saved.clone(), must_interrupt, deadline, is_limited })
}
