//! What passes between a host and a program that runs on pipes, as one line of JSON each. The
//! program's standard error is its screen.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::host::Hook;

/// On its standard input.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToProgram {
    Submit {
        text: String,
    },
    Tell {
        message: Value,
    },
    /// Ends the wait of a hook. The reply is null if nobody has answered.
    Answer {
        id: u64,
        reply: Value,
    },
}

/// On its standard output.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FromProgram {
    Hook {
        id: u64,
        hook: Hook,
    },
    /// That hook waits no more.
    Withdraw {
        id: u64,
    },
    /// What it keeps in the session's folder has reached this revision.
    Changed {
        revision: u64,
    },
}
