//! Gemini CLI takes hooks only from files, and skips a system file that root does not own. So it
//! is given a home of Berth's: links to everything in the user's, and a copy of their settings.
//!
//! Gemini replaces some files by renaming, which leaves its version here and not in the user's
//! home. That version stays until the user's own is newer.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use berth_acp::ToolServer;
use berth_protocol::host::SESSION_VARIABLE;
use berth_protocol::{Error, Home, Result};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::{Wiring, add_hook, read_settings, set_server, write_json};
use crate::agents::Dialect;
use crate::agents::tools::TOOL_TIMEOUT_SECONDS;
use crate::{locked, paths};

const HOME_VARIABLE: &str = "GEMINI_CLI_HOME";
const TRUST_VARIABLE: &str = "GEMINI_CLI_TRUSTED_FOLDERS_PATH";
const SETTINGS: &str = "settings.json";
/// What Gemini reads in a home beside its own folder.
const NEIGHBOURS: [&str; 3] = [".agents", ".env", ".cache"];
/// Conversations must be where Gemini finds them when it runs without Berth.
const SHARED_FOLDERS: [&str; 2] = ["tmp", "history"];
const EVENTS: [&str; 6] =
    ["SessionStart", "BeforeAgent", "BeforeTool", "Notification", "AfterTool", "AfterAgent"];

/// Launches share the home.
static BUILDING: Mutex<()> = Mutex::new(());

pub fn install(wiring: Wiring) -> Result<()> {
    let chosen = wiring.env.get(HOME_VARIABLE).map(PathBuf::from);
    // A `berth` that runs inside such a session inherits the variable.
    let chosen = chosen.filter(|home| !home.starts_with(wiring.home.agent_files()));
    let theirs = chosen.unwrap_or_else(|| paths::user_home(wiring.env));
    let hash = Sha256::digest(theirs.as_os_str().as_encoded_bytes());
    let name: String = hash.iter().take(6).map(|byte| format!("{byte:02x}")).collect();
    let kind = if wiring.tools.is_some() { "-tools" } else { "" };
    let ours = wiring.home.agent_files().join(format!("gemini-{name}{kind}"));

    let _building = locked(&BUILDING);
    Home::create_private_folder(&ours.join(".gemini"))?;
    write_settings(&theirs, &ours, &wiring)?;
    link_all(&theirs, &ours).map_err(|cause| Error::file("make links in", &ours, cause))?;
    let trusted = paths::text(&theirs.join(".gemini").join("trustedFolders.json"))?;
    wiring.env.insert(HOME_VARIABLE.to_owned(), paths::text(&ours)?);
    wiring.env.entry(TRUST_VARIABLE.to_owned()).or_insert(trusted);
    Ok(())
}

fn write_settings(theirs: &Path, ours: &Path, wiring: &Wiring) -> Result<()> {
    let command = wiring.hook_command(Dialect::Gemini);
    let (copy, original) = (ours.join(".gemini").join(SETTINGS), ours.join("copied-settings.json"));
    let users = read_settings(&theirs.join(".gemini").join(SETTINGS))?;
    let mut changed = read_settings(&copy).unwrap_or_default();
    changed.remove("hooks");
    let mut settings = users.clone();
    carry_changes(&read_settings(&original).unwrap_or_default(), changed, &mut settings);
    for event in EVENTS {
        add_hook(
            &mut settings,
            event,
            json!({ "name": "berth", "type": "command", "command": command }),
        )?;
    }
    if let Some(tools) = &wiring.tools {
        set_server(&mut settings, "mcpServers", Some(server(tools, wiring)))?;
    }
    write_json(&copy, &settings)?;
    write_json(&original, &users)
}

/// Launches share the file, so Gemini fills in each one's own values from its environment.
fn server(ToolServer { program, args, forwarded, .. }: &ToolServer, wiring: &Wiring) -> Value {
    let variable = |name: &str| format!("${{{name}}}");
    let is_session = |word: &&String| wiring.env.get(SESSION_VARIABLE) == Some(word);
    let word = |it: &String| if is_session(&it) { variable(SESSION_VARIABLE) } else { it.clone() };
    let env: Map<_, _> =
        forwarded.iter().map(|name| (name.clone(), variable(name).into())).collect();
    let args: Vec<_> = args.iter().map(word).collect();
    json!({ "command": program, "args": args, "env": env, "timeout": TOOL_TIMEOUT_SECONDS * 1000 })
}

/// What the user chose within Gemini, such as how to sign in, holds until their own file changes it.
fn carry_changes(
    copied: &Map<String, Value>,
    changed: Map<String, Value>,
    settings: &mut Map<String, Value>,
) {
    for (key, value) in changed {
        let before = copied.get(&key);
        match (value, settings.get_mut(&key)) {
            (Value::Object(changed), Some(Value::Object(inner))) => {
                carry_changes(
                    before.and_then(Value::as_object).unwrap_or(&Map::new()),
                    changed,
                    inner,
                );
            }
            (value, now) if now.as_deref() == before => drop(settings.insert(key, value)),
            _ => {}
        }
    }
}

fn link_all(theirs: &Path, ours: &Path) -> io::Result<()> {
    let (their_folder, our_folder) = (theirs.join(".gemini"), ours.join(".gemini"));
    SHARED_FOLDERS.iter().try_for_each(|name| fs::create_dir_all(their_folder.join(name)))?;
    for entry in fs::read_dir(&their_folder)? {
        let name = entry?.file_name();
        if name != SETTINGS {
            link(&their_folder.join(&name), &our_folder.join(&name))?;
        }
    }
    NEIGHBOURS.iter().try_for_each(|name| link(&theirs.join(name), &ours.join(name)))
}

fn link(target: &Path, link: &Path) -> io::Result<()> {
    let Ok(theirs) = target.metadata() else { return Ok(()) };
    match link.symlink_metadata() {
        Ok(ours) if ours.is_file() && ours.modified()? < theirs.modified()? => {
            fs::remove_file(link)?
        }
        Ok(_) => return Ok(()),
        Err(_) => {}
    }
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    // A symbolic link takes a privilege there.
    #[cfg(windows)]
    if theirs.is_dir() { junction::create(target, link) } else { fs::hard_link(target, link) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_made_in_gemini_holds_until_the_users_own_file_changes_it() {
        let [copied, changed, mut now] = [
            json!({ "ui": { "theme": "a", "tips": true }, "gone": 1 }),
            json!({ "ui": { "theme": "b", "tips": false }, "gone": 1, "auth": { "type": "key" } }),
            json!({ "ui": { "theme": "c", "tips": true } }),
        ]
        .map(|settings| settings.as_object().unwrap().clone());
        carry_changes(&copied, changed, &mut now);
        let expected = json!({ "ui": { "theme": "c", "tips": false }, "auth": { "type": "key" } });
        assert_eq!(Value::from(now), expected);
    }
}
