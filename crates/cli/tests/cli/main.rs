//! The `berth` command against a real core, real hosts, real PTYs and real repositories.
//!
//! It needs `berth-pty-host` beside it, which a plain `cargo test` builds.

#![cfg(test)]
#![cfg(unix)]

mod attach;
mod bad_input;
mod core;
mod environment;
mod files;
mod harness;
mod privacy;
mod search;
mod sessions;
mod settings;
mod stopping;
mod tasks;
mod terminals;
