//! The protocol of a link: the process on this machine that holds the one connection to another.
//!
//! A connection starts with a [`Hello`], answered by a `Result` that its [`Request`] describes.

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::api::QuestionKind;
use crate::frame::Connection;
use crate::{Home, Lock, MachineFolder, Result};

pub const VERSION: u32 = 1;
/// Among a caller's variables, it says that they are the relay's, and so nobody's choice.
pub const RELAY_VARIABLE: &str = "BERTH_RELAY";
pub const AGENT_VARIABLE: &str = "SSH_AUTH_SOCK";

/// What a link writes in its folder.
#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    pub pid: u32,
    pub release: String,
    /// As the settings had it when the link started. It keeps to that.
    pub command: Vec<String>,
}

impl Record {
    /// Of the last link, whether or not it still runs.
    pub fn read(folder: &MachineFolder) -> Option<Self> {
        serde_json::from_slice(&std::fs::read(folder.record()).ok()?).ok()
    }

    pub fn of_live(folder: &MachineFolder) -> Option<Self> {
        Self::read(folder).filter(|_| Lock::is_held(&folder.lock()) == Ok(true))
    }

    pub fn all_live(home: &Home) -> Vec<Self> {
        let folders = std::fs::read_dir(home.machines()).into_iter().flatten().flatten();
        folders.filter_map(|entry| Self::of_live(&MachineFolder(entry.path()))).collect()
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Hello {
    pub version: u32,
    pub request: Request,
}

pub async fn ask<T: DeserializeOwned>(connection: &mut Connection, request: Request) -> Result<T> {
    connection.ask(&Hello { version: VERSION, request }).await
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    /// Answered with a [`crate::api::MachineState`]. Each later one follows, with no `Result`.
    Watch,
    /// Tries now, unless it is connected or trying. Answered with null.
    Connect {
        /// The caller's [`AGENT_VARIABLE`], which may be newer than the link's own.
        agent: Option<String>,
    },
    /// Answered with null, after which the connection is the target's. If that cannot be reached
    /// there, its welcome is an error. A stream that merely ends says nothing of its target.
    Open { target: Target },
    /// Answered with a local port, which leads to `port` there until the connection is closed.
    Forward { port: u16, local: Option<u16> },
    /// From `ssh`. Answered with the user's answer, or null.
    Ask { text: String, kind: QuestionKind },
    /// Answered with null.
    Answer { question: u32, answer: Option<String> },
    /// Answered with null once it is done.
    Install { tarball: Option<PathBuf> },
    /// Answered with null. The connection closes as the process exits.
    Stop,
}

/// What a stream leads to on the other machine. Nothing there can open one to this.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Target {
    Core {
        may_start: bool,
    },
    Host {
        session: String,
    },
    /// On its loopback.
    Port {
        port: u16,
    },
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Another machine may have any earlier release.
    #[test]
    fn targets_are_written_as_in_the_first_release() {
        let targets = [
            Target::Core { may_start: true },
            Target::Host { session: "s".into() },
            Target::Port { port: 80 },
        ];
        let written = r#"[{"type":"core","may_start":true},{"type":"host","session":"s"},{"type":"port","port":80}]"#;
        assert_eq!(serde_json::to_string(&targets).unwrap(), written);
    }
}
