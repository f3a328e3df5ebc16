//! The Gemini API.

use serde_json::{Value, json};
use url::form_urlencoded::byte_serialize;

use super::{
    Answer, Decoder, Event, Failure, Model, Request, Stop, count_of, counts_within, extend, heard,
    json_of, list_of, text_of,
};
use crate::conversation::{Call, Image, Message, Step};

/// Google's word for a call that the model did not make itself, and so has not signed.
const UNSIGNED: &str = "skip_thought_signature_validator";

pub fn path(model: &str) -> String {
    let model: String = byte_serialize(model.as_bytes()).collect();
    format!("models/{model}:streamGenerateContent?alt=sse")
}

pub fn body(model: &Model, request: &Request) -> (Value, &'static str, Vec<Value>) {
    let tools = request.tools.iter().map(|it| {
        json!({ "name": it.name, "description": it.description, "parametersJsonSchema": it.schema })
    });
    let mut config = json!({});
    thinking(model).inspect(|thinking| config["thinkingConfig"] = thinking.clone());
    model.link.endpoint.max_output.inspect(|&most| config["maxOutputTokens"] = most.into());
    let head = json!({
        "systemInstruction": { "parts": [{ "text": request.system }] },
        "tools": [{ "functionDeclarations": Value::from_iter(tools) }],
        "generationConfig": config,
    });
    let contents = request.entries.iter().flat_map(|entry| match entry.message() {
        Message::User(text, images) => {
            vec![content("user", words(&text).into_iter().chain(images.iter().map(image)))]
        }
        Message::Step(step) => contents_of(model, step),
    });
    (head, "contents", contents.collect())
}

/// Its second generation takes a budget of tokens, and later ones a level.
fn thinking(model: &Model) -> Option<Value> {
    let (level, budget) = match model.effort.as_deref() {
        _ if model.abilities.thinks == Some(false) => return None,
        None => return model.abilities.thinks.map(|_| json!({ "includeThoughts": true })),
        Some("low") => ("LOW", 2048),
        Some("medium") => ("MEDIUM", 8192),
        Some(_) => ("HIGH", 24_576),
    };
    Some(match model.name.starts_with("gemini-2") {
        true => json!({ "includeThoughts": true, "thinkingBudget": budget }),
        false => json!({ "includeThoughts": true, "thinkingLevel": level }),
    })
}

fn content(role: &str, parts: impl IntoIterator<Item = Value>) -> Value {
    json!({ "role": role, "parts": Value::from_iter(parts) })
}

fn words(text: &str) -> Option<Value> {
    (!text.is_empty()).then(|| json!({ "text": text }))
}

fn image(Image { mime_type, data }: &Image) -> Value {
    json!({ "inlineData": { "mimeType": mime_type, "data": data } })
}

fn contents_of(model: &Model, step: &Step) -> Vec<Value> {
    let original = model.original_of(step);
    let unsigned = |it: &Call| json!({ "functionCall": { "name": it.name, "args": it.input() }, "thoughtSignature": UNSIGNED });
    let said = match original {
        Some(parts) => content("model", list_of(parts).to_vec()),
        None => {
            content("model", words(&step.text).into_iter().chain(step.calls.iter().map(unsigned)))
        }
    };
    let results = step.calls.iter().zip(&step.results).map(|(call, result)| {
        let key = if result.is_error { "error" } else { "output" };
        let mut response = json!({ "name": call.name, "response": { key: result.content.text } });
        original.and(call.given_id.as_deref()).inspect(|&id| response["id"] = id.into());
        json!({ "functionResponse": response })
    });
    let images = step.results.iter().flat_map(|it| &it.content.images).map(image);
    let results = (!step.calls.is_empty()).then(|| content("user", results.chain(images)));
    [said].into_iter().chain(results).collect()
}

#[derive(Default)]
pub struct Stream {
    text: String,
    calls: Vec<Call>,
    parts: Vec<Value>,
    usage: Value,
}

impl Decoder for Stream {
    fn take(&mut self, data: &str, events: &mut Vec<Event>) -> Result<Option<Answer>, Failure> {
        let chunk = json_of(data)?;
        let candidate = &chunk["candidates"][0];
        events.extend(list_of(&candidate["content"]["parts"]).iter().filter_map(|it| self.add(it)));
        if chunk["usageMetadata"].is_object() && chunk["usageMetadata"] != self.usage {
            self.usage = chunk["usageMetadata"].clone();
            events.push(usage_in(&self.usage));
        }
        let stop = match candidate["finishReason"].as_str() {
            _ if chunk["promptFeedback"]["blockReason"].is_string() => Stop::Refused,
            None | Some("FINISH_REASON_UNSPECIFIED") => return Ok(None),
            Some(reason) => stop_of(reason)?,
        };
        let Self { text, calls, parts, .. } = std::mem::take(self);
        Ok(Some(Answer { stop, text, calls, original: Some(parts.into()) }))
    }
}

impl Stream {
    /// A part that has a signature must go back as it came.
    fn add(&mut self, part: &Value) -> Option<Event> {
        let (text, is_thought) = (text_of(&part["text"]), part["thought"] == true);
        let is_bare = |it: &Value| it["text"].is_string() && it["thoughtSignature"].is_null();
        match self.parts.last_mut() {
            _ if is_bare(part) && (is_thought || text.is_empty()) => {}
            Some(last) if is_bare(part) && is_bare(last) => extend(last, "text", text),
            _ => self.parts.push(part.clone()),
        }
        if let Some(call) = part.get("functionCall") {
            let arguments = call.get("args").map(Value::to_string).unwrap_or_default();
            self.calls.push(Call::new(call["id"].as_str(), text_of(&call["name"]), &arguments));
            return Some(Event::Progress);
        }
        self.text += if is_thought { "" } else { text };
        heard(&part["text"], if is_thought { Event::Thought } else { Event::Text })
    }
}

fn usage_in(usage: &Value) -> Event {
    let count = |name: &str| count_of(&usage[name]);
    Event::Usage(counts_within(
        count("promptTokenCount") + count("toolUsePromptTokenCount"),
        count("cachedContentTokenCount"),
        0,
        count("candidatesTokenCount") + count("thoughtsTokenCount"),
    ))
}

fn stop_of(reason: &str) -> Result<Stop, Failure> {
    let filters = ["SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII"];
    match reason {
        "STOP" => Ok(Stop::Finished),
        "MAX_TOKENS" | "CONTINUATION" => Ok(Stop::Length),
        "MALFORMED_FUNCTION_CALL" | "UNEXPECTED_TOOL_CALL" => Ok(Stop::Garbled),
        _ if filters.iter().any(|filter| reason.ends_with(filter)) => Ok(Stop::Refused),
        other => Err(Failure::unknown_stop(other)),
    }
}
