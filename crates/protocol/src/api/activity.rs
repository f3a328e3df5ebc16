//! What a session's program is doing, and what it wants from the user.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Outcome, Size};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Activity {
    pub state: AgentState,
    /// When that state began, in milliseconds since 1970.
    pub since: u64,
    /// Why Berth believes it, as a sentence: "Its status report says that it is working."
    pub reason: String,
    /// The agent's own words: its question, its last message or its error. Untrusted text.
    pub detail: Option<String>,
    /// The request that it is waiting on, if `approval.answer` can answer it.
    pub request: Option<Request>,
    /// Since when it has been in the inbox. A finished turn leaves it once it has been seen.
    pub needs_user_since: Option<u64>,
    /// While this is set, it is left out of the inbox and its counts. The core clears it.
    pub snoozed_until: Option<u64>,
    pub last_turn: Option<TurnEnd>,
    /// When the rate limit resets, if the agent said.
    pub resets_at: Option<u64>,
    /// When Berth will tell a rate-limited agent to go on, if the settings ask for that.
    pub continues_at: Option<u64>,
    /// Sentences on what Berth cannot know of this session, though it should be able to.
    pub degraded: Vec<String>,
    /// The agent's id for its conversation, once there is one that `session.resume` can reopen.
    pub conversation: Option<String>,
    /// How many prompts wait in its queue.
    pub queued: usize,
    /// Why the first of them has not been sent, as a sentence.
    pub queue_waits_because: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AgentState {
    Starting,
    /// Ready for a prompt, with no result to look at: it is new, or was interrupted.
    Idle,
    Working,
    NeedsApproval,
    HasQuestion,
    NeedsSignIn,
    Done,
    Failed,
    RateLimited,
    /// It says that it is working, and has made no progress for a long time.
    Stalled,
    Exited,
    /// Also that of a quiet program that reports nothing, such as a shell.
    #[default]
    #[serde(other)]
    Unknown,
}

impl AgentState {
    pub fn words(self) -> &'static str {
        match self {
            Self::Starting => "starting",
            Self::Idle => "idle",
            Self::Working => "working",
            Self::NeedsApproval => "needs approval",
            Self::HasQuestion => "has a question",
            Self::NeedsSignIn => "needs sign-in",
            Self::Done => "done",
            Self::Failed => "failed",
            Self::RateLimited => "rate-limited",
            Self::Stalled => "stalled",
            Self::Exited => "exited",
            Self::Unknown => "unknown",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Request {
    /// Names this one request, in any session.
    pub id: String,
    /// Such as `Bash`.
    pub tool: String,
    /// What it would do, whole: the command, or the file and the change. Untrusted text.
    pub action: String,
    /// The action is too long to be here whole, so only one of `options` can allow it.
    pub is_cut: bool,
    /// In Agent view, the agent's own answers, and the item that shows the whole request.
    pub options: Vec<RequestOption>,
    pub item: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RequestOption {
    pub id: String,
    /// Untrusted text.
    pub name: String,
    pub allows: bool,
    /// It also answers later requests.
    pub is_lasting: bool,
}

/// How a turn ended. Every kind of failure has this one shape.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct TurnEnd {
    pub outcome: TurnOutcome,
    /// Whose failure it was, or who interrupted. Null if it completed, or if nobody knows.
    pub by: Option<Party>,
    /// The agent's last message, or the error. Untrusted text.
    pub message: Option<String>,
    /// Has the whole of a message that was too long to be here.
    #[serde(default)]
    pub message_file: Option<PathBuf>,
    /// Set if the program ended during the turn.
    pub process: Option<Outcome>,
    pub ended_at: u64,
}

impl TurnEnd {
    pub fn new(outcome: TurnOutcome, by: Option<Party>, message: Option<String>, at: u64) -> Self {
        Self { outcome, by, message, message_file: None, process: None, ended_at: at }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TurnOutcome {
    Completed,
    /// By Esc, a denied request, a stop or a reboot.
    Interrupted,
    Failed,
    RateLimited,
    /// A budget stopped it.
    OverBudget,
    /// The model's answer reached its limit of tokens.
    TokenLimit,
    /// The agent reached its limit of calls to the model in one turn.
    TurnLimit,
    /// The model would not do it.
    Refused,
    /// The prompt was taken out of the queue, or its session was closed first.
    Cancelled,
    /// The program never said what became of the prompt.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Party {
    User,
    Budget,
    /// The agent's own program.
    Agent,
    /// The model's service, or the network on the way to it.
    Provider,
    /// The machine, as at a reboot.
    #[serde(other)]
    System,
}

/// The evidence behind a session's activity, and what it has left running.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ExplainActivity {
    pub session: String,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Explanation {
    pub activity: Activity,
    /// The latest changes of state, the oldest first.
    pub changes: Vec<StateChange>,
    /// What its tools started and still runs, such as a development server. Read when asked for.
    pub background: Vec<BackgroundProcess>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct StateChange {
    pub at: u64,
    pub state: AgentState,
    pub reason: String,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct BackgroundProcess {
    pub pid: u32,
    /// Untrusted text.
    pub command: String,
}

/// Says which sessions the user is looking at, in place of those that this connection last named.
/// They raise no notification, and their results count as seen. It ends with the connection.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct WatchSessions {
    /// Whole ids.
    pub sessions: Vec<String>,
}

/// Takes a session out of the inbox for a while, or until it next needs the user.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Snooze {
    pub session: String,
    /// 0 ends a snooze.
    pub seconds: u32,
}

/// Counts a session's result as seen.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Dismiss {
    pub session: String,
}

/// Fails with a conflict if the request has been answered, here or in the terminal.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct AnswerRequest {
    pub request: String,
    pub allow: bool,
    /// One of the request's options, which must agree with `allow`. By default, the one for this
    /// request alone.
    #[ts(optional)]
    pub option: Option<String>,
}

/// Ends the agent's turn, as its own key for that would. Does nothing between turns.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct InterruptSession {
    pub session: String,
}

/// Answers once no turn is under way: at once if none is.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct WaitUntilIdle {
    pub session: String,
}

/// Closes a session, and reopens its conversation in a new one with the same folder, arguments and
/// queue. With no room it is listed by `launch.list`, and answers once it has started.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ResumeSession {
    pub session: String,
    pub size: Option<Size>,
}
