//! How others find this host: its lock, its socket and its record. If they are deleted, as by a
//! cleaner of old files, the core asks for them with a signal.

use std::cell::RefCell;

use berth_protocol::host::Started;
use berth_protocol::local::Listener;
use berth_protocol::{Error, ErrorKind, Home, Lock, Result, SessionFolder};

use crate::pty::MendRequests;
use crate::session::Session;

pub struct Door {
    folder: SessionFolder,
    lock: RefCell<Option<Lock>>,
}

impl Door {
    pub fn new(folder: SessionFolder) -> Self {
        Self { folder, lock: RefCell::new(None) }
    }

    /// Any earlier listener must have been dropped, since it removes the socket as it goes.
    pub fn open(&self) -> Result<Listener> {
        let mut held = self.lock.borrow_mut();
        let taken = || {
            Error::new(ErrorKind::Conflict, "this session already has a host", "Start a new one.")
        };
        let lock = Lock::acquire(&self.folder.lock())?.or(held.take()).ok_or_else(taken)?;
        Listener::bind(&self.folder.socket(), held.insert(lock))
    }

    pub fn write_record(&self, started: Started) -> Result<()> {
        let record = serde_json::to_vec(&started).map_err(Error::protocol)?;
        Home::write_private_file(&self.folder.record(), &record)
    }

    /// A request may come twice, and the second must not close the new socket.
    pub async fn until_deleted(&self, requests: &mut MendRequests) {
        requests.next().await;
        while self.folder.is_whole() {
            requests.next().await;
        }
    }

    /// Makes all of the session's files again.
    pub async fn mend(&self, session: &Session) -> Result<Listener> {
        Home::create_private_folder(&self.folder.0)?;
        session.saver.start_afresh(self.folder.output()).await;
        crate::log::failure(session.journal.write_afresh());
        crate::log::failure(self.write_record(session.started));
        self.open()
    }

    pub fn unlock(&self) {
        self.lock.take();
    }
}
