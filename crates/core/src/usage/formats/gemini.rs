//! Gemini CLI repeats a reply's line as its tools finish. A reply that a later line takes back was
//! still paid for.

use std::borrow::Cow;
use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Count, time_of};
use crate::activity::shortened;
use crate::usage::batch::Batch;
use crate::usage::call::{Call, Tokens};

const WITHOUT_USAGE: &[&str] = &["info", "user", "warning"];

/// The first line has no type, and neither have those that patch earlier ones.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    #[serde(rename = "type", borrow)]
    kind: Option<Cow<'a, str>>,
    session_id: Option<String>,
    #[serde(rename = "kind")]
    role: Option<String>,
    id: Option<String>,
    timestamp: Option<&'a str>,
    model: Option<String>,
    tokens: Option<Usage>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
}

/// Input includes what is cached. Thoughts and the prompts of tools stand apart.
#[derive(Deserialize)]
struct Usage {
    input: u64,
    output: u64,
    cached: Count,
    thoughts: Count,
    tool: Count,
}

pub fn read_line(text: &str, batch: &mut Batch) -> serde_json::Result<()> {
    let line: Line = serde_json::from_str(text)?;
    match (line.kind.as_deref(), line.tokens) {
        (_, Some(usage)) => batch.add(Call {
            id: line.id.unwrap_or_default(),
            at: time_of(line.timestamp),
            conversation: batch.position.conversation.clone(),
            folder: None,
            provider: "google".to_owned(),
            model: line.model.unwrap_or_else(|| "unknown".to_owned()),
            tokens: usage.into(),
        }),
        (Some("error"), _) => {
            let content = line.content.map_or("", RawValue::get);
            let message: String =
                serde_json::from_str(content).unwrap_or_else(|_| content.to_owned());
            batch.position.last_error = Some((time_of(line.timestamp), shortened(&message)));
        }
        (Some("gemini"), _) => {}
        (Some(other), _) => batch.skip_unless_known(other, WITHOUT_USAGE),
        (None, _) => {
            batch.position.is_subagent |= line.role.is_some_and(|role| role == "subagent");
            line.session_id.into_iter().for_each(|id| batch.position.conversation = id);
        }
    }
    Ok(())
}

/// The folder is named only in a file beside `chats`.
pub fn place(transcript: &Path, batch: &mut Batch) {
    if batch.calls.is_empty() {
        return;
    }
    let marker = |folder: &Path| std::fs::read_to_string(folder.join(".project_root")).ok();
    let folder = transcript.ancestors().skip(2).take(2).find_map(marker);
    let folder = folder.map(|text| text.trim_end().to_owned());
    batch.calls.iter_mut().for_each(|call| call.folder.clone_from(&folder));
}

impl From<Usage> for Tokens {
    fn from(Usage { input, output, cached, thoughts, tool }: Usage) -> Self {
        let cache_read = cached.unwrap_or(0);
        Self {
            input: input.saturating_sub(cache_read).saturating_add(tool.unwrap_or(0)),
            cache_read,
            output: output.saturating_add(thoughts.unwrap_or(0)),
            ..Self::default()
        }
    }
}
