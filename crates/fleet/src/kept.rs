//! A copy of what another machine has said, in a file. Losing it loses nothing.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use berth_process::blocking;
use berth_protocol::Home;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Notify;
use tokio::time::sleep;

use crate::locked;

const BETWEEN_SAVES: Duration = Duration::from_secs(5);

pub struct Kept<T> {
    path: PathBuf,
    value: Mutex<T>,
    changed: Notify,
}

impl<T: Default + Serialize + DeserializeOwned + Send + 'static> Kept<T> {
    pub async fn load(path: PathBuf) -> Self {
        let file = path.clone();
        let value = blocking(move || serde_json::from_slice(&std::fs::read(file).ok()?).ok()).await;
        Self { path, value: Mutex::new(value.unwrap_or_default()), changed: Notify::new() }
    }

    pub fn get(&self) -> MutexGuard<'_, T> {
        locked(&self.value)
    }

    pub fn change(&self) -> MutexGuard<'_, T> {
        self.changed.notify_one();
        self.get()
    }

    /// On a full disk the older copy stays, which is only more out of date.
    pub async fn save(&self) {
        let (path, json) = (self.path.clone(), serde_json::to_vec(&*self.get()));
        blocking(move || json.ok().and_then(|json| Home::write_private_file(&path, &json).ok()))
            .await;
    }

    pub async fn keep_saving(&self) -> ! {
        loop {
            self.changed.notified().await;
            self.save().await;
            sleep(BETWEEN_SAVES).await;
        }
    }
}
