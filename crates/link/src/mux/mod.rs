//! Many streams over one. Each has credit of its own, so one that is full or floods holds up no
//! other for longer than [`WINDOW`] takes to cross.

mod packet;
mod stream;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::io;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};
use tokio_util::codec::{FramedRead, FramedWrite};

use self::packet::Packet;
use self::stream::Port;
pub use self::stream::{Ending, Stream};
use crate::locked;

/// Sent and not yet passed on, for each stream and direction. With 100 ms of round trip that is 2.5 MB/s.
const WINDOW: u32 = 256 << 10;
/// A window with 250 sessions has fewer than a thousand.
pub const MAX_STREAMS: usize = 4096;
const PING_EVERY: Duration = Duration::from_secs(4);
const SILENCE_HERE: Duration = Duration::from_secs(12);
/// The relay then exits, so that its core knows that nobody is looking.
const SILENCE_THERE: Duration = Duration::from_secs(30);

/// Only the near end opens streams and pings.
pub enum End<'a> {
    Near,
    /// Is given each new stream, with its target.
    Far(&'a (dyn Fn(Bytes, Stream) + Sync)),
}

#[derive(Clone)]
pub struct Mux(Arc<Shared>);

struct Shared {
    ports: Mutex<HashMap<u32, Port>>,
    last_number: AtomicU32,
    /// Holds one packet, so that senders take turns.
    in_turn: mpsc::Sender<Bytes>,
    /// Credits and keep-alives. Each answers what the peer has sent, which bounds them.
    urgent: mpsc::UnboundedSender<Bytes>,
}

/// Dropping it closes every stream.
pub struct Carrier {
    mux: Mux,
    in_turn: mpsc::Receiver<Bytes>,
    urgent: mpsc::UnboundedReceiver<Bytes>,
}

impl Mux {
    pub fn new() -> (Self, Carrier) {
        let (in_turn, urgent) = (mpsc::channel(1), mpsc::unbounded_channel());
        let (ports, last_number) = Default::default();
        let mux =
            Self(Arc::new(Shared { ports, last_number, in_turn: in_turn.0, urgent: urgent.0 }));
        (mux.clone(), Carrier { mux, in_turn: in_turn.1, urgent: urgent.1 })
    }

    /// Waits for no answer. `None` at [`MAX_STREAMS`].
    pub async fn open(&self, target: Bytes) -> Option<Stream> {
        let number = self.0.last_number.fetch_add(1, Ordering::Relaxed).wrapping_add(1);
        let stream = self.add(number)?;
        if !self.send(number, Packet::Open(target)).await {
            self.remove(number);
        }
        Some(stream)
    }

    fn add(&self, number: u32) -> Option<Stream> {
        let mut ports = locked(&self.0.ports);
        let (port, stream) = Stream::new(self.clone(), number);
        (ports.len() < MAX_STREAMS).then(|| ports.insert(number, port)).map(|_| stream)
    }

    fn remove(&self, number: u32) -> bool {
        locked(&self.0.ports).remove(&number).is_some()
    }

    /// False once the connection is over.
    async fn send(&self, stream: u32, packet: Packet) -> bool {
        self.0.in_turn.send(packet.encode(stream)).await.is_ok()
    }

    fn send_now(&self, stream: u32, packet: Packet) -> bool {
        self.0.urgent.send(packet.encode(stream)).is_ok()
    }

    fn take(&self, end: &End, number: u32, packet: Packet) -> io::Result<()> {
        match (packet, end) {
            (Packet::Open(target), End::Far(accept)) => match self.add(number) {
                Some(stream) => accept(target, stream),
                None => _ = self.send_now(number, Packet::Close),
            },
            (Packet::Open(_), End::Near) => return Err(breach("it has tried to open a stream")),
            (Packet::Ping, End::Far(_)) => _ = self.send_now(0, Packet::Pong),
            (Packet::Close, _) => _ = self.remove(number),
            // What was on its way to a stream that has been closed here is dropped.
            (packet, _) => {
                locked(&self.0.ports).get_mut(&number).map_or(Ok(()), |it| it.take(packet))?
            }
        }
        Ok(())
    }
}

impl Carrier {
    /// Returns why the connection is over.
    pub async fn run(
        &mut self,
        end: End<'_>,
        reader: impl AsyncRead + Unpin,
        writer: impl AsyncWrite + Unpin,
    ) -> io::Error {
        let mux = self.mux.clone();
        let ping = async {
            while mux.send_now(0, Packet::Ping) {
                sleep(PING_EVERY).await;
            }
        };
        let ended = tokio::select! {
            read = read(&mux, &end, reader) => read,
            written = self.write(writer) => written,
            () = ping, if matches!(end, End::Near) => Ok(()),
        };
        ended.err().unwrap_or_else(|| io::ErrorKind::UnexpectedEof.into())
    }

    async fn write(&mut self, writer: impl AsyncWrite + Unpin) -> io::Result<()> {
        let mut writer = FramedWrite::new(writer, packet::codec());
        loop {
            let packet = tokio::select! {
                biased;
                packet = self.urgent.recv() => packet,
                packet = self.in_turn.recv() => packet,
            };
            let Some(packet) = packet else { return Ok(()) };
            writer.send(packet).await?;
        }
    }
}

impl Drop for Carrier {
    fn drop(&mut self) {
        locked(&self.mux.0.ports).clear();
    }
}

async fn read(mux: &Mux, end: &End<'_>, reader: impl AsyncRead + Unpin) -> io::Result<()> {
    let mut packets = FramedRead::new(reader, packet::codec());
    let limit = if matches!(end, End::Near) { SILENCE_HERE } else { SILENCE_THERE };
    let silent = |_| {
        io::Error::new(
            io::ErrorKind::TimedOut,
            format!("it has not answered for {} s", limit.as_secs()),
        )
    };
    while let Some(packet) = timeout(limit, packets.next()).await.map_err(silent)? {
        let (number, packet) = Packet::decode(packet?)?;
        mux.take(end, number, packet)?;
    }
    Ok(())
}

fn breach(what: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, what)
}
