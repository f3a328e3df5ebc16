//! Codex records each call once. Its running totals are not used: they repeat, and a fork's start
//! at its parent's.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Count, time_of};
use crate::activity::shortened;
use crate::usage::batch::Batch;
use crate::usage::call::{Call, Tokens};

#[rustfmt::skip]
const WITHOUT_USAGE: &[&str] = &[
    "compacted", "dynamic_tools_updated", "inter_agent_communication",
    "inter_agent_communication_metadata", "realtime_item", "response_item", "security_risk_score",
    "turn_context", "world_state",
];

#[derive(Deserialize)]
struct Line<'a> {
    #[serde(rename = "type", borrow)]
    kind: Cow<'a, str>,
    timestamp: Option<&'a str>,
    #[serde(borrow)]
    payload: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Meta {
    id: String,
    /// In a subagent's file, that of the conversation which started it.
    session_id: Option<String>,
    cwd: Option<String>,
    model_provider: Option<String>,
}

#[derive(Deserialize)]
struct Record {
    response_id: String,
    model: String,
    usage: Usage,
}

/// Input includes what is cached, and output includes reasoning.
#[derive(Deserialize)]
struct Usage {
    input_tokens: u64,
    cached_input_tokens: Count,
    cache_write_input_tokens: Count,
    output_tokens: u64,
}

#[derive(Deserialize)]
struct Event<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    error: Option<Value>,
    #[serde(borrow)]
    info: Option<&'a RawValue>,
    rate_limits: Option<Value>,
}

pub fn read_line(text: &str, batch: &mut Batch) -> serde_json::Result<()> {
    let Line { kind, timestamp, payload } = serde_json::from_str(text)?;
    let payload = payload.map_or("null", RawValue::get);
    match &*kind {
        // A subagent's file goes on to repeat its parent's.
        "session_meta" if !batch.position.conversation.is_empty() => {}
        "session_meta" => {
            let Meta { id, session_id, cwd, model_provider } = serde_json::from_str(payload)?;
            batch.position.is_subagent = session_id.as_ref().is_some_and(|root| *root != id);
            batch.position.conversation = session_id.unwrap_or(id);
            (batch.position.folder, batch.position.provider) = (cwd, model_provider);
        }
        "token_usage_record" => add(serde_json::from_str(payload)?, time_of(timestamp), batch),
        "event_msg" => note(serde_json::from_str(payload)?, timestamp, batch),
        other => batch.skip_unless_known(other, WITHOUT_USAGE),
    }
    Ok(())
}

fn add(Record { response_id, model, usage }: Record, at: u64, batch: &mut Batch) {
    let cache_read = usage.cached_input_tokens.unwrap_or(0);
    let cache_write = usage.cache_write_input_tokens.unwrap_or(0);
    let input = usage.input_tokens.saturating_sub(cache_read).saturating_sub(cache_write);
    batch.add(Call {
        id: response_id,
        at,
        conversation: batch.position.conversation.clone(),
        folder: batch.position.folder.clone(),
        provider: batch.position.provider.clone().unwrap_or_else(|| "openai".to_owned()),
        model,
        tokens: Tokens {
            input,
            cache_read,
            cache_write,
            output: usage.output_tokens,
            cache_write_1h: 0,
        },
    });
}

fn note(event: Event, timestamp: Option<&str>, batch: &mut Batch) {
    match (event.kind, event.error) {
        ("task_complete", Some(error)) => {
            let message =
                error["message"].as_str().map_or_else(|| error.to_string(), str::to_owned);
            batch.position.last_error = Some((time_of(timestamp), shortened(&message)));
        }
        ("token_count", _) => {
            batch.resets_at = event.rate_limits.as_ref().and_then(reset_of_full_window);
            if event.info.is_some() && !batch.position.has_calls {
                batch.skip("a running total with no record of its call, as older releases wrote");
            }
        }
        _ => {}
    }
}

fn reset_of_full_window(limits: &Value) -> Option<u64> {
    let windows = ["primary", "secondary"].into_iter().map(|window| &limits[window]);
    let full =
        windows.filter(|window| window["used_percent"].as_f64().is_some_and(|used| used >= 100.0));
    full.filter_map(|window| window["resets_at"].as_u64()?.checked_mul(1000)).max()
}
