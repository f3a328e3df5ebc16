//! One tool call, as the client shows it and asks about it.

use std::path::Path;

use serde_json::{Value, json};

use super::View;
use super::view::{image_block, text_block};
use crate::conversation::{Call, ToolResult};
use crate::opening;
use crate::tools::{Action, Change};

pub struct ToolCard<'a> {
    view: &'a View,
    /// All that has been said of it, since a request for permission repeats that.
    fields: Value,
    /// What "always" would cover.
    subject: &'static str,
}

pub enum Permission {
    Once,
    Always,
    Denied,
    Unanswered,
}

impl<'a> ToolCard<'a> {
    pub fn new(view: &'a View, call: &Call, action: Option<&Action>, folder: &Path) -> Self {
        let (kind, title) =
            action.map_or_else(|| ("other", call.name.clone()), |it| it.heading(folder));
        let mut fields = json!({ "toolCallId": call.id, "kind": kind, "title": opening(&title, 500), "status": "pending" });
        let target = action.and_then(Action::target);
        target.inspect(|it| fields["locations"] = json!([{ "path": it.real.to_string_lossy() }]));
        // A change is shown as its diff.
        if kind != "edit" {
            fields["rawInput"] = call.input();
        }
        view.update("tool_call", fields.clone());
        let subject = match action {
            Some(Action::Shell(_)) => "command",
            Some(Action::Mcp(..)) => "tool",
            _ => "path",
        };
        Self { view, fields, subject }
    }

    fn update(&self, mut fields: Value) {
        fields["toolCallId"] = self.fields["toolCallId"].clone();
        self.view.update("tool_call_update", fields);
    }

    pub fn show_change(&mut self, Change { target, old, new, .. }: &Change) {
        let diff = json!({ "type": "diff", "path": target.real.to_string_lossy(), "oldText": old, "newText": new });
        self.fields["content"] = json!([diff]);
        self.update(json!({ "content": self.fields["content"] }));
    }

    pub async fn ask(&self) -> Permission {
        let options = json!([
            { "optionId": "allow", "kind": "allow_once", "name": "Allow" },
            { "optionId": "always", "kind": "allow_always", "name": format!("Allow this {} for the session", self.subject) },
            { "optionId": "deny", "kind": "reject_once", "name": "Deny" },
        ]);
        let params = json!({ "toolCall": self.fields, "options": options });
        let outcome = &self.view.ask("session/request_permission", params).await["outcome"];
        match outcome["optionId"].as_str().filter(|_| outcome["outcome"] == "selected") {
            Some("allow") => Permission::Once,
            Some("always") => Permission::Always,
            Some("deny") => Permission::Denied,
            _ => Permission::Unanswered,
        }
    }

    pub fn begin(&self) {
        self.update(json!({ "status": "in_progress" }));
    }

    pub fn show_output(&self, text: &str) {
        self.update(json!({ "content": [content(text_block(text))] }));
    }

    pub fn end(&self, ToolResult { content: result, is_error }: &ToolResult) {
        let mut fields = json!({ "status": if *is_error { "failed" } else { "completed" } });
        // A change that was made keeps its diff.
        if *is_error || self.fields["content"].is_null() {
            let blocks =
                [text_block(&result.text)].into_iter().chain(result.images.iter().map(image_block));
            fields["content"] = blocks.map(content).collect();
        }
        self.update(fields);
    }
}

fn content(block: Value) -> Value {
    json!({ "type": "content", "content": block })
}
