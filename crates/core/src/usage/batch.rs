//! What one stretch of a transcript holds, and where to go on from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::call::{Call, Reported};

/// Different reasons for skipping that one transcript keeps. The rest count as one.
const MAX_REASONS: usize = 20;
pub const UNKNOWN_TYPE: &str = "a record of an unknown type";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Position {
    /// Bytes of a file, or for a database, the time of the last change that was read.
    pub offset: u64,
    /// Of the file's first bytes and those before the offset, which tells a replaced file.
    pub fingerprint: u32,
    /// What earlier records said, for those that do not repeat it.
    pub conversation: String,
    pub folder: Option<String>,
    pub provider: Option<String>,
    pub model: Option<String>,
    pub is_subagent: bool,
    /// The latest error that ended a turn, with its time.
    pub last_error: Option<(u64, String)>,
    pub has_calls: bool,
    /// The last read of a database stopped before its end.
    pub is_partial: bool,
    /// How often each thing was skipped, before the offset.
    pub skipped: BTreeMap<String, u64>,
}

#[derive(Debug, Default)]
pub struct Batch {
    pub position: Position,
    pub calls: Vec<Call>,
    pub reported: Vec<Reported>,
    /// When the agent's rate limit resets, if it is at the limit.
    pub resets_at: Option<u64>,
    /// The file ends within a line, which a later read may find finished.
    pub is_cut: bool,
    pub has_more: bool,
}

impl Batch {
    pub fn add(&mut self, call: Call) {
        if !call.tokens.is_plausible() || call.id.is_empty() {
            return self.skip("a call with no id or an impossible number of tokens");
        }
        self.position.has_calls = true;
        match self.calls.last_mut() {
            Some(last) if last.id == call.id => last.tokens = last.tokens.max(call.tokens),
            _ if call.tokens.total() == 0 => {}
            _ => self.calls.push(call),
        }
    }

    pub fn skip(&mut self, what: &str) {
        let skipped = &mut self.position.skipped;
        let has_room = skipped.len() < MAX_REASONS || skipped.contains_key(what);
        *skipped.entry(if has_room { what } else { UNKNOWN_TYPE }.to_owned()).or_default() += 1;
    }

    pub fn skip_unless_known(&mut self, kind: &str, known: &[&str]) {
        if !known.contains(&kind) {
            self.skip(&format!("{UNKNOWN_TYPE}, `{}`", &kind[..kind.floor_char_boundary(40)]));
        }
    }
}
