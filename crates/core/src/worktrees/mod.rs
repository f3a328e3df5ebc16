//! What git says of each task's worktree, and when it is asked.

mod actions;
mod allowance;
mod looking;
mod status;
mod survey;
mod watch;

use std::path::Path;

use tokio::sync::{OwnedMutexGuard, Semaphore, SemaphorePermit};

pub use self::actions::{commit, pull, push, refuse_left_out};
pub use self::looking::{Lookers, look_at, status};
pub use self::survey::{origin_tree, reassess, survey, survey_now};
pub use self::watch::{Watches, start_watching};
use crate::queues::Queues;

/// More would only share the same disk.
const MAX_WALKS: usize = 4;
/// Walks that hang must not stop those of every other task.
const PERMIT_WAIT: std::time::Duration = std::time::Duration::from_millis(500);

/// Whoever has git walk a folder holds a turn.
pub struct Walks {
    folders: Queues,
    all: Semaphore,
}

pub struct Walk<'a> {
    _folder: OwnedMutexGuard<()>,
    _permit: Option<SemaphorePermit<'a>>,
}

impl Default for Walks {
    fn default() -> Self {
        Self { folders: Queues::default(), all: Semaphore::new(MAX_WALKS) }
    }
}

impl Walks {
    pub async fn turn(&self, folder: &Path) -> Walk<'_> {
        let _folder = self.folders.turn(&folder.to_string_lossy()).await;
        let permit = tokio::time::timeout(PERMIT_WAIT, self.all.acquire()).await;
        Walk { _folder, _permit: permit.ok().and_then(Result::ok) }
    }
}
