//! Whether a child has ended, and how.

use std::path::Path;

use berth_protocol::api::{
    AgentState, Child, ChildEnd, Party, Passage, SetupState, Task, TaskState, TurnEnd, TurnOutcome,
};
use berth_protocol::brief::was_shortened;
use rusqlite::Connection;

use crate::store::activity::Saved;
use crate::store::{self, Stored, family};
use crate::usage::to_usd;

const MOST_INLINE: u64 = 16 << 10;

pub fn of(db: &Connection, id: &str) -> Stored<Child> {
    let Some(task) = store::tasks::get(db, id)? else { return Ok(dropped(id)) };
    let session = family::agent_of(db, id)?;
    let (state, reason, end) = match &session {
        Some(session) => of_agent(db, session)?,
        None => before_agent(db, &task)?,
    };
    let (cost, unpriced_calls) = store::budgets::spent_by_tree(db, id)?;
    let Task { id, name, branch, worktree, .. } = task;
    let cost_usd = (unpriced_calls == 0).then(|| to_usd(cost));
    Ok(Child { id, name, branch, worktree, session, state, reason, end: end.map(told), cost_usd })
}

type Standing = (AgentState, String, Option<TurnEnd>);

fn of_agent(db: &Connection, session: &str) -> Stored<Standing> {
    let Saved { machine, activity, .. } = store::activity::get(db, session)?;
    let end = machine.final_word(&activity, store::prompts::last_end(db, session)?);
    Ok((activity.state, activity.reason, end))
}

fn before_agent(db: &Connection, task: &Task) -> Stored<Standing> {
    let halted = store::launches::get(db, &task.id)?.and_then(|launch| launch.halted);
    let setup = task.setup.as_ref().map(|setup| setup.state);
    let starting = |why: &str| Ok((AgentState::Starting, why.to_owned(), None));
    let (outcome, by, why) = match (task.state, halted, setup) {
        (TaskState::Closing | TaskState::Closed, ..) => {
            (TurnOutcome::Cancelled, Party::User, "It was closed.".to_owned())
        }
        (_, Some(why), _) => {
            (TurnOutcome::Failed, Party::System, format!("It stays queued, because {why}."))
        }
        (TaskState::Queued, ..) => return starting("It waits for room to start."),
        (TaskState::Creating, ..) => return starting("Its worktree is being made."),
        (.., Some(SetupState::Running)) => return starting("Its setup script is running."),
        (.., Some(SetupState::Failed)) => {
            (TurnOutcome::Failed, Party::System, "Its setup script failed.".to_owned())
        }
        _ => (
            TurnOutcome::Failed,
            Party::System,
            format!("It has no agent. {}", task.notes.join(" ")),
        ),
    };
    Ok((AgentState::Exited, why.clone(), Some(TurnEnd::new(outcome, Some(by), Some(why), 0))))
}

/// A task that is closed while it is queued leaves no record.
fn dropped(id: &str) -> Child {
    Child {
        id: id.to_owned(),
        name: id.to_owned(),
        branch: None,
        worktree: Default::default(),
        session: None,
        state: AgentState::Exited,
        reason: "It was closed before it had started.".to_owned(),
        end: Some(told(TurnEnd::new(TurnOutcome::Cancelled, Some(Party::User), None, 0))),
        cost_usd: Some(0.0),
    }
}

fn told(TurnEnd { outcome, by, process, message, message_file, .. }: TurnEnd) -> ChildEnd {
    let result = message.map(|text| match message_file.as_deref().and_then(filed) {
        Some(passage) => passage,
        None if was_shortened(&text) => Passage::Beginning { text },
        None => Passage::Whole { text },
    });
    ChildEnd { outcome, by, process, result }
}

fn filed(path: &Path) -> Option<Passage> {
    match path.metadata().ok()?.len() {
        ..=MOST_INLINE => std::fs::read_to_string(path).ok().map(|text| Passage::Whole { text }),
        bytes => Some(Passage::Long { path: Some(path.to_owned()), bytes }),
    }
}
