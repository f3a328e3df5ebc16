//! Tool calls. An update replaces the fields that it has, and leaves the others.

use std::time::Duration;

use agent_client_protocol::v1::schema::{
    ContentBlock, Diff, ToolCallContent, ToolCallStatus, ToolCallUpdate, ToolCallUpdateFields,
};
use berth_protocol::action;
use berth_protocol::api::{Excerpt, Item, ItemBody, Request, ToolOutput, ToolStatus, ToolUse};
use berth_protocol::brief::shortened;
use serde::Deserialize;
use serde_json::Value;
use similar::{ChangeTag, TextDiff};

use super::{Record, words_of};

/// An update to an older one begins a new item.
const MOST_TOOLS: usize = 128;
const MOST_OUTPUTS: usize = 100;
/// After it a diff is still true, though longer than it could be.
const DIFF_LIMIT: Duration = Duration::from_millis(500);

impl Record {
    /// A new call has the fields of an update. Returns the agent's id for it.
    pub fn tool(&mut self, raw: &Value, is_new: bool) -> serde_json::Result<String> {
        let ToolCallUpdate { tool_call_id, fields, .. } = ToolCallUpdate::deserialize(raw)?;
        let id = tool_call_id.to_string();
        // Some agents number each turn's calls afresh.
        let is_this =
            |item: &Item| !is_new || use_of(item).is_some_and(|it| it.status.is_under_way());
        let mut item = match self.tools.remove(&id).filter(is_this) {
            Some(item) => item,
            None => {
                self.speaking = None;
                self.add(ItemBody::Tool(ToolUse::default()))
            }
        };
        if let ItemBody::Tool(tool) = &mut item.body {
            self.change(tool, fields);
            self.note_results(tool, raw);
        }
        self.store.put(&item);
        self.forget_oldest_tool();
        self.tools.insert(id.clone(), item);
        Ok(id)
    }

    fn change(&mut self, tool: &mut ToolUse, fields: ToolCallUpdateFields) {
        let ToolCallUpdateFields { kind, status, title, content, locations, raw_input, .. } =
            fields;
        title.inspect(|title| tool.title = shortened(title));
        if let Some(Ok(Value::String(kind))) = kind.map(serde_json::to_value) {
            tool.kind = kind;
        }
        tool.status = match status {
            Some(ToolCallStatus::Completed) => ToolStatus::Completed,
            Some(ToolCallStatus::Failed) => ToolStatus::Failed,
            Some(ToolCallStatus::InProgress) if tool.status == ToolStatus::Pending => {
                ToolStatus::Running
            }
            _ => tool.status,
        };
        if let Some(locations) = locations {
            let paths = locations.iter().take(MOST_OUTPUTS);
            tool.paths = paths.map(|it| shortened(&it.path.to_string_lossy())).collect();
        }
        if let Some(input) = raw_input {
            let described =
                if input.is_object() { action::describe(&input) } else { plain(&input) };
            self.replace(&mut tool.input, &described);
        }
        if let Some(content) = content {
            let new = self.outputs(content);
            let old = std::mem::replace(&mut tool.output, new);
            old.iter().filter_map(excerpt_of).for_each(|it| self.store.discard(it));
        }
    }

    /// From the message itself: its type cannot tell a result of null from none.
    fn note_results(&mut self, tool: &mut ToolUse, raw: &Value) {
        if let Some(result) = raw.get("rawOutput") {
            self.replace(&mut tool.result, &plain(result));
        }
        // An extension, by which Codex streams what a command prints.
        for key in ["terminal_output", "terminal_output_delta"] {
            if let Some(more) = raw["_meta"][key]["data"].as_str() {
                self.store.extend(tool.printed.get_or_insert_default(), more);
            }
        }
    }

    fn replace(&mut self, place: &mut Option<Excerpt>, text: &str) {
        place.replace(self.store.excerpt(text)).inspect(|old| self.store.discard(old));
    }

    fn outputs(&mut self, mut content: Vec<ToolCallContent>) -> Vec<ToolOutput> {
        let rest = content.split_off(content.len().min(MOST_OUTPUTS));
        let mut outputs: Vec<_> = content.into_iter().filter_map(|it| self.output(it)).collect();
        if let Ok(json) = serde_json::to_string_pretty(&rest)
            && !rest.is_empty()
        {
            outputs.push(ToolOutput::Text { text: self.store.excerpt(&json) });
        }
        outputs
    }

