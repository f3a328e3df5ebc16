//! Whatever the agent writes. What cannot be used is shown for what it is, and changes nothing else.

use agent_client_protocol::v1::schema::{ContentBlock, ContentChunk, SessionUpdate};
use agent_client_protocol::{Error as RpcError, ErrorCode};
use berth_protocol::api::{ContextUse, NoticeLevel};
use berth_protocol::brief::shortened;
use berth_protocol::extension::MAY_SPEND;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Bridge;
use super::agent::{Line, MAX_LINE, Purpose};
use super::controls::MODE;
use crate::Note;
use crate::record::Speaker;

/// Agents send these at every start, and they say nothing that a failure would not.
const UNINTERESTING: [&str; 3] = ["_auth/status_update", "auth/status_update", "$/cancel_request"];
/// That one call can name.
const MOST_SUBAGENTS: usize = 64;

impl Bridge {
    pub(super) fn take_line(&mut self, line: Line) {
        match line {
            Line::Message(message) => self.take_message(message),
            Line::Other(text) => self.notice(
                NoticeLevel::Warning,
                "The agent wrote something that is not ACP",
                Some(&text),
            ),
            Line::TooLong => {
                let title =
                    format!("A message over the limit of {} MiB was skipped", MAX_LINE >> 20);
                self.notice(NoticeLevel::Error, &title, None)
            }
        }
    }

    fn take_message(&mut self, mut message: Map<String, Value>) {
        let [id, method, params, result, error] =
            ["id", "method", "params", "result", "error"].map(|key| message.remove(key));
        let params = params.unwrap_or_default();
        match (method.as_ref().and_then(Value::as_str), id) {
            (Some("session/update"), None) => self.take_update(params),
            (Some("session/request_permission"), Some(id)) => self.ask(id, params),
            (Some(MAY_SPEND), Some(id)) => self.ask_to_spend(id),
            (Some(method), None) if UNINTERESTING.contains(&method) => {}
            (Some(method), None) => {
                self.note_unknown(&format!("the notification {method}"), &params)
            }
            (Some(method), Some(id)) => {
                self.agent.reply(id, Err::<(), _>(RpcError::method_not_found()));
                self.note_unknown(&format!("the request {method}"), &params);
            }
            (None, id) => {
                let error = error.filter(|error| !error.is_null()).map(error_of);
                self.take_reply(
                    &id.unwrap_or_default(),
                    error.map_or(Ok(result.unwrap_or_default()), Err),
                )
            }
        }
    }

    fn take_reply(&mut self, id: &Value, reply: Result<Value, RpcError>) {
        match self.agent.purpose_of(id) {
            Some(Purpose::Initialize) => self.initialized(reply),
            Some(Purpose::Open) => self.opened(reply),
            Some(Purpose::Choose { picker, value }) => self.chosen(&picker, &value, reply),
            Some(Purpose::Prompt) => self.prompt_answered(reply),
            None => {
                let text = reply.map_or_else(|error| describe(&error), |it| format!("{it:#}"));
                self.record
                    .notice_once("The agent answered a request that Berth had not made", &text)
            }
        }
    }

    fn take_update(&mut self, mut params: Value) {
        let update = params.get_mut("update").map(Value::take).unwrap_or_default();
        let kind = update["sessionUpdate"].as_str().unwrap_or("with no kind");
        let is_of_history =
            kind.ends_with("_chunk") || kind.starts_with("tool_call") || kind == "plan";
        if is_of_history && self.opening.is_replaying {
            return;
        }
        if kind.starts_with("agent_") || kind == "tool_call" {
            self.turn.iter_mut().for_each(|turn| turn.is_denied = false);
        }
        let taken = match kind {
            "tool_call" | "tool_call_update" => self.take_tool(&update, kind == "tool_call"),
            _ => SessionUpdate::deserialize(&update).map(|typed| self.take_typed(typed, &update)),
        };
        match taken {
            Ok(()) if is_of_history => self.note_progress(),
            Ok(()) => {}
            Err(_) => self.note_unknown(&format!("the update {kind}"), &update),
        }
    }

