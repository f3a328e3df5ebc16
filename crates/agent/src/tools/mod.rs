//! The tools: what the model is told of each, what a call needs, and running it.

mod capture;
mod changes;
mod definitions;
mod jobs;
mod mcp;
mod reading;
mod searching;
mod shell;

use std::path::{Path, PathBuf};

use berth_process::{LaunchError, blocking};
use berth_protocol::Home;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

pub use self::capture::Capture;
pub use self::changes::Change;
pub use self::definitions::built_in;
pub use self::jobs::Jobs;
pub use self::mcp::{Launch, Servers};
pub use self::shell::Shell;
use crate::conversation::{Call, Content, ToolResult};
use crate::permissions::{Need, Permissions, Target};

/// As the model is told it.
#[derive(Debug, thiserror::Error)]
pub enum ToolError {
    #[error(
        "This call was not run: {0}. Send it again; write a large file or edit in several smaller calls."
    )]
    Incomplete(String),
    #[error("There is no tool `{0}`.")]
    Unknown(String),
    #[error("This call was not run, since its arguments are wrong: {0}.")]
    Arguments(String),
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: std::io::Error },
    #[error("{}: {why}", path.display())]
    Unsuitable { path: PathBuf, why: String },
    #[error("The user's rule `{0}` forbids this.")]
    Forbidden(String),
    #[error("The user denied this.")]
    Denied,
    #[error("This call was not run, since the user did not answer whether it may.")]
    Unanswered,
    #[error("It was cancelled before it had finished.")]
    Cancelled,
    #[error(transparent)]
    Launch(#[from] LaunchError),
    #[error("The tool's server failed: {0}")]
    Server(String),
}

impl ToolError {
    fn file(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }

    fn unsuitable(path: &Path, why: impl Into<String>) -> Self {
        Self::Unsuitable { path: path.to_owned(), why: why.into() }
    }
}

/// A call that has been understood.
pub enum Action {
    Read(Target, reading::Read),
    List(Target, searching::List),
    Search(Target, searching::Search),
    Edit(Target, changes::Edit),
    Write(Target, changes::Write),
    Shell(shell::Command),
    Job(jobs::Request),
    Mcp(mcp::Remote, Value),
}

/// What calls run with.
pub struct Bench<'a> {
    pub home: &'a Home,
    pub shell: Shell,
    pub permissions: Permissions,
    pub jobs: &'a Jobs,
    pub servers: &'a Servers,
    /// For the text of one result.
    pub most_bytes: usize,
    pub cancel: &'a CancellationToken,
}

impl Action {
    pub fn of(call: &Call, folder: &Path, servers: &Servers) -> Result<Self, ToolError> {
        if let Some(fault) = &call.fault {
            return Err(ToolError::Incomplete(fault.clone()));
        }
        let mut input = call.input();
        if let Some(remote) = servers.find(&call.name) {
            return Ok(Self::Mcp(remote, input));
        }
        let path = input.as_object_mut().and_then(|fields| fields.remove("path"));
        let target = |otherwise: Option<&str>| {
            let name =
                path.as_ref().and_then(Value::as_str).filter(|it| !it.is_empty()).or(otherwise);
            let name = name.ok_or_else(|| ToolError::Arguments("`path` must name a file".into()));
            name.map(|name| Target::named(name, folder))
        };
        Ok(match call.name.as_str() {
            "read" => Self::Read(target(None)?, parse(input)?),
            "list" => Self::List(target(Some("."))?, parse(input)?),
            "search" => Self::Search(target(Some("."))?, parse(input)?),
            "edit" => Self::Edit(target(None)?, parse(input)?),
            "write" => Self::Write(target(None)?, parse(input)?),
            "shell" => Self::Shell(parse(call.input())?),
            "job" => Self::Job(parse(input)?),
            other => return Err(ToolError::Unknown(other.to_owned())),
        })
    }