    fn output(&mut self, content: ToolCallContent) -> Option<ToolOutput> {
        Some(match content {
            ToolCallContent::Diff(diff) => self.diff(&diff),
            ToolCallContent::Content(it) => match it.content {
                ContentBlock::Image(it) => {
                    ToolOutput::Image(self.stored_image(&it.mime_type, &it.data, false))
                }
                other => ToolOutput::Text { text: self.store.excerpt(&words_of(other)) },
            },
            _ => return None,
        })
    }

    fn diff(&mut self, Diff { path, old_text, new_text, .. }: &Diff) -> ToolOutput {
        let old = old_text.as_deref().unwrap_or("");
        let diff = TextDiff::configure().timeout(DIFF_LIMIT).diff_lines(old, new_text.as_str());
        let count = |tag| diff.iter_all_changes().filter(|it| it.tag() == tag).count() as u64;
        let patch = diff.unified_diff().missing_newline_hint(false).to_string();
        ToolOutput::Diff {
            path: shortened(&path.to_string_lossy()),
            added: count(ChangeTag::Insert),
            removed: count(ChangeTag::Delete),
            patch: self.store.excerpt(&patch),
        }
    }

    /// One that has finished, if there is any.
    fn forget_oldest_tool(&mut self) {
        let rank = |item: &Item| (use_of(item).map(|it| it.status.is_under_way()), item.number);
        if self.tools.len() >= MOST_TOOLS
            && let Some((id, _)) = self.tools.iter().min_by_key(|(_, item)| rank(item))
        {
            let id = id.clone();
            self.set_status(&id, ToolStatus::Unfinished);
            self.tools.remove(&id);
        }
    }

    /// Unless it has finished.
    pub fn set_status(&mut self, id: &str, status: ToolStatus) {
        if let Some(item) = self.tools.get_mut(id)
            && let ItemBody::Tool(tool) = &mut item.body
            && tool.status.is_under_way()
        {
            tool.status = status;
            self.store.put(item);
        }
    }

    pub fn abandon_tools(&mut self) {
        let ids: Vec<String> = self.tools.keys().cloned().collect();
        ids.iter().for_each(|id| self.set_status(id, ToolStatus::Unfinished));
    }

    pub fn tool_at_work(&self) -> Option<String> {
        let mut tools = self.tools.values().filter_map(use_of);
        tools.find(|tool| tool.status.is_under_way()).map(|tool| tool.title.clone())
    }

    /// All that is known of what the tool would do. It has no options yet.
    pub fn request_for(&self, id: &str) -> Request {
        let Some((item, tool)) = self.tools.get(id).and_then(|it| Some((it, use_of(it)?))) else {
            return Request { is_cut: true, ..Request::default() };
        };
        let input = tool.input.as_ref().filter(|input| !input.text.is_empty());
        let is_repeated = input.is_some_and(|input| input.text.starts_with(&tool.title));
        let outputs = tool
            .output
            .iter()
            .filter(|it| input.is_none() || matches!(it, ToolOutput::Diff { .. }));
        let excerpts: Vec<_> =
            input.into_iter().chain(outputs.clone().filter_map(excerpt_of)).collect();
        let title = Some(tool.title.as_str()).filter(|_| !is_repeated);
        let mut parts = Vec::from_iter(title.into_iter().chain(input.map(|it| it.text.as_str())));
        for output in outputs {
            if let ToolOutput::Diff { path, .. } = output {
                parts.push(path);
            }
            parts.extend(excerpt_of(output).map(|it| it.text.as_str()));
        }
        let action = parts.join("\n");
        let is_cut = action.len() > action::MAX_WHOLE
            || excerpts.iter().any(|it| it.whole.is_some())
            || title.is_some_and(berth_protocol::brief::was_shortened);
        Request {
            tool: capitalised(&tool.kind),
            action: if is_cut { shortened(&action) } else { action },
            is_cut,
            item: Some(item.number),
            ..Request::default()
        }
    }
}

fn capitalised(kind: &str) -> String {
    match kind.split_at_checked(1) {
        Some((first, rest)) if kind != "other" => first.to_uppercase() + &rest.replace('_', " "),
        _ => "Tool".to_owned(),
    }
}

fn use_of(item: &Item) -> Option<&ToolUse> {
    match &item.body {
        ItemBody::Tool(tool) => Some(tool),
        _ => None,
    }
}

fn excerpt_of(output: &ToolOutput) -> Option<&Excerpt> {
    match output {
        ToolOutput::Text { text } | ToolOutput::Diff { patch: text, .. } => Some(text),
        ToolOutput::Image(image) => Some(&image.data),
        ToolOutput::Unknown => None,
    }
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| format!("{value:#}"), str::to_owned)
}
