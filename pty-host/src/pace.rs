//! Sharing the machine while a program writes as fast as it can.

use std::time::Duration;

use tokio::task::yield_now;
use tokio::time::{Instant, sleep};

const ECHO_BYTES: usize = 64;
const BATCH_BYTES: usize = 64 << 10;
/// A batch that takes longer to come is no flood.
const BATCH_TIME: Duration = Duration::from_millis(50);
/// A burst runs at full speed. A runaway would keep two cores busy, the program's and ours, and
/// every other session's keys waiting, so after this long it rests after each batch.
const LONGEST_BURST: Duration = Duration::from_millis(500);
const REST: Duration = Duration::from_millis(1);

pub struct Pace {
    batched: usize,
    batch_start: Instant,
    flood_start: Instant,
}

impl Pace {
    pub fn new() -> Self {
        Self { batched: 0, batch_start: Instant::now(), flood_start: Instant::now() }
    }

    /// An echo goes out at once, and a flood leaves turns for viewers, control and input.
    pub async fn after_reading(&mut self, bytes: usize) {
        self.batched += bytes;
        if self.batched < BATCH_BYTES {
            if bytes <= ECHO_BYTES {
                yield_now().await;
            }
        } else if self.is_runaway(Instant::now()) {
            sleep(REST).await;
        } else {
            yield_now().await;
        }
    }

    /// Ends a batch.
    fn is_runaway(&mut self, now: Instant) -> bool {
        if now - self.batch_start > BATCH_TIME {
            self.flood_start = now;
        }
        (self.batched, self.batch_start) = (0, now);
        now - self.flood_start > LONGEST_BURST
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_flood_that_goes_on_is_made_to_rest() {
        let (mut pace, mut now) = (Pace::new(), Instant::now());
        let mut rests = |batches: usize, apart: Duration| {
            let mut batch = |_: &usize| {
                now += apart;
                pace.is_runaway(now)
            };
            (0..batches).filter(&mut batch).count()
        };
        assert_eq!(rests(100, 2 * BATCH_TIME), 0);
        assert_eq!(rests(600, REST), 100);
        assert_eq!(rests(1, 2 * BATCH_TIME) + rests(500, REST), 0);
    }
}
