//! Sessions: one program under one host. A `session` parameter is an id or a unique start of one.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Activity;
use crate::{Outcome, Size, StopReport, Variables};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Session {
    pub id: String,
    pub task: Option<String>,
    pub name: String,
    /// The profile that launched it; null for a plain command.
    pub agent: Option<String>,
    /// A plain command, or the arguments that were added to the profile's.
    pub argv: Vec<String>,
    pub cwd: PathBuf,
    #[serde(default)]
    pub view: SessionView,
    /// It may start child tasks.
    #[serde(default)]
    pub delegates: bool,
    pub status: SessionStatus,
    pub activity: Activity,
    pub pid: Option<u32>,
    /// Null once the host has gone. It outlasts the program while that program's children run.
    pub host_pid: Option<u32>,
    /// Set once the status is `exited`.
    pub outcome: Option<Outcome>,
    /// Berth ended the program on request, as at a shutdown, so the outcome is not its own doing.
    pub stopped: bool,
    /// Names of the variables that the program was not given.
    pub withheld: Vec<String>,
    /// Orders a task's sessions. A restarted session takes the position of the one it replaces.
    pub position: u64,
    /// Milliseconds since 1970.
    pub created_at: u64,
    pub ended_at: Option<u64>,
    pub closed_at: Option<u64>,
    /// Set by a client, if this is on another machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub machine: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SessionView {
    #[default]
    Terminal,
    /// The agent speaks ACP, and has a conversation in place of a terminal.
    Agent,
}

/// How to run an agent. What is left out is as the settings, or else the agent itself, have it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct AgentOptions {
    pub view: Option<SessionView>,
    /// Offer it `berth mcp`, and let it start child tasks.
    pub delegates: Option<bool>,
    pub model: Option<String>,
    pub effort: Option<String>,
    /// Only in Agent view.
    pub mode: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SessionStatus {
    Running,
    Exited,
    /// The host was lost, as in a reboot, so the outcome is unknown.
    Interrupted,
}

impl SessionStatus {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Exited => "exited",
            Self::Interrupted => "interrupted",
        }
    }
}

/// In order of position.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListSessions {
    pub scope: SessionScope,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SessionScope {
    /// Those in which some process still runs.
    Live,
    /// The live ones, and until they are closed, a task's ended ones and the ten newest others.
    Open,
    All,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetSession {
    pub session: String,
}

/// As `session.get`, for a caller who is about to type in its terminal. Refused if it has none.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct OpenInput {
    pub session: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct StartSession {
    pub task: Option<String>,
    /// Needed without a task; with one, its worktree is the default.
    pub cwd: Option<PathBuf>,
    pub agent: Option<String>,
    pub prompt: Option<String>,
    /// With `agent`, further arguments for it. Without, the command to run.
    pub argv: Option<Vec<String>>,
    /// Given to the program whatever the allow-list says.
    #[ts(optional, type = "Record<string, string>")]
    pub env: Option<Variables>,
    pub size: Option<Size>,
    pub timeout_ms: Option<u64>,
    pub options: Option<AgentOptions>,
}

/// Closes a session and starts its program again as a new one, without the first prompt.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct RestartSession {
    pub session: String,
    pub size: Option<Size>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RenameSession {
    pub session: String,
    pub name: String,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ResizeSession {
    pub session: String,
    pub size: Size,
}

/// The screen as plain text.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct CaptureSession {
    pub session: String,
    pub scrollback: bool,
}

/// Answers once the program has ended.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct WaitForSession {
    pub session: String,
}

/// Ends the whole process tree and closes the session. Answers once the processes are gone.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct StopSession {
    pub session: String,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct StoppedSession {
    pub session: Session,
    pub report: StopReport,
}
