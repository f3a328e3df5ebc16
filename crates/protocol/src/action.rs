//! What a tool is about to do, as the user who is to allow it reads it.

use serde_json::Value;

/// A longer action is not offered for approval outside its session, since it would be cut.
pub const MAX_WHOLE: usize = 16 << 10;

/// A command stands first and bare. Every other field follows, but for the model's own account of
/// what it is doing, which is no evidence.
pub fn describe(input: &Value) -> String {
    let line = |(key, value): (&String, &Value)| match (key.as_str(), value.as_str()) {
        ("command", Some(_)) | ("description", _) if input["command"].is_string() => None,
        (_, Some(text)) => Some(format!("{key}: {text}")),
        _ => Some(format!("{key}: {value}")),
    };
    let mut fields = Vec::from_iter(input.as_object().into_iter().flatten());
    fields.sort_by_key(|&(key, _)| (!key.contains("path"), key));
    let command = input["command"].as_str().map(str::to_owned);
    command.into_iter().chain(fields.into_iter().filter_map(line)).collect::<Vec<_>>().join("\n")
}
