//! A repository's own scripts, from `.berth/config.toml`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ScriptKind {
    Setup,
    Run,
    Check,
    Teardown,
}

impl ScriptKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Setup => "setup",
            Self::Run => "run",
            Self::Check => "check",
            Self::Teardown => "teardown",
        }
    }
}

/// A task's own file counts, and without one the project's.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct GetScripts {
    pub task: Option<String>,
    /// Without a task: any folder of the project.
    pub folder: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Scripts {
    pub project: PathBuf,
    /// Where they are, or would be.
    pub file: PathBuf,
    pub scripts: Vec<Script>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Script {
    pub kind: ScriptKind,
    pub command: String,
    /// The user has approved this very command, of this kind, in this project.
    pub is_approved: bool,
}

/// Gives back what `scripts.get` answered, so that only what was shown is approved.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ApproveScripts {
    pub project: PathBuf,
    pub scripts: Vec<Script>,
}

/// Starts it as a session of the task, in place of an earlier one that has ended; one that still runs
/// is the answer. A setup that succeeds starts the agent that waits for it.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RunScript {
    pub task: String,
    pub kind: ScriptKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Setup {
    pub state: SetupState,
    pub session: Option<String>,
    /// The task's agent has not been started. `task.start_agent` starts it regardless.
    pub agent_waits: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SetupState {
    /// It was not run, and nothing waits for it.
    Unapproved,
    Running,
    Succeeded,
    Failed,
}

/// Starts the agent that waits for a setup, without waiting any longer.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct StartWaitingAgent {
    pub task: String,
}

/// Answers with the agent's session once the queue and the setup have let it start, and fails if it does not.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct WaitForAgent {
    pub task: String,
}
