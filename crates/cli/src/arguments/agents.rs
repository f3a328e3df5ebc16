//! The commands for supervising agents: their state, their prompts and their cost.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueHint};

#[derive(Subcommand)]
pub enum ActivityCommand {
    /// List the sessions that need you, the longest wait first
    Inbox,
    /// Say what a session is doing, and why Berth believes it
    Why { id: String },
    /// Allow the request that `berth inbox` shows with this id
    Approve {
        request: String,
        /// In Agent view, answer with this one of its options, such as to allow it always
        #[arg(long, value_name = "ID")]
        option: Option<String>,
    },
    /// Refuse it
    Deny { request: String },
    /// End an agent's turn, as Esc does
    Interrupt { id: String },
    /// Take a session out of the inbox for a while; 0 brings it back
    Snooze {
        id: String,
        #[arg(default_value_t = 15)]
        minutes: u32,
    },
    /// Count a session's result as seen
    Dismiss { id: String },
}

#[derive(Args)]
pub struct PromptArguments {
    pub session: String,
    /// `-` reads it from standard input
    #[arg(allow_hyphen_values = true)]
    pub text: String,
    /// Wait for its turn to end, and fail unless that completed
    #[arg(long)]
    pub wait: bool,
}

#[derive(Args)]
#[command(subcommand_negates_reqs = true, subcommand_precedence_over_arg = true)]
pub struct QueueArguments {
    #[arg(required = true)]
    pub session: Option<String>,
    #[command(subcommand)]
    pub command: Option<QueueCommand>,
}

#[derive(Subcommand)]
pub enum QueueCommand {
    /// Change the text of a prompt that is still queued
    Edit {
        prompt: String,
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Take a prompt out of the queue
    Cancel { prompt: String },
    /// Send a prompt next, even if a line is half typed; also one that is in doubt
    Next { prompt: String },
}

#[derive(Args)]
pub struct UsageArguments {
    /// Only today
    #[arg(long, group = "period")]
    pub today: bool,
    /// Since Monday
    #[arg(long, group = "period")]
    pub week: bool,
    /// Since the 1st
    #[arg(long, group = "period")]
    pub month: bool,
    /// From this day on, as in 2026-03-31
    #[arg(long, value_name = "DAY", group = "period")]
    pub since: Option<String>,
    /// Up to and including this day
    #[arg(long, value_name = "DAY")]
    pub until: Option<String>,
    /// Only this project's
    #[arg(long, value_name = "P")]
    pub project: Option<String>,
    /// Only this task's
    #[arg(long, value_name = "T")]
    pub task: Option<String>,
    /// Only this session's
    #[arg(long, value_name = "ID")]
    pub session: Option<String>,
    /// Only this agent's
    #[arg(long, value_name = "A")]
    pub agent: Option<String>,
    /// Print a row for each day, session and model
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    /// Leave out the other machines
    #[arg(long)]
    pub here: bool,
    #[command(subcommand)]
    pub command: Option<UsageCommand>,
}

#[derive(Subcommand)]
pub enum UsageCommand {
    /// Read an agent's past transcripts; nothing is counted twice
    Import {
        /// claude, codex, gemini or opencode
        #[arg(long, value_name = "A")]
        agent: String,
        /// A folder or one file [default: where the agent keeps them]
        #[arg(value_hint = ValueHint::AnyPath)]
        dir: Option<PathBuf>,
    },
}

#[derive(Subcommand)]
pub enum BudgetCommand {
    /// Set a limit, or take one away
    Set {
        #[command(flatten)]
        subject: BudgetSubject,
        /// US dollars, or `none`
        #[arg(value_name = "USD", value_parser = limit)]
        limit: Limit,
    },
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct BudgetSubject {
    /// For each day
    #[arg(long)]
    pub day: bool,
    /// For this project, in each calendar month
    #[arg(long, value_name = "P")]
    pub project: Option<String>,
    /// For this task, in all
    #[arg(long, value_name = "T")]
    pub task: Option<String>,
}

#[derive(Clone)]
pub struct Limit(pub Option<f64>);

fn limit(text: &str) -> Result<Limit, String> {
    let amount =
        text.trim().trim_start_matches('$').parse::<f64>().ok().filter(|usd| usd.is_finite());
    // Where a point marks thousands, 1.000 is not one dollar.
    let is_ambiguous = text.split_once('.').is_some_and(|(whole, part)| {
        part.len() == 3 && whole.contains(|digit| ('1'..='9').contains(&digit))
    });
    match amount.filter(|_| !is_ambiguous) {
        None if text == "none" => Ok(Limit(None)),
        None => Err("write dollars as in 1250.50, or `none`".to_owned()),
        amount => Ok(Limit(amount)),
    }
}
