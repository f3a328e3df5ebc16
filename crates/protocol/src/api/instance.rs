//! The core itself, and what it remembers for the window.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{Error, Palette};

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetStatus {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Status {
    pub release: String,
    /// The name of the folder that the core runs from, which is different for each build.
    pub build: Option<String>,
    /// A newer one, which takes over once the work that is under way is done.
    pub next_build: Option<String>,
    pub core_pid: u32,
    /// The parent that restarts the core after a crash.
    pub supervisor_pid: Option<u32>,
    /// All of Berth's background processes: the core, its supervisor, the hosts and the links.
    pub pids: Vec<u32>,
    /// How many sessions have a host.
    pub sessions: usize,
    /// How many folders of worktrees are watched, and how many tasks have events yet to be handled.
    pub watches: usize,
    pub debounced: usize,
    /// How many transactions have changed the database since the core started.
    pub writes: u64,
    pub home: PathBuf,
    pub settings_file: PathBuf,
    /// Why the settings cannot be read. Nothing new is launched until they can.
    pub settings_error: Option<Error>,
}

/// Stops every session, then the core. Tasks stay open, and their sessions can be restarted.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Shutdown {}

/// The window's saved layout, which the core keeps without reading it.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetLayout {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SetLayout {
    pub layout: Value,
}

/// Tells every session, present and future, which colours the window draws with.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SetPalette {
    pub palette: Palette,
}
