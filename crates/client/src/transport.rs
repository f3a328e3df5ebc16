//! The one way in which a client opens a stream, wherever the other end runs.

use std::pin::Pin;

use berth_protocol::Result;
use berth_protocol::frame::Connection;

#[derive(Clone, Copy, Debug)]
pub enum Endpoint<'a> {
    Core,
    /// The host of the session with this id.
    Host(&'a str),
}

pub type Opening<'a> = Pin<Box<dyn Future<Output = Result<Connection>> + Send + 'a>>;

pub trait Transport: Send + Sync {
    /// For the core, waits out a restart, and starts one if none runs and that is allowed.
    fn open<'a>(&'a self, endpoint: Endpoint<'a>) -> Opening<'a>;

    fn allow_starting_core(&self, allowed: bool);
}
