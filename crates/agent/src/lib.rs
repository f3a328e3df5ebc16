//! Berth's own agent, `berth agent`. It speaks ACP on its standard streams, and knows nothing of the core.
//!
//! One thread runs every session. Each step is on disk before it takes effect, and a turn has
//! completed only if the provider has said so.

mod acp;
mod conversation;
mod errand;
mod instructions;
mod keys;
mod permissions;
mod provider;
mod session;
mod tools;
mod turn;

use berth_protocol::api::Settings;
use berth_protocol::{Home, Result};

pub use self::acp::serve;
pub use self::conversation::{Folder, MeteredCall};
pub use self::errand::Errand;
pub use self::permissions::Rule;
pub use self::provider::{Endpoint, key_variables, presets};

/// Where it keeps its conversations, and how it reads the settings as they are now.
#[derive(Clone)]
pub struct Setup {
    pub home: Home,
    pub read_settings: fn(&Home) -> Result<Settings>,
}

impl Setup {
    fn settings(&self) -> Result<Settings> {
        (self.read_settings)(&self.home)
    }
}

fn random_word(length: usize) -> String {
    std::iter::repeat_with(|| fastrand::digit(36)).take(length).collect()
}

/// Its first line, and of that at most so many bytes.
fn opening(text: &str, bytes: usize) -> String {
    let (text, line) = (text.trim(), text.trim().lines().next().unwrap_or(""));
    let kept = &line[..line.floor_char_boundary(bytes)];
    [kept, if kept.len() < text.len() { "…" } else { "" }].concat()
}
