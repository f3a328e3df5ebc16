//! Standard input, which can only be read by blocking.

use std::io::{self, Read};
use std::pin::pin;

use berth_client::{Client, send_input};
use berth_protocol::frame::CHUNK;
use berth_protocol::loan::detach_key;
use berth_protocol::{Error, ErrorKind, Result};
use bytes::Bytes;
use futures_util::{FutureExt, Stream, StreamExt, stream};
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::task::{JoinHandle, spawn_blocking, yield_now};

use crate::print::{self, stream_error};

const QUEUE: usize = 4;

type Stop = fn(&[u8]) -> Option<usize>;

/// Sends it all, and returns the number of bytes.
pub async fn send_standard_input(client: &Client, id: &str) -> Result<u64> {
    let (pieces, reading) = read_beside(|_| None);
    let bytes = send_input(client.transport(), id, pieces).await?;
    reading.await.map_err(Error::disconnected)?.map(|()| bytes)
}

/// The reading has a thread of its own, so that a refusal is heard while standard input is silent.
fn read_beside(stop_at: Stop) -> (impl Stream<Item = Bytes> + Unpin, JoinHandle<Result<()>>) {
    let (sender, mut receiver) = mpsc::channel(QUEUE);
    let reading = spawn_blocking(move || {
        let mut pieces = Pieces::until(stop_at);
        pieces.all(|piece| sender.blocking_send(piece).is_ok());
        pieces.outcome
    });
    (stream::poll_fn(move |context| receiver.poll_recv(context)), reading)
}

/// Keys that do not reach another machine ring the bell, and are not sent later.
async fn send_keys_across(client: &Client, id: &str) -> Result<()> {
    let (keys, reading) = read_beside(detach_key);
    let mut keys = pin!(keys.peekable());
    while keys.as_mut().peek().await.is_some() {
        match send_input(client.transport(), id, keys.as_mut()).await {
            Err(error) if error.kind == ErrorKind::Unreachable => print::text("\x07")?,
            sent => drop(sent?),
        }
        while keys.next().now_or_never().flatten().is_some() {}
    }
    reading.await.map_err(Error::disconnected)?
}

/// Sends keys up to the one that detaches. The thread that waits for a key also sends it, since
/// handing it to another would delay its echo.
pub async fn send_keys(client: &Client, id: &str) -> Result<()> {
    if client.transport().machine().is_some() {
        return send_keys_across(client, id).await;
    }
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
    stop_at: Stop,
    /// `None` after the end.
    buffer: Option<Vec<u8>>,
    outcome: Result<()>,
}

impl Pieces {
    fn until(stop_at: Stop) -> Self {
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
