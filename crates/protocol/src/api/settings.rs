//! `config.toml`, which has the same shape as a file and in a reply.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::PathBuf;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::Error;

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetSettings {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct CurrentSettings {
    pub file: PathBuf,
    /// While there is an error, the last ones that could be read.
    pub values: Settings,
    pub defaults: Settings,
    /// Why the file cannot be read.
    pub error: Option<Error>,
}

/// Opens the file in the user's editor, and first makes it if there is none. Answers as `file.open`.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct OpenSettings {}

/// Changes one setting in the file, and keeps its comments. A wrong value changes nothing.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ChangeSetting {
    /// Such as `["terminal", "font_size"]` or `["keys", "task.new"]`.
    pub key: Vec<String>,
    /// Null takes the setting out of the file, so that its default applies.
    pub value: Value,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Settings {
    pub default_agent: Option<String>,
    pub appearance: AppearanceSettings,
    pub terminal: TerminalSettings,
    /// By command: its shortcuts, in place of the usual ones. The window knows both kinds of name.
    #[serde(deserialize_with = "shortcuts_by_command")]
    #[ts(type = "Record<string, Array<string>>")]
    pub keys: BTreeMap<String, Vec<String>>,
    pub editor: EditorSettings,
    pub agents: BTreeMap<String, AgentSettings>,
    pub builtin: super::BuiltinSettings,
    pub providers: BTreeMap<String, super::ProviderSettings>,
    pub supervision: SupervisionSettings,
    pub notifications: NotificationSettings,
    pub budgets: BudgetSettings,
    pub delegation: DelegationSettings,
    /// By model, in place of the built-in table's.
    pub prices: BTreeMap<String, PriceSettings>,
    pub environment: EnvironmentSettings,
    pub tasks: TaskSettings,
    pub git: GitSettings,
    pub stop: StopSettings,
    pub core: CoreSettings,
    pub upkeep: UpkeepSettings,
    pub limits: LimitSettings,
    pub updates: UpdateSettings,
    pub machines: BTreeMap<String, super::MachineSettings>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct UpdateSettings {
    /// Whether an open window asks for a newer release once a day. It installs none unasked.
    pub check_daily: bool,
    /// Where this release's headless tarballs and `SHA256SUMS` are, in place of the build's own address.
    pub release_address: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct AppearanceSettings {
    pub mode: AppearanceMode,
    /// The window knows the themes' names.
    pub light_theme: String,
    pub dark_theme: String,
}

impl Default for AppearanceSettings {
    fn default() -> Self {
        Self {
            mode: AppearanceMode::System,
            light_theme: "berth-light".to_owned(),
            dark_theme: "berth-dark".to_owned(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AppearanceMode {
    System,
    Light,
    Dark,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct TerminalSettings {
    /// An installed font, used before the bundled one.
    pub font_family: Option<String>,
    /// In pixels, from 6 to 72.
    pub font_size: f64,
    pub renderer: Renderer,
    pub copy_on_select: bool,
    /// Whether programs may write the clipboard, with OSC 52. None may read it.
    pub clipboard_writes: bool,
    /// Whether to ask before pasting lines that a program would run at once.
    pub confirm_multiline_paste: bool,
    /// On macOS, whether Option is Alt instead of composing characters.
    pub option_as_alt: bool,
}

impl Default for TerminalSettings {
    fn default() -> Self {
        Self {
            font_family: None,
            font_size: 13.0,
            renderer: Renderer::Auto,
            copy_on_select: false,
            clipboard_writes: true,
            confirm_multiline_paste: true,
            option_as_alt: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Renderer {
    Auto,
    Dom,
    Webgl,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct EditorSettings {
    /// Opens a `file:line` link. `{file}`, `{line}` and `{column}` are filled in. If it is empty,
    /// `VISUAL` or `EDITOR` decides, or else which editors are installed.
    pub command: Vec<String>,
    /// Whether `command` needs a terminal, and so runs as a session.
    pub in_terminal: bool,
}

/// Defines an agent, or changes the built-in one of the same name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct AgentSettings {
    pub label: Option<String>,
    pub command: Option<Vec<String>>,
    pub args: Vec<String>,
    pub prompt_args: Option<Vec<String>>,
    pub allow: Vec<String>,
    pub install: Option<String>,
    /// The built-in agent that this one is a copy of, as for a second account or a wrapper script.
    pub like: Option<String>,
    /// False launches it without Berth's hooks.
    pub hooks: Option<bool>,
    /// Speaks ACP, for Agent view. A new agent with only this has no terminal.
    pub acp_command: Option<Vec<String>>,
    pub view: Option<super::SessionView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct DelegationSettings {
    /// Whether an agent may start child tasks, unless its launch says otherwise.
    pub by_default: bool,
    /// How many generations of children there may be.
    pub depth: NonZeroU32,
    /// How many may be open below one task of the user's, in all generations.
    pub children: NonZeroU32,
    /// The budget of each child, with its own descendants.
    pub child_usd: f64,
}

impl Default for DelegationSettings {
    fn default() -> Self {
        Self {
            by_default: false,
            depth: nonzero::<3>(),
            children: nonzero::<50>(),
            child_usd: 100.0,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct SupervisionSettings {
    /// A turn that makes no progress for this long is reported as stalled.
    pub stall_seconds: NonZeroU32,
    pub continue_after_rate_limit: bool,
    /// Keeps the machine from sleeping while an agent works.
    pub keep_awake: bool,
}

impl Default for SupervisionSettings {
    fn default() -> Self {
        Self {
            stall_seconds: nonzero::<600>(),
            continue_after_rate_limit: false,
            keep_awake: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct NotificationSettings {
    pub desktop: bool,
    /// Whether a turn that completes is worth one.
    pub when_done: bool,
    /// Also run for each. `{title}`, `{body}` and `{session}` are filled in.
    pub command: Vec<String>,
}

impl Default for NotificationSettings {
    fn default() -> Self {
        Self { desktop: true, when_done: true, command: Vec::new() }
    }
}

/// In US dollars. A task or a project can be given a limit of its own with `budget.set`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct BudgetSettings {
    pub day_usd: Option<f64>,
    /// For each project, in a calendar month.
    pub project_usd: Option<f64>,
    /// For each task, in all.
    pub task_usd: Option<f64>,
    /// From 1 to 100.
    pub warn_percent: u32,
}

impl Default for BudgetSettings {
    fn default() -> Self {
        Self { day_usd: None, project_usd: None, task_usd: None, warn_percent: 80 }
    }
}

/// In US dollars for a million tokens. A cache price that is left out is that of input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct PriceSettings {
    pub input: f64,
    pub output: f64,
    pub cache_read: Option<f64>,
    pub cache_write: Option<f64>,
    /// For a cache that lasts an hour.
    pub cache_write_1h: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct EnvironmentSettings {
    pub allow: Vec<String>,
    pub login_timeout_seconds: NonZeroU32,
}

impl Default for EnvironmentSettings {
    fn default() -> Self {
        Self { allow: Vec::new(), login_timeout_seconds: nonzero::<20>() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct TaskSettings {
    pub branch_prefix: String,
    pub worktree_folder: Option<PathBuf>,
    /// Whether to fetch the base's upstream before each new task.
    pub fetch: bool,
    pub landing: super::LandingMethod,
}

impl Default for TaskSettings {
    fn default() -> Self {
        Self {
            branch_prefix: "berth/".to_owned(),
            worktree_folder: None,
            fetch: false,
            landing: Default::default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct GitSettings {
    pub timeout_seconds: NonZeroU32,
}

impl Default for GitSettings {
    /// Long enough to check out a large repository with its LFS files.
    fn default() -> Self {
        Self { timeout_seconds: nonzero::<600>() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct StopSettings {
    /// Added to the built-in patterns.
    pub spare: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct CoreSettings {
    pub idle_exit_seconds: NonZeroU32,
}

impl Default for CoreSettings {
    fn default() -> Self {
        Self { idle_exit_seconds: nonzero::<300>() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct UpkeepSettings {
    /// Between runs of the jobs that are not hourly.
    pub every_hours: NonZeroU32,
    /// After their task has closed; and in an open task, beyond `turns_kept`.
    pub turn_days: u32,
    pub turns_kept: NonZeroU32,
    pub scrollback_days: u32,
    /// The most recently closed sessions, which stay whatever their age.
    pub scrollbacks_kept: u32,
    /// For how long a removed worktree can be restored.
    pub removed_days: u32,
    /// For pasted images, and long results of turns.
    pub pasted_days: u32,
    /// Past this, a conversation loses its oldest items. A session follows it from its start.
    pub conversation_mb: NonZeroU32,
    /// Whether failed removals are tried again, and orphaned worktrees removed.
    pub retry_removals: bool,
    /// For the database as it was before a migration, or when it was found damaged.
    pub backup_days: u32,
    /// For the ids by which a call is counted once. An import skips calls from before those.
    pub call_days: NonZeroU32,
    /// The core's own log follows it from its next start.
    pub log_mb: NonZeroU32,
    /// For each thing that a job removes.
    pub timeout_seconds: NonZeroU32,
}

impl Default for UpkeepSettings {
    fn default() -> Self {
        Self {
            every_hours: nonzero::<24>(),
            turn_days: 14,
            turns_kept: nonzero::<200>(),
            scrollback_days: 30,
            scrollbacks_kept: 20,
            removed_days: 14,
            pasted_days: 1,
            conversation_mb: nonzero::<1000>(),
            retry_removals: true,
            backup_days: 30,
            // Longer than agents keep transcripts, and than a yearly import takes to come round.
            call_days: nonzero::<400>(),
            log_mb: nonzero::<1>(),
            timeout_seconds: nonzero::<300>(),
        }
    }
}

/// A megabyte is a million bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct LimitSettings {
    /// A task that passes this, or the next, has its sessions stopped.
    pub task_memory_mb: Option<NonZeroU32>,
    pub task_processes: Option<NonZeroU32>,
    /// New and resumed tasks wait while this many are at work.
    pub working_tasks: Option<NonZeroU32>,
    /// And while less than this is free. With 0 they never do.
    pub free_memory_mb: u32,
    pub free_disk_mb: u32,
}

impl Default for LimitSettings {
    fn default() -> Self {
        Self {
            task_memory_mb: None,
            task_processes: None,
            working_tasks: None,
            free_memory_mb: 300,
            free_disk_mb: 100,
        }
    }
}

pub(super) fn nonzero<const N: u32>() -> NonZeroU32 {
    const { NonZeroU32::new(N).expect("a default is never zero") }
}

/// A command's name has a dot, so without quotes TOML reads it as a table and a key.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a shortcut is a text such as \"Ctrl+Shift+N\", or a list of them")]
enum Binding {
    One(String),
    Several(Vec<String>),
    Group(BTreeMap<String, Binding>),
}

impl Binding {
    fn flatten(self, command: String) -> Vec<(String, Vec<String>)> {
        match self {
            Self::One(keys) => Self::Several(vec![keys]).flatten(command),
            Self::Several(all) => {
                vec![(command, all.into_iter().filter(|keys| !keys.is_empty()).collect())]
            }
            Self::Group(group) => group
                .into_iter()
                .flat_map(|(name, binding)| binding.flatten(format!("{command}.{name}")))
                .collect(),
        }
    }
}

fn shortcuts_by_command<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<BTreeMap<String, Vec<String>>, D::Error> {
    let bindings = BTreeMap::<String, Binding>::deserialize(from)?;
    Ok(bindings.into_iter().flat_map(|(name, binding)| binding.flatten(name)).collect())
}
