//! A session's output, which comes straight from its host and needs no core.

use berth_protocol::api::Purpose;
use berth_protocol::frame::{Connection, Frame};
use berth_protocol::host::{Channel, View, ViewRequest, Viewer};
use berth_protocol::{ErrorKind, Result};

use crate::api::greet;
use crate::resend::Retries;
use crate::transport::{Transport, open_host};

/// From the host or, when that has gone, from what it saved. A lost link only pauses it.
pub struct Output<'a> {
    transport: &'a dyn Transport,
    session: &'a str,
    connection: Option<Connection>,
    /// `None` once the host is known to have gone.
    viewer: Option<Viewer>,
    wants_scrollback: bool,
    retries: Retries,
}

impl<'a> Output<'a> {
    pub async fn follow(transport: &'a dyn Transport, session: &'a str, viewer: Viewer) -> Self {
        let mut output = Self { viewer: Some(viewer), ..Self::transcript(transport, session) };
        output.connection = output.open_host(viewer).await.ok();
        output
    }

    /// All output so far, as if the program had ended.
    pub fn transcript(transport: &'a dyn Transport, session: &'a str) -> Self {
        let retries = Retries::default();
        Self {
            transport,
            session,
            connection: None,
            viewer: None,
            wants_scrollback: false,
            retries,
        }
    }

    /// Saved output comes whole and unasked, and [`Self::next`] notices a host that has gone.
    pub async fn request(&mut self, request: &ViewRequest) {
        self.wants_scrollback |= matches!(request, ViewRequest::Scrollback);
        if let Some(host) = self.connection.as_mut().filter(|_| self.viewer.is_some()) {
            host.writer.message(request).await.unwrap_or_default();
        }
    }

    /// The last frame is [`View::Ended`]. Cancel-safe.
    pub async fn next(&mut self) -> Result<Frame<View>> {
        loop {
            let Some(connection) = &mut self.connection else {
                self.connection = self.reconnect().await?;
                continue;
            };
            match connection.reader.next().await {
                Ok(Some(Frame::Message(View::Unknown))) => {}
                Ok(Some(frame)) => return Ok(frame),
                Err(error) if error.kind != ErrorKind::Disconnected => return Err(error),
                // The host, the core or the link went away before the end. The next starts afresh.
                _ => {
                    self.viewer.take_if(|_| self.transport.machine().is_none());
                    (self.connection, self.retries) = (None, Retries::default());
                }
            }
        }
    }

    async fn reconnect(&mut self) -> Result<Option<Connection>> {
        let Some(viewer) = self.viewer else { return self.open_replay().await };
        self.retries.wait(self.transport).await?;
        Ok(self.open_host(viewer).await.ok())
    }

    async fn open_replay(&mut self) -> Result<Option<Connection>> {
        match greet(self.transport, Purpose::Replay { session: self.session.to_owned() }).await {
            Err(error)
                if error.kind == ErrorKind::Unreachable && self.transport.serves_one_command() =>
            {
                self.retries.wait(self.transport).await.map(|()| None)
            }
            greeted => greeted.map(|(connection, _)| Some(connection)),
        }
    }

    async fn open_host(&mut self, viewer: Viewer) -> Result<Connection> {
        let opened = open_host(self.transport, self.session, Channel::Output { viewer }).await;
        let mut host = opened.inspect_err(|error| {
            let is_link = matches!(error.kind, ErrorKind::Disconnected | ErrorKind::Unreachable);
            self.viewer.take_if(|_| !is_link || self.transport.machine().is_none());
        })?;
        if self.wants_scrollback {
            host.writer.message(&ViewRequest::Scrollback).await?;
        }
        Ok(host)
    }
}
