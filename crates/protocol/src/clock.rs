//! The wall clock, which a test can move.

use std::path::PathBuf;
use std::sync::LazyLock;

/// Names a file with a number of milliseconds to add to the time. Core and hosts inherit it.
pub const VARIABLE: &str = "BERTH_CLOCK";

pub const HOUR: u64 = 3_600_000;
pub const DAY: u64 = 24 * HOUR;

static OFFSET_FILE: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| std::env::var_os(VARIABLE).map(Into::into));

/// Milliseconds since 1970, the form of every time that Berth stores or sends.
pub fn now() -> u64 {
    let offset = OFFSET_FILE.as_ref().and_then(|file| std::fs::read_to_string(file).ok());
    of(std::time::SystemTime::now())
        .saturating_add_signed(offset.and_then(|text| text.trim().parse().ok()).unwrap_or(0))
}

pub fn of(time: std::time::SystemTime) -> u64 {
    time.duration_since(std::time::UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}

/// For a child of Berth's own, which must keep the same time.
pub fn inherited() -> Option<(&'static str, PathBuf)> {
    OFFSET_FILE.clone().map(|file| (VARIABLE, file))
}
