//! The commands that take a task's work from a turn to its base branch.

use std::path::PathBuf;

use berth_protocol::api::{LandingMethod, ScriptKind};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand, ValueHint};
use serde::de::DeserializeOwned;

#[derive(Subcommand)]
pub enum WorkCommand {
    /// Show a task's branch, changes and ports
    Status { id: String },
    /// Print all that a task has changed and not landed
    Diff {
        id: String,
        /// Only what has changed since the last review
        #[arg(long)]
        since_review: bool,
    },
    /// Say with which tasks, or its base, a task would conflict
    Conflicts { id: String },
    /// Check tasks and merge them into their base branch, in order
    ///
    /// Uncommitted changes are committed first. A task that does not land stops those after it.
    Land(LandArguments),
    /// Queue a prompt with the conflict or the failed check that kept a task from landing
    HandBack { id: String },
    /// Show a task's pull request and its checks, through `gh`
    Pr(PullRequestArguments),
}

#[derive(Args)]
pub struct LandArguments {
    #[arg(required = true, value_name = "ID")]
    pub ids: Vec<String>,
    /// [default: `tasks.landing`, which is merge]
    #[arg(long, value_parser = word::<LandingMethod>(&["merge", "squash", "rebase"]))]
    pub method: Option<LandingMethod>,
    /// For the commits that it makes [default: the task's name]
    #[arg(long, short, value_name = "TEXT", allow_hyphen_values = true)]
    pub message: Option<String>,
    /// Land on this local branch instead
    #[arg(long, value_name = "BRANCH")]
    pub into: Option<String>,
    /// Do not run the project's check script
    #[arg(long)]
    pub no_check: bool,
    /// Take back each task's last landing, the last named first
    #[arg(long, conflicts_with_all = ["method", "message", "into", "no_check"])]
    pub undo: bool,
}

#[derive(Args)]
pub struct PullRequestArguments {
    pub id: String,
    /// Push the branch, and open one if it has none
    #[arg(long)]
    pub open: bool,
    /// [default: the task's name]
    #[arg(long, value_name = "TEXT", requires = "open", allow_hyphen_values = true)]
    pub title: Option<String>,
    #[arg(long, value_name = "TEXT", requires = "open", allow_hyphen_values = true)]
    pub body: Option<String>,
    #[arg(long, requires = "open")]
    pub draft: bool,
}

#[derive(Subcommand)]
pub enum TurnCommand {
    /// End a turn now, for programs that report none
    Mark { task: String },
    /// List a task's turns
    Ls { task: String },
    /// Print what a turn changed
    Diff { task: String, n: u32 },
    /// Make the files as they were at the end of turn N; 0 is the beginning
    ///
    /// Commits, the index and ignored files stay as they are. It is a turn itself, which `revert`
    /// takes back.
    Restore(RewindArguments),
    /// Take back turn N alone, and keep what came after it
    Revert(RewindArguments),
}

#[derive(Args)]
pub struct RewindArguments {
    pub task: String,
    pub n: u32,
    /// Only say what it would do
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Subcommand)]
pub enum ScriptCommand {
    /// Show the scripts in .berth/config.toml, and which are approved
    Ls(ScriptPlace),
    /// Let them run as they are now written
    Approve(ScriptPlace),
    /// Start one as a session of a task
    Run {
        task: String,
        #[arg(value_parser = word::<ScriptKind>(&["setup", "run", "check", "teardown"]))]
        kind: ScriptKind,
    },
}

#[derive(Args)]
pub struct ScriptPlace {
    /// The repository, or any folder in it
    #[arg(long, value_name = "DIR", default_value = ".", value_hint = ValueHint::DirPath)]
    pub repo: PathBuf,
    /// As this task has them
    #[arg(long, conflicts_with = "repo")]
    pub task: Option<String>,
}

/// One of the API's own words for a value.
fn word<T>(words: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(words).try_map(|word| serde_json::from_value(word.into()))
}
