//! Other machines, each with a core of its own.
//!
//! A client that works with several cores answers [`MachineMethods`] itself, and sets `machine` on
//! the projects, tasks, sessions, budgets and incidents that come from another.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Method;
use crate::{Error, ErrorKind, Result};

const MAX_NAME: usize = 100;

table! {
    MachineMethods:
    "machine.list" ListMachines -> Vec<Machine>;
    "machine.suggest" SuggestMachines -> Vec<String>;
    "machine.add" AddMachine -> ();
    "machine.remove" RemoveMachine -> ();
    "machine.connect" ConnectMachine -> ();
    "machine.answer" AnswerQuestion -> ();
    "machine.install" InstallOnMachine -> ();
    "machine.forward" ForwardPort -> u16;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct MachineSettings {
    /// In place of `ssh NAME`. It is given `sh` as its last argument, and must run that there.
    pub command: Vec<String>,
}

/// It becomes an argument of `ssh` and the name of a folder.
pub fn check_machine_name(name: &str) -> Result<()> {
    let is_allowed = |it: char| it.is_ascii_alphanumeric() || "._@-".contains(it);
    let has_plain_start = name.starts_with(|it: char| it.is_ascii_alphanumeric() || it == '_');
    if has_plain_start && name.len() <= MAX_NAME && name.chars().all(is_allowed) {
        return Ok(());
    }
    let remedy = format!(
        "Use a Host from ~/.ssh/config, or user@host: up to {MAX_NAME} letters, digits and . _ @ -"
    );
    Err(Error::new(ErrorKind::Invalid, format!("{name:?} cannot name a machine"), remedy))
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Machine {
    pub name: String,
    /// Empty for `ssh NAME`.
    pub command: Vec<String>,
    #[serde(flatten)]
    pub state: MachineState,
}

/// In every state but `connected`, its lists are as they were last seen, and calls to it fail.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum MachineState {
    Connecting,
    /// `ssh` waits for `machine.answer`.
    Asking {
        question: Question,
    },
    /// Berth is not there. `machine.install` is the user's consent to put it there.
    NeedsInstall {
        offer: Offer,
    },
    /// In bytes.
    Installing {
        sent: u64,
        total: u64,
    },
    Connected {
        /// Of the programs there.
        release: String,
        /// Set if they are older than this machine's.
        upgrade: Option<Offer>,
    },
    /// Its agents may well be at work. It is tried again, ever less often.
    Unreachable {
        error: Error,
        /// Milliseconds since 1970.
        since: u64,
    },
    /// A key or a host key was refused, or the like. Only `machine.connect` tries again.
    Refused {
        error: Error,
    },
    /// Berth has been shut down there. `machine.connect` starts it.
    Stopped,
}

impl MachineState {
    pub fn needs_the_user(&self) -> bool {
        match self {
            Self::Asking { question } => question.kind != QuestionKind::Notice,
            other => {
                matches!(other, Self::NeedsInstall { .. } | Self::Refused { .. } | Self::Stopped)
            }
        }
    }

    /// Why nothing can be asked of a machine in this state.
    pub fn absence(&self, machine: &str) -> Error {
        let error = |cause: &str, remedy: String| {
            Error::new(ErrorKind::Unreachable, format!("machine {machine} {cause}"), remedy)
        };
        let connect =
            format!("Use the window, or run `berth machine connect {machine}` in a terminal.");
        match self {
            Self::Unreachable { error, .. } | Self::Refused { error } => error.clone(),
            Self::Asking { .. } => error("waits for an answer to a question from ssh", connect),
            Self::Stopped => error("has had Berth shut down", connect),
            Self::NeedsInstall { .. } => error(
                "does not have Berth yet",
                format!("`berth machine install {machine}` puts it there."),
            ),
            _ => error("is not connected yet", "Try again in a moment.".into()),
        }
    }
}

/// What `ssh` would have asked in a terminal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Question {
    pub id: u32,
    /// Several lines, perhaps of the other machine's choosing.
    pub text: String,
    pub kind: QuestionKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum QuestionKind {
    /// A password, a passphrase or a code.
    Secret,
    /// Such as whether to trust a new host key. `yes` agrees.
    Confirm,
    /// Such as to touch a security key. It goes away by itself.
    Notice,
}

/// What an install would do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Offer {
    /// Such as `Linux x86_64`.
    pub platform: String,
    pub folder: String,
    pub release: String,
    /// Where the programs come from unless a tarball is named.
    pub source: InstallSource,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum InstallSource {
    /// This machine's own programs.
    Own,
    /// The build's release address. This machine downloads it, so the other needs no network.
    Download { address: String },
    /// Neither will do. The tarball that is needed has this name.
    Missing { tarball: String },
}

/// In order of name.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListMachines {}

/// The hosts in `~/.ssh/config` that have not been added.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SuggestMachines {}

/// Puts it in the settings. Connecting begins, and is not waited for.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct AddMachine {
    pub name: String,
    /// In place of `ssh NAME`, with its words split as a shell would split them.
    pub command: Option<String>,
}

/// Forgets it here. Nothing there is stopped or deleted.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RemoveMachine {
    pub machine: String,
}

/// Tries now, and does not wait.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ConnectMachine {
    pub machine: String,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct AnswerQuestion {
    pub machine: String,
    pub question: u32,
    /// Null declines, and ends this attempt to connect.
    pub answer: Option<String>,
}

/// Installs or upgrades Berth there, and answers when that is done. No session is stopped.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct InstallOnMachine {
    pub machine: String,
    /// A headless tarball on this machine.
    pub tarball: Option<PathBuf>,
}

/// Answers with a port on this machine's loopback that leads to this one on the other's, for as
/// long as the client lasts. The system picks it, since the same number may be a local task's.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ForwardPort {
    pub machine: String,
    pub port: u16,
}

/// Has this core start the process that holds the connection to a machine, unless it runs.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct StartLink {
    pub machine: String,
}
