//! What the bridge of a session in Agent view is started with.

use berth_acp::{Charter, Reopened};
use berth_protocol::api::{AgentOptions, Settings};
use berth_protocol::{Home, Result, SessionFolder, Variables};

use super::Conversation;
use crate::agents::{Dialect, tools};
use crate::launches::MEGABYTE;
use crate::turns::SNAPSHOT_WAIT;

/// The slowest agent takes 20 s to start on a busy machine.
const PATIENCE_SECONDS: u32 = 60;

pub struct Bridged<'a> {
    pub home: &'a Home,
    pub folder: &'a SessionFolder,
    pub env: &'a Variables,
    pub dialect: Dialect,
    pub options: &'a AgentOptions,
    pub conversation: &'a Conversation,
}

impl Bridged<'_> {
    pub fn charter(&self, settings: &Settings) -> Result<Charter> {
        let reopens = match self.conversation {
            Conversation::Resume { id, session } => {
                Some(Reopened { conversation: id.clone(), from: self.home.session(session)? })
            }
            Conversation::New | Conversation::Fork { .. } => None,
        };
        let delegates = self.options.delegates == Some(true);
        Ok(Charter {
            folder: self.folder.clone(),
            reopens,
            options: self.options.clone(),
            tools: delegates.then(|| tools::server(self.home, self.env, self.dialect, true)),
            records_usage: self.dialect == Dialect::Acp,
            most_bytes: u64::from(settings.upkeep.conversation_mb.get()) * MEGABYTE,
            patience_ms: u64::from(settings.supervision.stall_seconds.get().min(PATIENCE_SECONDS))
                * 1000,
            snapshot_wait_ms: SNAPSHOT_WAIT.as_millis() as u64,
        })
    }
}
