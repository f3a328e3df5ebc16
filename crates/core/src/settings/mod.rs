//! `config.toml`. It is read each time it is needed, so an edit applies to the next launch.

mod edit;
mod file;

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::PathBuf;

use berth_process::blocking;
use berth_process::tree::DEFAULT_SPARE;
use berth_protocol::{Home, Result};
use serde::Deserialize;
use toml::Spanned;

pub use self::edit::allow_variables;

/// An unknown key is refused, so that a misspelt one is never silently without effect.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub default_agent: Option<Spanned<String>>,
    pub agents: BTreeMap<String, AgentSettings>,
    pub environment: EnvironmentSettings,
    pub tasks: TaskSettings,
    pub git: GitSettings,
    pub stop: StopSettings,
    pub core: CoreSettings,
}

/// Defines an agent, or changes the built-in one of the same name.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AgentSettings {
    pub label: Option<String>,
    pub command: Option<Spanned<Vec<String>>>,
    pub args: Vec<String>,
    pub prompt_args: Option<Vec<String>>,
    pub allow: Vec<String>,
    pub install: Option<String>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EnvironmentSettings {
    pub allow: Vec<String>,
    pub login_timeout_seconds: NonZeroU32,
}

impl Default for EnvironmentSettings {
    fn default() -> Self {
        Self { allow: Vec::new(), login_timeout_seconds: seconds::<20>() }
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TaskSettings {
    pub branch_prefix: String,
    pub worktree_folder: Option<PathBuf>,
}

impl Default for TaskSettings {
    fn default() -> Self {
        Self { branch_prefix: "berth/".to_owned(), worktree_folder: None }
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GitSettings {
    pub timeout_seconds: NonZeroU32,
}

impl Default for GitSettings {
    /// Long enough to check out a large repository with its LFS files.
    fn default() -> Self {
        Self { timeout_seconds: seconds::<600>() }
    }
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StopSettings {
    spare: Vec<String>,
}

impl StopSettings {
    /// The built-in patterns, then the user's.
    pub fn spare(&self) -> Vec<String> {
        DEFAULT_SPARE.iter().map(|&pattern| pattern.to_owned()).chain(self.spare.clone()).collect()
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CoreSettings {
    pub idle_exit_seconds: NonZeroU32,
}

impl Default for CoreSettings {
    fn default() -> Self {
        Self { idle_exit_seconds: seconds::<300>() }
    }
}

fn seconds<const N: u32>() -> NonZeroU32 {
    const { NonZeroU32::new(N).expect("a default is never zero") }
}

impl Settings {
    /// The defaults if there is no file.
    pub async fn load(home: &Home) -> Result<Self> {
        let path = home.settings().to_owned();
        blocking(move || file::SettingsFile::read(&path)?.parse()).await
    }
}
