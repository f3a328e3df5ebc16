//! What can be launched, and the environment that it gets.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::SessionView;
use crate::Error;

/// Waits for the login shell's environment, which can take seconds after the core has started.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListAgents {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Agents {
    /// The built-in profiles, the ones from the settings, and last `shell`.
    pub agents: Vec<Agent>,
    /// The agent for a task that names none.
    pub default: String,
    pub login_shell: LoginShell,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Agent {
    /// As `--agent` takes it: `claude`.
    pub name: String,
    /// As people know it: `Claude Code`.
    pub label: String,
    /// It is not one that only the settings define.
    pub built_in: bool,
    pub takes_prompt: bool,
    /// Berth starts it, and knows no more of it than of any program: no usage, receipts or resume.
    pub launch_only: bool,
    /// Whether a conversation of its can be forked into a new task.
    pub forks: bool,
    pub availability: Availability,
    /// A command that installs it.
    pub install: Option<String>,
    /// The one that it gets unless another is asked for.
    pub view: SessionView,
    pub has_terminal: bool,
    /// Null if it has no ACP command.
    pub agent_view: Option<AcpProgram>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct AcpProgram {
    pub availability: Availability,
    pub install: Option<String>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Availability {
    Installed {
        path: PathBuf,
    },
    NotInstalled,
    /// Berth's own agent, while the settings name no model.
    NeedsProvider,
    /// It was not found, but the login shell's `PATH` could not be read either.
    Unknown {
        error: Error,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct LoginShell {
    pub shell: PathBuf,
    /// Why its environment could not be read, such as a timeout.
    pub error: Option<Error>,
}

/// The names that a session started by this caller would and would not get.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct GetEnvironment {
    /// Adds what this agent needs to sign in.
    pub agent: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Environment {
    pub passed: Vec<String>,
    pub withheld: Vec<String>,
    pub login_shell: LoginShell,
}

/// Adds names to `environment.allow` in the settings. Sessions started afterwards get them.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct AllowVariables {
    pub names: Vec<String>,
}

/// Reads the login shell's environment again, as after installing an agent.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RefreshEnvironment {}
