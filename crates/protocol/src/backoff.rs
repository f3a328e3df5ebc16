//! Pauses between attempts on a peer that keeps failing.

use std::time::Duration;

/// Each is about twice the last, and is drawn from the upper half of its range, so that those who
/// failed together do not come back together.
pub struct Backoff {
    first: Duration,
    longest: Duration,
    failures: u32,
}

impl Backoff {
    pub fn new(first: Duration, longest: Duration) -> Self {
        Self { first, longest, failures: 0 }
    }

    /// Counts a failure, and gives the pause that follows it.
    pub fn fail(&mut self) -> Duration {
        let full = self.first.saturating_mul(2u32.saturating_pow(self.failures)).min(self.longest);
        self.failures = self.failures.saturating_add(1);
        full.mul_f64(0.5 + fastrand::f64() / 2.0)
    }

    pub async fn pause(&mut self) {
        tokio::time::sleep(self.fail()).await;
    }

    /// In a row.
    pub fn failures(&self) -> u32 {
        self.failures
    }

    pub fn reset(&mut self) {
        self.failures = 0;
    }
}
