//! Lock files. The system frees one when its holder dies, however it dies, and not while the
//! holder is merely paused.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use crate::{Error, Result, local};

/// Held until it is dropped.
#[derive(Debug)]
pub struct Lock {
    _file: File,
}

impl Lock {
    /// `None` if another process holds it.
    pub fn acquire(path: &Path) -> Result<Option<Self>> {
        let acquire = || {
            let file = local::private_file().read(true).write(true).create(true).open(path)?;
            while !obtained(file.try_lock())? {
                // `is_held` takes the lock in shared mode for an instant. That is no holder.
                if !obtained(file.try_lock_shared())? {
                    return Ok(None);
                }
                unlock(&file)?;
                std::thread::yield_now();
            }
            Ok(Some(Self { _file: file }))
        };
        acquire().map_err(|e: io::Error| Error::file("lock", path, e))
    }

    pub fn is_held(path: &Path) -> Result<bool> {
        let probe = |file: File| {
            let free = obtained(file.try_lock_shared())?;
            if free {
                // Not left to the close: a child that is being forked shares the descriptor.
                unlock(&file)?;
            }
            Ok(!free)
        };
        match File::open(path).and_then(probe) {
            Err(e) if e.kind() == io::ErrorKind::NotFound => Ok(false),
            held => held.map_err(|e| Error::file("check the lock", path, e)),
        }
    }
}

/// On Windows the standard library unlocks twice, and Wine calls the second time a violation.
fn unlock(file: &File) -> io::Result<()> {
    const LOCK_VIOLATION: i32 = 33;
    match file.unlock() {
        Err(cause) if cfg!(windows) && cause.raw_os_error() == Some(LOCK_VIOLATION) => Ok(()),
        unlocked => unlocked,
    }
}

fn obtained(attempt: Result<(), TryLockError>) -> io::Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(cause)) => Err(cause),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_has_one_holder_until_it_is_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        assert!(!Lock::is_held(&path).unwrap());
        let lock = Lock::acquire(&path).unwrap().unwrap();
        assert!(Lock::is_held(&path).unwrap());
        assert!(Lock::acquire(&path).unwrap().is_none());
        drop(lock);
        assert!(!Lock::is_held(&path).unwrap());
    }
}
