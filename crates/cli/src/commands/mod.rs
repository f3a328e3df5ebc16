//! What each command asks of the core.

mod activity;
mod agent;
mod children;
mod conversation;
mod doctor;
mod environment;
mod gc;
mod hook;
mod instance;
mod launches;
mod machines;
mod projects;
mod prompts;
mod providers;
mod run;
mod scripts;
mod search;
mod sessions;
mod settings;
mod tasks;
mod turns;
mod usage;
mod window;
mod work;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use berth_client::{Client, Local, Remote};
use berth_protocol::api::{AgentOptions, SessionView};
use berth_protocol::{Error, ErrorKind, Home, Result};

use crate::arguments::{self, AgentArguments, Arguments, Command, View};
use crate::print::{self, Printer};

struct Berth {
    client: Arc<Client>,
    printer: Printer,
}

pub async fn run(Arguments { dir, json, on, command }: Arguments) -> Result<()> {
    let (home, printer) = (Home::from_env()?, Printer { json });
    let local = Arc::new(Local::new(home.clone()));
    // A hook runs at every step of an agent, and asks the core nothing.
    let is_client = !matches!(
        command,
        None | Some(
            Command::Hook { .. }
                | Command::Agent { .. }
                | Command::Core { .. }
                | Command::Link { .. }
                | Command::Relay
        )
    );
    let own_session = is_client.then(|| berth_client::own_session(&home)).flatten();
    let mut client = Arc::new(Client::new(local.clone()).in_session(own_session.clone()));
    if let Some(machine) = on {
        if !is_client || command.as_ref().is_some_and(is_of_this_machine) {
            arguments::refuse_on();
        }
        client =
            Arc::new(machines::connect(&Arc::new(Remote::new(&home, &machine, client)?)).await?);
    }
    let berth = Berth { client, printer };
    let command = match (dir, command) {
        (dir, None) => return window::open(&home, dir, printer).await,
        (Some(word), Some(_)) => arguments::unknown_command(&word),
        (None, Some(command)) => command,
    };
    match command {
        Command::Task(command) => tasks::run(&berth, command).await,
        Command::Turn(command) => turns::run(&berth, command).await,
        Command::Script(command) => scripts::run(&berth, command).await,
        Command::Project(command) => projects::run(&berth, command).await,
        Command::Machine(command) => machines::run(&berth, &home, command).await,
        Command::Link { machine } => {
            berth_link::run(home, machine, berth_core::read_settings).await
        }
        Command::Relay => berth_link::relay(home).await,
        Command::Session(command) => sessions::run(&berth, command).await,
        Command::Activity(command) => activity::run(&berth, command).await,
        Command::Prompt(arguments) => prompts::prompt(&berth, arguments).await,
        Command::Queue(arguments) => prompts::queue(&berth, arguments).await,
        Command::Conversation(command) => conversation::run(&berth, command).await,
        Command::Child(arguments) => children::run(&berth, arguments).await,
        Command::Mcp { session, longest_wait } => {
            crate::mcp::serve(local, own_session.or(session), longest_wait).await
        }
        Command::Agent { errand } => agent::run(home, errand).await,
        Command::Provider(command) => providers::run(&berth, command).await,
        Command::Acp { command } => match berth_acp::run(&command)? {},
        Command::Usage(arguments) => usage::usage(&berth, home, arguments).await,
        Command::Budget { command } => usage::budget(&berth, command).await,
        Command::Hook { agent } => {
            hook::run(&agent.unwrap_or_default()).await;
            Ok(())
        }
        Command::Search(arguments) => search::run(&berth, arguments).await,
        Command::Config { command } => settings::run(&berth, command).await,
        Command::Agents => environment::agents(&berth).await,
        Command::Env(arguments) => environment::run(&berth, arguments).await,
        Command::Status => instance::status(&berth).await,
        Command::Gc { dry_run, job } => gc::run(&berth, dry_run, job).await,
        Command::Doctor { bundle: true, .. } => doctor::bundle(&berth).await,
        Command::Doctor { quick, .. } => doctor::run(&berth, quick).await,
        Command::Shutdown => instance::shutdown(&berth, &local).await,
        Command::Core { .. } => berth_core::run(home).await,
        Command::Completions { shell } => print::text(&arguments::completions(shell)),
        Command::Man => print::text(&arguments::manual()),
    }
}

fn is_of_this_machine(command: &Command) -> bool {
    matches!(command, Command::Machine(_) | Command::Mcp { .. })
}

impl From<AgentArguments> for AgentOptions {
    fn from(
        AgentArguments { view, delegate, no_delegate, model, effort, mode }: AgentArguments,
    ) -> Self {
        let view = view.map(|view| match view {
            View::Terminal => SessionView::Terminal,
            View::Agent => SessionView::Agent,
        });
        Self { view, delegates: (delegate || no_delegate).then_some(delegate), model, effort, mode }
    }
}

/// The core does not know this command's folder. On another machine, the home folder stands for it.
fn absolute(client: &Client, path: &Path) -> Result<PathBuf> {
    match client.transport().machine() {
        Some(_) if path.has_root() || path.starts_with("~") => Ok(path.to_owned()),
        Some(_) => Ok(format!("~/{}", path.display()).into()),
        None => absolute_here(path),
    }
}

fn absolute_here(path: &Path) -> Result<PathBuf> {
    if path.starts_with("~") {
        return Ok(path.to_owned());
    }
    berth_process::appimage::absolute(path).map_err(|cause| {
        let message = format!("could not find the folder `{}`: {cause}", path.display());
        Error::new(
            ErrorKind::NotFound,
            message,
            "Change to a folder that exists, or give a full path.",
        )
    })
}
