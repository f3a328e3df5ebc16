//! A conversation on disk: what its model is shown, and what its calls have used.

mod entry;
mod history;
mod lines;
mod meter;
pub mod pruning;

use std::path::PathBuf;

use berth_protocol::{Error, ErrorKind, Home, Lock, Result};

pub use self::entry::*;
pub use self::history::History;
pub use self::meter::{Meter, MeteredCall};
use crate::random_word;

const ID_LENGTH: usize = 20;

pub struct Conversation {
    pub id: String,
    pub history: History,
    pub meter: Meter,
    _lock: Lock,
}

/// The files of one conversation.
pub struct Folder(pub PathBuf);

impl Folder {
    pub const USAGE: &str = "usage.jsonl";

    /// `None` for a name that the agent could not have made.
    pub fn of(home: &Home, id: &str) -> Option<Self> {
        let is_word = |it: &str| it.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'z'));
        let is_id = id.strip_prefix("c-").is_some_and(|it| it.len() == ID_LENGTH && is_word(it));
        is_id.then(|| Self(home.conversations().join(id)))
    }

    /// Held by the agent that has it open.
    pub fn lock(&self) -> PathBuf {
        self.0.join("lock")
    }

    /// Written at every step.
    pub fn history(&self) -> PathBuf {
        self.0.join("history.jsonl")
    }
}

impl Conversation {
    pub fn create(home: &Home) -> Result<Self> {
        let id = format!("c-{}", random_word(ID_LENGTH));
        let folder = Folder(home.conversations().join(&id));
        Home::create_private_folder(&folder.0)?;
        Self::open(id, &folder)
    }

    pub fn reopen(home: &Home, id: &str) -> Result<Self> {
        let folder = Folder::of(home, id).filter(|it| it.history().is_file()).ok_or_else(|| {
            let message = format!("there is no conversation {id:.40}");
            Error::new(ErrorKind::NotFound, message, "It may have expired. Start a new one.")
        })?;
        Self::open(id.to_owned(), &folder)
    }

    fn open(id: String, folder: &Folder) -> Result<Self> {
        let lock = Lock::acquire(&folder.lock())?.ok_or_else(|| {
            let message = format!("the conversation {id} is open in another agent");
            Error::new(ErrorKind::Conflict, message, "Go on there, or close it first.")
        })?;
        let history = History::open(folder.history())?;
        let meter = Meter::open(folder.0.join(Folder::USAGE))?;
        Ok(Self { id, history, meter, _lock: lock })
    }
}
