//! Standard input, which can only be read by blocking.

use std::io::{self, Read};

use berth_client::{Client, send_input};
use berth_protocol::frame::CHUNK;
use berth_protocol::loan::detach_key;
use berth_protocol::{Error, Result};
use bytes::Bytes;
use futures_util::stream;
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::task::{spawn_blocking, yield_now};

use crate::print::stream_error;

const QUEUE: usize = 4;

/// Sends it all, and returns the number of bytes. The reading has a thread of its own, so that a
/// refusal is heard while the writer of a pipe is silent.
pub async fn send_standard_input(client: &Client, id: &str) -> Result<u64> {
    let (sender, mut receiver) = mpsc::channel(QUEUE);
    let reading = spawn_blocking(move || {
        let mut pieces = Pieces::until(|_| None);
        pieces.all(|piece| sender.blocking_send(piece).is_ok());
        pieces.outcome
    });
    let pieces = stream::poll_fn(|context| receiver.poll_recv(context));
    let bytes = send_input(client.transport(), id, pieces).await?;
    reading.await.map_err(Error::disconnected)?.map(|()| bytes)
}

/// Sends keys up to the one that detaches. The thread that waits for a key also sends it, since
/// handing it to another would delay its echo.
pub async fn send_keys(client: &Client, id: &str) -> Result<()> {
    let (transport, id, runtime) = (client.shared_transport(), id.to_owned(), Handle::current());
    let sending = spawn_blocking(move || {
        let mut pieces = Pieces::until(detach_key);
        // The pause before each read is when a refusal can be heard.
        let keys = stream::unfold(&mut pieces, async |pieces| {
            yield_now().await;
            Some((pieces.next()?, pieces))
        });
        runtime.block_on(send_input(&*transport, &id, keys))?;
        pieces.outcome
    });
    sending.await.map_err(Error::disconnected)?
}

/// Ends with the input, or at the offset at which `stop_at` finds something.
struct Pieces {
    stop_at: fn(&[u8]) -> Option<usize>,
    /// `None` after the end.
    buffer: Option<Vec<u8>>,
    outcome: Result<()>,
}

impl Pieces {
    fn until(stop_at: fn(&[u8]) -> Option<usize>) -> Self {
        Self { stop_at, buffer: Some(vec![0; CHUNK]), outcome: Ok(()) }
    }
}

impl Iterator for Pieces {
    type Item = Bytes;

    fn next(&mut self) -> Option<Bytes> {
        let buffer = self.buffer.as_mut()?;
        let length = match io::stdin().read(buffer) {
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => return Some(Bytes::new()),
            read => {
                read.map_err(|cause| self.outcome = Err(stream_error("input", cause))).unwrap_or(0)
            }
        };
        let stop = (self.stop_at)(&buffer[..length]);
        let piece = Bytes::copy_from_slice(&buffer[..stop.unwrap_or(length)]);
        self.buffer.take_if(|_| length == 0 || stop.is_some());
        Some(piece)
    }
}
