//! The `shell` tool.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use berth_process::environment::{self, AllowList};
use berth_process::tree::Spare;
use berth_process::{Run, Streamed, script};
use berth_protocol::api::Settings;
use berth_protocol::{ProcessName, Variables};
use serde::Deserialize;
use tokio_util::sync::CancellationToken;

use super::{Capture, ToolError};
use crate::conversation::ToolResult;
use crate::key_variables;

const USUAL_TIMEOUT: Duration = Duration::from_secs(600);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);
const BETWEEN_SHOWINGS: Duration = Duration::from_millis(500);
const SHOWN_BYTES: usize = 3000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Command {
    pub command: String,
    timeout: Option<u64>,
    #[serde(default)]
    pub background: bool,
}

#[derive(Clone)]
pub struct Shell {
    pub folder: PathBuf,
    pub env: Variables,
    spare: Rc<Spare>,
}

impl Shell {
    pub fn new(folder: PathBuf, settings: &Settings) -> Self {
        let own = settings.agents.get("berth").into_iter().flat_map(|agent| &agent.allow);
        let session = ["BERTH_*".to_owned()];
        let allowed = AllowList::with(settings.environment.allow.iter().chain(own).chain(&session));
        let mut env = allowed.filter(environment::current()).passed;
        // Even if the user has allowed them for other agents.
        let keys: Vec<String> =
            key_variables(settings).iter().map(|it| environment::canonical(it)).collect();
        env.retain(|name, _| !keys.contains(name));
        env.insert("TERM".to_owned(), "dumb".to_owned());
        Self { folder, env, spare: Spare::with_defaults(&settings.stop.spare).into() }
    }

    pub async fn run(
        &self,
        Command { command, timeout, background }: &Command,
        cancel: &CancellationToken,
        on_output: impl Fn(&[u8]),
    ) -> Result<Streamed, ToolError> {
        let (argv, variable) = script::bash_command(command.clone(), &self.env);
        let mut env = self.env.clone();
        env.extend(variable.map(|(name, value)| (name.to_owned(), value)));
        let usual = if *background { LONGEST_TIMEOUT } else { USUAL_TIMEOUT };
        let timeout =
            timeout.filter(|&it| it > 0).map_or(usual, Duration::from_secs).min(LONGEST_TIMEOUT);
        let (program, args) = (&argv[0], argv[1..].iter().map(Into::into).collect());
        let run = Run { program, args, cwd: &self.folder, env: &env, input: &[], timeout, cancel };
        Ok(run.stream(&self.spare, on_output).await?)
    }

    pub async fn run_and_show(
        &self,
        command: &Command,
        capture: Capture,
        cancel: &CancellationToken,
        show: impl Fn(String),
    ) -> Result<ToolResult, ToolError> {
        let (capture, has_news) = (RefCell::new(capture), Cell::new(false));
        let run = self.run(command, cancel, |bytes| {
            capture.borrow_mut().push(bytes);
            has_news.set(true);
        });
        let keep_showing = async {
            loop {
                tokio::time::sleep(BETWEEN_SHOWINGS).await;
                has_news.take().then(|| show(capture.borrow().latest(SHOWN_BYTES)));
            }
        };
        let ended = tokio::select! { ended = run => ended?, never = keep_showing => never };
        Ok(result_of(&capture.into_inner().finish(), &ended, cancel.is_cancelled()))
    }
}

/// Its output, and then each fact about its end.
pub fn result_of(output: &str, ended: &Streamed, was_stopped: bool) -> ToolResult {
    let Streamed { outcome, left_running, report } = ended;
    let named = |what: &str, all: &[ProcessName]| {
        let names = Vec::from_iter(all.iter().take(10).map(ToString::to_string)).join(", ");
        if all.is_empty() { String::new() } else { format!(" {what}: {names}.") }
    };
    let text = format!(
        "{output}{}[It {}{outcome}.{}{}]",
        if output.is_empty() || output.ends_with('\n') { "" } else { "\n" },
        if was_stopped { "was stopped, and " } else { "" },
        named("Ended with it, since it was no background job", left_running),
        named("These could not be ended", &report.survivors),
    );
    ToolResult { content: text.into(), is_error: was_stopped || !outcome.succeeded() }
}
