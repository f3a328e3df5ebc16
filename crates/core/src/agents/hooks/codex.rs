//! Codex runs a hook only once it is trusted, by a hash that can be given for one launch too.

use std::path::PathBuf;

use berth_acp::ToolServer;
use berth_protocol::Result;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{APPROVAL_WAIT, ASKS, Wiring};
use crate::agents::Dialect;
use crate::agents::tools::TOOL_TIMEOUT_SECONDS;
use crate::usage::usual_folder;

/// Each by its two names, with its timeout in seconds. Codex allows an interrupt's hook one.
const EVENTS: [(&str, &str, u64); 10] = [
    ("SessionStart", "session_start", 10),
    ("UserPromptSubmit", "user_prompt_submit", 10),
    ("PreToolUse", "pre_tool_use", APPROVAL_WAIT.as_secs() + 10),
    (ASKS, "permission_request", APPROVAL_WAIT.as_secs() + 10),
    ("PostToolUse", "post_tool_use", 10),
    ("SubagentStart", "subagent_start", 10),
    ("SubagentStop", "subagent_stop", 10),
    ("PostCompact", "post_compact", 10),
    ("Stop", "stop", 10),
    ("Interrupt", "interrupt", 1),
];
/// Words of a configuration that has something else answer requests.
const OTHER_ANSWERERS: [&str; 3] = [ASKS, "approvals_reviewer", "--approve-for-me"];

pub fn install(mut wiring: Wiring) -> Result<()> {
    let (command, may_ask) = (wiring.hook_command(Dialect::Codex), !has_other_answerer(&wiring));
    let quoted = toml::Value::from(command.as_str());
    let (mut settings, mut trust) = (Vec::new(), Vec::new());
    for (event, key, timeout) in EVENTS.into_iter().filter(|(event, ..)| may_ask || *event != ASKS)
    {
        settings.push(format!(
            r#"hooks.{event}=[{{hooks=[{{type="command",command={quoted},timeout={timeout}}}]}}]"#
        ));
        let hash = trusted_hash(key, &command, timeout);
        trust.push(format!(r#"'{SOURCE}:{key}:0:0'={{trusted_hash="sha256:{hash}"}}"#));
    }
    settings.push(format!("hooks.state={{{}}}", trust.join(",")));
    settings.extend(wiring.tools.as_ref().map(tools_setting));
    wiring.add_options(settings.into_iter().flat_map(|setting| ["-c".to_owned(), setting]));
    Ok(())
}

fn tools_setting(ToolServer { name, program, args, env, forwarded }: &ToolServer) -> String {
    let mut server = toml::Table::new();
    server.insert("command".into(), program.clone().into());
    server.insert("args".into(), args.clone().into());
    server.insert("env".into(), env.clone().into());
    server.insert("env_vars".into(), forwarded.clone().into());
    server.insert("tool_timeout_sec".into(), TOOL_TIMEOUT_SECONDS.cast_signed().into());
    format!("mcp_servers.{name}={}", toml::Value::Table(server))
}

/// What Codex calls its command line, as a source of settings.
const SOURCE: &str =
    if cfg!(windows) { r"C:\<session-flags>\config.toml" } else { "/<session-flags>/config.toml" };

/// Of compact JSON with its keys in order.
fn trusted_hash(event: &str, command: &str, timeout: u64) -> String {
    let hook = json!({ "async": false, "command": command, "timeout": timeout, "type": "command" });
    let hash = Sha256::digest(json!({ "event_name": event, "hooks": [hook] }).to_string());
    hash.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Codex waits for every hook, so ours would hold up a request that another approves at once.
fn has_other_answerer(wiring: &Wiring) -> bool {
    let home = usual_folder(Dialect::Codex, wiring.env).with_file_name("");
    let folders = wiring.cwd.ancestors().map(|above| above.join(".codex")).chain([home]);
    let files =
        folders.flat_map(|folder| ["config.toml", "hooks.json"].map(|name| folder.join(name)));
    let read = |file: PathBuf| {
        without_comments(&String::from_utf8_lossy(&std::fs::read(file).unwrap_or_default()))
    };
    let mut texts = files.map(read).chain(wiring.command.iter().map(|word| without_comments(word)));
    texts.any(|text| OTHER_ANSWERERS.iter().any(|word| text.contains(word)))
}

/// And without naming the user as the reviewer, which is the default. What is not TOML stays whole.
fn without_comments(text: &str) -> String {
    let written = toml::from_str::<toml::Table>(text)
        .map_or_else(|_| text.to_owned(), |table| table.to_string());
    written.replace(r#"approvals_reviewer = "user""#, "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_setting_that_is_in_force_names_another_answerer() {
        let names_one = |text| without_comments(text).contains("approvals_reviewer");
        assert!(!names_one("# approvals_reviewer = 'auto_review'\r\nmodel = 'a'"));
        assert!(!names_one("approvals_reviewer='user'"));
        assert!(names_one("[profiles.a]\napprovals_reviewer = 'auto_review' # mine"));
    }
}
