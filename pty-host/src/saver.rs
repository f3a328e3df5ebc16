//! Saving the output as it comes, so that a killed host or a reboot costs only the last moments.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use berth_process::{blocking, memory};
use berth_protocol::Result;
use berth_terminal::{OutputFile, Terminal};
use tokio::sync::{Mutex, Notify};
use tokio::time::{Instant, sleep, sleep_until};

use crate::log;

/// After the first new output, so that a burst is saved in one piece.
const DELAY: Duration = Duration::from_millis(200);
/// Between saves while output goes on.
const INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_RETRY: Duration = Duration::from_secs(30);

pub struct Saver {
    /// Held from taking a change until it is written, which keeps changes in order.
    file: Arc<Mutex<OutputFile>>,
    is_stale: Cell<bool>,
    changed: Notify,
}

impl Saver {
    pub fn new(path: PathBuf) -> Self {
        let file = Arc::new(Mutex::new(OutputFile::new(path)));
        Self { file, is_stale: Cell::new(true), changed: Notify::new() }
    }

    pub async fn start_afresh(&self, path: PathBuf) {
        *self.file.lock().await = OutputFile::new(path);
        self.note_change();
    }

    pub fn note_change(&self) {
        self.is_stale.set(true);
        self.changed.notify_one();
    }

    /// Never returns, and never wakes while nothing changes.
    pub async fn keep_saving(&self, terminal: &RefCell<Terminal>) {
        let (mut not_before, mut interval) = (Instant::now(), INTERVAL);
        loop {
            while !self.is_stale.get() {
                self.changed.notified().await;
            }
            sleep_until(not_before.max(Instant::now() + DELAY)).await;
            let saved = self.save(terminal).await;
            // A full disk is worth one line in the log, not one for each attempt.
            let is_news = interval == INTERVAL;
            interval = if saved.is_ok() { INTERVAL } else { LONGEST_RETRY.min(interval * 2) };
            log::failure(if is_news { saved } else { Ok(()) });
            not_before = Instant::now() + interval;
        }
    }

    /// On Windows the file cannot be replaced while a search reads it, so this tries again.
    pub async fn save_at_exit(&self, terminal: &RefCell<Terminal>) {
        if self.save(terminal).await.is_err() {
            sleep(DELAY).await;
            log::failure(self.save(terminal).await);
        }
    }

    /// The disk is waited for on another thread, so a slow one delays no key or output.
    pub async fn save(&self, terminal: &RefCell<Terminal>) -> Result<()> {
        let mut file = self.file.clone().lock_owned().await;
        if !self.is_stale.replace(false) {
            return Ok(());
        }
        let change = terminal.borrow_mut().take_change(file.starts_afresh());
        let has_freed = terminal.borrow_mut().compress();
        let saved = blocking(move || file.add(&change)).await;
        if has_freed {
            memory::give_back();
        }
        saved.inspect_err(|_| self.note_change())
    }
}
