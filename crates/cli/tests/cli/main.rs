//! The `berth` command against a real core, real hosts, real PTYs and real repositories.
//!
//! It needs `berth-pty-host` beside it, which a plain `cargo test` builds.

#![cfg(test)]
#![cfg(unix)]

mod activity;
mod agent_view;
mod attach;
mod authority;
mod bad_input;
mod budgets;
mod builtin;
mod children;
mod closing;
mod core;
mod documents;
mod environment;
mod files;
#[cfg(target_os = "linux")]
mod flat;
mod governor;
mod harness;
mod health;
mod import;
mod landing;
mod limits;
mod nothing_lost;
mod odd_repositories;
mod parents;
mod privacy;
mod prompts;
mod ready;
mod recovery;
mod retention;
mod retries;
mod review;
mod search;
mod sessions;
mod settings;
mod stand_in;
mod stopping;
mod tasks;
mod terminals;
mod turns;
mod upgrades;
mod upkept;
mod usage;
mod watching;
mod work;
