//! Anthropic's Messages.

use std::collections::BTreeMap;

use berth_protocol::api::TokenCounts;
use serde_json::{Value, json};

use super::{
    Answer, Decoder, Event, Failure, Model, Request, Stop, count_of, extend, heard, json_of,
    text_of,
};
use crate::conversation::{Call, Image, Message, Step};

const LEAST_THINKING: u64 = 1024;

pub fn body(model: &Model, request: &Request) -> (Value, &'static str, Vec<Value>) {
    let tools = request.tools.iter().map(
        |it| json!({ "name": it.name, "description": it.description, "input_schema": it.schema }),
    );
    // The outer mark follows the last message by itself, so no earlier byte has to change.
    let cached = json!({ "type": "ephemeral" });
    let mut head = json!({
        "model": model.name,
        "max_tokens": model.output_limit(),
        "stream": true,
        "cache_control": cached,
        "system": [{ "type": "text", "text": request.system, "cache_control": cached }],
        "tools": Value::from_iter(tools),
    });
    add_effort(&mut head, model);
    let messages = request.entries.iter().flat_map(|entry| match entry.message() {
        Message::User(text, images) => vec![message("user", blocks(&text, images))],
        Message::Step(step) => messages_of(model, step),
    });
    (head, "messages", messages.collect())
}

fn add_effort(head: &mut Value, model: &Model) {
    let effort = model.effort.as_deref().filter(|_| model.abilities.thinks != Some(false));
    let Some(effort) = effort else { return };
    if model.abilities.thinks_adaptively != Some(false) {
        head["thinking"] = json!({ "type": "adaptive", "display": "summarized" });
        head["output_config"] = json!({ "effort": effort });
        return;
    }
    let eighths = match effort {
        "low" => 1,
        "medium" => 2,
        "high" => 4,
        _ => 6,
    };
    let budget = (model.output_limit() * eighths / 8).max(LEAST_THINKING);
    head["thinking"] = json!({ "type": "enabled", "budget_tokens": budget });
}

fn message(role: &str, content: impl Into<Value>) -> Value {
    json!({ "role": role, "content": content.into() })
}

/// A blank text is refused.
fn blocks(text: &str, images: &[Image]) -> Vec<Value> {
    let text = (!text.trim().is_empty()).then(|| json!({ "type": "text", "text": text }));
    let image = |Image { mime_type, data }: &Image| json!({ "type": "image", "source": { "type": "base64", "media_type": mime_type, "data": data } });
    text.into_iter().chain(images.iter().map(image)).collect()
}

fn messages_of(model: &Model, step: &Step) -> Vec<Value> {
    let content = model.original_of(step).cloned().unwrap_or_else(|| {
        let calls = step.calls.iter().map(|call| tool_use(&call.id, call));
        blocks(&step.text, &[]).into_iter().chain(calls).collect()
    });
    let results = Vec::from_iter(model.results_of(step).map(|(id, result)| {
        let content = match &*result.content.images {
            [] => json!(result.content.text),
            images => blocks(&result.content.text, images).into(),
        };
        let mut block = json!({ "type": "tool_result", "tool_use_id": id, "content": content });
        result.is_error.then(|| block["is_error"] = true.into());
        block
    }));
    let results = (!results.is_empty()).then(|| message("user", results));
    [message("assistant", content)].into_iter().chain(results).collect()
}

fn tool_use(id: &str, call: &Call) -> Value {
    json!({ "type": "tool_use", "id": id, "name": call.name, "input": call.input() })
}

#[derive(Default)]
pub struct Stream {
    blocks: BTreeMap<u64, Value>,
    tokens: TokenCounts,
    stop_reason: Option<String>,
}

impl Decoder for Stream {
    fn take(&mut self, data: &str, events: &mut Vec<Event>) -> Result<Option<Answer>, Failure> {
        let event = json_of(data)?;
        let index = count_of(&event["index"]);
        match text_of(&event["type"]) {
            "message_start" => events.push(self.count(&event["message"]["usage"])),
            "content_block_start" => {
                let block = &event["content_block"];
                events.push(heard(&block["text"], Event::Text).unwrap_or(Event::Progress));
                self.blocks.insert(index, block.clone());
            }
            "content_block_delta" => events.extend(self.add(index, &event["delta"])),
            "message_delta" => {
                let reason = event["delta"]["stop_reason"].as_str().map(str::to_owned);
                self.stop_reason = reason.or(self.stop_reason.take());
                events.push(self.count(&event["usage"]));
            }
            "message_stop" => return self.finish().map(Some),
            _ => {}
        }
        Ok(None)
    }
}

impl Stream {
    /// Each count is the whole so far, and may be left out.
    fn count(&mut self, usage: &Value) -> Event {
        let TokenCounts { input, cache_read, cache_write, output, cache_write_1h } =
            &mut self.tokens;
        for (count, said) in [
            (input, &usage["input_tokens"]),
            (cache_read, &usage["cache_read_input_tokens"]),
            (cache_write, &usage["cache_creation_input_tokens"]),
            (cache_write_1h, &usage["cache_creation"]["ephemeral_1h_input_tokens"]),
            (output, &usage["output_tokens"]),
        ] {
            *count = count_of(said).max(*count);
        }
        Event::Usage(self.tokens)
    }

    fn add(&mut self, index: u64, delta: &Value) -> Option<Event> {
        let (field, event): (_, fn(String) -> Event) = match text_of(&delta["type"]) {
            "text_delta" => ("text", Event::Text),
            "thinking_delta" => ("thinking", Event::Thought),
            "signature_delta" => ("signature", |_| Event::Progress),
            "input_json_delta" => ("partial_json", |_| Event::Progress),
            _ => return None,
        };
        extend(self.blocks.get_mut(&index)?, field, text_of(&delta[field]));
        heard(&delta[field], event)
    }

    fn finish(&mut self) -> Result<Answer, Failure> {
        let stop = match self.stop_reason.as_deref().ok_or(Failure::Cut)? {
            "tool_use" if self.blocks.values().all(|it| it["type"] != "tool_use") => Stop::Garbled,
            "end_turn" | "tool_use" | "stop_sequence" => Stop::Finished,
            "max_tokens" | "model_context_window_exceeded" => Stop::Length,
            "refusal" => Stop::Refused,
            other => return Err(Failure::unknown_stop(other)),
        };
        let (mut text, mut calls, mut original) = (String::new(), Vec::new(), Vec::new());
        for block in std::mem::take(&mut self.blocks).into_values() {
            match text_of(&block["type"]) {
                "tool_use" => {
                    let call = call_in(&block);
                    original.push(tool_use(call.original_id(), &call));
                    calls.push(call);
                }
                "text" => {
                    text += text_of(&block["text"]);
                    original.extend(blocks(text_of(&block["text"]), &[]));
                }
                "thinking" if stop == Stop::Length && text_of(&block["signature"]).is_empty() => {}
                _ => original.push(block),
            }
        }
        Ok(Answer { stop, text, calls, original: Some(original.into()) })
    }
}

fn call_in(block: &Value) -> Call {
    let whole = block.get("input").map(Value::to_string).unwrap_or_default();
    let streamed = block["partial_json"].as_str().filter(|it| !it.is_empty());
    Call::new(block["id"].as_str(), text_of(&block["name"]), streamed.unwrap_or(&whole))
}
