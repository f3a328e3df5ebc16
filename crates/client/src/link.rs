//! Staying connected to a core for as long as a window is open.

use std::time::Duration;

use berth_protocol::window::Link;
use berth_protocol::{Backoff, ErrorKind};
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout};

use crate::Client;
use crate::api::keeps_dropping;

/// While the core is stopped, how often to look whether someone else has started one.
const LOOK_AGAIN: Duration = Duration::from_secs(1);
const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
/// A connection that lasted this long was sound, so its end begins a new count.
const SOUND_AFTER: Duration = Duration::from_secs(2);
const FAILING_AFTER: u32 = 5;

impl Client {
    /// Never returns. `start` asks for a core now, even after a shutdown or a failure.
    pub async fn stay_connected(&self, start: &Notify, tell: impl Fn(Link)) {
        let mut backoff = Backoff::new(FIRST_PAUSE, LONGEST_PAUSE);
        let mut has_failed = false;
        loop {
            let pause = match self.connection().await {
                Ok(api) => {
                    has_failed = false;
                    self.transport().allow_starting_core(true);
                    let began = Instant::now();
                    // One that has been failing is not shown as sound until it has lasted.
                    let is_failing = backoff.failures() >= FAILING_AFTER;
                    if !is_failing || timeout(SOUND_AFTER, api.closed()).await.is_err() {
                        tell(Link::Connected);
                        api.closed().await;
                    }
                    after_a_drop(&mut backoff, began.elapsed(), &tell)
                }
                // A core that failed to start is not running either, and the reason says more.
                Err(error) if error.kind == ErrorKind::Disconnected => {
                    (!has_failed).then(|| tell(Link::Stopped));
                    LOOK_AGAIN
                }
                // A full disk or a lock may pass, so the core is started again, ever less often.
                Err(error) => {
                    has_failed = true;
                    tell(Link::Failed { error });
                    LOOK_AGAIN + backoff.fail()
                }
            };
            tokio::select! {
                () = sleep(pause) => {}
                () = start.notified() => {
                    backoff.reset();
                    self.transport().allow_starting_core(true);
                    tell(Link::Connecting);
                }
            }
        }
    }
}

fn after_a_drop(backoff: &mut Backoff, lasted: Duration, tell: impl Fn(Link)) -> Duration {
    if lasted >= SOUND_AFTER {
        backoff.reset();
    }
    let pause = backoff.fail();
    tell(match backoff.failures() {
        drops @ FAILING_AFTER.. => Link::Failed { error: keeps_dropping(drops) },
        _ => Link::Connecting,
    });
    pause
}
