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
