//! One search over the output of every session, live or closed.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Session;
use crate::Error;

#[derive(Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SearchOutput {
    /// Looked for within each line. A wrapped line counts as one.
    pub query: String,
    pub regex: Option<bool>,
    /// By default, case matters only if the query has a capital letter.
    pub match_case: Option<bool>,
    /// Only this session.
    pub session: Option<String>,
    /// The most lines in all: by default 200, and at most 100,000.
    pub limit: Option<usize>,
    /// The most lines from one session, so that a noisy one cannot crowd the others out.
    pub limit_per_session: Option<usize>,
}

#[derive(Debug, Default, Serialize, Deserialize, TS)]
pub struct SearchResults {
    /// Open sessions come before closed ones, and newer before older.
    pub sessions: Vec<SessionMatches>,
    /// More lines match than `limit` allows.
    pub truncated: bool,
    /// Why some sessions could not be searched whole.
    pub errors: Vec<Error>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SessionMatches {
    pub session: Session,
    /// Its task may be closed, and so in no list that the caller has.
    pub task_name: Option<String>,
    /// The newest first.
    pub lines: Vec<MatchedLine>,
    /// How many lines match, listed or not.
    pub total: usize,
}

/// `before`, `matched` and `after` join to the line, or to the part around its first match.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct MatchedLine {
    /// From 1, in the text that `session.capture` gives with scrollback.
    pub line: usize,
    pub before: String,
    pub matched: String,
    pub after: String,
    /// How many later matches have the same joined text. Counting them from the end finds the line
    /// in a viewer that has kept less scrollback.
    pub later_copies: usize,
    /// In a conversation, the item that has it. `line` then counts within that item.
    #[serde(default)]
    pub item: Option<u64>,
}
