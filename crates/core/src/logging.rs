//! The core's log. It holds ids and errors, never a variable's value or a terminal's text.

use std::sync::Mutex;

use berth_protocol::{Home, Result, local};
use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};

const OLD_FILES: usize = 3;

pub fn start(home: &Home, bytes: usize) {
    let mut options = local::private_file();
    options.read(true).create(true).append(true);
    let (path, limit) = (home.logs().join("core.log"), ContentLimit::BytesSurpassed(bytes));
    let file =
        FileRotate::new(path, AppendCount::new(OLD_FILES), limit, Compression::None, Some(options));
    tracing_subscriber::fmt().with_writer(Mutex::new(file)).with_target(false).init();
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
}

/// For work that no caller is waiting on.
pub fn failure<T>(what: &str, result: Result<T>) {
    if let Err(error) = result {
        tracing::warn!("{what}: {}", error.message);
    }
}
