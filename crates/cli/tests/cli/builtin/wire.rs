//! The four formats, as a server writes and reads them.

use berth_protocol::api::TokenCounts;
use serde_json::{Value, json};

use crate::harness::text;
use crate::upkept::list;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Anthropic,
    Responses,
    Chat,
    Gemini,
}

pub use Format::*;

pub const SIGNATURE: &str = "c2lnbmVk";

/// Side by side, each on a thread that is named for it.
pub fn for_each_format(test: impl Fn(Format) + Sync) {
    std::thread::scope(|scope| {
        for format in [Anthropic, Responses, Chat, Gemini] {
            let (thread, test) = (std::thread::Builder::new().name(format!("{format:?}")), &test);
            thread.spawn_scoped(scope, move || test(format)).unwrap();
        }
    });
}

#[derive(Clone, Default)]
pub struct Reply {
    pub thought: Option<&'static str>,
    pub text: String,
    /// Each with the text of its arguments.
    pub calls: Vec<(String, String)>,
    pub stop: Stop,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stop {
    #[default]
    Finished,
    Length,
    Refused,
    Unheard,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    User(String),
    Said(String),
    Call { id: String, input: Value },
    Result { id: String, text: String },
}

fn halves(text: &str) -> [&str; 2] {
    text.split_at(text.floor_char_boundary(text.len() / 2)).into()
}

fn typed(kind: &str, mut fields: Value) -> Value {
    fields["type"] = kind.into();
    fields
}

impl Format {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn stream(self, reply: &Reply, tokens: TokenCounts) -> String {
        let events = match self {
            Anthropic => anthropic(reply, tokens),
            Responses => responses(reply, tokens),
            Chat => chat(reply, tokens),
            Gemini => gemini(reply, tokens),
        };
        events.iter().map(|event| self.frame(event)).collect()
    }

    pub fn frame(self, event: &Value) -> String {
        match (event["type"].as_str(), event.as_str()) {
            (Some(name), _) => format!("event: {name}\ndata: {event}\n\n"),
            (_, Some(word)) => format!("data: {word}\n\n"),
            _ => format!("data: {event}\n\n"),
        }
    }

    pub fn keepalive(self) -> String {
        let event = match self {
            Anthropic => json!({ "type": "ping" }),
            Responses => json!({ "type": "keepalive" }),
            Chat => json!({ "choices": [{ "delta": { "content": "" } }] }),
            Gemini => json!({ "candidates": [{ "content": { "parts": [{ "text": "" }] } }] }),
        };
        format!(": still here\n\n{}", self.frame(&event))
    }

    pub fn overload(self) -> String {
        self.frame(&match self {
            Anthropic => json!({ "type": "error", "error": { "type": "overloaded_error", "message": "Busy" } }),
            Responses => {
                json!({ "type": "response.failed", "response": { "error": { "code": "server_error", "message": "Busy" } } })
            }
            Chat | Gemini => json!({ "error": { "code": 503, "message": "Busy" } }),
        })
    }

