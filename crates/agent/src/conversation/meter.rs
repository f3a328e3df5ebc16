//! The record of what each call has used, which Berth counts as it does any agent's transcript.

use std::path::PathBuf;

use berth_protocol::Result;
use berth_protocol::api::TokenCounts;
use serde::{Deserialize, Serialize};

use super::lines::Lines;

/// A call is written again as its counts grow.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MeteredCall {
    pub id: String,
    pub at: u64,
    pub conversation: String,
    pub folder: String,
    pub provider: String,
    pub model: String,
    pub tokens: TokenCounts,
}

pub struct Meter {
    lines: Lines,
    /// What the disk has refused. No request is made until it has been written.
    unwritten: Vec<MeteredCall>,
}

impl Meter {
    pub fn open(path: PathBuf) -> Result<Self> {
        Ok(Self { lines: Lines::open(path, |_| Ok(()))?, unwritten: Vec::new() })
    }

    pub fn note(&mut self, call: &MeteredCall) -> Result<()> {
        self.unwritten.push(call.clone());
        self.flush()
    }

    pub fn flush(&mut self) -> Result<()> {
        if !self.unwritten.is_empty() {
            self.lines.append(&self.unwritten)?;
            self.unwritten.clear();
        }
        Ok(())
    }
}
