//! The command line. Its names, flags and JSON fields change only by addition.

mod agents;
mod children;
mod completions;
mod machines;
mod manual;
mod providers;
mod tasks;
mod work;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueHint};
use clap_complete::Shell;

pub use self::agents::*;
pub use self::children::*;
pub use self::completions::completions;
pub use self::machines::*;
pub use self::manual::manual;
pub use self::providers::*;
pub use self::tasks::*;
pub use self::work::*;

const USAGE: &str = "berth [DIR]\n       berth [OPTIONS] <COMMAND>";

/// Coding agents side by side, each in its own terminal and git worktree
///
/// With no command, opens the window. Sessions keep running when the window and this command have
/// gone. A session or task can be named by the start of its id, and a task also by its name.
#[derive(Parser)]
#[command(name = "berth", version, max_term_width = 100)]
#[command(override_usage = USAGE)]
#[command(
    after_help = "Set BERTH_HOME to keep all state and config.toml in a folder of your choice."
)]
pub struct Arguments {
    /// A folder to add as a project, and show
    #[arg(value_hint = ValueHint::DirPath)]
    pub dir: Option<PathBuf>,
    /// Print one JSON value instead of text
    #[arg(long, global = true)]
    pub json: bool,
    /// Run the command on this machine, where paths are then looked for
    #[arg(long, global = true, value_name = "MACHINE")]
    pub on: Option<String>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Work with tasks: a branch, a worktree and the sessions in it
    #[command(subcommand)]
    Task(TaskCommand),
    /// See and take back what each turn of a task has changed
    #[command(subcommand)]
    Turn(TurnCommand),
    /// Work with a repository's setup, run, check and teardown scripts
    #[command(subcommand)]
    Script(ScriptCommand),
    /// Work with the repositories and folders that tasks belong to
    #[command(subcommand)]
    Project(ProjectCommand),
    /// Work with other machines, which are reached through ssh
    #[command(subcommand)]
    Machine(MachineCommand),
    /// Hold the connection to another machine
    #[command(hide = true)]
    Link { machine: String },
    /// Be the far end of such a connection, on standard input and output
    #[command(hide = true)]
    Relay,
    #[command(flatten)]
    Session(SessionCommand),
    #[command(flatten)]
    Activity(ActivityCommand),
    /// Queue a prompt, which the agent gets once it is ready
    Prompt(PromptArguments),
    /// List a session's prompts, or change one
    Queue(QueueArguments),
    #[command(flatten)]
    Conversation(ConversationCommand),
    /// Hand work to other agents, and wait for them
    ///
    /// Inside an agent's session, every command acts as that agent, and reaches only it and its
    /// descendants.
    Child(ChildArguments),
    /// Serve the commands for children as MCP tools, on standard input and output
    ///
    /// An agent that is started with --delegate is given this by itself.
    Mcp {
        /// The parent's session [default: the one that this runs in]
        #[arg(long, value_name = "ID")]
        session: Option<String>,
        /// A wait returns after this long, which must be less than the agent allows a tool
        #[arg(long, value_name = "SECS", value_parser = seconds, default_value = "50")]
        longest_wait: Duration,
    },
    /// Be Berth's own agent, for any editor that speaks ACP on standard input and output
    ///
    /// Within Berth, start it with `--agent berth`.
    Agent {
        #[arg(long, hide = true)]
        errand: bool,
    },
    /// Work with the providers of models for Berth's own agent
    #[command(subcommand)]
    Provider(ProviderCommand),
    /// Be an agent's ACP client, as the program of a session in Agent view
    #[command(hide = true)]
    Acp {
        #[arg(last = true)]
        command: Vec<String>,
    },
    /// Show tokens and their cost, by default for all time
    Usage(UsageArguments),
    /// Show the budgets, or set one
    Budget {
        #[command(subcommand)]
        command: Option<BudgetCommand>,
    },
    /// Pass the report of an agent's hook, on standard input, to its session's host
    #[command(hide = true)]
    Hook { agent: Option<String> },
    /// Search the output of every session, live or closed
    ///
    /// Lines are numbered as in `berth capture --scrollback`. Case matters only if the text has a
    /// capital letter.
    Search(SearchArguments),
    /// Show the settings, or change one in config.toml with its comments kept
    Config {
        #[command(subcommand)]
        command: Option<ConfigCommand>,
    },
    /// List the agents, and whether each is installed
    Agents,
    /// Show which environment variables sessions get, and which are withheld
    Env(EnvArguments),
    /// Show Berth's own processes and folders
    Status,
    /// Run every job of upkeep now, and say what each has removed
    ///
    /// They also run by themselves. `berth doctor` shows each one's rule and last result.
    Gc {
        /// Only say what would be removed
        #[arg(long)]
        dry_run: bool,
        /// Run this job alone
        #[arg(long, value_name = "NAME", value_parser = ["worktrees", "removed", "turns", "scrollback", "files", "logs", "database", "trends"])]
        job: Option<String>,
    },
    /// Check the set-up, and show what Berth and each task use
    Doctor {
        /// Leave out disk by task and reclaimable space, which take a walk of every worktree
        #[arg(long)]
        quick: bool,
        /// Write a file for a bug report, with no secrets, names or terminal text
        #[arg(long, conflicts_with = "quick")]
        bundle: bool,
    },
    /// Stop every session, then the core
    Shutdown,
    /// Print a completion script for a shell
    Completions { shell: Shell },
    /// Print the man page; `berth man | man -l -` shows it
    Man,
    /// Run the core in the foreground; other commands start it when they need it
    Core {
        /// Run it as a child, and start it again when it crashes
        #[arg(long)]
        supervise: bool,
    },
}

