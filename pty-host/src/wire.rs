//! What the program is connected to.

use std::io;

use berth_protocol::{Error, ErrorKind, Result};

use crate::pipes::Pipes;
use crate::pty::Pty;

pub enum Wire {
    Terminal(Pty),
    Pipes(Box<Pipes>),
}

impl Wire {
    pub fn terminal(&self) -> Option<&Pty> {
        match self {
            Self::Terminal(pty) => Some(pty),
            Self::Pipes(_) => None,
        }
    }

    pub fn pipes(&self) -> Option<&Pipes> {
        match self {
            Self::Terminal(_) => None,
            Self::Pipes(pipes) => Some(pipes),
        }
    }

    pub fn for_keys(&self) -> Result<&Pty> {
        self.terminal().ok_or_else(Error::no_terminal)
    }

    pub fn for_messages(&self) -> Result<&Pipes> {
        self.pipes().ok_or_else(|| {
            let message = "this session runs in a terminal";
            Error::new(ErrorKind::Invalid, message, "Start the agent in Agent view.")
        })
    }

    /// Waits for output and appends it. Returns 0 at its end. Cancel-safe.
    pub async fn read(&self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        match self {
            Self::Terminal(pty) => pty.read(buffer).await,
            Self::Pipes(pipes) => pipes.read(buffer).await,
        }
    }
}
