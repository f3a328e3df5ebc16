//! The pseudo-terminal, and the program on it.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;

use berth_protocol::{Error, ErrorKind, Result, Size};
use portable_pty::{PtyPair, PtySize};

pub use self::os::{Borrowed, MendRequests, Program, Pty, asked_to_quit, has_job_ended};

fn open_pair(size: Size) -> Result<PtyPair> {
    portable_pty::native_pty_system().openpty(pty_size(size)).map_err(failure)
}

fn pty_size(Size { cols, rows }: Size) -> PtySize {
    PtySize { cols, rows, pixel_width: 0, pixel_height: 0 }
}

fn failure(cause: impl std::fmt::Display) -> Error {
    let remedy = "The system may have run out of terminals or open files; close some sessions.";
    Error::new(ErrorKind::Launch, format!("the pseudo-terminal failed: {cause}"), remedy)
}
