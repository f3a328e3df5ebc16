//! How the window and the command line reach a core and its sessions.

mod api;
mod client;
mod install;
mod link;
mod loan;
mod local;
mod streams;
mod transport;

pub use self::api::Api;
pub use self::client::Client;
pub use self::install::desktop_program;
pub use self::loan::Loan;
pub use self::local::{Local, own_session};
pub use self::streams::{Output, send_input};
pub use self::transport::{Endpoint, Opening, Pending, Transport};
