//! Reopening a session's conversation in a new session.

use std::sync::Arc;

use berth_protocol::api::{ResumeSession, Session};
use berth_protocol::{Error, ErrorKind, Result};

use super::{Conversation, find, replace};
use crate::activity::shortened;
use crate::store::activity as rows;
use crate::{Caller, Core};

pub async fn resume(core: &Arc<Core>, caller: &Caller, request: ResumeSession) -> Result<Session> {
    let old = find_to_reopen(core, &request.session).await?;
    let conversation = conversation_of(&old)?;
    // Two processes on one conversation would each write over the other's history.
    let _turn = core.queues.turn(&format!("conversation {conversation}")).await;
    let (name, own) = (conversation.clone(), old.id.clone());
    if let Some(holder) = core.store.call(move |db| rows::holder(db, &name, &own)).await? {
        let message = format!("that conversation is already open in session {holder}");
        return Err(Error::new(ErrorKind::Conflict, message, "Go on there, or stop it first."));
    }
    let resumed = Conversation::Resume { id: conversation, session: old.id.clone() };
    replace(core, caller, old, request.size, resumed).await
}

/// Without the argument that was its first prompt, which only its hook can tell from an option's value.
pub async fn find_to_reopen(core: &Core, wanted: &str) -> Result<Session> {
    let mut session = find(core, wanted).await?;
    let id = session.id.clone();
    let prompt = core.store.call(move |db| rows::get(db, &id)).await?.machine.first_prompt;
    let place = session.argv.iter().rposition(|word| Some(shortened(word.trim())) == prompt);
    place.inspect(|&place| drop(session.argv.remove(place)));
    Ok(session)
}

pub fn conversation_of(session: &Session) -> Result<String> {
    session.activity.conversation.clone().ok_or_else(|| {
        let message =
            format!("session {} has no conversation that its agent could reopen", session.id);
        Error::new(ErrorKind::Conflict, message, "`berth restart` starts it afresh.")
    })
}
