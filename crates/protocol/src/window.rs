//! What the window's shell tells its page, beside the core's own replies.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Error;
use crate::api::Event;
use crate::host::View;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum WindowEvent {
    Link {
        link: Link,
    },
    Core {
        event: Event,
    },
    /// `berth DIR` was run: add this folder as a project and show it.
    OpenProject {
        path: PathBuf,
    },
    /// An item of the menu bar on macOS was chosen: run the page's command with this id.
    Command {
        id: String,
    },
    /// Files are being dragged over the page at this point, or have left it.
    Dragging {
        at: Option<Point>,
    },
    Dropped {
        at: Point,
        paths: Vec<String>,
    },
}

/// In CSS pixels from the page's top left corner.
#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// What the clipboard holds.
#[derive(Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Clipping {
    Text {
        text: String,
    },
    /// Copied in a file manager.
    Files {
        paths: Vec<String>,
    },
    /// In base64, as `image.save` takes it.
    Image {
        png: String,
    },
    Empty,
}

/// What a terminal in the page shows of its session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TerminalSource {
    /// The screen as it changes. Snapshots carry the scrollback once it has been asked for.
    Live,
    /// All output so far, as if the program had ended, with what the alternate screen covers.
    Transcript,
}

/// The state of the window's connection to the core.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Link {
    /// Starting or restarting. Calls wait.
    Connecting,
    /// Anything may have changed since the last connection.
    Connected,
    /// After `berth shutdown`. Calls fail until someone starts the core.
    Stopped,
    /// The core cannot start. Calls fail until it is started again.
    Failed { error: Error },
}

/// A message on a terminal's channel, between its raw bytes.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum TerminalEvent {
    View {
        view: View,
    },
    /// Some typed or pasted input did not reach the program.
    InputRefused {
        error: Error,
    },
    /// The output cannot be shown, and nothing follows.
    Failed {
        error: Error,
    },
}

/// What a second launch sends to the window that is already open.
#[derive(Debug, Serialize, Deserialize)]
pub struct Raise {
    pub project: Option<PathBuf>,
}

/// The window's own build.
#[derive(Debug, Serialize, TS)]
pub struct About {
    pub release: String,
    /// The host that is asked for updates. Null in a build that has none.
    pub updates_from: Option<String>,
    /// Another program has been installed in its place, which a restart would run.
    pub is_replaced: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct NewRelease {
    pub release: String,
    pub notes: Option<String>,
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum UpdateProgress {
    Downloading {
        bytes: u64,
        total: Option<u64>,
    },
    /// Its signature is good. The system may now ask for a password.
    Installing,
}
