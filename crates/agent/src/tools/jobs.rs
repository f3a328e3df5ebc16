//! Commands that run on in the background. Each one's end is told to the model once.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use serde::Deserialize;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::shell::{Command, Shell, result_of};
use super::{Capture, ToolError};
use crate::conversation::ToolResult;
use crate::opening;

const MOST_JOBS: usize = 32;
/// Then the model is asked again, so that a wait for a server does not last for ever.
const LONGEST_WAIT: Duration = Duration::from_secs(540);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    pub id: u32,
    #[serde(default)]
    pub stop: bool,
}

pub struct Jobs {
    /// Those that run, and those whose end has not been told.
    all: RefCell<BTreeMap<u32, Job>>,
    last_id: Cell<u32>,
    announce: Rc<Announce>,
}

/// Tells the user of an end, with whether it was a failure.
type Announce = dyn Fn(&str, bool);

struct Job {
    stop: CancellationToken,
    work: JoinHandle<ToolResult>,
}

impl Jobs {
    /// `used_ids` are those that the conversation may already mention.
    pub fn new(used_ids: u32, announce: impl Fn(&str, bool) + 'static) -> Self {
        Self { all: RefCell::default(), last_id: used_ids.into(), announce: Rc::new(announce) }
    }

    pub fn start(
        &self,
        command: Command,
        shell: &Shell,
        mut capture: Capture,
    ) -> Result<ToolResult, ToolError> {
        if self.all.borrow().len() >= MOST_JOBS {
            return Err(ToolError::Arguments(format!(
                "{MOST_JOBS} jobs are the limit, so stop one first"
            )));
        }
        let id = self.last_id.get() + 1;
        self.last_id.set(id);
        let place =
            capture.start_saving().map(|it| format!(" Its output goes to {}", it.display()));
        let (shell, announce, stop) =
            (shell.clone(), self.announce.clone(), CancellationToken::new());
        let stopped = stop.clone();
        let work = tokio::task::spawn_local(async move {
            let mut result = run(&command, &shell, capture, &stopped).await;
            let name = format!("Job {id} (`{}`)", opening(&command.command, 100));
            if !stopped.is_cancelled() {
                announce(
                    &format!("{name} has {}", if result.is_error { "failed" } else { "finished" }),
                    result.is_error,
                );
            }
            result.content.text = format!("{name} has ended:\n{}", result.content.text);
            result
        });
        self.all.borrow_mut().insert(id, Job { stop, work });
        Ok(ToolResult::success(format!("Started as job {id}.{}", place.unwrap_or_default())))
    }

    pub async fn attend(
        &self,
        Request { id, stop }: Request,
        cancel: &CancellationToken,
    ) -> Result<ToolResult, ToolError> {
        let gone = || ToolError::Arguments(format!("job {id} has already ended, or never ran"));
        let mut job = self.all.borrow_mut().remove(&id).ok_or_else(gone)?;
        stop.then(|| job.stop.cancel());
        let wait = tokio::time::timeout(LONGEST_WAIT, &mut job.work);
        if let Some(Ok(ended)) = cancel.run_until_cancelled(wait).await {
            return Ok(ended.unwrap_or_else(ToolResult::failure));
        }
        self.all.borrow_mut().insert(id, job);
        Ok(ToolResult::success(format!("Job {id} is still running.")))
    }

    pub fn have_news(&self) -> bool {
        self.all.borrow().values().any(|job| job.work.is_finished())
    }

    pub async fn take_news(&self) -> Vec<String> {
        let ended: Vec<_> =
            self.all.borrow_mut().extract_if(.., |_, job| job.work.is_finished()).collect();
        let results =
            futures_util::future::join_all(ended.into_iter().map(|(_, job)| job.work)).await;
        results.into_iter().map(|it| it.unwrap_or_else(ToolResult::failure).content.text).collect()
    }

    pub async fn stop_all(&self) {
        let all = self.all.take();
        all.values().for_each(|job| job.stop.cancel());
        futures_util::future::join_all(all.into_values().map(|job| job.work)).await;
    }
}

async fn run(
    command: &Command,
    shell: &Shell,
    capture: Capture,
    stop: &CancellationToken,
) -> ToolResult {
    let capture = RefCell::new(capture);
    let ended = shell.run(command, stop, |bytes| {
        let mut capture = capture.borrow_mut();
        capture.push(bytes);
        capture.flush();
    });
    match ended.await {
        Ok(ended) => result_of(&capture.into_inner().finish(), &ended, stop.is_cancelled()),
        Err(error) => ToolResult::failure(error),
    }
}
