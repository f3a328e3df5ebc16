//! A session's bytes, which go straight to and from its host and need no core.

use std::future::ready;
use std::pin::pin;

use berth_protocol::api::Purpose;
use berth_protocol::frame::{Connection, Frame};
use berth_protocol::host::{self, Channel, Flush, InputReply, View, ViewRequest, Viewer};
use berth_protocol::{Error, ErrorKind, Result};
use bytes::Bytes;
use futures_util::{FutureExt, Stream, StreamExt};

use crate::api::greet;
use crate::transport::{Endpoint, Transport};

pub(crate) async fn open_host(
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
    is_from_host: bool,
}

impl<'a> Output<'a> {
    pub async fn follow(transport: &'a dyn Transport, session: &'a str, viewer: Viewer) -> Self {
        let connection = open_host(transport, session, Channel::Output { viewer }).await.ok();
        Self { transport, session, is_from_host: connection.is_some(), connection }
    }

    /// All output so far, as if the program had ended.
    pub fn transcript(transport: &'a dyn Transport, session: &'a str) -> Self {
        Self { transport, session, is_from_host: false, connection: None }
    }

    /// Saved output comes whole and unasked, and [`Self::next`] notices a host that has gone.
    pub async fn request(&mut self, request: &ViewRequest) {
        if let Some(host) = self.connection.as_mut().filter(|_| self.is_from_host) {
            self.is_from_host = host.writer.message(request).await.is_ok();
        }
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
                _ => (self.connection, self.is_from_host) = (None, false),
            }
        }
    }
}

/// Sends all that comes from `source`, in order, and returns the number of
/// bytes once the host has taken them all. An error says how many it had taken.
pub async fn send_input(
    transport: &dyn Transport,
    session: &str,
    source: impl Stream<Item = Bytes>,
) -> Result<u64> {
    let mut source = pin!(source.fuse());
    let opened = open_host(transport, session, Channel::Input).await;
    let Connection { mut reader, mut writer } = opened.map_err(host_has_gone)?;
    let mut sent = 0;
    let write = async {
        while let Some(bytes) = source.next().await {
            sent += bytes.len() as u64;
            writer.bytes(&bytes).await?;
        }
        writer.message(&Flush {}).await
    };
    // How the writing went is for the host's last word to say.
    let write = write.then(|_| std::future::pending());
    let reply = tokio::select! {
        reply = reader.expect_message() => reply.map_err(host_has_gone)?,
        never = write => never,
    };
    match reply {
        InputReply::Accepted { bytes } => Ok(bytes),
        // The program ended on reading the last of it.
        InputReply::Refused { bytes, .. }
            if bytes == sent && source.all(|more| ready(more.is_empty())).await =>
        {
            Ok(bytes)
        }
        InputReply::Refused { bytes, error } => {
            let message =
                format!("{}: {bytes} bytes were taken, and the rest was not sent", error.message);
            Err(Error { message, ..error })
        }
    }
}

pub(crate) fn host_has_gone(error: Error) -> Error {
    if error.kind == ErrorKind::Disconnected { Error::ended() } else { error }
}
