//! Each session's queue of prompts. A `prompt` parameter is an id or a unique start of one.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::TurnEnd;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Prompt {
    pub id: String,
    pub session: String,
    pub text: String,
    pub state: PromptState,
    pub created_at: u64,
    /// The receipt: when the agent itself said that it had the prompt.
    pub accepted_at: Option<u64>,
    /// How its turn ended.
    pub end: Option<TurnEnd>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PromptState {
    Queued,
    /// On its way, and not yet acknowledged.
    Sent,
    /// The agent has acknowledged it, and its turn is under way.
    Running,
    Finished,
    Cancelled,
    /// It may or may not have arrived, and is never sent again by itself. Every prompt to a program
    /// that acknowledges none ends so.
    #[serde(other)]
    InDoubt,
}

/// Refused while a budget is spent, and for a session that has ended and cannot be resumed.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct QueuePrompt {
    pub session: String,
    pub text: String,
}

/// Those that wait or run, in their order, after the session's 20 latest others.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListPrompts {
    pub session: String,
}

/// Fails with a conflict once the prompt has been sent.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct EditPrompt {
    pub prompt: String,
    pub text: Option<String>,
    /// Its new place among those that are queued, from 0.
    pub position: Option<usize>,
}

/// For one that is queued or in doubt.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct CancelPrompt {
    pub prompt: String,
}

/// Puts a prompt that is queued or in doubt first. It then waits neither for a half-typed line nor
/// for a rate limit, and still waits for a turn or a dialog to end.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SendPromptNext {
    pub prompt: String,
}

/// Answers once the prompt has an `end`.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct WaitForPrompt {
    pub prompt: String,
}

/// The 100 latest different texts that were given to any session, the newest first.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct PromptHistory {}
