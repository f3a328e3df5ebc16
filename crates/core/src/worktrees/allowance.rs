//! How much merely having a task on screen may add to its repository. Each count of its changes
//! stores the changed files whole, so a large log that keeps growing would fill the disk.

use std::time::{Instant, SystemTime};

const MOST: f64 = 10_000_000.0;
/// 10 MB an hour.
const BYTES_A_SECOND: f64 = MOST / 3600.0;
/// A smaller file is source, which changes no faster than an agent writes.
const LARGE: u64 = 256_000;

pub type Written = Vec<(u64, Option<SystemTime>)>;

pub struct Allowance {
    /// Below nought after a file that was larger than all of it.
    bytes: f64,
    since: Instant,
    stored: Written,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { bytes: MOST, since: Instant::now(), stored: Written::new() }
    }
}

impl Allowance {
    /// Whether a snapshot may be taken of files that are so. If not, the end of a turn takes the next.
    pub fn spend(&mut self, mut written: Written) -> bool {
        let passed = std::mem::replace(&mut self.since, Instant::now()).elapsed();
        self.bytes = MOST.min(self.bytes + passed.as_secs_f64() * BYTES_A_SECOND);
        written.retain(|(size, _)| *size >= LARGE);
        let new: u64 =
            written.iter().filter(|file| !self.stored.contains(file)).map(|(size, _)| size).sum();
        let may_take = new == 0 || self.bytes > 0.0;
        if may_take {
            (self.bytes, self.stored) = (self.bytes - new as f64, written);
        }
        may_take
    }
}
