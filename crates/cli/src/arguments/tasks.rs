//! The commands for tasks and projects.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueHint};

use super::{AgentArguments, WorkCommand};

#[derive(Subcommand)]
pub enum TaskCommand {
    /// Make a branch and a worktree, and start an agent in it
    ///
    /// In a plain folder, or a repository with no commit, the task runs in the folder itself.
    New(Box<NewTaskArguments>),
    /// List the open tasks
    Ls {
        /// Also list the closed ones
        #[arg(long, short)]
        all: bool,
    },
    /// Rename a task; its branch and folder keep their names
    Rename { id: String, name: String },
    /// Start a queued task, or the agent that waits for a task's setup, without waiting any longer
    Start { id: String },
    #[command(flatten)]
    Work(WorkCommand),
    /// Stop a task's sessions, and remove its worktree so that it can be restored for a time
    Close {
        #[command(flatten)]
        removal: RemovalArguments,
        /// Keep the worktree, until it is released
        #[arg(long, conflicts_with_all = ["delete_branch", "no_teardown"])]
        keep: bool,
    },
    /// Remove a worktree that was kept, so that it can be restored for a time
    Release(RemovalArguments),
    /// Bring a closed task back, with its worktree as it was
    Restore { id: String },
    /// Mend a worktree that is missing or that git has forgotten, or remove a lock that git has left
    Repair { id: String },
}

#[derive(Args)]
pub struct RemovalArguments {
    pub id: String,
    /// Delete the branch too; restoring the task brings it back
    #[arg(long)]
    pub delete_branch: bool,
    /// Do not run the project's teardown script
    #[arg(long)]
    pub no_teardown: bool,
    /// Close the tasks that its agents have started too, in the same way
    #[arg(long)]
    pub close_children: bool,
    /// Leave those running
    #[arg(long, conflicts_with = "close_children")]
    pub leave_children: bool,
}

#[derive(Args)]
pub struct NewTaskArguments {
    /// The repository, or any folder in it
    #[arg(long, value_name = "DIR", default_value = ".", value_hint = ValueHint::DirPath)]
    pub repo: PathBuf,
    /// The task's name, from which its branch is named [default: the prompt's first words]
    #[arg(long, value_name = "N")]
    pub name: Option<String>,
    /// The branch, tag or commit to start from [default: what DIR has checked out]
    #[arg(long, value_name = "REF")]
    pub base: Option<String>,
    /// Fetch first, and start from the base's upstream if that is ahead
    #[arg(long)]
    pub fetch: bool,
    /// Work on this local or remote branch instead of a new one
    #[arg(long, value_name = "BRANCH", conflicts_with_all = ["pr", "each"])]
    pub branch: Option<String>,
    /// Fetch this pull request, and work on a branch of it
    #[arg(long, value_name = "NUMBER")]
    pub pr: Option<u32>,
    /// Run in the project's own folder, with no branch or worktree
    #[arg(long, conflicts_with_all = ["base", "fetch", "branch", "pr"])]
    pub in_place: bool,
    /// claude, codex, gemini, opencode, shell, or one from config.toml [default: `default_agent`;
    /// else with a prompt the first that is installed, and without one the shell]
    #[arg(long, value_name = "A")]
    pub agent: Option<String>,
    /// Give the prompt to each of these agents, each in a task of its own
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with_all = ["agent", "fork", "in_place"])]
    pub each: Vec<String>,
    /// Go on with a copy of this session's conversation, from its folder's last commit
    #[arg(long, value_name = "SESSION", conflicts_with_all = ["agent", "repo"])]
    pub fork: Option<String>,
    /// The agent's first prompt; a shell or a plain command finds it in BERTH_PROMPT
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub prompt: Option<String>,
    /// Return at once, also if the task is queued or being set up
    #[arg(long)]
    pub no_wait: bool,
    /// A command to run instead of an agent; with --agent, further arguments for it
    #[arg(last = true)]
    pub argv: Vec<String>,
    #[command(flatten)]
    pub options: AgentArguments,
}

#[derive(Subcommand)]
pub enum ProjectCommand {
    /// Add a repository or a plain folder
    Add {
        #[arg(default_value = ".", value_hint = ValueHint::DirPath)]
        dir: PathBuf,
    },
    /// List the projects
    Ls,
    /// Say where a project's folder has been moved to
    Move {
        /// Its id, name or old path
        project: String,
        #[arg(value_hint = ValueHint::DirPath)]
        dir: PathBuf,
    },
    /// Take a project off the list; its files stay
    Remove {
        /// Its id, name or full path
        project: String,
    },
}
