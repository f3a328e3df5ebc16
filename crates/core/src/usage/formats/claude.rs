//! Claude Code writes a line for each block of a reply, each with the whole call's usage.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Count, time_of};
use crate::usage::batch::Batch;
use crate::usage::call::{Call, Reported, Tokens, from_usd};

#[rustfmt::skip]
const WITHOUT_USAGE: &[&str] = &[
    "agent-color", "agent-name", "agent-setting", "ai-title", "api-request", "api-request-blob",
    "api-request-route", "api-request-shape", "atis-latch", "attribution-snapshot", "call-started",
    "content-replacement", "custom-title", "declined-call", "file-history-delta",
    "file-history-snapshot", "last-prompt", "mode", "permission-mode", "pr-link", "progress",
    "queue-operation", "summary", "system", "tag", "tools-used", "user", "worktree-state",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    #[serde(rename = "type", borrow)]
    kind: Cow<'a, str>,
    session_id: Option<&'a str>,
    timestamp: Option<&'a str>,
    #[serde(borrow)]
    cwd: Option<&'a RawValue>,
    uuid: Option<&'a str>,
    message: Option<Message<'a>>,
    #[serde(borrow)]
    attachment: Option<&'a RawValue>,
    #[serde(rename = "totalCostUSD")]
    total_cost_usd: Option<f64>,
    model_usage: Option<BTreeMap<String, ModelTotal>>,
}

#[derive(Deserialize)]
struct Message<'a> {
    id: Option<&'a str>,
    model: Option<String>,
    usage: Option<Usage>,
}

/// A call outside the conversation, such as a compaction, has a line for each direction.
#[derive(Deserialize)]
struct Attachment<'a> {
    #[serde(borrow)]
    sent: Option<Message<'a>>,
    came: Option<Message<'a>>,
}

#[derive(Deserialize)]
struct Usage {
    input_tokens: u64,
    output_tokens: u64,
    cache_read_input_tokens: Count,
    cache_creation_input_tokens: Count,
    cache_creation: Option<CacheCreation>,
}

#[derive(Deserialize)]
struct CacheCreation {
    ephemeral_1h_input_tokens: Count,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ModelTotal {
    input_tokens: u64,
    output_tokens: u64,
    cache_read_input_tokens: u64,
    cache_creation_input_tokens: u64,
}

pub fn read_line(text: &str, batch: &mut Batch) -> serde_json::Result<()> {
    let mut line: Line = match serde_json::from_str(text) {
        Ok(line) => line,
        Err(cause) => return pass_over(text, cause, batch),
    };
    if let Some(id) = line.session_id.filter(|id| *id != batch.position.conversation) {
        id.clone_into(&mut batch.position.conversation);
    }
    if let (None, Some(cwd)) = (&batch.position.folder, line.cwd) {
        batch.position.folder = serde_json::from_str(cwd.get()).ok();
    }
    match &*line.kind {
        "assistant" => match line.message.take() {
            Some(message @ Message { usage: Some(_), .. }) => add(&line, message, batch),
            _ => batch.skip("a reply with no usage"),
        },
        "attachment" => {
            let attachment = line.attachment.and_then(|raw| serde_json::from_str(raw.get()).ok());
            match attachment {
                Some(Attachment { sent: Some(request), .. }) => {
                    batch.position.model = request.model
                }
                Some(Attachment { came: Some(reply), .. }) => {
                    add(&line, Message { model: batch.position.model.clone(), ..reply }, batch);
                }
                _ => {}
            }
        }
        "cost-state" => add_own_total(&line, batch),
        other => batch.skip_unless_known(other, WITHOUT_USAGE),
    }
    Ok(())
}

/// Other types of record use the same names for other things.
fn pass_over(text: &str, cause: serde_json::Error, batch: &mut Batch) -> serde_json::Result<()> {
    #[derive(Deserialize)]
    struct Typed {
        r#type: String,
    }
    match &*serde_json::from_str::<Typed>(text)?.r#type {
        "assistant" | "cost-state" => return Err(cause),
        "attachment" => {}
        other => batch.skip_unless_known(other, WITHOUT_USAGE),
    }
    Ok(())
}

fn add(line: &Line, Message { id, model, usage }: Message, batch: &mut Batch) {
    let Some(usage) = usage else { return };
    let long_writes = usage.cache_creation.and_then(|cache| cache.ephemeral_1h_input_tokens);
    batch.add(Call {
        id: id.or(line.uuid).unwrap_or_default().to_owned(),
        at: time_of(line.timestamp),
        conversation: batch.position.conversation.clone(),
        folder: batch.position.folder.clone(),
        provider: "anthropic".to_owned(),
        model: model.unwrap_or_else(|| "unknown".to_owned()),
        tokens: Tokens {
            input: usage.input_tokens,
            cache_read: usage.cache_read_input_tokens.unwrap_or(0),
            cache_write: usage.cache_creation_input_tokens.unwrap_or(0),
            output: usage.output_tokens,
            cache_write_1h: long_writes.unwrap_or(0),
        },
    });
}

fn add_own_total(line: &Line, batch: &mut Batch) {
    let counts = line.model_usage.iter().flat_map(BTreeMap::values).flat_map(|total| {
        let cached = [total.cache_read_input_tokens, total.cache_creation_input_tokens];
        [total.input_tokens, total.output_tokens].into_iter().chain(cached)
    });
    batch.reported.push(Reported {
        conversation: batch.position.conversation.clone(),
        tokens: counts.fold(0, u64::saturating_add).min(1 << 48),
        cost: from_usd(line.total_cost_usd.unwrap_or(0.0).min(1e6)),
    });
}
