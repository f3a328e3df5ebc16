//! Whether the program is writing of its own accord, which is all that some programs let on.

use std::cell::Cell;
use std::time::Duration;

use berth_protocol::host::Event;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep_until};

use crate::journal::Journal;

/// Output in this many beats running is activity. A screenful or two is not, and sets no timer.
const SUSTAINED: u32 = 4;
const BEAT: Duration = Duration::from_millis(300);
/// A pause of this length ends it.
const PAUSE: Duration = Duration::from_millis(1500);
/// Output this soon after a key is its echo, and a bell is a complaint about it.
const ECHO: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Activity {
    /// The number of beats with no pause between, and when the latest began.
    run: Cell<Option<(u32, Instant)>>,
    last_key: Cell<Option<Instant>>,
    is_active: Cell<bool>,
    began: Notify,
}

impl Activity {
    pub fn note_key(&self) {
        self.last_key.set(Some(Instant::now()));
    }

    pub fn follows_key(&self) -> bool {
        self.last_key.get().is_some_and(|key| key.elapsed() < ECHO)
    }

    pub fn note_output(&self) {
        let now = Instant::now();
        let (beats, began) = match self.run.get().filter(|_| !self.follows_key()) {
            Some((beats, last)) if now - last < BEAT => (beats, last),
            Some((beats, last)) if now - last < PAUSE => (beats.saturating_add(1), now),
            _ => (1, now),
        };
        self.run.set(Some((beats, began)));
        if beats >= SUSTAINED && !self.is_active.replace(true) {
            self.began.notify_one();
        }
    }

    /// Never returns, and never wakes while the program is quiet.
    pub async fn keep_reporting(&self, journal: &Journal) {
        loop {
            self.began.notified().await;
            journal.append(Event::Active);
            while let Some((_, last)) = self.run.get().filter(|(_, last)| last.elapsed() < PAUSE) {
                sleep_until(last + PAUSE).await;
            }
            self.is_active.set(false);
            journal.append(Event::Quiet);
        }
    }
}
