//! Chat Completions, as OpenAI defined it and as other servers vary it.

use serde_json::{Value, json};

use super::{
    Answer, Decoder, Event, Failure, Model, Request, Stop, count_of, counts_within, extend, heard,
    json_of, list_of, text_of,
};
use crate::conversation::{Call, Image, Message, Step};

/// DeepSeek and llama.cpp use the first, and Ollama, vLLM and OpenRouter the second.
const REASONING_FIELDS: [&str; 2] = ["reasoning_content", "reasoning"];

pub fn body(model: &Model, request: &Request) -> (Value, &'static str, Vec<Value>) {
    let tools = request.tools.iter().map(|it| {
        json!({ "type": "function", "function": { "name": it.name, "description": it.description, "parameters": it.schema } })
    });
    let mut head = json!({
        "model": model.name,
        "stream": true,
        "stream_options": { "include_usage": true },
        "tools": Value::from_iter(tools),
    });
    model.effort.as_deref().inspect(|&effort| head["reasoning_effort"] = effort.into());
    model.link.endpoint.max_output.inspect(|&most| head["max_tokens"] = most.into());
    // Every other model there caches unasked.
    if model.link.endpoint.is_openrouter() && model.name.starts_with("anthropic/") {
        head["cache_control"] = json!({ "type": "ephemeral" });
    }
    let mut messages = vec![json!({ "role": "system", "content": request.system })];
    for entry in request.entries {
        match entry.message() {
            Message::User(text, images) => add_user(&mut messages, &text, images),
            Message::Step(step) => add_step(&mut messages, model, step),
        }
    }
    (head, "messages", messages)
}

/// Many models' templates refuse two messages of the user's in a row.
fn add_user(messages: &mut Vec<Value>, text: &str, images: &[Image]) {
    let Some(last) = messages.last_mut().filter(|last| last["role"] == "user") else {
        let content = if images.is_empty() { text.into() } else { json!(parts(text, images)) };
        return messages.push(json!({ "role": "user", "content": content }));
    };
    last["content"] = match last["content"].take() {
        Value::String(before) if images.is_empty() => format!("{before}\n\n{text}").into(),
        Value::String(before) => [parts(&before, &[]), parts(text, images)].concat().into(),
        before => [list_of(&before), &parts(text, images)].concat().into(),
    };
}

fn parts(text: &str, images: &[Image]) -> Vec<Value> {
    let image = |it: &Image| json!({ "type": "image_url", "image_url": { "url": it.url() } });
    [json!({ "type": "text", "text": text })].into_iter().chain(images.iter().map(image)).collect()
}

fn add_step(messages: &mut Vec<Value>, model: &Model, step: &Step) {
    let mut said = model.original_of(step).cloned().unwrap_or_else(|| {
        let calls = step.calls.iter().map(|call| tool_call(&call.id, call));
        assistant(&step.text, calls.collect())
    });
    // DeepSeek refuses an answer without reasoning, also one that it gave so itself.
    if model.full_name().to_lowercase().contains("deepseek")
        && REASONING_FIELDS.iter().all(|it| said[it].is_null())
    {
        said[REASONING_FIELDS[0]] = " ".into();
    }
    messages.push(said);
    messages.extend(model.results_of(step).map(
        |(id, it)| json!({ "role": "tool", "tool_call_id": id, "content": it.marked_text() }),
    ));
    // A tool's message can hold only text.
    step.images_apart().inspect(|it| add_user(messages, &it.text, &it.images));
}

fn assistant(text: &str, calls: Vec<Value>) -> Value {
    let mut message = json!({ "role": "assistant", "content": text });
    (!calls.is_empty()).then(|| message["tool_calls"] = calls.into());
    message
}

fn tool_call(id: &str, Call { name, arguments, .. }: &Call) -> Value {
    json!({ "id": id, "type": "function", "function": { "name": name, "arguments": arguments } })
}

