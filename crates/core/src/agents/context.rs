//! The settings and the environment in which one caller's request is carried out.

use std::env::{join_paths, split_paths};
use std::path::{Path, PathBuf};
use std::time::Duration;

use berth_git::Git;
use berth_process::environment::{self, AllowList, Filtered};
use berth_process::user_shell;
use berth_protocol::api::Settings;
use berth_protocol::host::SESSION_VARIABLE;
use berth_protocol::link::RELAY_VARIABLE;
use berth_protocol::{Home, RELEASE, Result, Variables};

use super::login::Capture;
use super::profile::Profile;
use crate::{Caller, Core, settings};

pub const TASK_VARIABLE: &str = "BERTH_TASK";
pub const PROMPT_VARIABLE: &str = "BERTH_PROMPT";
pub const PORT_VARIABLES: [&str; 2] = ["BERTH_PORT", "BERTH_LAST_PORT"];

const TERMINAL: [(&str, &str); 4] = [
    ("TERM", "xterm-256color"),
    ("COLORTERM", "truecolor"),
    ("TERM_PROGRAM", "Berth"),
    ("TERM_PROGRAM_VERSION", RELEASE),
];

/// These describe the caller's own shell or session. They are replaced, not withheld.
const NOT_INHERITED: [&str; 11] = [
    "_",
    RELAY_VARIABLE,
    "SHLVL",
    "PWD",
    "OLDPWD",
    Home::VARIABLE,
    SESSION_VARIABLE,
    TASK_VARIABLE,
    PROMPT_VARIABLE,
    PORT_VARIABLES[0],
    PORT_VARIABLES[1],
];

pub struct Context {
    pub settings: Settings,
    pub home: Home,
    /// The caller's environment over the login shell's, before the allow-list.
    variables: Variables,
}

impl Context {
    /// For a launch, which is refused while the settings are broken.
    pub async fn new(core: &Core, caller: &Caller) -> Result<Self> {
        let (settings, error) = settings::last_readable(core).await;
        error.map_or(Ok(()), Err)?;
        Ok(Self::merge(core, settings, Some(&*core.login.settled().await), caller))
    }

    /// For what must work whatever state the settings and the login shell are in.
    pub async fn without_waiting(core: &Core, caller: &Caller) -> Self {
        let (settings, _) = settings::last_readable(core).await;
        Self::merge(core, settings, core.login.latest().as_deref(), caller)
    }

    fn merge(core: &Core, settings: Settings, login: Option<&Capture>, caller: &Caller) -> Self {
        let mut variables = login.map(|login| login.variables.clone()).unwrap_or_default();
        let (own, usual) =
            (environment::get(&caller.env, "PATH"), environment::get(&variables, "PATH"));
        let path = match caller.env.contains_key(RELAY_VARIABLE) {
            true => joined(folders(usual).chain(folders(own))),
            false => merged_path(own, usual),
        };
        variables.extend(caller.env.clone());
        variables.extend(path.map(|path| ("PATH".to_owned(), path)));
        let is_replaced =
            |name: &str| NOT_INHERITED.contains(&name) || TERMINAL.iter().any(|(n, _)| *n == name);
        variables.retain(|name, _| !is_replaced(name));
        Self { settings, home: core.home.clone(), variables }
    }

    pub fn profiles(&self) -> Vec<Profile> {
        Profile::all(&self.settings, user_shell(&self.variables))
    }

    pub fn filtered(&self, profile: Option<&Profile>) -> Filtered {
        let for_profile = profile.iter().flat_map(|profile| &profile.allow);
        AllowList::with(self.settings.environment.allow.iter().chain(for_profile))
            .filter(self.variables.clone())
    }

    /// For `ssh`, whose configuration may run anything that the user's terminal can.
    pub fn unfiltered(self) -> Variables {
        self.variables
    }

    /// For a tool of the user's own that needs these variables too.
    pub fn filtered_with(&self, names: &[&str]) -> Variables {
        let mut env = self.filtered(None).passed;
        env.extend(
            self.variables.clone().into_iter().filter(|(name, _)| names.contains(&name.as_str())),
        );
        env
    }

    /// What a session gets: the allowed variables, a terminal, a locale, and the way to `berth`.
    pub fn for_session(&self, profile: Option<&Profile>) -> Filtered {
        let mut filtered = self.filtered(profile);
        let env = &mut filtered.passed;
        env.extend(TERMINAL.map(|(name, value)| (name.to_owned(), value.to_owned())));
        env.extend(
            self.home.variable().map(|home| (Home::VARIABLE.into(), home.to_string_lossy().into())),
        );
        if cfg!(unix)
            && ["LC_ALL", "LC_CTYPE", "LANG"]
                .iter()
                .all(|name| environment::get(env, name).is_none())
        {
            let locale = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };
            env.insert("LANG".to_owned(), locale.to_owned());
        }
        let path =
            joined(folders(environment::get(env, "PATH")).chain([self.home.current_binaries()]));
        env.extend(path.map(|path| ("PATH".to_owned(), path)));
        filtered
    }

    /// Git runs the repository's hooks, so it gets no more than a session does.
    pub fn git(&self) -> Git {
        let timeout = Duration::from_secs(self.settings.git.timeout_seconds.get().into());
        Git::new(self.filtered(None).passed, timeout, self.home.scratch())
    }
}

/// A caller in a terminal has chosen its order, and the login shell only adds to it. A launcher's
/// bare `PATH` has chosen nothing, and must not hide the user's own tools behind the system's.
fn merged_path(caller: Option<&str>, login: Option<&str>) -> Option<String> {
    let is_system = |folder: PathBuf| {
        let folder =
            folder.strip_prefix("/usr/local").or(folder.strip_prefix("/usr")).unwrap_or(&folder);
        let folder = folder.strip_prefix("/").unwrap_or(folder);
        ["bin", "sbin", "games", "snap/bin"].map(Path::new).contains(&folder)
    };
    let (first, second) =
        if folders(caller).all(is_system) { (login, caller) } else { (caller, login) };
    joined(folders(first).chain(folders(second)))
}

fn folders(path: Option<&str>) -> impl Iterator<Item = PathBuf> {
    path.into_iter().flat_map(split_paths)
}

/// Without repeats. `None` if a folder's name holds the separator.
fn joined(folders: impl Iterator<Item = PathBuf>) -> Option<String> {
    let mut seen = std::collections::HashSet::new();
    join_paths(folders.filter(|folder| seen.insert(folder.clone()))).ok()?.into_string().ok()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_chosen_path_leads_and_a_bare_one_follows() {
        let login = Some("/home/me/bin:/usr/bin");
        assert_eq!(
            merged_path(Some("/venv/bin:/usr/bin"), login).unwrap(),
            "/venv/bin:/usr/bin:/home/me/bin"
        );
        assert_eq!(
            merged_path(Some("/usr/bin:/bin"), login).unwrap(),
            "/home/me/bin:/usr/bin:/bin"
        );
    }
}
