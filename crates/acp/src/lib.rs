//! The bridge, `berth acp`, which is the program of a session in Agent view.
//!
//! It starts the agent, is its ACP client for as long as that lives, and writes the conversation to
//! the session's folder. So a turn needs neither window nor core, and however much an agent writes,
//! the core hears only when a turn begins, asks, or ends.

mod bridge;
mod messages;
mod record;
mod store;

pub use self::bridge::run;
pub use self::messages::*;
pub use self::store::Reader;
