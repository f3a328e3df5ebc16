//! Standard input, which can only be read by blocking.

use std::io::{self, Read};

use berth_protocol::Result;
use berth_protocol::frame::CHUNK;
use bytes::Bytes;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use crate::print::stream_error;

const QUEUE: usize = 4;

/// Ctrl+], plain and as the kitty keyboard protocol sends it with each state of the lock keys.
const DETACH: [&[u8]; 5] =
    [b"\x1d", b"\x1b[93;5u", b"\x1b[93;69u", b"\x1b[93;133u", b"\x1b[93;197u"];

/// Reads to the end, or up to the offset at which `stop_at` finds something.
pub fn read_standard_input(
    stop_at: impl Fn(&[u8]) -> Option<usize> + Send + 'static,
) -> (mpsc::Receiver<Bytes>, JoinHandle<Result<()>>) {
    let (sender, receiver) = mpsc::channel(QUEUE);
    let read = move || {
        let mut buffer = vec![0; CHUNK];
        loop {
            let length = match io::stdin().read(&mut buffer) {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                read => read.map_err(|cause| stream_error("input", cause))?,
            };
            let stop = stop_at(&buffer[..length]);
            let piece = Bytes::copy_from_slice(&buffer[..stop.unwrap_or(length)]);
            if sender.blocking_send(piece).is_err() || length == 0 || stop.is_some() {
                return Ok(());
            }
        }
    };
    (receiver, tokio::task::spawn_blocking(read))
}

pub fn detach_key(typed: &[u8]) -> Option<usize> {
    (0..typed.len()).find(|&offset| DETACH.iter().any(|key| typed[offset..].starts_with(key)))
}
