//! What a server says of its models. None of this costs tokens.

use berth_protocol::api::ProviderFormat;
use serde_json::{Value, json};
use url::form_urlencoded::byte_serialize;

use super::{Failure, Link, list_of, text_of};

/// As OpenRouter, vLLM and others name it in their lists.
const WINDOW_FIELDS: [&str; 4] =
    ["context_length", "max_model_len", "context_window", "max_context_length"];

/// Each is `None` if the server does not say.
#[derive(Clone, Copy, Debug, Default)]
pub struct Abilities {
    pub window: Option<u64>,
    pub output: Option<u64>,
    pub thinks: Option<bool>,
    /// It takes an effort, where older models take a budget of tokens.
    pub thinks_adaptively: Option<bool>,
}

impl Link {
    pub async fn models(&self) -> Result<Vec<String>, Failure> {
        // Its list is public, and so says nothing of the key.
        if self.endpoint.is_openrouter() {
            self.get("key").await?;
        }
        let (path, list, name) = match self.endpoint.format {
            ProviderFormat::Anthropic => ("models?limit=1000", "data", "id"),
            ProviderFormat::Gemini => ("models?pageSize=1000", "models", "name"),
            ProviderFormat::Chat | ProviderFormat::Responses => ("models", "data", "id"),
        };
        let reply = self.get(path).await?;
        let models =
            reply.get(list).ok_or_else(|| Failure::Malformed("no list of models".into()))?;
        let can_answer = |model: &&Value| {
            let methods = model["supportedGenerationMethods"].as_array();
            methods.is_none_or(|all| all.iter().any(|it| it == "generateContent"))
        };
        let names = list_of(models).iter().filter(can_answer).filter_map(|it| it[name].as_str());
        let prefix = if self.endpoint.format == ProviderFormat::Gemini { "models/" } else { "" };
        Ok(names.map(|it| it.strip_prefix(prefix).unwrap_or(it).to_owned()).collect())
    }

    pub async fn abilities(&self, model: &str) -> Result<Abilities, Failure> {
        let escaped: String = byte_serialize(model.as_bytes()).collect();
        let mut abilities = match self.endpoint.format {
            ProviderFormat::Anthropic => {
                of_anthropic(&self.look(&format!("models/{escaped}")).await?)
            }
            ProviderFormat::Gemini => of_gemini(&self.look(&format!("models/{escaped}")).await?),
            _ => of_listed(entry_for(&self.look("models").await?["data"], "id", model)),
        };
        // What a local server has loaded may be far less than what its model was trained for.
        if abilities.window.is_none()
            && (self.endpoint.is_local() || self.endpoint.url.scheme() == "http")
        {
            let llama_cpp = self.look(&format!("/props?model={escaped}")).await?;
            abilities.window = positive(&llama_cpp["default_generation_settings"]["n_ctx"]);
            if abilities.window.is_none() {
                abilities.window = self.window_in_ollama(model).await?;
            }
        }
        Ok(abilities)
    }

    /// It tells only of a model that it has loaded, which a request with no prompt makes it do.
    async fn window_in_ollama(&self, model: &str) -> Result<Option<u64>, Failure> {
        let window_in =
            |loaded: &Value| of_listed(entry_for(&loaded["models"], "name", model)).window;
        let loaded = self.look("/api/ps").await?;
        if window_in(&loaded).is_some() || loaded.get("models").is_none() {
            return Ok(window_in(&loaded));
        }
        optional(self.post("/api/generate", &json!({ "model": model, "stream": false })).await)?;
        Ok(window_in(&self.look("/api/ps").await?))
    }

    /// Null if the server has nothing of the kind.
    async fn look(&self, path: &str) -> Result<Value, Failure> {
        optional(self.get(path).await)
    }
}

fn optional(reply: Result<Value, Failure>) -> Result<Value, Failure> {
    match reply {
        Err(Failure::Rejected(said)) if said.starts_with("HTTP") => Ok(Value::Null),
        Err(Failure::Malformed(_)) => Ok(Value::Null),
        reply => reply,
    }
}

fn entry_for<'a>(list: &'a Value, key: &str, model: &str) -> &'a Value {
    let is_it = |name: &str| name == model || name.strip_suffix(":latest") == Some(model);
    list_of(list).iter().find(|it| is_it(text_of(&it[key]))).unwrap_or(&Value::Null)
}

fn of_anthropic(model: &Value) -> Abilities {
    let thinking = &model["capabilities"]["thinking"];
    Abilities {
        window: positive(&model["max_input_tokens"]),
        output: positive(&model["max_tokens"]),
        thinks: thinking["supported"].as_bool(),
        thinks_adaptively: thinking["types"]["adaptive"]["supported"].as_bool(),
    }
}

fn of_gemini(model: &Value) -> Abilities {
    Abilities {
        window: positive(&model["inputTokenLimit"]),
        output: positive(&model["outputTokenLimit"]),
        thinks: model["thinking"].as_bool(),
        thinks_adaptively: None,
    }
}

fn of_listed(model: &Value) -> Abilities {
    Abilities {
        window: WINDOW_FIELDS.iter().find_map(|field| positive(&model[field])),
        output: positive(&model["top_provider"]["max_completion_tokens"]),
        ..Abilities::default()
    }
}

fn positive(value: &Value) -> Option<u64> {
    Some(super::count_of(value)).filter(|&count| count > 0)
}