    /// An edit tells whether a file has a text, so it reads too.
    pub fn needs(&self) -> Vec<Need> {
        match self {
            Self::Read(at, _) | Self::List(at, _) | Self::Search(at, _) => {
                vec![Need::Read(at.clone())]
            }
            Self::Edit(at, _) => vec![Need::Read(at.clone()), Need::Write(at.clone())],
            Self::Write(at, _) => vec![Need::Write(at.clone())],
            Self::Shell(it) => vec![Need::Shell(it.command.clone())],
            Self::Job(_) => Vec::new(),
            Self::Mcp(it, _) => vec![Need::Mcp { name: it.full_name(), only_reads: it.only_reads }],
        }
    }

    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Read(at, _) | Self::List(at, _) | Self::Search(at, _) => Some(at),
            Self::Edit(at, _) | Self::Write(at, _) => Some(at),
            Self::Shell(_) | Self::Job(_) | Self::Mcp(..) => None,
        }
    }

    /// ACP's word for its kind, and a line for the user, which names where a path really leads.
    pub fn heading(&self, folder: &Path) -> (&'static str, String) {
        let place = self.target().map(|it| shown(&it.real, folder)).unwrap_or_default();
        match self {
            Self::Read(..) => ("read", format!("Read {place}")),
            Self::List(..) => ("search", format!("List {place}")),
            Self::Search(_, it) => ("search", format!("Search {place} for {}", it.pattern)),
            Self::Edit(..) => ("edit", format!("Edit {place}")),
            Self::Write(..) => ("edit", format!("Write {place}")),
            Self::Shell(it) => ("execute", it.command.clone()),
            Self::Job(it) => {
                ("execute", format!("{} job {}", if it.stop { "Stop" } else { "Wait for" }, it.id))
            }
            Self::Mcp(it, _) => ("other", it.full_name()),
        }
    }

    pub fn changes_things(&self) -> bool {
        !matches!(self, Self::Read(..) | Self::List(..) | Self::Search(..))
    }

    /// What it would make of a file, for the user to see first.
    pub async fn change(&self) -> Result<Option<Change>, ToolError> {
        let plan: Box<dyn FnOnce() -> _ + Send> = match self {
            Self::Edit(at, edit) => edit.planner(at),
            Self::Write(at, write) => write.planner(at),
            _ => return Ok(None),
        };
        blocking(plan).await.map(Some)
    }

    /// `show` gets the latest of what a command prints.
    pub async fn run(
        self,
        change: Option<Change>,
        bench: &Bench<'_>,
        show: impl Fn(String),
    ) -> Result<ToolResult, ToolError> {
        let (most, capture) = (bench.most_bytes, bench.capture());
        let scope = |root| searching::Scope {
            root,
            folder: bench.shell.folder.clone(),
            permissions: bench.permissions.clone(),
            cancel: bench.cancel.clone(),
        };
        let work: Box<dyn FnOnce() -> Result<Content, ToolError> + Send> = match self {
            Self::Shell(it) if it.background => return bench.jobs.start(it, &bench.shell, capture),
            Self::Shell(it) => {
                return bench.shell.run_and_show(&it, capture, bench.cancel, show).await;
            }
            Self::Job(it) => return bench.jobs.attend(it, bench.cancel).await,
            Self::Mcp(it, input) => {
                return bench.servers.call(&it, input, capture, bench.cancel).await;
            }
            Self::Edit(..) | Self::Write(..) => {
                // Never given up halfway, so its result is always true.
                let change = change.ok_or(ToolError::Cancelled)?;
                return blocking(|| change.apply()).await.map(ToolResult::success);
            }
            Self::Read(at, it) => Box::new(move || it.run(&at.real, most, capture)),
            Self::List(at, it) => it.runner(scope(at.real), capture),
            Self::Search(at, it) => it.runner(scope(at.real), capture),
        };
        let done = bench.cancel.run_until_cancelled(blocking(work)).await;
        Ok(ToolResult { content: done.ok_or(ToolError::Cancelled)??, is_error: false })
    }
}

impl Bench<'_> {
    pub fn capture(&self) -> Capture {
        Capture::new(self.home, self.most_bytes)
    }
}

/// Some models send null for what they leave out.
fn parse<T: DeserializeOwned>(mut input: Value) -> Result<T, ToolError> {
    input.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, it| !it.is_null()));
    serde_json::from_value(input).map_err(|cause| ToolError::Arguments(cause.to_string()))
}

fn shown(path: &Path, folder: &Path) -> String {
    let within = path.strip_prefix(folder).unwrap_or(path);
    if within.as_os_str().is_empty() { ".".to_owned() } else { within.display().to_string() }
}