#[derive(Default)]
pub struct Stream {
    text: String,
    reasoning: Option<(&'static str, String)>,
    /// OpenRouter's signed blocks.
    details: Vec<Value>,
    /// Each has the fields of its pieces, with those of their `function` beside them.
    calls: Vec<Value>,
    is_refusal: bool,
    finish_reason: Option<String>,
}

impl Decoder for Stream {
    fn take(&mut self, data: &str, events: &mut Vec<Event>) -> Result<Option<Answer>, Failure> {
        if data.trim() == "[DONE]" {
            return self.finish().map(Some);
        }
        let chunk = json_of(data)?;
        let choice = &chunk["choices"][0];
        self.add(&choice["delta"], events);
        if let Some(reason) = choice["finish_reason"].as_str().filter(|it| !it.is_empty()) {
            self.finish_reason = Some(reason.to_owned());
        }
        events.extend(chunk["usage"].is_object().then(|| usage_in(&chunk["usage"])));
        Ok(None)
    }
}

fn usage_in(usage: &Value) -> Event {
    let (prompt, details) = (count_of(&usage["prompt_tokens"]), &usage["prompt_tokens_details"]);
    let read = count_of(&details["cached_tokens"]).max(count_of(&usage["prompt_cache_hit_tokens"]));
    // Some leave reasoning out of the answer's count, and none out of the total.
    let beyond_prompt = count_of(&usage["total_tokens"]).saturating_sub(prompt);
    let output = count_of(&usage["completion_tokens"]).max(beyond_prompt);
    Event::Usage(counts_within(prompt, read, count_of(&details["cache_write_tokens"]), output))
}

impl Stream {
    fn add(&mut self, delta: &Value, events: &mut Vec<Event>) {
        let thought = REASONING_FIELDS.into_iter().find(|it| !text_of(&delta[it]).is_empty());
        if let Some(field) = thought {
            self.reasoning.get_or_insert((field, String::new())).1 += text_of(&delta[field]);
            events.extend(heard(&delta[field], Event::Thought));
        }
        for field in ["content", "refusal"] {
            self.text += text_of(&delta[field]);
            events.extend(heard(&delta[field], Event::Text));
        }
        self.is_refusal |= !text_of(&delta["refusal"]).is_empty();
        let [details, calls] = ["reasoning_details", "tool_calls"].map(|it| list_of(&delta[it]));
        details.iter().for_each(|piece| self.add_detail(piece));
        calls.iter().for_each(|piece| self.add_call(piece));
        events.extend((details.len() + calls.len() > 0).then_some(Event::Progress));
    }

    fn add_detail(&mut self, piece: &Value) {
        let goes_on = |last: &&mut Value| {
            last["type"] == piece["type"]
                && last["index"] == piece["index"]
                && piece["data"].is_null()
        };
        match self.details.last_mut().filter(goes_on) {
            Some(last) => merge(last, piece, &["text", "summary"]),
            None => self.details.push(piece.clone()),
        }
    }

    /// Some servers give every call the index 0, or none, and tell them apart by their ids.
    fn add_call(&mut self, piece: &Value) {
        let is_same = |call: &Value| {
            call["index"] == piece["index"]
                && (text_of(&piece["id"]).is_empty() || call["id"] == piece["id"])
        };
        let place = self.calls.iter().rposition(is_same).unwrap_or(self.calls.len());
        self.calls.resize(self.calls.len().max(place + 1), json!({}));
        merge(&mut self.calls[place], piece, &[]);
        merge(&mut self.calls[place], &piece["function"], &["arguments"]);
    }

    fn finish(&mut self) -> Result<Answer, Failure> {
        let stop = match self.finish_reason.as_deref().ok_or(Failure::Cut)? {
            _ if self.is_refusal => Stop::Refused,
            "tool_calls" | "function_call" if self.calls.is_empty() => Stop::Garbled,
            "stop" | "tool_calls" | "function_call" | "eos" => Stop::Finished,
            "length" => Stop::Length,
            "content_filter" => Stop::Refused,
            reason @ ("error" | "abort" | "insufficient_system_resource") => {
                return Err(Failure::within_stream(
                    &format!("it ended its answer with `{reason}`").into(),
                ));
            }
            other => return Err(Failure::unknown_stop(other)),
        };
        let (calls, sent_back): (Vec<_>, _) = self.calls.iter().map(call_in).unzip();
        let mut original = assistant(&self.text, sent_back);
        self.reasoning.take().inspect(|(field, text)| original[field] = text.as_str().into());
        (!self.details.is_empty()).then(|| original["reasoning_details"] = json!(self.details));
        Ok(Answer { stop, text: std::mem::take(&mut self.text), calls, original: Some(original) })
    }
}

/// And its form in a later request, with the signature that Gemini adds.
fn call_in(pieces: &Value) -> (Call, Value) {
    let arguments = match &pieces["arguments"] {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let call = Call::new(pieces["id"].as_str(), text_of(&pieces["name"]), &arguments);
    let mut sent_back = tool_call(call.original_id(), &call);
    pieces.get("extra_content").inspect(|&extra| sent_back["extra_content"] = extra.clone());
    (call, sent_back)
}

/// The fields that are `streamed` grow, and any other that the piece has is replaced.
fn merge(whole: &mut Value, piece: &Value, streamed: &[&str]) {
    for (key, value) in piece.as_object().into_iter().flatten() {
        match (value, whole.as_object_mut()) {
            (Value::String(more), _) if streamed.contains(&key.as_str()) => {
                extend(whole, key, more)
            }
            (value, Some(fields)) if !value.is_null() && value != "" => {
                fields.insert(key.clone(), value.clone());
            }
            _ => {}
        }
    }
}
