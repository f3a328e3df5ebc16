//! The detached process that keeps one session alive: its PTY, its terminal model, its journal
//! and its process tree.
//!
//! One thread owns everything, so there are no locks, and an idle host never wakes. Other threads
//! only carry bytes: to the disk, and on Windows through ConPTY's blocking pipes.

mod activity;
mod backlog;
mod connections;
mod door;
mod hooks;
mod input;
mod journal;
mod life;
mod loans;
mod log;
mod pace;
mod pipes;
mod pty;
mod saver;
mod screen_watch;
mod session;
mod submit;
mod typing;
mod viewers;
mod wire;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::Duration;

use berth_protocol::host::{Launch, Started};
use berth_protocol::{Error, RELEASE, Result};

use self::life::Host;

fn main() -> ExitCode {
    if std::env::args_os().len() > 1 || io::stdin().is_terminal() {
        println!(
            "berth-pty-host {RELEASE}: Berth starts one for each session. See `berth --help`."
        );
        return ExitCode::SUCCESS;
    }
    std::panic::set_hook(Box::new(|panic| log::line(panic)));
    berth_process::memory::keep_small();
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    // A save's thread ends with the save, so that it does not wake later to do so.
    match runtime.enable_all().thread_keep_alive(Duration::ZERO).build() {
        Ok(runtime) => tokio::task::LocalSet::new().block_on(&runtime, run()),
        Err(cause) => {
            log::line(cause);
            ExitCode::FAILURE
        }
    }
}

async fn run() -> ExitCode {
    let launch = serde_json::from_reader::<_, Launch>(io::stdin().lock()).map_err(Error::protocol);
    let host = launch.and_then(Host::start);
    let announced = announce(&host.as_ref().map(Host::started).map_err(Error::clone));
    let Ok(host) = host else { return ExitCode::FAILURE };
    if let Err(cause) = announced {
        // The core died during the launch, so its successor may never learn of this session.
        log::line(format_args!("nobody heard of the start: {cause}"));
        host.request_stop();
    }
    host.live().await;
    ExitCode::SUCCESS
}

fn announce(started: &Result<Started>) -> io::Result<()> {
    writeln!(io::stdout(), "{}", serde_json::to_string(started)?)
}
