//! Windows refuses to move or delete what another program has open. A virus scanner or an indexer
//! opens each new file for a moment, and a program that has just ended lets go of its folder late.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use crate::Backoff;

/// Access denied, sharing violation, lock violation, and a folder whose files have yet to go.
const CODES: [i32; 4] = [5, 32, 33, 145];
const FIRST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(400);
/// The pauses come to about a second.
const RETRIES: u32 = 8;

/// Tries again while the file is in use. Elsewhere than on Windows it tries once.
pub fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let mut pauses = Backoff::new(FIRST_PAUSE, LONGEST_PAUSE);
    loop {
        match attempt() {
            Err(cause) if is_in_use(&cause) && pauses.failures() < RETRIES => {
                std::thread::sleep(pauses.fail());
            }
            done => return done,
        }
    }
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| fs::rename(from, to))
}

fn is_in_use(cause: &io::Error) -> bool {
    cfg!(windows) && cause.raw_os_error().is_some_and(|code| CODES.contains(&code))
}

#[cfg(all(test, windows))]
mod tests {
    use std::os::windows::fs::OpenOptionsExt;

    use super::*;

    #[test]
    fn a_file_that_is_held_for_a_moment_is_waited_for_and_one_held_for_good_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let (from, to) = (folder.path().join("from"), folder.path().join("to"));
        let mut options = fs::File::options();
        let mut held =
            Some(options.write(true).create_new(true).share_mode(0).open(&from).unwrap());
        assert!(is_in_use(&rename(&from, &to).unwrap_err()));
        patiently(|| fs::rename(&from, &to).inspect_err(|_| held = None)).unwrap();
        assert!(held.is_none() && to.exists());
    }
}
