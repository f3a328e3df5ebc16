//! `berth config`.

use berth_protocol::api::{ChangeSetting, CurrentSettings, GetSettings, Settings};
use berth_protocol::{Error, ErrorKind, Result};
use serde_json::Value;

use super::Berth;
use crate::arguments::ConfigCommand;

pub async fn run(berth: &Berth, command: Option<ConfigCommand>) -> Result<()> {
    let change = |key: &str, value| berth.client.call(ChangeSetting { key: split(key), value });
    let (current, key) = match command {
        None => return show_all(berth).await,
        Some(ConfigCommand::Get { key }) => (berth.client.call(GetSettings {}).await?, key),
        Some(ConfigCommand::Set { key, value }) => (change(&key, typed(&key, value)?).await?, key),
        Some(ConfigCommand::Unset { key }) => {
            let was_broken = berth.client.call(GetSettings {}).await?.error.is_some();
            let current = change(&key, Value::Null).await?;
            // A misspelt name has no value to print.
            if was_broken && look_up(&current.values, &key).is_err() {
                return berth.printer.show(&Value::Null, |_| Vec::new());
            }
            (current, key)
        }
    };
    let value = look_up(&readable(current)?, &key)?;
    berth.printer.show(&value, |value| match value {
        Value::Null => Vec::new(),
        Value::String(text) => vec![text.clone()],
        other => vec![other.to_string()],
    })
}

async fn show_all(berth: &Berth) -> Result<()> {
    let current = berth.client.call(GetSettings {}).await?;
    let heading = format!("# {}", current.file.display());
    let settings = readable(current)?;
    let text = toml::to_string(&settings).map_err(Error::protocol)?;
    berth
        .printer
        .show(&settings, |_| [heading].into_iter().chain(text.lines().map(Into::into)).collect())
}

pub fn readable(current: CurrentSettings) -> Result<Settings> {
    current.error.map_or(Ok(current.values), Err)
}

/// The names of commands have a dot of their own.
fn split(key: &str) -> Vec<String> {
    let parts = if key.starts_with("keys.") { 2 } else { usize::MAX };
    key.splitn(parts, '.').map(|name| name.trim_matches(['"', '\'']).to_owned()).collect()
}

/// Null for a shortcut, an agent, a provider or a server that the file does not mention.
fn look_up(settings: &Settings, key: &str) -> Result<Value> {
    let all = serde_json::to_value(settings).map_err(Error::protocol)?;
    match split(key).iter().try_fold(&all, |table, name| table.get(name)) {
        Some(value) => Ok(value.clone()),
        None if ["keys.", "agents.", "providers.", "builtin.mcp."]
            .iter()
            .any(|it| key.starts_with(it)) =>
        {
            Ok(Value::Null)
        }
        None => Err(Error::new(
            ErrorKind::NotFound,
            format!("there is no setting `{key}`"),
            "`berth config` lists the settings.",
        )),
    }
}

/// For a setting that holds text, `2024` or `true` is text too.
fn typed(key: &str, value: String) -> Result<Value> {
    let as_text = split(key)
        .into_iter()
        .rfold(Value::from("text"), |inner, name| serde_json::json!({ name: inner }));
    let is_known =
        look_up(&Settings::default(), key).is_ok_and(|it| it.is_string() || it.is_null());
    let holds_text = is_known && serde_json::from_value::<Settings>(as_text).is_ok();
    match value.parse::<toml::Value>() {
        Ok(parsed) if !holds_text || parsed.is_str() || parsed.is_array() => {
            serde_json::to_value(parsed).map_err(Error::protocol)
        }
        _ => Ok(value.into()),
    }
}
