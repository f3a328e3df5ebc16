//! `berth mcp`, as an agent is to start it.

use berth_acp::ToolServer;
use berth_protocol::host::SESSION_VARIABLE;
use berth_protocol::{Home, Variables};

use super::{Dialect, PROMPT_VARIABLE};

/// What an agent is told to allow a call, where it can be told.
pub const TOOL_TIMEOUT_SECONDS: u64 = 600;
/// Within that, and within the own limits of Claude Code, Gemini CLI and Berth's agent. A waiting parent thus shows
/// progress before it would seem stalled.
const LONG_WAIT_SECONDS: u64 = 540;
/// Others allow a call 60 s, and ACP has no way to ask for more.
const SHORT_WAIT_SECONDS: u64 = 50;
/// By these `berth` finds its core.
const OF_THE_HOME: [&str; 4] = [Home::VARIABLE, "HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"];

/// Its session is an argument, since Codex gives a server hardly any variables.
pub fn server(home: &Home, env: &Variables, dialect: Dialect, is_acp: bool) -> ToolServer {
    let is_patient =
        !is_acp || matches!(dialect, Dialect::Claude | Dialect::Gemini | Dialect::Berth);
    let wait = if is_patient { LONG_WAIT_SECONDS } else { SHORT_WAIT_SECONDS };
    let session = env.get(SESSION_VARIABLE).map_or("", String::as_str);
    let names = env.keys().filter(|name| *name != PROMPT_VARIABLE).cloned();
    ToolServer {
        name: "berth".to_owned(),
        program: super::stable_berth(home),
        args: ["mcp", "--session", session, "--longest-wait", &wait.to_string()]
            .map(str::to_owned)
            .into(),
        env: env
            .clone()
            .into_iter()
            .filter(|(name, _)| OF_THE_HOME.contains(&name.as_str()))
            .collect(),
        // A child signs in with what its parent has.
        forwarded: match dialect {
            Dialect::Claude | Dialect::Opencode => Vec::new(),
            Dialect::Gemini => {
                names.filter(|name| berth_process::environment::is_secret(name)).collect()
            }
            Dialect::Codex | Dialect::Berth | Dialect::Acp => names.collect(),
        },
    }
}
