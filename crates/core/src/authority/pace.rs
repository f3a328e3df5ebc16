//! An agent that asks in a loop is slowed, each by its own count.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use berth_protocol::api::{Resend, resend};
use berth_protocol::{Error, ErrorKind, Result};
use tokio::time::{Instant, sleep};

use crate::locked;

/// It may make this many calls at once, and then one in each interval.
const BURST: u32 = 200;
const INTERVAL: Duration = Duration::from_millis(500);
const PENALTY: Duration = Duration::from_secs(1);

/// By session: when all its calls will have been paid off. The entry then goes.
#[derive(Default)]
pub struct Paces(Mutex<HashMap<String, Instant>>);

impl Paces {
    /// A wait is slowed and never refused, since it is the remedy.
    pub(super) async fn admit(&self, session: &str, method: &str) -> Result<()> {
        if self.take(session, Instant::now()) {
            return Ok(());
        }
        sleep(PENALTY).await;
        if resend(method) == Resend::Always {
            return Ok(());
        }
        let message =
            format!("this agent has made over {BURST} calls in quick succession, and is slowed");
        let remedy = "Do not poll. `berth child wait`, or the tool wait_for_children, blocks until a child ends.";
        Err(Error::new(ErrorKind::Limit, message, remedy))
    }

    fn take(&self, session: &str, now: Instant) -> bool {
        let mut paces = locked(&self.0);
        paces.retain(|_, paid_off| *paid_off > now);
        let paid_off = paces.entry(session.to_owned()).or_insert(now);
        let has_room = *paid_off < now + INTERVAL * BURST;
        *paid_off += if has_room { INTERVAL } else { Duration::ZERO };
        has_room
    }
}
