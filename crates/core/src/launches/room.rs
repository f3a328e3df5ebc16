//! Whether there is room for another agent.

use std::path::PathBuf;

use berth_process::{blocking, load};
use berth_protocol::Home;
use berth_protocol::api::{LimitSettings, Settings};
use rusqlite::Connection;

use crate::store::{Stored, launches as rows};
use crate::{Core, paths};

pub const MEGABYTE: u64 = 1_000_000;
/// What an agent that has just been started is about to take.
const STARTING_MB: u64 = 300;

/// What the machine lacks, with this many agents still starting.
pub async fn shortage(core: &Core, starting: usize) -> Option<String> {
    let settings = core.settings.get();
    let LimitSettings { free_memory_mb, free_disk_mb, .. } = settings.limits;
    let folder = worktree_folder(&core.home, &settings);
    let (memory, disk) = blocking(move || (load::machine_memory(), load::free_disk(&folder))).await;
    let needed = u64::from(free_memory_mb) + starting as u64 * STARTING_MB;
    if free_memory_mb > 0 && memory.is_some_and(|(_, free)| free < needed * MEGABYTE) {
        return Some(format!("less than {needed} MB of memory is free (`limits.free_memory_mb`)"));
    }
    disk.filter(|&free| free < u64::from(free_disk_mb) * MEGABYTE)
        .map(|_| format!("less than {free_disk_mb} MB of disk is free (`limits.free_disk_mb`)"))
}

pub fn worktree_folder(home: &Home, settings: &Settings) -> PathBuf {
    let chosen = settings.tasks.worktree_folder.as_deref().and_then(|it| paths::absolute(it).ok());
    chosen.unwrap_or_else(|| home.worktrees())
}

/// Why the cap holds this subject back.
pub fn crowding(db: &Connection, limits: &LimitSettings, subject: &str) -> Stored<Option<String>> {
    let Some(cap) = limits.working_tasks.map(u32::from) else { return Ok(None) };
    let tasks = if cap == 1 { "1 task is".to_owned() } else { format!("{cap} tasks are") };
    Ok((rows::count_working(db, subject)? >= cap)
        .then(|| format!("{tasks} at work, which is the limit (`limits.working_tasks`)")))
}

/// Under a cap, a new task also takes its turn behind those that wait.
pub fn is_crowded(db: &Connection, limits: &LimitSettings, task: &str) -> Stored<bool> {
    Ok(crowding(db, limits, task)?.is_some()
        || limits.working_tasks.is_some() && rows::next(db)?.is_some())
}
