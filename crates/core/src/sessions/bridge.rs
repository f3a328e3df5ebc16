//! What the bridge of a session in Agent view is started with.

use berth_acp::{Charter, Reopened};
use berth_protocol::api::AgentOptions;
use berth_protocol::{Result, SessionFolder, Variables};

use super::Conversation;
use crate::Core;
use crate::agents::{Dialect, tools};
use crate::launches::MEGABYTE;
use crate::turns::SNAPSHOT_WAIT;

/// The slowest agent takes 20 s to start on a busy machine.
const PATIENCE_SECONDS: u32 = 60;

pub fn charter(
    core: &Core,
    folder: SessionFolder,
    env: &Variables,
    dialect: Dialect,
    options: &AgentOptions,
    conversation: &Conversation,
) -> Result<Charter> {
    let settings = core.settings.get();
    let reopens = match conversation {
        Conversation::Resume { id, session } => {
            Some(Reopened { conversation: id.clone(), from: core.home.session(session)? })
        }
        Conversation::New | Conversation::Fork { .. } => None,
    };
    let delegates = options.delegates == Some(true);
    Ok(Charter {
        folder,
        reopens,
        options: options.clone(),
        tools: delegates.then(|| tools::server(&core.home, env, dialect, true)),
        records_usage: dialect == Dialect::Acp,
        most_bytes: u64::from(settings.upkeep.conversation_mb.get()) * MEGABYTE,
        patience_ms: u64::from(settings.supervision.stall_seconds.get().min(PATIENCE_SECONDS))
            * 1000,
        snapshot_wait_ms: SNAPSHOT_WAIT.as_millis() as u64,
    })
}
