//! The settings of Berth's own agent and its providers: checking them, and changing a provider whole.

use berth_agent::{Endpoint, Rule};
use berth_protocol::api::{BuiltinSettings, ProviderSettings, Settings};
use berth_protocol::{Error, Result};
use serde_json::{Value, json};

use super::file::SettingsFile;
use super::parse::Mistake;

/// No model has a smaller one, so it was meant in thousands.
const SMALLEST_WINDOW: u32 = 2048;

pub fn check(text: &str, settings: &Settings) -> Result<(), Mistake> {
    let at = |key: &[&str], error: Error| Mistake::at(text, key, error.message, &error.remedy);
    let BuiltinSettings { model, effort, allow, ask, deny, mcp, .. } = &settings.builtin;
    for (list, rules) in [("deny", deny), ("ask", ask), ("allow", allow)] {
        for (index, rule) in rules.iter().enumerate() {
            Rule::parse(rule).map_err(|error| at(&["builtin", list, &index.to_string()], error))?;
        }
    }
    for (name, provider) in &settings.providers {
        Endpoint::new(name, provider).map_err(|error| at(&["providers", name], error))?;
        if let Some((model, size)) =
            provider.context_windows.iter().find(|it| it.1.get() < SMALLEST_WINDOW)
        {
            let (key, cause) = (
                ["providers", name, "context_windows", model],
                format!("a window of {size} is too small"),
            );
            return Err(Mistake::at(text, &key, cause, "Give it in tokens, such as 128000."));
        }
    }
    if let Some(Err(error)) = model.as_ref().map(|name| Endpoint::of_model(name, settings)) {
        return Err(at(&["builtin", "model"], error));
    }
    if let Some(effort) = effort.as_deref().filter(|it| !BuiltinSettings::EFFORTS.contains(it)) {
        let remedy = format!("Use one of {}.", BuiltinSettings::EFFORTS.join(", "));
        return Err(Mistake::at(
            text,
            &["builtin", "effort"],
            format!("`{effort}` is no effort"),
            &remedy,
        ));
    }
    match mcp.iter().find(|(_, server)| server.command.is_empty()) {
        Some((name, _)) => {
            let cause = format!("the server `{name}` has no `command`");
            Err(Mistake::at(
                text,
                &["builtin", "mcp", name],
                cause,
                "Name its program and arguments.",
            ))
        }
        None => Ok(()),
    }
}

/// Field by field, so that comments stay. The default model goes if it is no longer offered.
pub fn set_provider(
    file: &mut SettingsFile,
    name: &str,
    new: Option<ProviderSettings>,
) -> Result<()> {
    let Settings { builtin, mut providers, .. } = file.parse()?;
    let old = providers.remove(name).unwrap_or_default();
    let key =
        |rest: &[&str]| ["providers", name].iter().chain(rest).map(|&it| it.to_owned()).collect();
    let mut changes: Vec<(Vec<String>, Value)> = Vec::new();
    let default = builtin.model.as_deref().and_then(|it| it.strip_prefix(name)?.strip_prefix('/'));
    let offers =
        |provider: &ProviderSettings| provider.models.iter().any(|it| Some(it.as_str()) == default);
    if default.is_some() && new.as_ref().is_none_or(|new| offers(&old) && !offers(new)) {
        changes.push((vec!["builtin".into(), "model".into()], Value::Null));
    }
    let Some(ProviderSettings {
        format,
        url,
        key_variable,
        models,
        context_windows,
        max_output_tokens,
    }) = new
    else {
        changes.push((key(&[]), Value::Null));
        return file.change_together(&format!("providers.{name}"), &changes);
    };
    changes.extend([
        (key(&["format"]), json!(format)),
        (key(&["url"]), json!(url)),
        (key(&["key_variable"]), json!(key_variable)),
        (key(&["models"]), json!(models)),
        (key(&["max_output_tokens"]), json!(max_output_tokens)),
    ]);
    let windowed = old.context_windows.keys().chain(context_windows.keys());
    changes
        .extend(windowed.map(|it| (key(&["context_windows", it]), json!(context_windows.get(it)))));
    file.change_together(&format!("providers.{name}"), &changes)
}
