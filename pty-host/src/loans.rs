//! Terminals that `berth attach` has lent to this host. See [`berth_protocol::loan`].

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use berth_protocol::frame::{Connection, Frame};
use berth_protocol::loan::{self, Device, Identity};
use berth_protocol::{Error, Result};

use crate::pty::Borrowed;
use crate::session::Session;

/// A terminal has no more than this to give at once.
const READ_SIZE: usize = 4096;

#[derive(Default)]
pub struct Loans {
    /// One for each loan connection, pruned as they go.
    all: RefCell<Vec<(Identity, Weak<Borrowed>)>>,
}

impl Loans {
    pub fn find(&self, wanted: Identity) -> Weak<Borrowed> {
        let all = self.all.borrow();
        let found = all.iter().rfind(|(identity, _)| *identity == wanted);
        found.map(|(_, terminal)| terminal.clone()).unwrap_or_default()
    }

    pub async fn serve(&self, mut connection: Connection, session: &Session) -> Result<()> {
        let device: Device = connection.reader.expect_message().await?;
        let opened = Borrowed::open(&device).map(Rc::new);
        connection.writer.message(&opened.as_ref().map(drop)).await?;
        let Ok(terminal) = opened else { return Ok(()) };
        self.all.borrow_mut().retain(|(_, terminal)| terminal.strong_count() > 0);
        self.all.borrow_mut().push((device.identity, Rc::downgrade(&terminal)));
        let why = tokio::select! {
            biased;
            taken_back = connection.reader.next() => return taken_back.map(drop::<Option<Frame<()>>>),
            () = session.input.closed() => Err(Error::ended()),
            stopped = pass_keys(&terminal, session) => stopped,
        };
        drop(terminal);
        connection.writer.message(&why).await
    }
}

/// Returns at the detach key, or when the terminal hangs up.
async fn pass_keys(terminal: &Borrowed, session: &Session) -> Result<()> {
    let mut keys = Vec::with_capacity(READ_SIZE);
    while terminal.read(&mut keys).await.map_err(Error::disconnected)? > 0 {
        let detach = loan::detach_key(&keys);
        session.take_keys(&keys[..detach.unwrap_or(keys.len())], &mut 0).await?;
        if detach.is_some() {
            break;
        }
        keys.clear();
    }
    Ok(())
}
