//! How the window and the command line reach a core and its sessions.

mod api;
mod client;
mod input;
mod install;
mod link;
mod loan;
mod local;
mod output;
mod remote;
mod resend;
mod transport;

pub use self::api::{Api, CoreIdentity};
pub use self::client::Client;
pub use self::input::send_input;
pub use self::install::desktop_program;
pub use self::loan::Loan;
pub use self::local::{Local, own_session};
pub use self::output::Output;
pub use self::remote::{Remote, States};
pub use self::transport::{Endpoint, Opening, Pending, Transport};
