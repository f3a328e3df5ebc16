//! Noticing edits to the settings file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use berth_process::blocking;
use berth_protocol::{Error, Result};
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::Notify;
use tokio::time::timeout;

use super::file::target_of;
use crate::Core;

/// An editor saves in several steps, and the file is half written or missing in between.
const SETTLE: Duration = Duration::from_millis(60);

/// Runs for as long as the core does.
pub async fn announce_edits(core: Arc<Core>) {
    let touched = Arc::new(Notify::new());
    let mut watcher = None;
    loop {
        // Afresh after each edit, since the file may have become a link, or lead somewhere else.
        let (path, touch) = (core.home.settings().to_owned(), touched.clone());
        match blocking(move || watch(&path, touch)).await {
            Ok(new) => drop(watcher.replace(new)),
            Err(error) => tracing::warn!("edits will not apply at once: {}", error.message),
        }
        super::apply(&core).await;
        touched.notified().await;
        while timeout(SETTLE, touched.notified()).await.is_ok() {}
    }
}

/// Watches folders, because a watch on a file ends when an editor replaces it. For a folder that
/// is missing, it watches the nearest one above.
fn watch(path: &Path, touched: Arc<Notify>) -> Result<RecommendedWatcher> {
    let files = [path.to_owned(), target_of(path)];
    let names: Vec<OsString> = files.iter().flatten().map(ToOwned::to_owned).collect();
    let on_event = move |event: notify::Result<notify::Event>| {
        let is_ours = |path: &PathBuf| names.iter().any(|name| path.file_name() == Some(name));
        if event.is_ok_and(|event| event.need_rescan() || event.paths.iter().any(is_ours)) {
            touched.notify_one();
        }
    };
    let failed = |cause| Error::file("watch", path, cause);
    let config = Config::default().with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(on_event, config).map_err(failed)?;
    let folders = || files.each_ref().map(|file| file.ancestors().skip(1).find(|up| up.is_dir()));
    let mut watched = [None; 2];
    // A folder may appear while the one above it is being watched.
    while watched != folders() {
        watched = folders();
        for folder in watched.into_iter().flatten() {
            watcher.watch(folder, RecursiveMode::NonRecursive).map_err(failed)?;
        }
    }
    Ok(watcher)
}
