//! The one way in which a client opens a stream, wherever the other end runs.

use std::pin::Pin;

use berth_protocol::api::Welcome;
use berth_protocol::frame::Connection;
use berth_protocol::host::{self, Channel};
use berth_protocol::{Error, ErrorKind, Result};

#[derive(Clone, Copy, Debug)]
pub enum Endpoint<'a> {
    Core,
    /// The host of the session with this id.
    Host(&'a str),
}

pub type Pending<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;
pub type Opening<'a> = Pending<'a, Result<Connection>>;

pub trait Transport: Send + Sync {
    /// For the core, waits out a restart, and starts one if none runs and that is allowed.
    fn open<'a>(&'a self, endpoint: Endpoint<'a>) -> Opening<'a>;

    fn allow_starting_core(&self, allowed: bool);

    /// If this core is to be replaced, puts a newer build in its home and returns the copy's name.
    fn stage_successor<'a>(&'a self, _core: &'a Welcome) -> Pending<'a, Option<String>> {
        Box::pin(std::future::ready(None))
    }

    /// The name of the other machine, if it leads to one. A stream that ends then says nothing of
    /// its peer, since the link may have been cut.
    fn machine(&self) -> Option<&str> {
        None
    }

    /// Whether all that goes through it is one command on another machine, which a cut link must
    /// not end half done.
    fn serves_one_command(&self) -> bool {
        false
    }

    /// Returns once opening a stream is worth trying.
    fn reachable(&self) -> Pending<'_, Result<()>> {
        Box::pin(std::future::ready(Ok(())))
    }
}

pub(crate) async fn open_host(
    transport: &dyn Transport,
    session: &str,
    channel: Channel,
) -> Result<Connection> {
    let mut connection = transport.open(Endpoint::Host(session)).await?;
    host::greet(&mut connection, channel).await?;
    Ok(connection)
}

/// Only of a host on this machine.
pub(crate) fn host_has_gone(error: Error) -> Error {
    if error.kind == ErrorKind::Disconnected { Error::ended() } else { error }
}
