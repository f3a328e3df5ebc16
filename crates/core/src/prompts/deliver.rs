//! Giving the next prompt to its agent: record the intent, have the host type it, and then wait for
//! the agent's own word that it has it.

use berth_protocol::host::{Control, Submission, Submitted};
use berth_protocol::{ErrorKind, Result};

use crate::activity::{Sending, Step, change};
use crate::store::activity::Saved;
use crate::store::{Stored, prompts as rows};
use crate::{Core, sessions};

pub async fn deliver(core: &Core, id: &str, Saved { machine, activity, .. }: &Saved) -> Result<()> {
    let is_unsettled = machine.sending.as_ref().is_some_and(Sending::is_unsettled);
    if !is_unsettled && (activity.queued == 0 || activity.queue_waits_because.is_some()) {
        return Ok(());
    }
    let Some((submission, known)) = change(core, id, prepare).await? else { return Ok(()) };
    let token = submission.token.clone();
    let submitted = match sessions::ask_host(core, id, &Control::Submit(submission)).await {
        Err(error) if error.kind == ErrorKind::Ended => return Ok(()),
        submitted => submitted?,
    };
    let clearing = change(core, id, move |step| {
        let machine = &mut step.saved.machine;
        let may_clear = machine.may_clear_input && submitted == Submitted::NotAtInput;
        machine.may_clear_input &= submitted == Submitted::Outdated;
        machine.note_submitted(&token, submitted, known, step.world.now);
        Ok(machine.manners().and_then(|manners| manners.clear_input.clone()).filter(|_| may_clear))
    });
    match clearing.await? {
        Some(keys) => {
            sessions::tell_host(core, id, &Control::Press { keys, unless_touched: true }).await
        }
        None => Ok(()),
    }
}

/// Returns what to ask of the host, and the last entry of its journal that is known.
fn prepare(step: &mut Step) -> Stored<Option<(Submission, u64)>> {
    let Saved { machine, applied, .. } = &mut step.saved;
    // A core was killed in between. The host knows whether it typed that token, and with nothing
    // known it types no other.
    let is_recovery = machine.sending.as_ref().is_some_and(Sending::is_unsettled);
    if !is_recovery {
        let is_free = |next: &&_| machine.obstacle(next, step.world.now).is_none();
        let Some(next) = step.world.next.as_ref().filter(is_free) else { return Ok(None) };
        let token = format!("{} {}", next.id, rows::mark_sent(step.db, &next.id)?);
        let text = rows::get(step.db, &next.id)?.text;
        machine.sending = Some(Sending::new(next.id.clone(), token, &text, next.is_forced));
        step.has_changed_prompts = true;
    }
    let Some(sending) = &machine.sending else { return Ok(None) };
    let (text, manners) = (rows::get(step.db, &sending.prompt)?.text, machine.manners());
    let submission = Submission {
        token: sending.token.clone(),
        // After `@name` with no space, Enter would choose a file.
        text: if manners.is_some() && !machine.is_acp {
            format!("{} ", text.trim_end())
        } else {
            text.trim_end().to_owned()
        },
        after: if is_recovery { 0 } else { *applied },
        unless_typing: (!sending.is_forced).then(|| machine.line_test()),
        // Codex says so as soon as anything is typed.
        harmless_report: "state=idle".to_owned(),
        pause_ms: manners.map_or(50, |manners| manners.enter_pause_ms),
    };
    Ok(Some((submission, *applied)))
}
