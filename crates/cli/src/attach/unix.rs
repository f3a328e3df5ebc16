use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use berth_protocol::loan::{Device, Identity};
use rustix::termios::ttyname;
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

/// The terminal, if input and output are the same one.
pub fn device() -> Option<Device> {
    let name = ttyname(io::stdin(), []).ok()?;
    if ttyname(io::stdout(), []).ok()? != name {
        return None;
    }
    let path = PathBuf::from(OsString::from_vec(name.into_bytes()));
    Some(Device { identity: Identity::of(&path.metadata().ok()?), path })
}
