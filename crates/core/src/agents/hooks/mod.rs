//! Hooks: giving them, and any tools of Berth's, to an agent for one launch, and what `berth hook` does when one fires.
//!
//! No file of the user's is written. An agent that cannot be given hooks is launched without.

mod claude;
mod codex;
mod gemini;
mod opencode;
mod report;
mod run;

use std::path::Path;
use std::time::Duration;

use berth_acp::ToolServer;
use berth_protocol::{Error, ErrorKind, Home, Result, SessionFolder, Variables};
use encoding_rs::UTF_8;
use serde_json::{Map, Value, json};

pub use self::report::{Happening, Report};
pub use self::run::run;
use super::Dialect;

/// How long a request can be answered from the inbox. The terminal's own dialog outlasts it.
const APPROVAL_WAIT: Duration = Duration::from_secs(8 * 3600);
const ASKS: &str = "PermissionRequest";

/// A launch, as hooks may change it.
pub struct Wiring<'a> {
    pub home: &'a Home,
    pub session: &'a SessionFolder,
    pub cwd: &'a Path,
    /// The program and its options, without the prompt or the conversation.
    pub command: &'a mut Vec<String>,
    pub env: &'a mut Variables,
    pub tools: Option<ToolServer>,
}

/// After an error the launch is as it was.
pub fn install(dialect: Dialect, wiring: Wiring) -> Result<()> {
    match dialect {
        Dialect::Claude => claude::install(wiring),
        Dialect::Codex => codex::install(wiring),
        Dialect::Gemini => gemini::install(wiring),
        Dialect::Opencode => opencode::install(wiring),
        Dialect::Berth | Dialect::Acp => Ok(()),
    }
}

/// What a waiting hook prints, in the form that every agent with such a hook is given.
pub fn answer(allow: bool) -> Value {
    let denial = json!({ "behavior": "deny", "message": "The user denied this." });
    let decision = if allow { json!({ "behavior": "allow" }) } else { denial };
    json!({ "hookSpecificOutput": { "hookEventName": ASKS, "decision": decision } })
}

impl Wiring<'_> {
    fn berth(&self) -> String {
        super::stable_berth(self.home)
    }

    /// For the shell in which the agent runs its hooks, which on Windows is PowerShell.
    fn hook_command(&self, dialect: Dialect) -> String {
        let program = match cfg!(windows) {
            true => call_in_power_shell(&self.berth()),
            false => format!("'{}'", self.berth().replace('\'', r"'\''")),
        };
        format!("{program} hook {}", dialect.name())
    }

    fn add_options(&mut self, options: impl IntoIterator<Item = String>) {
        super::dialect::add_options(self.command, options);
    }
}

/// PowerShell takes the curly quotes for straight ones.
fn call_in_power_shell(program: &str) -> String {
    let double = |text: String, quote: &str| text.replace(quote, &quote.repeat(2));
    format!("& '{}'", ["'", "‘", "’", "‚", "‛"].into_iter().fold(program.to_owned(), double))
}

/// Adds a hook after the user's own, in the shape that Claude Code and Gemini CLI share.
fn add_hook(settings: &mut Map<String, Value>, event: &str, hook: Value) -> Result<()> {
    let events = settings.entry("hooks").or_insert_with(|| json!({})).as_object_mut();
    let groups =
        events.and_then(|events| events.entry(event).or_insert_with(|| json!([])).as_array_mut());
    groups
        .ok_or_else(|| unusable(format!("`hooks.{event}` in its settings is not a list")))?
        .push(json!({ "hooks": [hook] }));
    Ok(())
}

/// Adds Berth's server to the user's own, or takes out one that a parent's settings had.
fn set_server(settings: &mut Map<String, Value>, key: &str, server: Option<Value>) -> Result<()> {
    let Some(server) = server else {
        settings.get_mut(key).and_then(Value::as_object_mut).map(|it| it.remove("berth"));
        return Ok(());
    };
    let servers = settings.entry(key).or_insert_with(|| json!({})).as_object_mut();
    let servers =
        servers.ok_or_else(|| unusable(format!("`{key}` in its settings is not a table")))?;
    servers.insert("berth".to_owned(), server);
    Ok(())
}

/// JSON as people save it: with comments, trailing commas or a byte order mark. A file that is
/// missing or blank has no settings.
fn read_settings(path: &Path) -> Result<Map<String, Value>> {
    let bytes = match std::fs::read(path) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Vec::new(),
        read => read.map_err(|cause| Error::file("read", path, cause))?,
    };
    parse_settings(&UTF_8.decode(&bytes).0, &path.display().to_string())
}

fn parse_settings(text: &str, name: &str) -> Result<Map<String, Value>> {
    let parsed = jsonc_parser::parse_to_serde_value::<Option<_>>(text, &Default::default());
    parsed
        .map(Option::unwrap_or_default)
        .map_err(|cause| unusable(format!("{name} cannot be read: {cause}")))
}

fn unusable(message: String) -> Error {
    Error::new(ErrorKind::Settings, message, "Mend it, and resume or restart the session.")
}

fn write_json(path: &Path, value: &Map<String, Value>) -> Result<()> {
    Home::write_private_file(path, &serde_json::to_vec_pretty(value).map_err(Error::protocol)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_quote_in_a_users_name_ends_the_path_for_power_shell() {
        assert_eq!(call_in_power_shell(r"C:\a'b’$c\berth.exe"), r"& 'C:\a''b’’$c\berth.exe'");
    }
}
