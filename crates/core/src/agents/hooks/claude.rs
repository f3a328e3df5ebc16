//! Claude Code adds the hooks of `--settings` to the user's own. It takes that option only once.

use berth_protocol::{Home, Result};
use serde_json::{Map, json};

use super::{
    APPROVAL_WAIT, ASKS, Wiring, add_hook, parse_settings, read_settings, set_server, unusable,
    write_json,
};
use crate::agents::Dialect;

const OPTION: &str = "--settings";
#[rustfmt::skip]
const EVENTS: [&str; 10] = [
    "SessionStart", "UserPromptSubmit", "PreToolUse", ASKS, "PostToolUse", "PostToolUseFailure",
    "SubagentStop", "PostCompact", "Stop", "StopFailure",
];

pub fn install(mut wiring: Wiring) -> Result<()> {
    let given = given_settings(wiring.command);
    let mut settings = match &given {
        Some((_, text)) if text.trim_start().starts_with('{') => parse_settings(text, OPTION)?,
        Some((_, path)) if wiring.cwd.join(path).is_file() => {
            read_settings(&wiring.cwd.join(path))?
        }
        Some((_, path)) => return Err(unusable(format!("its settings file {path} is missing"))),
        None => Map::new(),
    };
    let mut hook = match cfg!(windows) {
        // With `args` no shell is used. It would be Git Bash or PowerShell, as the machine has them.
        true => {
            json!({ "type": "command", "command": wiring.berth(), "args": ["hook", Dialect::Claude.name()] })
        }
        false => json!({ "type": "command", "command": wiring.hook_command(Dialect::Claude) }),
    };
    for event in EVENTS {
        let timeout = if event == ASKS { APPROVAL_WAIT.as_secs() + 10 } else { 10 };
        hook["timeout"] = timeout.into();
        add_hook(&mut settings, event, hook.clone())?;
    }
    let path = wiring.session.0.join("claude-settings.json");
    Home::create_private_folder(&wiring.session.0)?;
    write_json(&path, &settings)?;
    let tools = tools_file(&wiring)?;
    if let Some((words, _)) = given {
        wiring.command.drain(words);
    }
    // It takes a list, which the next option ends.
    wiring.add_options(tools.into_iter().flat_map(|file| ["--mcp-config".to_owned(), file]));
    wiring.add_options([OPTION.to_owned(), path.to_string_lossy().into_owned()]);
    Ok(())
}

fn tools_file(Wiring { tools, session, .. }: &Wiring) -> Result<Option<String>> {
    let Some(tools) = tools else { return Ok(None) };
    let (mut settings, path) = (Map::new(), session.0.join("claude-tools.json"));
    let server = json!({ "command": tools.program, "args": tools.args, "env": tools.env });
    set_server(&mut settings, "mcpServers", Some(server))?;
    write_json(&path, &settings).map(|()| Some(path.to_string_lossy().into_owned()))
}

/// Where the user's own option stands, and its value.
fn given_settings(command: &[String]) -> Option<(std::ops::Range<usize>, String)> {
    command.iter().enumerate().rev().find_map(|(index, word)| match word.strip_prefix(OPTION)? {
        "" => Some((index..index + 2, command.get(index + 1)?.clone())),
        rest => Some((index..index + 1, rest.strip_prefix('=')?.to_owned())),
    })
}
