//! Each session's queue of prompts.

mod deliver;

use berth_protocol::api::{
    EditPrompt, Party, Prompt, PromptState, SessionStatus, Task, TurnEnd, TurnOutcome,
};
use berth_protocol::{Error, ErrorKind, Result};

pub use self::deliver::deliver;
use crate::activity::{self, change};
use crate::store::{self, Stored, prompts as rows};
use crate::{Caller, Core, budgets, sessions, settings};

/// A quarter of what a host holds for a program that is slow to read.
const MAX_TEXT: usize = 1 << 20;
const MAX_QUEUED: usize = 1000;

pub async fn queue(core: &Core, wanted: &str, text: String) -> Result<Prompt> {
    queue_and(core, wanted, text, |_, _| Ok(())).await
}

/// For the session that is named, or else the task's agent.
pub async fn agent_of(core: &Core, task: &Task, named: Option<String>) -> Result<String> {
    let id = task.id.clone();
    let usual = core.store.call(move |db| store::turns::agent_of(db, &id)).await?;
    named.or(usual).ok_or_else(|| {
        let message = format!("the task `{}` has no agent to tell", task.name);
        Error::new(ErrorKind::NotFound, message, "Start one in it first.")
    })
}

/// `record` is given the prompt's id, in the transaction that queues it.
pub async fn queue_and(
    core: &Core,
    wanted: &str,
    text: String,
    record: impl FnOnce(&rusqlite::Connection, &str) -> Stored<()> + Send + 'static,
) -> Result<Prompt> {
    check_text(&text)?;
    let id = sessions::find(core, wanted).await?.id;
    settings::last_readable(core).await;
    change(core, &id, move |step| {
        let session = store::sessions::get(step.db, step.id)?;
        let can_go_on =
            session.status == SessionStatus::Running || session.activity.conversation.is_some();
        if session.closed_at.is_some() || !can_go_on {
            return Err(Error::ended().into());
        }
        if let Some(hold) = budgets::hold_on(step.db, step.id, &step.settings.budgets)? {
            return Err(budgets::refusal(&hold).into());
        }
        if step.world.queued >= MAX_QUEUED {
            let message = format!("the queue is at its limit of {MAX_QUEUED} prompts");
            return Err(Error::new(ErrorKind::Limit, message, "Let the agent catch up.").into());
        }
        step.has_changed_prompts = true;
        let prompt = rows::insert(step.db, step.id, &text)?;
        record(step.db, &prompt)?;
        rows::get(step.db, &prompt)
    })
    .await
}

pub fn check_text(text: &str) -> Result<()> {
    if text.trim().is_empty() {
        return Err(Error::new(
            ErrorKind::Invalid,
            "the prompt is empty",
            "Write what the agent is to do.",
        ));
    }
    if text.len() > MAX_TEXT {
        let message = format!("the prompt is over the limit of {} MiB", MAX_TEXT >> 20);
        return Err(Error::new(
            ErrorKind::Limit,
            message,
            "Put the text in a file, and ask the agent to read it.",
        ));
    }
    Ok(())
}

pub async fn list(core: &Core, wanted: &str) -> Result<Vec<Prompt>> {
    let id = sessions::find(core, wanted).await?.id;
    core.store.call(move |db| rows::list(db, &id)).await
}

pub async fn history(core: &Core) -> Result<Vec<String>> {
    core.store.call(rows::history).await
}

pub async fn edit(
    core: &Core,
    EditPrompt { prompt, text, position }: EditPrompt,
) -> Result<Prompt> {
    text.as_deref().map_or(Ok(()), check_text)?;
    alter(core, prompt, &[PromptState::Queued], move |db, prompt| {
        text.map_or(Ok(()), |text| rows::set_text(db, &prompt.id, &text))?;
        position.map_or(Ok(()), |place| rows::move_to(db, prompt, place))
    })
    .await
}

pub async fn cancel(core: &Core, prompt: String) -> Result<Prompt> {
    let states = &[PromptState::Queued, PromptState::InDoubt, PromptState::Cancelled];
    alter(core, prompt, states, |db, prompt| mark_cancelled(db, &prompt.id)).await
}

pub async fn send_next(core: &Core, prompt: String) -> Result<Prompt> {
    alter(core, prompt, &[PromptState::Queued, PromptState::InDoubt], |db, prompt| {
        rows::force(db, &prompt.id)?;
        rows::move_to(db, prompt, 0)
    })
    .await
}

/// For a session that has been closed.
pub async fn cancel_all(core: &Core, id: &str) -> Result<()> {
    change(core, id, |step| {
        step.has_changed_prompts = step.world.queued > 0;
        step.saved.machine.dismiss();
        rows::queued(step.db, step.id)?
            .iter()
            .try_for_each(|next| mark_cancelled(step.db, &next.id))
    })
    .await
}

fn mark_cancelled(db: &rusqlite::Connection, id: &str) -> Stored<()> {
    let end =
        TurnEnd::new(TurnOutcome::Cancelled, Some(Party::User), None, berth_protocol::clock::now());
    rows::mark_ended(db, id, PromptState::Cancelled, &end)
}

async fn alter(
    core: &Core,
    wanted: String,
    states: &'static [PromptState],
    work: impl FnOnce(&rusqlite::Connection, &Prompt) -> Stored<()> + Send + 'static,
) -> Result<Prompt> {
    let Prompt { id, session, .. } = core.store.call(move |db| rows::find(db, &wanted)).await?;
    change(core, &session, move |step| {
        let prompt = rows::get(step.db, &id)?;
        if !states.contains(&prompt.state) {
            let message = format!("prompt {id} is no longer in the queue");
            return Err(Error::new(
                ErrorKind::Conflict,
                message,
                "Queue another, or interrupt the agent.",
            )
            .into());
        }
        work(step.db, &prompt)?;
        step.has_changed_prompts = true;
        rows::get(step.db, &id)
    })
    .await
}

/// Only the turn that acknowledged this prompt ends the wait.
pub async fn wait(core: &Core, caller: &Caller, wanted: String) -> Result<Prompt> {
    activity::wait_for(core, caller, move |db| {
        let prompt = rows::find(db, &wanted)?;
        let session = store::sessions::get_even_if_starting(db, &prompt.session)?;
        let is_stranded = session.status != SessionStatus::Running && session.closed_at.is_none();
        if prompt.state == PromptState::Queued && is_stranded {
            let message = format!("the session ended before prompt {} was sent", prompt.id);
            return Err(Error::new(
                ErrorKind::Ended,
                message,
                "It stays in the queue, for `berth resume`.",
            )
            .into());
        }
        Ok(Some(prompt).filter(|prompt| prompt.end.is_some()))
    })
    .await
}
