//! A task's history: a snapshot of its files at the start and the end of each turn.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ChangeCount, ChangedFile, LeftOut, TurnEnd};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Turn {
    /// From 1. As a place to restore to, 0 is the task's beginning.
    #[serde(rename = "turn")]
    pub number: u32,
    pub kind: TurnKind,
    pub session: Option<String>,
    /// The start of the prompt, or what Berth did.
    pub prompt: Option<String>,
    /// How an agent's turn ended.
    pub end: Option<TurnEnd>,
    /// Null if no call was counted, or one has no price.
    pub cost_usd: Option<f64>,
    /// Null while it is under way, and if a snapshot failed.
    pub changes: Option<ChangeCount>,
    pub left_out: Vec<LeftOut>,
    /// Why its diff is missing, or may hold more or less than it did.
    pub caveat: Option<String>,
    pub started_at: u64,
    /// Null while it is under way.
    pub ended_at: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TurnKind {
    Agent,
    /// Ended by `turn.mark`.
    Marked,
    Restore,
    Revert,
    Discard,
}

/// Oldest first. A plain folder has none.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListTurns {
    pub task: String,
}

/// Makes a turn of all that has changed since the last one.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct MarkTurn {
    pub task: String,
}

/// Changes the worktree's files alone: commits and the index stay. It is a turn itself, so
/// reverting that turn takes it back.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RewindTurn {
    pub task: String,
    pub turn: u32,
    pub how: Rewind,
    /// Only say what it would do.
    pub preview: bool,
    /// The preview's `from`. If the files have changed since, it is refused.
    #[ts(optional)]
    pub expected: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Rewind {
    /// Back to the end of that turn.
    Restore,
    /// Take back that turn alone.
    Revert,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Rewound {
    /// The turn that records it. Null for a preview, and if there was nothing to change.
    pub turn: Option<u32>,
    /// The trees before and after, for a `between` diff.
    pub from: String,
    pub to: String,
    pub files: Vec<ChangedFile>,
    /// Those of `files` in which it takes back a change that was made outside any turn.
    pub overwrites: Vec<String>,
    pub left_out: Vec<LeftOut>,
    /// Why it cannot be done, as when a later change conflicts. Only a preview has one.
    pub obstacle: Option<crate::Error>,
}
