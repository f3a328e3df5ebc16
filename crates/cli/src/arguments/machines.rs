//! `berth machine`.

use std::path::PathBuf;

use clap::{Subcommand, ValueHint};

#[derive(Subcommand)]
pub enum MachineCommand {
    /// Add a machine by its name in ~/.ssh/config, and connect to it
    ///
    /// If Berth is not there, this asks before it installs anything.
    Add {
        /// A Host from ~/.ssh/config, or user@host
        name: String,
        /// Install Berth in the home folder there, if it is missing
        #[arg(long)]
        install: bool,
        /// The same, from this headless tarball
        #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
        tarball: Option<PathBuf>,
        /// What to run in place of ssh, such as: docker exec -i box
        #[arg(last = true)]
        command: Vec<String>,
    },
    /// List the machines, and whether each can be reached
    Ls,
    /// Connect now, and answer what ssh asks
    Connect { name: String },
    /// Install or upgrade Berth in the home folder there; no session is stopped
    Install {
        name: String,
        /// A headless tarball on this machine [default: the release's, or this machine's programs]
        #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
        tarball: Option<PathBuf>,
    },
    /// Make a port there reachable on this machine's loopback, until this command is ended
    Forward {
        name: String,
        #[arg(value_parser = clap::value_parser!(u16).range(1..))]
        port: u16,
        /// The port here [default: any that is free]
        #[arg(long, value_name = "PORT")]
        local: Option<u16>,
    },
    /// Forget a machine; nothing there is stopped or deleted
    Rm { name: String },
}
