//! What the client is shown of one session.

use std::rc::Rc;

use berth_protocol::api::Settings;
use berth_protocol::extension::{self, Spending};
use serde::Serialize;
use serde_json::{Value, json};

use super::client::Client;
use super::{ToolCard, pickers};
use crate::conversation::{Entry, Image, Step};
use crate::keys::Secrets;
use crate::random_word;
use crate::session::{Choices, Session};
use crate::tools::Action;
use crate::turn::COMPACT_COMMAND;

#[derive(Clone)]
pub struct View {
    client: Rc<Client>,
    id: Rc<str>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Info,
    Warning,
}

impl View {
    pub(super) fn new(client: Rc<Client>, id: &str) -> Self {
        Self { client, id: id.into() }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn secrets(&self) -> &Secrets {
        &self.client.secrets
    }

    pub(super) fn update(&self, kind: &str, mut update: Value) {
        update["sessionUpdate"] = kind.into();
        self.client.tell("session/update", json!({ "sessionId": self.id(), "update": update }));
    }

    pub(super) async fn ask(&self, method: &str, mut params: Value) -> Value {
        params["sessionId"] = self.id().into();
        self.client.ask(method, params).await
    }

    pub fn say(&self, message: &str, text: &str) {
        self.update(
            "agent_message_chunk",
            json!({ "messageId": message, "content": text_block(text) }),
        );
    }

    pub fn think(&self, message: &str, text: &str) {
        self.update(
            "agent_thought_chunk",
            json!({ "messageId": message, "content": text_block(text) }),
        );
    }

    /// As a thought, for a client that has no notices, so that it is never taken for the answer.
    pub fn notice(&self, severity: Severity, title: &str) {
        match self.client.takes_notices.get() {
            true => self.update("notice", json!({ "severity": severity, "title": title })),
            false => self.think(&random_word(20), &format!("{title}\n")),
        }
    }

    pub fn context(&self, used: u64, size: u64) {
        self.update("usage_update", json!({ "used": used, "size": size }));
    }

    pub fn pickers(&self, choices: &Choices, settings: &Settings) {
        self.update(
            "config_option_update",
            json!({ "configOptions": pickers::all(choices, settings) }),
        );
    }

    pub(super) fn commands(&self) {
        let compact = json!({ "name": COMPACT_COMMAND, "description": "Replace the conversation with a summary of it" });
        self.update("available_commands_update", json!({ "availableCommands": [compact] }));
    }

    /// Why no request may be made now. Only Berth has budgets, and its silence is no consent.
    pub async fn budget_refusal(&self) -> Option<String> {
        if !self.client.is_berth.get() {
            return None;
        }
        let reply =
            serde_json::from_value::<Spending>(self.ask(extension::MAY_SPEND, json!({})).await);
        reply.map_or_else(|_| Some("The budget could not be checked.".to_owned()), |it| it.refusal)
    }

    /// As much as the model itself still has.
    pub(super) fn replay(&self, entries: &[Entry], session: &Session) {
        for entry in entries {
            match entry {
                Entry::Prompt(prompt) => {
                    let blocks = [text_block(&prompt.text)]
                        .into_iter()
                        .chain(prompt.images.iter().map(image_block));
                    blocks
                        .for_each(|it| self.update("user_message_chunk", json!({ "content": it })));
                }
                Entry::Step(step) => self.replay_step(step, session),
                Entry::Summary { text } => self.think(&random_word(20), text),
                Entry::Note { .. } | Entry::Digest { .. } => {}
            }
        }
    }

    fn replay_step(&self, Step { text, calls, results, .. }: &Step, session: &Session) {
        if !text.is_empty() {
            self.say(&random_word(20), text);
        }
        for (call, result) in calls.iter().zip(results) {
            let action = Action::of(call, &session.folder, &session.servers).ok();
            ToolCard::new(self, call, action.as_ref(), &session.folder).end(result);
        }
    }
}

pub fn text_block(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}

pub fn image_block(Image { mime_type, data }: &Image) -> Value {
    json!({ "type": "image", "mimeType": mime_type, "data": data })
}
