//! Locks that a git has left behind. Even a request to end can catch it between making a lock and
//! noting that it has one, so a stopped agent is enough.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use berth_process::blocking;
use walkdir::WalkDir;

use crate::command::{Result, unwritable};
use crate::{Place, record};

/// Git holds a lock for less, unless a hook or an editor is running.
const STALE_AFTER: Duration = Duration::from_secs(10);

/// Of the oldest that is in the way of a commit, in the checkout with this git folder.
pub(crate) fn locked_since(record: &Path) -> Option<u64> {
    of_a_commit(record).iter().filter_map(|lock| stale_since(lock)).min()
}

fn of_a_commit(record: &Path) -> Vec<PathBuf> {
    let own = ["index.lock", "HEAD.lock"].map(|name| record.join(name));
    own.into_iter().chain(of_the_branch(record)).collect()
}

fn of_the_branch(record: &Path) -> Option<PathBuf> {
    let head = fs::read_to_string(record.join("HEAD")).ok()?;
    let name = head.strip_prefix("ref: refs/heads/")?.trim_end();
    let common = fs::read_to_string(record.join("commondir")).unwrap_or_default();
    // Anything else could lead out of the repository, to a `Cargo.lock`.
    crate::Repository::is_valid_branch_name(name)
        .then(|| record.join(common.trim()).join(format!("refs/heads/{name}.lock")))
}

fn stale_since(lock: &Path) -> Option<u64> {
    let since = lock.symlink_metadata().ok()?.modified().ok()?;
    since.elapsed().ok().filter(|age| *age > STALE_AFTER)?;
    Some(since.duration_since(UNIX_EPOCH).ok()?.as_millis() as u64)
}

/// Returns whether any was stale.
fn remove_stale(mut locks: Vec<PathBuf>) -> Result<bool> {
    locks.retain(|lock| stale_since(lock).is_some());
    locks.iter().try_for_each(|lock| fs::remove_file(lock).map_err(unwritable("remove", lock)))?;
    Ok(!locks.is_empty())
}

impl Place {
    /// Returns whether there were any. Only the user can know that no git is at work.
    pub async fn remove_stale_locks(&self) -> Result<bool> {
        let top = self.path.clone();
        let locks = move || record::git_folder(&top).map(|it| of_a_commit(&it)).unwrap_or_default();
        blocking(move || remove_stale(locks())).await
    }

    /// No hook or editor holds those on Berth's own refs, so nobody need be asked.
    pub(crate) async fn remove_stale_locks_of_pins(&self) -> Result<bool> {
        let pins = WalkDir::new(self.common_folder().await?.join("refs/berth"));
        let files = pins.into_iter().flatten().map(walkdir::DirEntry::into_path);
        let locks = files.filter(|file| file.extension().is_some_and(|it| it == "lock"));
        blocking(move || remove_stale(locks.collect())).await
    }
}
