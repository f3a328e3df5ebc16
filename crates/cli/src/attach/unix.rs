use std::io;

use tokio::signal::unix::{Signal, SignalKind, signal};

pub struct Signals {
    resized: Signal,
    hang_up: Signal,
    terminate: Signal,
}

impl Signals {
    pub fn listen() -> io::Result<Self> {
        Ok(Self {
            resized: signal(SignalKind::window_change())?,
            hang_up: signal(SignalKind::hangup())?,
            terminate: signal(SignalKind::terminate())?,
        })
    }

    /// True when the terminal changes size, and false when it is time to leave it.
    pub async fn resized_before_hang_up(&mut self) -> bool {
        tokio::select! {
            _ = self.resized.recv() => true,
            _ = self.hang_up.recv() => false,
            _ = self.terminate.recv() => false,
        }
    }
}

/// A Unix terminal passes escape sequences in any mode.
pub fn pass_sequences(_on: bool) -> io::Result<()> {
    Ok(())
}