    fn take_tool(&mut self, update: &Value, is_new: bool) -> serde_json::Result<()> {
        self.record.tool(update, is_new)?;
        if let Some(title) = update["title"].as_str().filter(|_| is_new) {
            self.host.show_line(&format!("* {title}"));
        }
        // As Codex names them.
        let input = &update["rawInput"];
        let named =
            input["receiverThreadIds"].as_array().into_iter().flatten().take(MOST_SUBAGENTS);
        for id in named.chain([&input["agentThreadId"]]).filter_map(Value::as_str) {
            self.host.note(&Note::Subagent { conversation: shortened(id) });
        }
        Ok(())
    }

    fn take_typed(&mut self, update: SessionUpdate, raw: &Value) {
        match update {
            SessionUpdate::AgentMessageChunk(chunk) => self.take_words(chunk),
            SessionUpdate::AgentThoughtChunk(chunk) => self.record.speak(Speaker::Thought, chunk),
            // Within a turn it only repeats the prompt.
            SessionUpdate::UserMessageChunk(_) if self.turn.is_some() => {}
            SessionUpdate::UserMessageChunk(chunk) => self.record.speak(Speaker::User, chunk),
            SessionUpdate::Plan(plan) => self.record.plan(plan),
            SessionUpdate::AvailableCommandsUpdate(it) => {
                self.offer_commands(&it.available_commands)
            }
            SessionUpdate::CurrentModeUpdate(it) => {
                self.set_current(MODE, &it.current_mode_id.to_string())
            }
            SessionUpdate::ConfigOptionUpdate(_) => self.take_pickers(raw),
            SessionUpdate::UsageUpdate(it) => {
                self.record.store.set_context(ContextUse { used: it.used, size: it.size })
            }
            // Codex ends a failed turn as it does any other, and tells them apart only so.
            SessionUpdate::SessionInfoUpdate(_) => {
                let has_failed = raw["_meta"]["codex"]["threadStatus"]["type"] == "systemError";
                self.turn.iter_mut().for_each(|turn| turn.has_failed |= has_failed);
            }
            SessionUpdate::Notice(it) => {
                let level = NoticeLevel::deserialize(&raw["severity"]).unwrap_or(NoticeLevel::Info);
                self.notice(level, &it.title, it.description.as_deref())
            }
            _ => self.note_unknown(
                &format!("the update {}", raw["sessionUpdate"].as_str().unwrap_or("")),
                raw,
            ),
        }
    }

    fn take_words(&mut self, chunk: ContentChunk) {
        if let ContentBlock::Text(words) = &chunk.content {
            self.host.show(&words.text);
        }
        self.record.speak(Speaker::Agent, chunk);
    }

    pub(super) fn note_unknown(&mut self, what: &str, content: &Value) {
        self.record.notice_once(&format!("Berth cannot use {what}"), &format!("{content:#}"));
    }
}

fn error_of(error: Value) -> RpcError {
    RpcError::deserialize(&error)
        .unwrap_or_else(|_| RpcError::new(ErrorCode::INTERNAL_ERROR, error.to_string()))
}

/// Some agents put the cause in `data`, under a message that says nothing.
pub fn describe(RpcError { code, message, data, .. }: &RpcError) -> String {
    // Gemini CLI passes on its provider's whole answer.
    let answer: Value = serde_json::from_str(message).unwrap_or_default();
    if let Some(cause) = answer["error"]["message"].as_str() {
        return format!("Error {}: {cause}", code.value());
    }
    let data = data.as_ref().unwrap_or(&Value::Null);
    let detail = [data, &data["message"], &data["details"]].into_iter().find_map(Value::as_str);
    match detail.filter(|detail| !message.contains(detail)) {
        Some(detail) => format!("{message}: {detail}"),
        None => message.trim_start_matches("Internal error: ").to_owned(),
    }
}
