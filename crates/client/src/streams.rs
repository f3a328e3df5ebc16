//! A session's bytes, which go straight to and from its host and need no core.

use berth_protocol::api::Purpose;
use berth_protocol::frame::{Connection, Frame, FrameReader, FrameWriter};
use berth_protocol::host::{self, Channel, Flush, InputReply, View};
use berth_protocol::{Error, ErrorKind, Result};
use bytes::Bytes;
use tokio::sync::mpsc;

use crate::api::greet;
use crate::transport::{Endpoint, Transport};

async fn open_host(
    transport: &dyn Transport,
    session: &str,
    channel: Channel,
) -> Result<Connection> {
    let mut connection = transport.open(Endpoint::Host(session)).await?;
    host::greet(&mut connection, channel).await?;
    Ok(connection)
}

/// A session's output, from its host or, when that has gone, from what it saved.
pub struct Output<'a> {
    transport: &'a dyn Transport,
    session: &'a str,
    connection: Option<Connection>,
}

impl<'a> Output<'a> {
    pub async fn open(
        transport: &'a dyn Transport,
        session: &'a str,
        repeat_history: bool,
    ) -> Self {
        let connection =
            open_host(transport, session, Channel::Output { repeat_history }).await.ok();
        Self { transport, session, connection }
    }

    /// The last frame is [`View::Ended`]. Cancel-safe.
    pub async fn next(&mut self) -> Result<Frame<View>> {
        loop {
            let Some(connection) = &mut self.connection else {
                let replay = Purpose::Replay { session: self.session.to_owned() };
                self.connection = Some(greet(self.transport, replay).await?);
                continue;
            };
            match connection.reader.next().await {
                Ok(Some(Frame::Message(View::Unknown))) => {}
                Ok(Some(frame)) => return Ok(frame),
                Err(error) if error.kind != ErrorKind::Disconnected => return Err(error),
                // The host or the core went away before the end. A new replay starts afresh.
                _ => self.connection = None,
            }
        }
    }
}

/// Sends `first` and then all that arrives from `source`, in order, and returns the number of bytes once the
/// host has taken them all. An error says how many it had taken.
pub async fn send_input(
    transport: &dyn Transport,
    session: &str,
    first: Bytes,
    source: &mut mpsc::Receiver<Bytes>,
) -> Result<u64> {
    let opened = open_host(transport, session, Channel::Input).await;
    let Connection { mut reader, mut writer } = opened.map_err(host_has_gone)?;
    let write = async {
        // Why a write failed is for the host's last word to say.
        if write_all(&mut writer, &first, source).await.is_err() {
            drop(writer);
        }
        std::future::pending().await
    };
    tokio::select! {
        verdict = verdict(&mut reader) => verdict,
        never = write => never,
    }
}

async fn write_all(
    writer: &mut FrameWriter,
    first: &[u8],
    source: &mut mpsc::Receiver<Bytes>,
) -> Result<()> {
    writer.bytes(first).await?;
    while let Some(bytes) = source.recv().await {
        writer.bytes(&bytes).await?;
    }
    writer.message(&Flush {}).await
}

async fn verdict(reader: &mut FrameReader) -> Result<u64> {
    match reader.expect_message().await.map_err(host_has_gone)? {
        InputReply::Accepted { bytes } => Ok(bytes),
        InputReply::Refused { bytes, error } => {
            let message =
                format!("{}: {bytes} bytes were taken, and the rest was not sent", error.message);
            Err(Error { message, ..error })
        }
    }
}

fn host_has_gone(error: Error) -> Error {
    if error.kind == ErrorKind::Disconnected { Error::ended() } else { error }
}
