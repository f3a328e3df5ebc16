//! Where a provider is, from the settings over what is known of its name.

use berth_protocol::api::ProviderFormat::{self, Anthropic, Chat, Gemini, Responses};
use berth_protocol::api::{ProviderPreset, ProviderSettings, Settings};
use berth_protocol::{Error, ErrorKind, Result};
use url::{Host, Url};

#[rustfmt::skip]
const PRESETS: [(&str, &str, ProviderFormat, &str, Option<&str>); 8] = [
    ("anthropic", "Anthropic", Anthropic, "https://api.anthropic.com", Some("ANTHROPIC_API_KEY")),
    ("openai", "OpenAI", Responses, "https://api.openai.com/v1", Some("OPENAI_API_KEY")),
    ("gemini", "Gemini", Gemini, "https://generativelanguage.googleapis.com", Some("GEMINI_API_KEY")),
    ("openrouter", "OpenRouter", Chat, "https://openrouter.ai/api/v1", Some("OPENROUTER_API_KEY")),
    ("deepseek", "DeepSeek", Chat, "https://api.deepseek.com/v1", Some("DEEPSEEK_API_KEY")),
    ("ollama", "Ollama", Chat, "http://127.0.0.1:11434/v1", None),
    ("llama-cpp", "llama.cpp", Chat, "http://127.0.0.1:8080/v1", None),
    ("vllm", "vLLM", Chat, "http://127.0.0.1:8000/v1", None),
];
const LONGEST_NAME: usize = 40;

#[derive(Clone, Debug)]
pub struct Endpoint {
    pub name: String,
    pub format: ProviderFormat,
    /// With the API's version, and a slash at its end.
    pub url: Url,
    pub key_variable: Option<String>,
    pub max_output: Option<u64>,
}

pub fn presets() -> Vec<ProviderPreset> {
    let preset = |(name, label, format, url, variable): (&str, &str, _, &str, Option<&str>)| {
        ProviderPreset {
            name: name.to_owned(),
            label: label.to_owned(),
            format,
            url: url.to_owned(),
            key_variable: variable.map(str::to_owned),
        }
    };
    PRESETS.map(preset).into()
}

/// Every variable that may hold a provider's key.
pub fn key_variables(settings: &Settings) -> Vec<String> {
    let own = settings.providers.values().map(|it| it.key_variable.clone());
    own.chain(presets().into_iter().map(|it| it.key_variable)).flatten().collect()
}

impl Endpoint {
    /// No error repeats a value, since a key may have been pasted in the wrong place.
    pub fn new(name: &str, own: &ProviderSettings) -> Result<Self> {
        let is_plain = |it: char| it.is_ascii_alphanumeric() || "-_".contains(it);
        if !(1..=LONGEST_NAME).contains(&name.len()) || !name.chars().all(is_plain) {
            let remedy = format!("Use up to {LONGEST_NAME} letters, digits, - and _.");
            return Err(invalid("that cannot name a provider".to_owned(), &remedy));
        }
        if own.key_variable.as_ref().is_some_and(|it| !is_variable(it)) {
            let message = format!("the `key_variable` of {name} must name a variable, in capitals");
            return Err(invalid(message, "A key itself goes in the keychain, never in this file."));
        }
        let preset = presets().into_iter().find(|preset| preset.name == name);
        let format = own.format.or(preset.as_ref().map(|it| it.format));
        let url = own.url.as_ref().or(preset.as_ref().map(|it| &it.url));
        let (format, url) = format.zip(url).ok_or_else(|| {
            let known = PRESETS.map(|preset| preset.0).join(", ");
            let message = format!("the provider `{name}` needs a `format` and a `url`");
            invalid(message, &format!("Give both, or use one of {known}."))
        })?;
        let url = versioned(url, format).ok_or_else(|| {
            let message = format!("the `url` of {name} is no plain web address");
            invalid(message, "Begin it with https:// or http://, and put no key or query in it.")
        })?;
        // The usual variable holds a key for the usual host, and for no other.
        let is_usual =
            |it: &ProviderPreset| Url::parse(&it.url).is_ok_and(|it| it.origin() == url.origin());
        let usual_variable = preset.filter(is_usual).and_then(|it| it.key_variable);
        Ok(Self {
            name: name.to_owned(),
            format,
            url,
            key_variable: own.key_variable.clone().or(usual_variable),
            max_output: own.max_output_tokens.map(|it| it.get().into()),
        })
    }

    /// From `provider/model`. Returns the model's own name too.
    pub fn of_model<'a>(full_name: &'a str, settings: &Settings) -> Result<(Self, &'a str)> {
        let is_known = |name: &str| {
            settings.providers.contains_key(name) || PRESETS.iter().any(|preset| preset.0 == name)
        };
        let parts =
            full_name.split_once('/').filter(|(name, model)| is_known(name) && !model.is_empty());
        let (name, model) = parts.ok_or_else(|| {
            let message = format!("`{full_name}` names no provider's model");
            invalid(message, "Write PROVIDER/MODEL. `berth provider ls` lists the providers.")
        })?;
        Ok((Self::new(name, &settings.providers.get(name).cloned().unwrap_or_default())?, model))
    }

    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    pub fn is_local(&self) -> bool {
        match self.url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        }
    }

    pub(super) fn is_openrouter(&self) -> bool {
        self.url.domain() == Some("openrouter.ai")
    }
}

fn is_variable(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|it| matches!(it, 'A'..='Z' | '0'..='9' | '_'))
}

/// People paste an address with its version, without it, or with the method's own path.
fn versioned(address: &str, format: ProviderFormat) -> Option<Url> {
    let mut url = Url::parse(address.trim()).ok()?;
    let has_extras =
        !url.username().is_empty() || url.password().is_some() || url.query().is_some();
    if has_extras || !["http", "https"].contains(&url.scheme()) {
        return None;
    }
    let path = url.path().trim_end_matches('/');
    let methods = ["/chat/completions", "/responses", "/messages", "/models"];
    let path = methods.iter().find_map(|it| path.strip_suffix(it)).unwrap_or(path);
    let version = match format {
        Anthropic if !path.ends_with("/v1") => "/v1",
        Gemini if !path.contains("/v1") => "/v1beta",
        Chat | Responses if path.is_empty() => "/v1",
        _ => "",
    };
    let path = format!("{path}{version}/");
    url.set_path(&path);
    Some(url)
}

fn invalid(message: String, remedy: &str) -> Error {
    Error::new(ErrorKind::Invalid, message, remedy)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_understood_however_much_of_it_is_pasted() {
        for (format, pasted, path) in [
            (Chat, " http://a:1 ", "/v1/"),
            (Chat, "http://a/api/v4/chat/completions/", "/api/v4/"),
            (Anthropic, "http://a/anthropic", "/anthropic/v1/"),
            (Anthropic, "http://a/v1/messages", "/v1/"),
            (Gemini, "http://a/", "/v1beta/"),
        ] {
            assert_eq!(versioned(pasted, format).unwrap().path(), path);
        }
        for refused in ["a:1", "http://me:key@a", "http://a?key=1", "file:///a"] {
            assert_eq!(versioned(refused, Chat), None);
        }
    }

    #[test]
    fn a_presets_variable_is_sent_to_no_other_host() {
        let variable = |url: Option<&str>| {
            let own = ProviderSettings { url: url.map(Into::into), ..Default::default() };
            Endpoint::new("openai", &own).unwrap().key_variable
        };
        assert_eq!(variable(None).unwrap(), "OPENAI_API_KEY");
        assert_eq!(variable(Some("https://example.com")), None);
    }
}
