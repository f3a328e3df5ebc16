//! The last few diffs. A task's changes are counted as they are made, and looked at soon after.

use std::sync::Mutex;

use berth_protocol::Result;
use berth_protocol::api::ChangedFile;
use hashlink::LruCache;

use crate::locked;
use crate::tasks::Site;

const DIFFS: usize = 32;
/// In all of them together, which is a few megabytes.
const FILES: usize = 10_000;

/// By project and trees, so none is ever out of date.
pub struct RecentDiffs(Mutex<LruCache<[String; 3], Vec<ChangedFile>>>);

impl Default for RecentDiffs {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(DIFFS)))
    }
}

impl RecentDiffs {
    pub async fn between(&self, site: &Site, from: &str, to: &str) -> Result<Vec<ChangedFile>> {
        let key = [&site.project.id, from, to].map(str::to_owned);
        if let Some(files) = locked(&self.0).get(&key) {
            return Ok(files.clone());
        }
        let files = site.repository()?.changed_files(from, to).await?;
        let mut kept = locked(&self.0);
        kept.insert(key, files.clone());
        while kept.iter().map(|(_, files)| files.len()).sum::<usize>() > FILES {
            kept.remove_lru();
        }
        Ok(files)
    }
}
