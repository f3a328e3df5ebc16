//! A session's input, which goes straight to its host and needs no core.

use std::future::{pending, ready};
use std::pin::{Pin, pin};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use berth_protocol::frame::{Connection, FrameReader, FrameWriter};
use berth_protocol::host::{Channel, Flush, Hello, InputReply, VERSION, Welcome};
use berth_protocol::{Error, ErrorKind, Result};
use bytes::Bytes;
use futures_util::{FutureExt, Stream, StreamExt};

use crate::transport::{Endpoint, Transport, host_has_gone};

/// Sends all that comes from `source`, in order, and returns the number of
/// bytes once the host has taken them all. An error says how many it had taken.
pub async fn send_input(
    transport: &dyn Transport,
    session: &str,
    source: impl Stream<Item = Bytes>,
) -> Result<u64> {
    let (mut source, mut earlier) = (pin!(source.peekable()), 0);
    loop {
        let delivery =
            Delivery { confirms_each: transport.machine().is_some(), ..Delivery::default() };
        let outcome = delivery.run(transport, session, source.as_mut()).await;
        let (sent, taken) = (delivery.sent.load(Relaxed), delivery.taken.load(Relaxed));
        let bytes = earlier + taken;
        match (outcome, transport.machine()) {
            (Ok(None), _) => return Ok(bytes),
            // The program ended on reading the last of it.
            (Ok(Some(_)), _)
                if taken == sent && source.as_mut().all(|it| ready(it.is_empty())).await =>
            {
                return Ok(bytes);
            }
            (Ok(Some(refusal)), _) => return Err(cut_short(refusal, bytes, "was not sent")),
            (Err(error), Some(machine)) if error.kind == ErrorKind::Disconnected => {
                if taken < sent {
                    let lost = Error::unreachable(machine, "the connection was lost");
                    return Err(cut_short(lost, bytes, "may not have arrived"));
                } else if source.as_mut().peek().await.is_none() {
                    return Ok(bytes);
                }
                earlier = bytes;
            }
            (Err(error), _) => return Err(host_has_gone(error)),
        }
    }
}

fn cut_short(error: Error, bytes: u64, fate: &str) -> Error {
    let message = format!("{}: {bytes} bytes were taken, and the rest {fate}", error.message);
    Error { message, ..error }
}

/// What goes over one connection.
#[derive(Default)]
struct Delivery {
    /// So that a link which is lost between two keys is known to have lost neither.
    confirms_each: bool,
    sent: AtomicU64,
    taken: AtomicU64,
    is_complete: AtomicBool,
}

impl Delivery {
    /// Returns the host's refusal, if any.
    async fn run(
        &self,
        transport: &dyn Transport,
        session: &str,
        source: Pin<&mut impl Stream<Item = Bytes>>,
    ) -> Result<Option<Error>> {
        let Connection { reader, mut writer } = transport.open(Endpoint::Host(session)).await?;
        // How the writing went is for the host's last word to say.
        tokio::select! {
            outcome = self.listen(reader) => outcome,
            never = self.write(&mut writer, source).then(|_| pending()) => never,
        }
    }

    /// The welcome is not waited for, which would cost the first key a round trip.
    async fn write(
        &self,
        writer: &mut FrameWriter,
        mut source: Pin<&mut impl Stream<Item = Bytes>>,
    ) -> Result<()> {
        writer
            .message(&Hello { version: VERSION, channel: Channel::Input })
            .await
            .unwrap_or_default();
        while let Some(bytes) = source.next().await {
            self.sent.fetch_add(bytes.len() as u64, Relaxed);
            writer.bytes(&bytes).await?;
            if self.confirms_each {
                writer.message(&Flush {}).await?;
            }
        }
        self.is_complete.store(true, Relaxed);
        writer.message(&Flush {}).await
    }

    async fn listen(&self, mut reader: FrameReader) -> Result<Option<Error>> {
        reader.expect_message::<Result<Welcome>>().await??;
        loop {
            let (bytes, refusal) = match reader.expect_message().await? {
                InputReply::Accepted { bytes } => (bytes, None),
                InputReply::Refused { bytes, error } => (bytes, Some(error)),
            };
            let sent = self.sent.load(Relaxed);
            self.taken.store(bytes.min(sent), Relaxed);
            if refusal.is_some() || (self.is_complete.load(Relaxed) && bytes >= sent) {
                return Ok(refusal);
            }
        }
    }
}
