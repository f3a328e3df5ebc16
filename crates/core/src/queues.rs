//! Taking turns by key, first come first served. Holding a turn delays only that key's next turn.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use tokio::sync::{Mutex as Queue, OwnedMutexGuard};

use crate::locked;

/// Holds only the keys that somebody has a turn on or is waiting for.
#[derive(Default)]
pub struct Queues(Mutex<HashMap<String, Weak<Queue<()>>>>);

impl Queues {
    pub async fn turn(&self, key: &str) -> OwnedMutexGuard<()> {
        self.queue(key).lock_owned().await
    }

    fn queue(&self, key: &str) -> Arc<Queue<()>> {
        let mut queues = locked(&self.0);
        queues.retain(|_, queue| queue.strong_count() > 0);
        let queue = queues.get(key).and_then(Weak::upgrade).unwrap_or_default();
        queues.insert(key.to_owned(), Arc::downgrade(&queue));
        queue
    }
}
