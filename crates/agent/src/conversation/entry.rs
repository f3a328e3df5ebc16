//! What a conversation holds, in terms that belong to no provider. These are stored, so they change
//! only by addition.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{opening, random_word};

/// Until the provider has given its own figure.
const BYTES_PER_TOKEN: usize = 4;
const IMAGE_TOKENS: u64 = 1600;
/// For the marks around a message.
const FRAMING_TOKENS: u64 = 6;
/// Mistral takes ids of no other length.
const ID_LENGTH: usize = 9;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Entry {
    Prompt(Content),
    /// What the agent itself tells the model.
    Note {
        text: String,
    },
    Step(Step),
    /// Stands for steps that have been pruned.
    Digest {
        calls: usize,
        latest: Vec<String>,
    },
    /// Stands for all that came before.
    Summary {
        text: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Content {
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<Image>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub mime_type: String,
    /// In base64.
    pub data: String,
}

/// One reply of the model's, and the results of its calls in their order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub text: String,
    pub calls: Vec<Call>,
    pub results: Vec<ToolResult>,
    pub original: Option<Original>,
}

/// A reply in its provider's own form, with its signed reasoning. Only that model can take it back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Original {
    pub model: String,
    pub content: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// Providers' own ids may be absent or repeated.
    pub id: String,
    pub given_id: Option<String>,
    pub name: String,
    /// Always a JSON object, since a provider would refuse a history with anything else.
    pub arguments: String,
    /// Why the arguments that the model sent cannot be used. Such a call is never run.
    pub fault: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolResult {
    pub content: Content,
    pub is_error: bool,
}

/// An entry as a provider gets it.
pub enum Message<'a> {
    User(Cow<'a, str>, &'a [Image]),
    Step(&'a Step),
}

impl Entry {
    pub fn message(&self) -> Message<'_> {
        let text = match self {
            Self::Step(step) => return Message::Step(step),
            Self::Prompt(Content { text, images }) => return Message::User(text.into(), images),
            Self::Note { text } => format!("[{text}]"),
            Self::Digest { calls, latest } => format!(
                "[{calls} of your tool calls, and their results, were removed here to save room. They ended with:\n{}]",
                latest.join("\n")
            ),
            Self::Summary { text } => format!(
                "[Your summary of the conversation so far, with any work on the request that follows:\n{text}]"
            ),
        };
        Message::User(text.into(), &[])
    }

    /// An estimate.
    pub fn tokens(&self) -> u64 {
        let of = |text: &str, images: &[Image]| {
            tokens_in(text) + images.len() as u64 * IMAGE_TOKENS + FRAMING_TOKENS
        };
        match self.message() {
            Message::User(text, images) => of(&text, images),
            Message::Step(Step { text, calls, results, .. }) => {
                let calls = calls.iter().map(|it| of(&it.arguments, &[]) + tokens_in(&it.name));
                let results = results.iter().map(|it| of(&it.content.text, &it.content.images));
                of(text, &[]) + calls.chain(results).sum::<u64>()
            }
        }
    }

    pub fn contents_mut(&mut self) -> Vec<&mut Content> {
        match self {
            Self::Prompt(content) => vec![content],
            Self::Step(step) => step.results.iter_mut().map(|it| &mut it.content).collect(),
            _ => Vec::new(),
        }
    }
}

pub fn tokens_in(text: &str) -> u64 {
    text.len().div_ceil(BYTES_PER_TOKEN) as u64
}

pub fn bytes_in(tokens: u64) -> usize {
    tokens as usize * BYTES_PER_TOKEN
}

impl Step {
    /// For a message of their own, where a result can hold only text.
    pub fn images_apart(&self) -> Option<Content> {
        let images: Vec<_> = self.results.iter().flat_map(|it| it.content.images.clone()).collect();
        (!images.is_empty())
            .then(|| Content { text: "[The images from those results.]".to_owned(), images })
    }
}

impl Call {
    /// A tool without parameters may be sent no text at all.
    pub fn new(given_id: Option<&str>, name: &str, arguments: &str) -> Self {
        let sent = if arguments.trim().is_empty() { "{}" } else { arguments };
        let fault = serde_json::from_str::<Map<String, Value>>(sent).err();
        Self {
            id: random_word(ID_LENGTH),
            given_id: given_id.filter(|id| !id.is_empty()).map(str::to_owned),
            name: name.to_owned(),
            arguments: if fault.is_some() { "{}" } else { sent }.to_owned(),
            fault: fault
                .map(|cause| format!("its arguments are not a whole JSON object ({cause})")),
        }
    }

    pub fn input(&self) -> Value {
        serde_json::from_str(&self.arguments).unwrap_or_else(|_| Map::new().into())
    }

    /// By which the provider's own form of the reply knows it.
    pub fn original_id(&self) -> &str {
        self.given_id.as_deref().unwrap_or(&self.id)
    }

    /// Its name and what it is about, in a line.
    pub fn outline(&self) -> String {
        let input = self.input();
        let subject = ["command", "pattern", "path"].iter().find_map(|key| input[key].as_str());
        opening(&format!("{} {}", self.name, subject.unwrap_or(&self.arguments)), 100)
    }
}

impl Image {
    pub fn url(&self) -> String {
        format!("data:{};base64,{}", self.mime_type, self.data)
    }
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self { text, images: Vec::new() }
    }
}

impl ToolResult {
    pub fn success(text: impl Into<String>) -> Self {
        Self { content: text.into().into(), is_error: false }
    }

    pub fn failure(why: impl ToString) -> Self {
        Self { content: why.to_string().into(), is_error: true }
    }

    /// For a format that has no field for an error.
    pub fn marked_text(&self) -> String {
        [if self.is_error { "Error: " } else { "" }, &self.content.text].concat()
    }
}
