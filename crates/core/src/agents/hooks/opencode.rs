//! opencode has plugins and no hooks. Berth's plugin turns its events into calls of `berth hook`.

use berth_protocol::{Error, Home, Result};
use serde_json::{Value, json};

use super::{Wiring, parse_settings, set_server, unusable};
use crate::agents::tools::TOOL_TIMEOUT_SECONDS;
use crate::paths;
use crate::usage::opencode_database;

/// Its settings for one launch. Plugins named here run beside the user's own.
const VARIABLE: &str = "OPENCODE_CONFIG_CONTENT";
const PLUGIN: &str = include_str!("opencode-plugin.js");

pub fn install(wiring: Wiring) -> Result<()> {
    let mut settings =
        parse_settings(wiring.env.get(VARIABLE).map_or("", String::as_str), VARIABLE)?;
    let plugins = settings.entry("plugin").or_insert_with(|| json!([])).as_array_mut();
    let plugins =
        plugins.ok_or_else(|| unusable(format!("`plugin` in {VARIABLE} is not a list")))?;

    let path = wiring.home.agent_files().join("opencode-plugin.js");
    Home::create_private_folder(&wiring.home.agent_files())?;
    Home::write_private_file(&path, PLUGIN.as_bytes())?;
    let plugin = Value::from(paths::text(&path)?);
    if !plugins.contains(&plugin) {
        plugins.push(plugin);
    }
    let server = wiring.tools.as_ref().map(|tools| {
        let command = [std::slice::from_ref(&tools.program), &tools.args].concat();
        json!({ "type": "local", "command": command, "timeout": TOOL_TIMEOUT_SECONDS * 1000 })
    });
    set_server(&mut settings, "mcp", server)?;
    let database = paths::text(&opencode_database(wiring.env))?;
    let (settings, berth) =
        (serde_json::to_string(&settings).map_err(Error::protocol)?, wiring.berth());
    let added = [(VARIABLE, settings), ("BERTH_PROGRAM", berth), ("BERTH_TRANSCRIPT", database)];
    wiring.env.extend(added.map(|(name, value)| (name.to_owned(), value)));
    Ok(())
}
