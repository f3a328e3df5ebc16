//! The `berth` command. It translates arguments into API calls and answers into text, and links no
//! GUI library, so it runs on a server.

mod arguments;
mod ask;
mod attach;
mod commands;
mod delegation;
mod mcp;
mod print;

use std::process::ExitCode;
use std::time::Duration;

use berth_protocol::{Error, ErrorKind, Home, Result};
use clap::Parser;

use self::arguments::{Arguments, Command};

/// An idle core lets go of its file threads at once, so that it does not wake later to do so.
const THREAD_KEEP_ALIVE: Duration = Duration::from_millis(500);

fn main() -> ExitCode {
    let outcome = match berth_link::is_called_by_ssh() {
        true => block_on(answer_ssh()),
        false => run(Arguments::parse()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            print::error(&error);
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result<()> {
    match arguments.command {
        Some(Command::Completions { shell }) => return print::text(&arguments::completions(shell)),
        Some(Command::Man) => return print::text(&arguments::manual()),
        Some(Command::Core { supervise: true }) => return berth_core::supervise(&Home::from_env()?),
        Some(
            Command::Core { supervise: false }
            | Command::Agent { .. }
            | Command::Link { .. }
            | Command::Relay,
        ) => berth_process::memory::keep_small(),
        Some(Command::Acp { ref command }) => {
            berth_process::memory::keep_small();
            match berth_acp::run(command)? {}
        }
        _ => {}
    }
    block_on(commands::run(arguments))
}

async fn answer_ssh() -> Result<()> {
    let declined =
        || Error::new(ErrorKind::Ended, "the question was not answered", "Connect again.");
    print::text(&(berth_link::answer_for_ssh().await?.ok_or_else(declined)? + "\n"))
}

fn block_on(work: impl Future<Output = Result<()>>) -> Result<()> {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let runtime =
        runtime.enable_all().thread_keep_alive(THREAD_KEEP_ALIVE).build().map_err(|cause| {
            Error::new(
                ErrorKind::Launch,
                format!("could not start: {cause}"),
                "Close some programs, or raise `ulimit -n`.",
            )
        })?;
    let result = runtime.block_on(work);
    // A thread may be blocked reading a terminal that nobody will type in again.
    runtime.shutdown_background();
    result
}
