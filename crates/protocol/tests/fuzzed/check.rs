//! What must hold for any bytes from a peer.

use std::io::Cursor;

use berth_protocol::frame::{Connection, Frame};
use berth_protocol::{ErrorKind, api, host};
use futures_util::FutureExt;
use serde::de::DeserializeOwned;
use tokio::io::AsyncReadExt;

/// The frames up to the end or the first error, when the wire arrives in two parts.
fn read<T: DeserializeOwned>(wire: &[u8], cut: usize) -> Vec<Result<Frame<()>, ErrorKind>> {
    let [first, second] = [&wire[..cut], &wire[cut..]].map(|part| Cursor::new(part.to_vec()));
    let mut reader = Connection::new(first.chain(second), tokio::io::sink()).reader;
    let mut frames = Vec::new();
    while frames.last().is_none_or(Result::is_ok) {
        match reader.next::<T>().now_or_never().expect("all of it has arrived") {
            Ok(None) => break,
            Ok(Some(Frame::Message(_))) => frames.push(Ok(Frame::Message(()))),
            Ok(Some(Frame::Bytes(bytes))) => frames.push(Ok(Frame::Bytes(bytes))),
            Err(error) => frames.push(Err(error.kind)),
        }
    }
    frames
}

fn check_as<T: DeserializeOwned>(wire: &[u8]) {
    let cut = wire.last().map_or(0, |&last| usize::from(last) % wire.len());
    assert_eq!(read::<T>(wire, cut), read::<T>(wire, 0));
}

pub fn check(input: &[u8]) {
    // Also as one message, or a fuzzer would seldom get past the header.
    let framed = [&(input.len() as u32).to_be_bytes()[..], &[1], input].concat();
    for wire in [input, &framed] {
        check_as::<host::Hello>(wire);
        check_as::<host::Control>(wire);
        check_as::<host::ViewRequest>(wire);
        check_as::<host::Entry>(wire);
        check_as::<api::Hello>(wire);
        check_as::<api::Call>(wire);
    }
}
