//! The one shape in which a failure crosses a process boundary.

use std::fmt::Display;
use std::path::Path;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure: `message` names the cause, and `remedy` says what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}\n{remedy}")]
#[ts(rename = "ApiError")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    pub remedy: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    /// No such project, task, session, agent, revision or folder.
    NotFound,
    /// The request cannot be carried out as it is written.
    Invalid,
    /// A name is taken, or the subject is in a state that forbids this.
    Conflict,
    /// A stated limit was reached.
    Limit,
    /// An agent has asked for what is beyond its reach.
    Forbidden,
    /// `config.toml` cannot be read.
    Settings,
    /// A program could not be started.
    Launch,
    Git,
    /// Work was ended at its deadline.
    TimedOut,
    /// The database or the state folder failed.
    Storage,
    /// The session's program is no longer running.
    Ended,
    /// The peer cannot be reached, or went away before it answered.
    Disconnected,
    /// Another machine cannot be reached. That says nothing of what runs there.
    Unreachable,
    /// The peer sent something that is not part of the protocol.
    Protocol,
    /// A kind from a newer release.
    #[serde(other)]
    Other,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { kind, message: message.into(), remedy: remedy.into() }
    }

    /// A file operation failed; `action` completes "could not ...".
    pub fn file(action: &str, path: &Path, cause: impl Display) -> Self {
        Self::new(
            ErrorKind::Storage,
            format!("could not {action} {}: {cause}", path.display()),
            "Check that the disk has room and that you may write there.",
        )
    }

    pub fn conflict(message: impl Into<String>, remedy: &str) -> Self {
        Self::new(ErrorKind::Conflict, message, remedy)
    }

    pub fn disconnected(cause: impl Display) -> Self {
        Self::new(
            ErrorKind::Disconnected,
            format!("the connection was lost: {cause}"),
            "Try again; `berth ls` shows what is running.",
        )
    }

    pub fn no_machine(name: &str) -> Self {
        let remedy =
            format!("`berth machine ls` lists them, and `berth machine add {name}` adds it.");
        Self::new(ErrorKind::NotFound, format!("there is no machine `{name}`"), remedy)
    }

    pub fn unreachable(machine: &str, cause: impl Display) -> Self {
        Self::new(
            ErrorKind::Unreachable,
            format!("machine {machine} is unreachable: {cause}"),
            "Whatever runs there carries on. Check the network, and try again.",
        )
    }

    pub fn ended() -> Self {
        let remedy = "`berth capture` shows its last output, and `berth restart` runs it again.";
        Self::new(ErrorKind::Ended, "the session's program has ended", remedy)
    }

    pub fn no_terminal() -> Self {
        let remedy = "`berth prompt` gives it work, and `berth conversation` shows what it says.";
        Self::new(ErrorKind::Invalid, "a session in Agent view has no terminal", remedy)
    }

    pub fn answered() -> Self {
        let message = "that request has been answered already, or is the terminal's to answer";
        Self::new(ErrorKind::Conflict, message, "Look at the session for what it needs now.")
    }

    pub fn protocol(cause: impl Display) -> Self {
        Self::new(
            ErrorKind::Protocol,
            format!("malformed message: {cause}"),
            "Use a client and a Berth that speak the same protocol.",
        )
    }
}
