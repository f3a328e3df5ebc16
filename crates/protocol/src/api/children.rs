//! Tasks that an agent has started. A `child` parameter is a task's id or name. A `parent` is a
//! session, and by default the one that the call comes from.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{AgentState, Party, TurnOutcome};
use crate::Outcome;

/// Starts from the parent's last commit. With the parent's own agent, it also has the parent's
/// arguments, model, effort and mode.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct StartChild {
    pub parent: Option<String>,
    pub prompt: String,
    pub name: Option<String>,
    pub agent: Option<String>,
    pub model: Option<String>,
    pub effort: Option<String>,
    /// It can only be less than what the settings give a child.
    pub budget_usd: Option<f64>,
}

/// Those that are open, the oldest first.
#[derive(Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ListChildren {
    pub parent: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct WaitForChildren {
    pub parent: Option<String>,
    /// By default, all that are open.
    pub children: Option<Vec<String>>,
    /// Answer once one has ended, and not only once all have.
    pub any: Option<bool>,
    pub timeout_ms: Option<u64>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Waited {
    /// Every one that was waited for.
    pub children: Vec<Child>,
    pub timed_out: bool,
}

/// Queues a prompt, which follows any turn that is under way.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct PromptChild {
    pub child: String,
    pub text: String,
}

/// Stops its agent and those of its descendants. The tasks stay open, with their work.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct StopChild {
    pub child: String,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ReadChild {
    pub child: String,
    pub what: ChildText,
    /// The `next` of the part before.
    pub from: Option<u64>,
    /// All of it, in one part.
    pub whole: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ChildText {
    /// Its last message.
    Result,
    /// All that it has changed, committed or not.
    Diff,
}

/// At most 24 KiB. It ends with a line wherever it has one.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ChildPart {
    /// Null if there is no such text, which an empty one is not.
    pub text: Option<String>,
    /// Of the whole.
    pub bytes: u64,
    /// Null in the last part.
    pub next: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ChildTask")]
pub struct Child {
    /// The task's.
    pub id: String,
    pub name: String,
    pub branch: Option<String>,
    pub worktree: PathBuf,
    /// Its agent's. Null until that has started.
    pub session: Option<String>,
    pub state: AgentState,
    /// Why it is in that state, as a sentence.
    pub reason: String,
    /// Null while it has work to do or under way.
    pub end: Option<ChildEnd>,
    /// With its descendants'. Null if some call has no price.
    pub cost_usd: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ChildEnd {
    pub outcome: TurnOutcome,
    pub by: Option<Party>,
    /// Set if its program has ended.
    pub process: Option<Outcome>,
    /// Its last message, or the error. Null if it gave none. Untrusted text.
    pub result: Option<Passage>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Passage {
    Whole {
        text: String,
    },
    /// It is too long to be here. `child.read` gives it.
    Long {
        path: Option<PathBuf>,
        bytes: u64,
    },
    /// The whole could not be saved, or has expired.
    Beginning {
        text: String,
    },
}
