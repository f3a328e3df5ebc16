//! The commands for Agent view, and for agents that direct others.

use clap::{Args, Subcommand, ValueEnum};

#[derive(Args)]
#[command(next_help_heading = "Agent options")]
pub struct AgentArguments {
    /// Run the agent in its terminal, or over ACP in Agent view [default: `agents.A.view`]
    #[arg(long)]
    pub view: Option<View>,
    /// Let the agent start child tasks, and offer it `berth mcp` [default: `delegation.by_default`]
    #[arg(long)]
    pub delegate: bool,
    /// Do not, whatever the settings say
    #[arg(long, conflicts_with = "delegate")]
    pub no_delegate: bool,
    /// The model, by the agent's own name for it
    #[arg(long, value_name = "M")]
    pub model: Option<String>,
    /// How hard it thinks, in the agent's own word
    #[arg(long, value_name = "E")]
    pub effort: Option<String>,
    /// In Agent view, the mode to begin in
    #[arg(long, value_name = "M")]
    pub mode: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum View {
    Terminal,
    Agent,
}

#[derive(Subcommand)]
pub enum ConversationCommand {
    /// Print the conversation of a session in Agent view
    Conversation {
        id: String,
        /// How many items
        #[arg(long, short = 'n', value_name = "N", default_value_t = 50)]
        limit: u32,
        /// The number of the first [default: the last ones]
        #[arg(long, value_name = "N")]
        from: Option<u64>,
        /// Print the whole of a long text instead, by the number that stands where it was cut
        #[arg(long, value_name = "N", conflicts_with_all = ["limit", "from"])]
        text: Option<u64>,
    },
    /// List what an agent in Agent view lets you choose, or choose its model, mode or effort
    Choose {
        id: String,
        #[arg(requires = "value")]
        picker: Option<String>,
        value: Option<String>,
    },
}

#[derive(Args)]
pub struct ChildArguments {
    /// The parent's session [default: the one that this runs in]
    #[arg(long, global = true, value_name = "SESSION")]
    pub parent: Option<String>,
    #[command(subcommand)]
    pub command: ChildCommand,
}

#[derive(Subcommand)]
pub enum ChildCommand {
    /// Start a child in a worktree of its own, from the parent's last commit
    New {
        /// `-` reads it from standard input
        #[arg(allow_hyphen_values = true)]
        prompt: String,
        /// The task's name [default: the prompt's first words]
        #[arg(long, value_name = "N")]
        name: Option<String>,
        /// Another agent than the parent's
        #[arg(long, value_name = "A")]
        agent: Option<String>,
        /// Another model than the parent's
        #[arg(long, value_name = "M")]
        model: Option<String>,
        /// Another effort than the parent's
        #[arg(long, value_name = "E")]
        effort: Option<String>,
        /// A lower budget than `delegation.child_usd`
        #[arg(long, value_name = "USD")]
        budget: Option<f64>,
    },
    /// List the open children, and how each stands
    Ls,
    /// Wait until children have ended their work; exits 0 whatever their outcomes
    Wait {
        /// By default, all that are open
        children: Vec<String>,
        /// Until one has, and not all
        #[arg(long)]
        any: bool,
        /// Give up after this long, and fail
        #[arg(long, value_name = "SECS", value_parser = super::seconds)]
        timeout: Option<std::time::Duration>,
    },
    /// Give a child more to do
    Prompt {
        child: String,
        /// `-` reads it from standard input
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Print the whole of a child's last message
    Result { child: String },
    /// Print all that a child has changed, committed or not
    Diff { child: String },
    /// Stop a child's agent, and those below it; their tasks stay open
    Stop { child: String },
}
