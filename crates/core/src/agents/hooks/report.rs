//! A hook's payload, reduced to the little that Berth keeps of it.

use std::path::PathBuf;

use berth_protocol::action;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ASKS;
use crate::activity::shortened;

const MAX_NAME: usize = 200;
/// Their requests are answered by choosing, and not by yes or no.
const QUESTION_TOOLS: [&str; 3] = ["AskUserQuestion", "ExitPlanMode", "ask_user"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Happening {
    Started,
    Prompted,
    /// The hook has refused a prompt, for a budget.
    Refused,
    ToolStarted,
    ToolEnded,
    Asked,
    Answered,
    Retrying,
    Progress,
    SubagentStarted,
    SubagentEnded,
    Finished,
    Failed,
    Interrupted,
    #[default]
    #[serde(other)]
    Unreadable,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub happening: Happening,
    pub conversation: Option<String>,
    pub is_reopened: bool,
    pub transcripts: Vec<PathBuf>,
    pub is_subagent: bool,
    pub subagent: Option<String>,
    /// How many programs stand between the session's own and the one that ran the hook. `None` if
    /// that one has left the line.
    pub depth: Option<u32>,
    /// The prompt, the action, the last message or the error.
    pub text: Option<String>,
    /// Has the whole of a last message that is too long.
    pub file: Option<PathBuf>,
    /// The agent's name for the error.
    pub code: Option<String>,
    pub tool: Option<String>,
    /// The agent's id for the request.
    pub request: Option<String>,
    pub is_question: bool,
    /// The turn has ended with shell commands still running, and no subagent.
    pub leaves_shells: bool,
    /// The request can be shown whole, and the hook can answer it.
    #[serde(skip)]
    pub is_answerable: bool,
}

impl Report {
    pub fn of(payload: &Value) -> Self {
        let text = |key: &str| payload[key].as_str();
        let name = |key: &str| text(key).filter(|name| name.len() <= MAX_NAME).map(str::to_owned);
        let paths = ["transcript_path", "agent_transcript_path"].into_iter().filter_map(text);
        let background = payload["background_tasks"].as_array().map_or(&[][..], Vec::as_slice);
        let mut report = Self {
            happening: happening(payload),
            conversation: name("session_id").filter(|id| is_safe_as_argument(id)),
            is_reopened: matches!(text("source"), Some("resume" | "compact")),
            transcripts: paths.map(PathBuf::from).filter(|path| path.is_absolute()).collect(),
            is_subagent: text("agent_id").is_some(),
            subagent: name("agent_id"),
            text: words_in(payload).map(shortened),
            code: name("error"),
            tool: name("tool_name"),
            request: name("request_id"),
            leaves_shells: !background.is_empty()
                && background.iter().all(|task| task["type"] == "shell"),
            ..Self::default()
        };
        if report.happening == Happening::Asked {
            report.describe_request(payload);
        }
        report
    }

    fn describe_request(&mut self, payload: &Value) {
        let is_own_event = payload["hook_event_name"] == ASKS;
        let input = &payload[if is_own_event { "tool_input" } else { "details" }];
        let kind = self.tool.as_deref().or(input["type"].as_str());
        self.is_question = kind.is_some_and(|kind| QUESTION_TOOLS.contains(&kind));
        let question = input["questions"][0]["question"].as_str().map(str::to_owned);
        let action = question.unwrap_or_else(|| action::describe(input));
        self.is_answerable = is_own_event
            && !self.is_question
            && input.is_object()
            && action.len() <= action::MAX_WHOLE;
        self.text = Some(if self.is_answerable { action } else { shortened(&action) });
    }
}

pub fn words_in(payload: &Value) -> Option<&str> {
    let keys = ["prompt_response", "last_assistant_message", "prompt", "message"];
    keys.into_iter().find_map(|key| payload[key].as_str()).map(str::trim)
}

fn happening(payload: &Value) -> Happening {
    match payload["hook_event_name"].as_str().unwrap_or("") {
        "SessionStart" => Happening::Started,
        "UserPromptSubmit" | "BeforeAgent" => Happening::Prompted,
        "PreToolUse" | "BeforeTool" => Happening::ToolStarted,
        "PostToolUse" | "PostToolUseFailure" | "AfterTool" => Happening::ToolEnded,
        ASKS => Happening::Asked,
        "Notification" if payload["notification_type"] == "ToolPermission" => Happening::Asked,
        "Answered" => Happening::Answered,
        "Retry" => Happening::Retrying,
        "Notification" | "PostCompact" => Happening::Progress,
        "SubagentStart" => Happening::SubagentStarted,
        "SubagentStop" => Happening::SubagentEnded,
        "Stop" | "AfterAgent" => Happening::Finished,
        "StopFailure" => Happening::Failed,
        "Interrupt" => Happening::Interrupted,
        _ => Happening::Unreadable,
    }
}

/// It is given to the agent at a resume, and names a folder of transcripts.
fn is_safe_as_argument(id: &str) -> bool {
    id.starts_with(|first: char| first.is_ascii_alphanumeric())
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}