#[derive(Subcommand)]
pub enum SessionCommand {
    /// Start a program in a new session, and attach to it
    ///
    /// Attached, it fails if the program does. When output is not a terminal, it waits for the
    /// program and prints its screen and scrollback as plain text.
    Run(RunArguments),
    /// Show a session in this terminal; Ctrl+] detaches
    Attach { id: String },
    /// List the live sessions
    Ls {
        /// Also list those that have ended
        #[arg(long, short)]
        all: bool,
    },
    /// Copy standard input to a session's input, byte for byte
    Send { id: String },
    /// Print a session's screen as plain text, also after it has ended
    Capture {
        id: String,
        /// Print the scrollback first
        #[arg(long)]
        scrollback: bool,
    },
    /// Change the size of a session's terminal
    Resize { id: String, cols: u16, rows: u16 },
    /// Wait for a session's program to end, and print its outcome
    Wait {
        id: String,
        /// Wait only until no turn is under way
        #[arg(long)]
        idle: bool,
    },
    /// End a session's whole process tree, and close it
    Stop { id: String },
    /// Stop a session and run its program again, without the first prompt
    Restart { id: String },
    /// Reopen an agent's conversation in a new session, as after a reboot
    ///
    /// With too little memory or disk, or too many tasks at work, it waits its turn.
    Resume {
        #[arg(required_unless_present = "all")]
        id: Option<String>,
        /// Queue every agent that a reboot, a crash or a shutdown has ended, and go on with a queue
        /// that has halted; a few start at a time
        #[arg(long, conflicts_with = "id")]
        all: bool,
    },
    /// Rename a session
    Rename { id: String, name: String },
}

#[derive(Args)]
pub struct RunArguments {
    /// Print the session's id instead of attaching
    #[arg(long, short)]
    pub detach: bool,
    /// The folder to run in [default: the task's worktree, or this folder]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub cwd: Option<PathBuf>,
    /// The terminal's width [default: this terminal's, or 120]
    #[arg(long, value_name = "N")]
    pub cols: Option<u16>,
    /// The terminal's height [default: this terminal's, or 36]
    #[arg(long, value_name = "N")]
    pub rows: Option<u16>,
    /// End the whole process tree after this long
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Set a variable, whether or not it is on the allow-list
    #[arg(long, value_name = "K=V", value_parser = variable)]
    pub env: Vec<(String, String)>,
    /// Add the session to this task
    #[arg(long)]
    pub task: Option<String>,
    /// Launch this agent; ARGV then holds further arguments for it
    #[arg(long, value_name = "A")]
    pub agent: Option<String>,
    /// The program and its arguments
    #[arg(trailing_var_arg = true, required_unless_present = "agent", value_hint = ValueHint::CommandWithArguments)]
    pub argv: Vec<String>,
    #[command(flatten)]
    pub options: AgentArguments,
}

#[derive(Args)]
pub struct SearchArguments {
    /// What to look for within a line
    pub text: String,
    /// Read the text as a regular expression
    #[arg(long, short = 'e')]
    pub regex: bool,
    /// Tell capital letters from small ones
    #[arg(long, short = 's')]
    pub match_case: bool,
    /// Never tell them apart
    #[arg(long, short, conflicts_with = "match_case")]
    pub ignore_case: bool,
    /// Search this session alone
    #[arg(long, value_name = "ID")]
    pub session: Option<String>,
    /// List at most this many lines, the newest first [default: 200]
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
}

#[derive(Subcommand)]
pub enum ConfigCommand {
    /// Print one setting, such as terminal.font_size
    Get { key: String },
    /// Change one setting
    Set {
        key: String,
        /// As in the file; text needs no quotes
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// Give one setting its default again
    Unset { key: String },
}

#[derive(Args)]
pub struct EnvArguments {
    /// Count in what this agent needs to sign in
    #[arg(long, value_name = "A")]
    pub agent: Option<String>,
    #[command(subcommand)]
    pub command: Option<EnvCommand>,
}

#[derive(Subcommand)]
pub enum EnvCommand {
    /// Let sessions that start from now on have these variables
    Allow {
        #[arg(required = true, value_name = "NAME")]
        names: Vec<String>,
    },
    /// Read the login shell's environment again, as after installing an agent
    Refresh,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "give a number of seconds above 0".to_owned())
}

fn variable(text: &str) -> Result<(String, String), String> {
    let pair = text.split_once('=').filter(|(name, _)| !name.is_empty());
    pair.map(|(name, value)| (name.to_owned(), value.to_owned()))
        .ok_or_else(|| "write NAME=VALUE".to_owned())
}

/// Exits as for any other wrong usage, and suggests the command that was probably meant.
pub fn unknown_command(word: &Path) -> ! {
    let commands = Command::augment_subcommands(clap::Command::new("berth")).override_usage(USAGE);
    match commands.try_get_matches_from([Path::new("berth"), word]) {
        Err(error) => error.exit(),
        Ok(_) => Arguments::command()
            .error(ErrorKind::ArgumentConflict, "give a folder or a command, not both")
            .exit(),
    }
}

/// Exits as for wrong usage.
pub fn refuse_on() -> ! {
    let message = "--on needs a command that asks a core, such as `ls` or `task`";
    Arguments::command().error(ErrorKind::ArgumentConflict, message).exit()
}
