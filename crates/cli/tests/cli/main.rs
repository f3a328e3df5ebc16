//! The `berth` command against a real core, real hosts, real PTYs and real repositories.
//!
//! It needs `berth-pty-host` beside it, which a plain `cargo test` builds.

#![cfg(test)]
#![cfg(unix)]

mod activity;
mod attach;
mod bad_input;
mod budgets;
mod core;
mod environment;
mod files;
mod harness;
mod import;
mod privacy;
mod prompts;
mod search;
mod sessions;
mod settings;
mod stand_in;
mod stopping;
mod tasks;
mod terminals;
mod usage;
