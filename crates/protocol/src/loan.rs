//! Lending the terminal of `berth attach` to the host, so that a key and its echo pass through one
//! process and not two.
//!
//! On a [`Channel::Loan`](crate::host::Channel::Loan) the lender sends a [`Device`], answered by a
//! `Result`. The host then reads the keys itself, and says with a second `Result` why it stopped:
//! the detach key, or a refusal. Any further message ends the loan. The host has let go of the
//! terminal once the connection closes.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// Ctrl+], plain and as the kitty keyboard protocol sends it with each state of the lock keys.
const DETACH: [&[u8]; 5] =
    [b"\x1d", b"\x1b[93;5u", b"\x1b[93;69u", b"\x1b[93;133u", b"\x1b[93;197u"];

pub const ENTER_ALTERNATE: &[u8] = b"\x1b[?1049h";
pub const LEAVE_ALTERNATE: &[u8] = b"\x1b[?1049l";
pub const SET_KEYBOARD: &[u8] = b"\x1b[=";

#[derive(Debug, Serialize, Deserialize)]
pub struct Device {
    pub path: PathBuf,
    pub identity: Identity,
}

/// Tells a terminal from one of the same name in another container, or on another machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    device: u64,
    changed_at: (i64, i64),
}

#[cfg(unix)]
impl Identity {
    pub fn of(metadata: &std::fs::Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self { device: metadata.rdev(), changed_at: (metadata.ctime(), metadata.ctime_nsec()) }
    }
}

/// The offset of the key that detaches.
pub fn detach_key(typed: &[u8]) -> Option<usize> {
    (0..typed.len()).find(|&offset| DETACH.iter().any(|key| typed[offset..].starts_with(key)))
}

/// Whether the lender must see this output, to be able to undo it when it leaves.
pub fn concerns_lender(output: &[u8]) -> bool {
    let is_in_output = |sequence: &[u8]| output.windows(sequence.len()).any(|at| at == sequence);
    [ENTER_ALTERNATE, LEAVE_ALTERNATE, SET_KEYBOARD].into_iter().any(is_in_output)
}
