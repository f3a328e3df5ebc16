//! The conversation of a session in Agent view. All its text is untrusted.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{TokenCounts, TurnEnd};

/// A run of items, of which there are at most `limit`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ReadConversation {
    pub session: String,
    /// The number of the first. By default they are the last.
    pub from: Option<u64>,
    /// By default 50, and at most 500.
    pub limit: Option<u32>,
}

/// Waits until the conversation has passed a revision or its session has ended. Of the same run as
/// `conversation.read` would give, it gives only what has changed.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct FollowConversation {
    pub session: String,
    pub after: u64,
    pub from: Option<u64>,
    pub limit: Option<u32>,
}

#[derive(Debug, Default, Serialize, Deserialize, TS)]
pub struct ConversationPage {
    pub revision: u64,
    /// Items are numbered without gaps from `first`, which is 0 until the oldest have had to go.
    pub first: u64,
    /// One more than the last item's number.
    pub end: u64,
    pub items: Vec<Item>,
    /// Null if they have not changed, or the agent has offered none yet.
    pub controls: Option<Controls>,
    pub context: Option<ContextUse>,
    /// False once nothing more will change.
    pub is_live: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ConversationItem")]
pub struct Item {
    pub number: u64,
    /// When it began, in milliseconds since 1970.
    pub at: u64,
    pub body: ItemBody,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ItemBody {
    Prompt {
        text: Excerpt,
    },
    Message(Speech),
    Thought(Speech),
    Image(Image),
    Tool(ToolUse),
    Plan {
        steps: Vec<PlanStep>,
    },
    /// What Berth has to say, such as that the agent wrote something that is no message.
    Notice {
        level: NoticeLevel,
        title: String,
        text: Option<Excerpt>,
    },
    /// Of a turn.
    End {
        end: TurnEnd,
        /// What its calls have used. Only Berth's own agent says.
        #[serde(default)]
        tokens: Option<TokenCounts>,
    },
    /// From a newer release.
    #[serde(other)]
    Unknown,
}

/// Markdown. A long message is several items, whose texts join to the whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Speech {
    pub text: String,
    /// It goes on from the item before.
    pub continues: bool,
    /// The line that opened the block of code in which it begins.
    pub fence: Option<String>,
}

/// A text of any length. Only its beginning is here if `conversation.text` has the whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Excerpt {
    pub text: String,
    /// Of the whole.
    pub bytes: u64,
    pub whole: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ConversationImage")]
pub struct Image {
    pub mime_type: String,
    /// In base64.
    pub data: Excerpt,
    pub is_users: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ToolUse {
    pub title: String,
    /// `read`, `edit`, `delete`, `move`, `search`, `execute`, `think`, `fetch` or another word.
    pub kind: String,
    pub status: ToolStatus,
    /// The files that it concerns.
    pub paths: Vec<String>,
    /// Its arguments. Null if the agent gave none.
    pub input: Option<Excerpt>,
    pub output: Vec<ToolOutput>,
    /// What a command has printed, if the agent streams that.
    pub printed: Option<Excerpt>,
    /// What it returned: a text as it is, and any other value as JSON. Null if the agent did not
    /// say, which a result of `null` is not.
    pub result: Option<Excerpt>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ToolStatus {
    #[default]
    Pending,
    /// It waits for the user's permission.
    Asking,
    Running,
    Completed,
    Failed,
    /// Its turn or its session ended, and the agent never said how it went.
    #[serde(other)]
    Unfinished,
}

impl ToolStatus {
    pub fn is_under_way(self) -> bool {
        matches!(self, Self::Pending | Self::Asking | Self::Running)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToolOutput {
    Text {
        text: Excerpt,
    },
    Diff {
        path: String,
        added: u64,
        removed: u64,
        /// Unified hunks, with no header.
        patch: Excerpt,
    },
    Image(Image),
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PlanStep {
    pub text: String,
    pub status: StepStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "PlanStepStatus")]
pub enum StepStatus {
    InProgress,
    Completed,
    #[serde(other)]
    Pending,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum NoticeLevel {
    Warning,
    Error,
    #[serde(other)]
    Info,
}

/// What the agent offers the user.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "AgentControls")]
pub struct Controls {
    pub pickers: Vec<Picker>,
    pub commands: Vec<SlashCommand>,
    /// An image that a prompt mentions with `@` is sent as one.
    pub takes_images: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "AgentPicker")]
pub struct Picker {
    pub id: String,
    pub name: String,
    /// `mode`, `model`, `thought_level` or another word.
    pub category: Option<String>,
    pub current: String,
    pub values: Vec<PickerValue>,
}

impl Picker {
    /// By its id or its category.
    pub fn is_named(&self, name: &str) -> bool {
        self.id == name || self.category.as_deref() == Some(name)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PickerValue {
    pub value: String,
    pub name: String,
    pub description: Option<String>,
}

/// It is run by a prompt that begins with `/` and its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SlashCommand {
    pub name: String,
    pub description: String,
    /// What may follow it.
    pub hint: Option<String>,
}

/// In tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ContextUse {
    pub used: u64,
    pub size: u64,
}

/// About 256 KiB of an excerpt's whole text. It is not found once the agent has replaced that text.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ReadText {
    pub session: String,
    pub whole: u64,
    /// The `next` of the part before.
    pub from: Option<u64>,
}

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct TextPart {
    pub text: String,
    /// Null in the last part.
    pub next: Option<u64>,
}

impl ChooseValue {
    /// The title of the notice that the agent would not.
    pub fn refusal_of(value: &str) -> String {
        format!("Could not choose {value}")
    }
}

/// Asks the agent to change a picker. The controls follow once it has; if it will not, a notice does.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ChooseValue {
    pub session: String,
    /// Its id, or its category.
    pub picker: String,
    pub value: String,
}
