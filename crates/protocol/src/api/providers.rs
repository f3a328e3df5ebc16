//! Berth's own agent: its settings, and the providers of its models.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Settings;
use super::settings::nonzero;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct BuiltinSettings {
    /// As `provider/model`. By default, the first that a provider lists.
    pub model: Option<String>,
    /// By default, the model's own.
    pub effort: Option<String>,
    pub mode: BuiltinMode,
    /// Rules such as `shell(git status *)`. A stricter list beats a laxer.
    pub allow: Vec<String>,
    pub ask: Vec<String>,
    pub deny: Vec<String>,
    pub mcp: BTreeMap<String, McpServerSettings>,
    /// Answers of the model's in one turn.
    pub steps: NonZeroU32,
    /// For each of them.
    pub retries: u32,
    pub connect_seconds: NonZeroU32,
    /// Until an answer begins. A local model may read a long prompt for minutes.
    pub first_byte_seconds: NonZeroU32,
    /// Between its parts. Some models think in silence.
    pub idle_seconds: NonZeroU32,
}

impl BuiltinSettings {
    pub const EFFORTS: [&str; 5] = ["low", "medium", "high", "xhigh", "max"];
}

impl Default for BuiltinSettings {
    fn default() -> Self {
        Self {
            model: None,
            effort: None,
            mode: BuiltinMode::Ask,
            allow: Vec::new(),
            ask: Vec::new(),
            deny: Vec::new(),
            mcp: BTreeMap::new(),
            steps: nonzero::<1000>(),
            retries: 10,
            connect_seconds: nonzero::<20>(),
            first_byte_seconds: nonzero::<500>(),
            idle_seconds: nonzero::<300>(),
        }
    }
}

/// What happens to a call that no rule covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum BuiltinMode {
    /// It asks before a command, a write outside its folder, and a server's tool that changes things.
    Ask,
    Auto,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct McpServerSettings {
    pub command: Vec<String>,
    /// The names of variables that it gets beyond those that a command does.
    pub allow: Vec<String>,
}

/// With a preset's name, the first three may be left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ProviderSettings {
    pub format: Option<ProviderFormat>,
    pub url: Option<String>,
    /// If it is set, it comes before the keychain.
    pub key_variable: Option<String>,
    /// Those that the picker offers.
    pub models: Vec<String>,
    /// In tokens, by model. It comes before what the server says.
    #[ts(type = "Record<string, number>")]
    pub context_windows: BTreeMap<String, NonZeroU32>,
    pub max_output_tokens: Option<NonZeroU32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ProviderFormat {
    Anthropic,
    /// OpenAI's Responses.
    Responses,
    /// OpenAI's Chat Completions, which most other servers speak.
    Chat,
    Gemini,
}

impl Settings {
    /// Each as `provider/model`.
    pub fn models(&self) -> Vec<String> {
        let of = |(name, provider): (&String, &ProviderSettings)| {
            Vec::from_iter(provider.models.iter().map(|model| format!("{name}/{model}")))
        };
        self.providers.iter().flat_map(of).collect()
    }

    pub fn default_model(&self) -> Option<String> {
        self.builtin.model.clone().or_else(|| self.models().into_iter().next())
    }
}

/// The providers that Berth knows by name. The user's own are in the settings.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListProviderPresets {}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct ProviderPreset {
    pub name: String,
    pub label: String,
    pub format: ProviderFormat,
    pub url: String,
    /// Null for a server that usually needs no key.
    pub key_variable: Option<String>,
}

/// Asks a provider, saved or not, for its models. It costs no tokens.
#[derive(Serialize, Deserialize, TS)]
pub struct TestProvider {
    pub name: String,
    pub settings: ProviderSettings,
    /// In place of the one that the agent would find. It is not saved.
    #[ts(optional)]
    pub key: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ProviderTest {
    /// Null if it needed none.
    pub key_source: Option<KeySource>,
    /// Untrusted text.
    pub offered: Vec<String>,
    /// What the server says of each model in the settings. Null if it does not say.
    #[ts(type = "Record<string, number | null>")]
    pub windows: BTreeMap<String, Option<u64>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum KeySource {
    Given,
    Environment,
    Keychain,
}

/// Adds a provider, or replaces its settings.
#[derive(Serialize, Deserialize, TS)]
pub struct SaveProvider {
    pub name: String,
    pub settings: ProviderSettings,
    /// Goes to the keychain, and nowhere else. If it cannot, nothing is saved.
    #[ts(optional)]
    pub key: Option<String>,
}

/// With its key in the keychain.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RemoveProvider {
    pub name: String,
}
