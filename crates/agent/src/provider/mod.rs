//! Models behind HTTP. Whatever the format, a stream becomes [`Event`]s and an [`Answer`], or a
//! [`Failure`].

mod anthropic;
mod catalogue;
mod chat;
mod endpoint;
mod failure;
mod gemini;
mod http;
mod responses;

use berth_protocol::api::{ProviderFormat, TokenCounts};
use bytes::Bytes;
use serde_json::Value;

pub use self::catalogue::Abilities;
pub use self::endpoint::{Endpoint, key_variables, presets};
pub use self::failure::Failure;
pub use self::http::{Link, Patience};
use crate::conversation::{Call, Entry, Original, Step, ToolResult};

/// What is set aside for an answer, unless the settings or a small window say otherwise.
const USUAL_OUTPUT: u64 = 32_000;
/// For a model that does not say how much it can write.
const SAFE_OUTPUT: u64 = 8192;

pub struct Model {
    pub link: Link,
    pub name: String,
    pub effort: Option<String>,
    pub window: u64,
    pub abilities: Abilities,
}

pub struct Tool {
    pub name: String,
    pub description: String,
    pub schema: Value,
}

pub struct Request<'a> {
    /// By which a provider sends a conversation's requests to one cache.
    pub conversation: &'a str,
    pub system: &'a str,
    pub tools: &'a [Tool],
    pub entries: &'a [Entry],
}

#[derive(Debug, PartialEq)]
pub enum Event {
    Text(String),
    Thought(String),
    /// The call's counts so far.
    Usage(TokenCounts),
    /// Anything else that shows the model at work. A keep-alive does not.
    Progress,
}

#[derive(Debug)]
pub struct Answer {
    pub stop: Stop,
    pub text: String,
    pub calls: Vec<Call>,
    /// In the format's own terms, if it can be sent back so.
    original: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Finished,
    /// At the limit of output tokens.
    Length,
    Refused,
    /// The provider could not make out a tool call, and withheld it.
    Garbled,
}

trait Decoder {
    /// Takes one event's data. Only the provider's closing event gives an answer.
    fn take(&mut self, data: &str, events: &mut Vec<Event>) -> Result<Option<Answer>, Failure>;
}

impl Model {
    /// As `--model` takes it.
    pub fn full_name(&self) -> String {
        format!("{}/{}", self.link.endpoint.name, self.name)
    }

    pub fn output_limit(&self) -> u64 {
        let own = self.abilities.output.map_or(SAFE_OUTPUT, |most| most.min(USUAL_OUTPUT));
        self.link.endpoint.max_output.unwrap_or(own.min(self.window / 4))
    }

    /// How many tokens a request may have.
    pub fn room(&self) -> u64 {
        self.window - self.output_limit().min(self.window / 2)
    }

    /// Whether its signed reasoning holds only while all that came before is unchanged.
    pub fn binds_reasoning(&self) -> bool {
        self.link.endpoint.format == ProviderFormat::Anthropic || self.name.contains("claude")
    }

    /// The history comes last, so that each request begins with the bytes of the one before.
    pub fn body(&self, request: &Request) -> Bytes {
        let (head, key, history) = match self.link.endpoint.format {
            ProviderFormat::Anthropic => anthropic::body(self, request),
            ProviderFormat::Responses => responses::body(self, request),
            ProviderFormat::Chat => chat::body(self, request),
            ProviderFormat::Gemini => gemini::body(self, request),
        };
        let head = head.to_string();
        let open = head.strip_suffix('}').unwrap_or(&head);
        format!("{open},\"{key}\":{}}}", Value::Array(history)).into()
    }

    pub async fn ask(&self, body: Bytes, hear: impl FnMut(Event)) -> Result<Answer, Failure> {
        let (path, decoder): (_, &mut dyn Decoder) = match self.link.endpoint.format {
            ProviderFormat::Anthropic => ("messages".into(), &mut anthropic::Stream::default()),
            ProviderFormat::Responses => ("responses".into(), &mut responses::Stream::new(self)),
            ProviderFormat::Chat => ("chat/completions".into(), &mut chat::Stream::default()),
            ProviderFormat::Gemini => (gemini::path(&self.name), &mut gemini::Stream::default()),
        };
        let mut answer = self.link.stream(&path, body, decoder, hear).await?;
        // Arguments that were cut may yet be valid JSON, or look like none at all.
        if let Some(call) = answer.calls.last_mut().filter(|_| answer.stop == Stop::Length) {
            call.fault = Some("your answer reached its limit of tokens within it".to_owned());
        }
        Ok(answer)
    }

    pub fn step_of(&self, Answer { text, calls, original, .. }: Answer) -> Step {
        let original = original.map(|content| Original { model: self.signer(), content });
        Step { text, calls, results: Vec::new(), original }
    }

    fn signer(&self) -> String {
        format!("{:?} {}", self.link.endpoint.format, self.full_name())
    }

    fn original_of<'a>(&self, step: &'a Step) -> Option<&'a Value> {
        step.original.as_ref().filter(|it| it.model == self.signer()).map(|it| &it.content)
    }

    /// Each with the id under which its call is sent.
    fn results_of<'a>(&self, step: &'a Step) -> impl Iterator<Item = (&'a str, &'a ToolResult)> {
        let is_original = self.original_of(step).is_some();
        let id = move |call: &'a Call| if is_original { call.original_id() } else { &call.id };
        step.calls.iter().map(id).zip(&step.results)
    }
}

fn json_of(data: &str) -> Result<Value, Failure> {
    match serde_json::from_str::<Value>(data) {
        Ok(event) if !event["error"].is_null() => Err(Failure::within_stream(&event["error"])),
        Ok(event) => Ok(event),
        Err(_) => Err(Failure::Malformed(format!("an event that is not JSON: {data:.200}"))),
    }
}

fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or("")
}

fn list_of(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// No real count comes near the cap, and sums of them cannot overflow.
fn count_of(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0).min(u32::MAX.into())
}

/// From a prompt's count that includes the cached tokens.
fn counts_within(prompt: u64, cache_read: u64, cache_write: u64, output: u64) -> TokenCounts {
    let input = prompt.saturating_sub(cache_read + cache_write);
    TokenCounts { input, cache_read, cache_write, output, cache_write_1h: 0 }
}

/// Adds to a field that streams in pieces.
fn extend(object: &mut Value, key: &str, piece: &str) {
    match object.as_object_mut().map(|fields| fields.entry(key).or_insert(Value::Null)) {
        Some(Value::String(text)) => text.push_str(piece),
        Some(other) => *other = piece.into(),
        None => {}
    }
}

/// An empty piece is no progress.
fn heard(piece: &Value, event: fn(String) -> Event) -> Option<Event> {
    piece.as_str().filter(|it| !it.is_empty()).map(|it| event(it.to_owned()))
}
