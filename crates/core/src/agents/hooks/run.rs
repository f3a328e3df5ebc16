//! `berth hook`. It speaks to the session's host alone, so it works while no core runs.

use std::time::Duration;

use berth_process::tree;
use berth_protocol::brief::Brief;
use berth_protocol::host::{self, Channel, Hook, SESSION_VARIABLE};
use berth_protocol::{Error, ErrorKind, Home, Result, SessionFolder, local};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use super::report::words_in;
use super::{APPROVAL_WAIT, Happening, Report};
use crate::agents::{Dialect, TASK_VARIABLE};
use crate::turns::SNAPSHOT_WAIT;

/// A host answers in microseconds, unless it has been paused.
const ANSWER_LIMIT: Duration = Duration::from_secs(2);

const HOLD_POLL: Duration = Duration::from_secs(1);

/// Returns what to print for the agent, if anything.
pub async fn run(agent: &str, payload: &[u8]) -> Result<Value> {
    let session = std::env::var(SESSION_VARIABLE).map_err(|_| {
        let message = "this is not one of Berth's sessions";
        Error::new(
            ErrorKind::Invalid,
            message,
            "Berth gives this command to the agents that it starts.",
        )
    })?;
    let home = Home::from_env()?;
    let (folder, mut report) = (home.session(&session)?, read_report(&home, payload));
    let is_prompt = report.happening == Happening::Prompted;
    let is_delegated_tool = report.happening == Happening::ToolStarted && report.is_subagent;
    let hold = is_prompt.then(|| std::fs::read_to_string(folder.hold()).ok()).flatten();
    if hold.is_some() {
        report.happening = Happening::Refused;
    }
    let awaits_snapshot = is_prompt && hold.is_none() && std::env::var_os(TASK_VARIABLE).is_some();
    let wait =
        report.is_answerable.then_some(APPROVAL_WAIT).or(awaits_snapshot.then_some(SNAPSHOT_WAIT));
    let limit = ANSWER_LIMIT + wait.unwrap_or_default();
    let reply = timeout(limit, deliver(&folder, Dialect::named(agent), report, wait)).await;
    match hold {
        Some(reason) => Ok(json!({ "decision": "block", "reason": reason })),
        None if is_delegated_tool => Ok(hold_back_subagent(&folder, Dialect::named(agent)).await),
        None => reply.map_err(Error::disconnected)?,
    }
}

fn read_report(home: &Home, payload: &[u8]) -> Report {
    let payload = serde_json::from_slice(payload).unwrap_or_default();
    let report = Report::of(&payload);
    let is_result = matches!(report.happening, Happening::Finished | Happening::Failed);
    let result = words_in(&payload).filter(|_| is_result && !report.is_subagent);
    Report { file: result.and_then(|whole| Brief::of(home, whole).file), ..report }
}

/// The key that interrupts an agent does not reach its subagents. Claude Code's can be ended by a
/// hook. Codex's cannot, and after a refusal would call the model again, so they are made to wait.
async fn hold_back_subagent(folder: &SessionFolder, dialect: Option<Dialect>) -> Value {
    if dialect == Some(Dialect::Codex) {
        let raised = async {
            while folder.hold().exists() {
                sleep(HOLD_POLL).await;
            }
        };
        timeout(APPROVAL_WAIT, raised).await.unwrap_or_default();
    }
    let Ok(reason) = std::fs::read_to_string(folder.hold()) else { return Value::Null };
    let denial = json!({ "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason });
    match dialect {
        Some(Dialect::Claude) => {
            json!({ "continue": false, "stopReason": reason, "hookSpecificOutput": denial })
        }
        Some(Dialect::Codex) => json!({ "hookSpecificOutput": denial }),
        _ => Value::Null,
    }
}

async fn deliver(
    folder: &SessionFolder,
    dialect: Option<Dialect>,
    report: Report,
    wait: Option<Duration>,
) -> Result<Value> {
    let mut connection = local::connect(&folder.socket()).await.map_err(Error::disconnected)?;
    let greeting = timeout(ANSWER_LIMIT, host::greet(&mut connection, Channel::Hook));
    let program = greeting.await.map_err(Error::disconnected)??.started.pid;
    let report = Report { depth: tree::depth_below(program), ..report };
    let asks = report.is_answerable;
    let hook = Hook {
        payload: serde_json::to_value(report).map_err(Error::protocol)?,
        wait_ms: wait.map(|wait| wait.as_millis() as u64),
        hides_dialog: asks && dialect.is_some_and(|dialect| dialect.manners().hook_hides_dialog),
        needs_core: !asks,
    };
    connection.ask(&hook).await
}
