//! What the core and a bridge tell each other. A bridge outlives upgrades, so these change only by
//! addition.

use berth_protocol::api::{AgentOptions, Request, TurnEnd, TurnOutcome};
use berth_protocol::brief::Brief;
use berth_protocol::extension::Cause;
use berth_protocol::{SessionFolder, Variables};
use serde::{Deserialize, Serialize};

/// Holds a bridge's [`Charter`], as JSON.
pub const CHARTER_VARIABLE: &str = "BERTH_ACP";

#[derive(Debug, Serialize, Deserialize)]
pub struct Charter {
    pub folder: SessionFolder,
    pub reopens: Option<Reopened>,
    pub options: AgentOptions,
    pub tools: Option<ToolServer>,
    /// The agent keeps no transcript of a known kind, so what it says that it used is written down.
    pub records_usage: bool,
    pub most_bytes: u64,
    /// For an answer that is due at once.
    pub patience_ms: u64,
    pub snapshot_wait_ms: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Reopened {
    pub conversation: String,
    pub from: SessionFolder,
}

/// An MCP server.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ToolServer {
    pub name: String,
    pub program: String,
    pub args: Vec<String>,
    pub env: Variables,
    /// The names of the agent's variables that it would not pass on by itself.
    pub forwarded: Vec<String>,
}

/// A line of the session's file of usage.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ReportedCall {
    pub id: String,
    pub at: u64,
    pub conversation: String,
    pub model: Option<String>,
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    pub output: u64,
}

/// From the bridge, through the host's journal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "note", rename_all = "snake_case")]
pub enum Note {
    Ready {
        conversation: String,
        can_reopen: bool,
    },
    /// It will never be ready.
    Unready {
        why: String,
    },
    Chosen {
        options: AgentOptions,
    },
    /// Waits for the snapshot.
    Prompted {
        text: String,
    },
    Progress {
        tool: Option<String>,
    },
    /// Waits for the id of an option.
    Asked {
        request: Request,
    },
    /// One of its subagents has a conversation of its own.
    Subagent {
        conversation: String,
    },
    /// Waits for a `Spending`.
    Spending,
    Ended {
        outcome: TurnOutcome,
        message: Option<Brief>,
        /// Of a failure, if the agent has named it.
        cause: Option<Cause>,
    },
    #[serde(other)]
    Unknown,
}

/// From the core.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "order", rename_all = "snake_case")]
pub enum Order {
    Cancel,
    Choose {
        picker: String,
        value: String,
    },
    /// How the last turn really ended, by all that the core knows.
    Verdict {
        end: TurnEnd,
    },
}
