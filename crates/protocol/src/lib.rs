//! What Berth's processes say to each other, and how they find each other.
//!
//! The wire protocols ([`api`] to the core, [`host`] to a session, [`link`] to another machine)
//! announce a version first and change only by addition: a new field has a default, and a new
//! variant is ignored or refused by an older peer.

pub mod action;
pub mod api;
mod backoff;
pub mod brief;
pub mod clock;
mod error;
pub mod extension;
pub mod frame;
mod home;
pub mod host;
pub mod in_use;
pub mod link;
pub mod loan;
pub mod local;
mod lock;
mod outcome;
pub mod pipes;
mod terminal;
pub mod window;

pub use backoff::Backoff;
pub use error::{Error, ErrorKind, Result};
pub use home::{Home, MachineFolder, SessionFolder, program_in};
pub use lock::Lock;
pub use outcome::{Outcome, ProcessName, StopReport};
pub use terminal::{Palette, Size};

/// Environment variables by name.
pub type Variables = std::collections::BTreeMap<String, String>;

/// The release that this binary belongs to.
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");