    /// It panics, as a provider would refuse, unless each call is followed by its result.
    pub fn parts(self, body: &Value) -> Vec<Part> {
        let messages = [&body["messages"], &body["input"], &body["contents"]]
            .into_iter()
            .find(|it| it.is_array());
        let parts: Vec<_> = list(messages.unwrap())
            .iter()
            .filter(|it| it["role"] != "system")
            .flat_map(parts_in)
            .collect();
        let mut open = std::collections::VecDeque::new();
        for part in &parts {
            match part {
                Part::Call { id, input } => open.extend(input.as_object().map(|_| id)),
                Part::Result { id, .. } => assert_eq!(open.pop_front(), Some(id), "{parts:?}"),
                _ => assert!(open.is_empty(), "{parts:?}"),
            }
        }
        assert!(open.is_empty() && !matches!(parts.last(), Some(Part::Said(_))), "{parts:?}");
        parts
    }
}

fn parts_in(message: &Value) -> Vec<Part> {
    let words = |it: &Value| it.as_str().or(it[0]["text"].as_str()).unwrap().to_owned();
    let parsed = |it: &Value| serde_json::from_str(it.as_str().unwrap()).unwrap();
    let blocks = [&message["content"], &message["parts"], &message["tool_calls"]]
        .into_iter()
        .filter_map(Value::as_array);
    let part = |it: &Value| {
        let (call, result) = (&it["functionCall"], &it["functionResponse"]);
        Some(match it["type"].as_str() {
            Some("tool_use") => Part::Call { id: text(&it["id"]), input: it["input"].clone() },
            Some("function_call") => {
                Part::Call { id: text(&it["call_id"]), input: parsed(&it["arguments"]) }
            }
            Some("function") => {
                Part::Call { id: text(&it["id"]), input: parsed(&it["function"]["arguments"]) }
            }
            Some("tool_result") => {
                Part::Result { id: text(&it["tool_use_id"]), text: words(&it["content"]) }
            }
            Some("function_call_output") => {
                Part::Result { id: text(&it["call_id"]), text: words(&it["output"]) }
            }
            _ if it["role"] == "tool" => {
                Part::Result { id: text(&it["tool_call_id"]), text: words(&it["content"]) }
            }
            _ if call.is_object() => {
                Part::Call { id: text(&call["name"]), input: call["args"].clone() }
            }
            _ if result.is_object() => Part::Result {
                id: text(&result["name"]),
                text: text(result["response"].as_object()?.values().next()?),
            },
            _ => {
                match it["text"].as_str().or(it["content"].as_str()).filter(|it| !it.is_empty())? {
                    said if message["role"] == "user" => Part::User(said.to_owned()),
                    said => Part::Said(said.to_owned()),
                }
            }
        })
    };
    [message].into_iter().chain(blocks.flatten()).filter_map(part).collect()
}

fn anthropic(reply: &Reply, tokens: TokenCounts) -> Vec<Value> {
    let deltas = |kind, field: &str, whole| {
        Vec::from(halves(whole).map(|it| typed(kind, json!({ field: it }))))
    };
    let mut blocks = Vec::new();
    if let Some(thought) = reply.thought {
        let signed = [
            deltas("thinking_delta", "thinking", thought),
            deltas("signature_delta", "signature", SIGNATURE),
        ];
        blocks.push((
            json!({ "type": "thinking", "thinking": "", "signature": "" }),
            signed.concat(),
        ));
    }
    blocks.push((json!({ "type": "text", "text": "" }), deltas("text_delta", "text", &reply.text)));
    for (index, (name, arguments)) in reply.calls.iter().enumerate() {
        let start = json!({ "type": "tool_use", "id": format!("toolu_{index}"), "name": name, "input": {} });
        blocks.push((start, deltas("input_json_delta", "partial_json", arguments)));
    }
    let usage = json!({
        "input_tokens": tokens.input, "cache_read_input_tokens": tokens.cache_read,
        "cache_creation_input_tokens": tokens.cache_write, "output_tokens": 1,
    });
    let mut events = vec![typed("message_start", json!({ "message": { "usage": usage } }))];
    for (index, (start, deltas)) in blocks.into_iter().enumerate() {
        events
            .push(typed("content_block_start", json!({ "index": index, "content_block": start })));
        events.extend(
            deltas
                .iter()
                .map(|it| typed("content_block_delta", json!({ "index": index, "delta": it }))),
        );
        events.push(typed("content_block_stop", json!({ "index": index })));
    }
    let finished = if reply.calls.is_empty() { "end_turn" } else { "tool_use" };
    let reason =
        [finished, "max_tokens", "refusal", "schema_enforcement_failed"][reply.stop as usize];
    let last = json!({ "delta": { "stop_reason": reason }, "usage": { "input_tokens": null, "output_tokens": tokens.output } });
    [events, vec![typed("message_delta", last), typed("message_stop", json!({}))]].concat()
}

fn responses(reply: &Reply, tokens: TokenCounts) -> Vec<Value> {
    let mut items = Vec::new();
    if let Some(thought) = reply.thought {
        let item = json!({ "type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": SIGNATURE });
        items.push(("reasoning_summary_text", thought, item));
    }
    let content = json!([{ "type": "output_text", "text": reply.text }]);
    items.push((
        "output_text",
        &reply.text,
        json!({ "type": "message", "role": "assistant", "content": content }),
    ));
    for (index, (name, arguments)) in reply.calls.iter().enumerate() {
        let item = json!({ "type": "function_call", "call_id": format!("call_{index}"), "name": name, "arguments": arguments });
        items.push(("function_call_arguments", arguments, item));
    }
    let mut events = vec![typed("response.created", json!({ "response": { "error": null } }))];
    for (kind, whole, item) in items {
        events.extend(
            halves(whole)
                .map(|it| typed(&format!("response.{kind}.delta"), json!({ "delta": it }))),
        );
        events.push(typed("response.output_item.done", json!({ "item": item })));
    }
    let usage = json!({
        "input_tokens": tokens.prompt(), "output_tokens": tokens.output,
        "input_tokens_details": { "cached_tokens": tokens.cache_read, "cache_write_tokens": tokens.cache_write },
    });
    let reason = [None, Some("max_output_tokens"), Some("content_filter"), Some("other")]
        [reply.stop as usize];
    let status = reason.map_or("completed", |_| "incomplete");
    let response =
        json!({ "status": status, "incomplete_details": { "reason": reason }, "usage": usage });
    [events, vec![typed(&format!("response.{status}"), json!({ "response": response }))]].concat()
}

fn chat(reply: &Reply, tokens: TokenCounts) -> Vec<Value> {
    let mut deltas = Vec::new();
    if let Some(thought) = reply.thought {
        let detail =
            |field: &str, piece| json!([{ "type": "reasoning.text", "index": 0, field: piece }]);
        deltas.extend(
            halves(thought)
                .map(|it| json!({ "reasoning": it, "reasoning_details": detail("text", it) })),
        );
        deltas.push(json!({ "reasoning_details": detail("signature", SIGNATURE) }));
    }
    deltas.extend(halves(&reply.text).map(|it| json!({ "content": it })));
    for (index, (name, arguments)) in reply.calls.iter().enumerate() {
        deltas.push(json!({ "tool_calls": [{ "index": index, "id": format!("call_{index}"), "function": { "name": name } }] }));
        deltas.extend(halves(arguments).map(
            |it| json!({ "tool_calls": [{ "index": index, "function": { "arguments": it } }] }),
        ));
    }
    let usage = json!({
        "prompt_tokens": tokens.prompt(), "completion_tokens": tokens.output,
        "prompt_tokens_details": { "cached_tokens": tokens.cache_read, "cache_write_tokens": tokens.cache_write },
    });
    let reason = ["stop", "length", "content_filter", "unheard_of"][reply.stop as usize];
    let last = [
        json!({ "choices": [{ "finish_reason": reason }] }),
        json!({ "choices": [], "usage": usage }),
        "[DONE]".into(),
    ];
    deltas.iter().map(|delta| json!({ "choices": [{ "delta": delta }] })).chain(last).collect()
}

/// It parses arguments itself, and withholds a call that it cannot.
fn gemini(reply: &Reply, tokens: TokenCounts) -> Vec<Value> {
    let mut parts = Vec::from_iter(reply.thought.map(|it| json!({ "text": it, "thought": true })));
    parts.extend(halves(&reply.text).map(|it| json!({ "text": it })));
    let mut reason = ["STOP", "MAX_TOKENS", "SAFETY", "OTHER"][reply.stop as usize];
    for (name, arguments) in &reply.calls {
        match serde_json::from_str::<serde_json::Map<_, _>>(arguments) {
            Ok(args) => parts.push(json!({ "functionCall": { "name": name, "args": args } })),
            Err(_) => reason = "MALFORMED_FUNCTION_CALL",
        }
    }
    reply.thought.inspect(|_| parts.last_mut().unwrap()["thoughtSignature"] = SIGNATURE.into());
    let usage = json!({
        "promptTokenCount": tokens.prompt(), "cachedContentTokenCount": tokens.cache_read,
        "candidatesTokenCount": tokens.output - 2, "thoughtsTokenCount": 2,
    });
    let last = json!({ "candidates": [{ "finishReason": reason }], "usageMetadata": usage });
    parts
        .iter()
        .map(|it| json!({ "candidates": [{ "content": { "parts": [it] } }] }))
        .chain([last])
        .collect()
}
