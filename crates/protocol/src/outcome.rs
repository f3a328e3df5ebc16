//! How a process, and a tree of them, ended.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Three separate facts: a program that was asked to stop at its deadline may still exit with 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Outcome {
    /// Null when a signal ended the program, or when nobody saw it end.
    pub exit_code: Option<i32>,
    /// The number of the signal that ended the program.
    pub signal: Option<i32>,
    pub timed_out: bool,
}

impl Outcome {
    pub fn of(status: std::process::ExitStatus, timed_out: bool) -> Self {
        #[cfg(unix)]
        let signal = std::os::unix::process::ExitStatusExt::signal(&status);
        #[cfg(not(unix))]
        let signal = None;
        Self { exit_code: status.code(), signal, timed_out }
    }

    pub fn succeeded(&self) -> bool {
        self.exit_code == Some(0) && !self.timed_out
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.timed_out {
            f.write_str("timed out and ")?;
        }
        match (self.exit_code, self.signal) {
            (Some(code), _) => write!(f, "exited with code {code}"),
            (None, Some(signal)) => write!(f, "ended by signal {signal}"),
            (None, None) => f.write_str("ended with an unknown outcome"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ProcessName {
    pub pid: u32,
    pub name: String,
}

impl fmt::Display for ProcessName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (pid {})", self.name, self.pid)
    }
}

/// What was still running when a stop finished.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct StopReport {
    /// Processes that could not be ended.
    pub survivors: Vec<ProcessName>,
    /// Shared programs that were left running on purpose.
    pub spared: Vec<ProcessName>,
}

impl StopReport {
    pub fn merge(&mut self, other: Self) {
        self.survivors.extend(other.survivors);
        self.spared.extend(other.spared);
    }
}
