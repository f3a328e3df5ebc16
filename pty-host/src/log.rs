//! The host's own troubles go to standard error, which is a file in the session's folder.

use std::fmt::Display;
use std::io::Write;
use std::sync::atomic::{AtomicU32, Ordering};

/// A fault that repeats for months must not fill the disk.
const MAX_LINES: u32 = 200;

static WRITTEN: AtomicU32 = AtomicU32::new(0);

pub fn line(message: impl Display) {
    // Not `eprintln!`, which panics on a full disk.
    if WRITTEN.load(Ordering::Relaxed) < MAX_LINES
        && writeln!(std::io::stderr(), "{message}").is_ok()
    {
        WRITTEN.fetch_add(1, Ordering::Relaxed);
    }
}

/// For a failure that the session outlives, and that there is nobody else to tell about.
pub fn failure<T>(result: Result<T, impl Display>) {
    if let Err(cause) = result {
        line(cause);
    }
}
