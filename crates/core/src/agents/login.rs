//! The login shell's environment. An app that a desktop launcher starts has a bare `PATH`, and
//! would not find what the user's terminal finds.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use berth_process::{Run, blocking, environment, user_shell};
use berth_protocol::api::{Event, LoginShell};
use berth_protocol::{Error, ErrorKind, Result, Variables};
use tokio::sync::watch;

use crate::Core;
use crate::settings;

/// Stands on both sides of the variables, since rc files print banners and farewells.
const MARK: &str = "berth-environment-7d1c";
/// A command that prints the environment, and what it puts after each variable. The `env` of macOS
/// 12 has no `-0`, and its `awk` cannot print a zero.
const LISTING: (&str, char) = match cfg!(target_os = "macos") {
    true => {
        (r#"/usr/bin/awk 'BEGIN { for (n in ENVIRON) printf "%s=%s\036", n, ENVIRON[n] }'"#, '\x1e')
    }
    false => ("/usr/bin/env -0", '\0'),
};
const BARE_PATH: &str = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin";
/// Who the user is. Every session needs these, whatever its caller has.
const IDENTITY: [&str; 4] = ["HOME", "USER", "LOGNAME", "SHELL"];
/// What else rc files go by. Nothing more of the core's environment is passed on, because that
/// came from whichever caller happened to start it.
const HINTS: [&str; 7] = [
    "LANG",
    "TMPDIR",
    "ZDOTDIR",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_RUNTIME_DIR",
    "SSH_AUTH_SOCK",
];

pub struct Capture {
    pub variables: Variables,
    pub shell: LoginShell,
}

#[derive(Default)]
struct State {
    latest: Option<Arc<Capture>>,
    is_reading: bool,
}

#[derive(Default)]
pub struct Login(watch::Sender<State>);

impl Login {
    /// Starts reading it again, unless that is under way.
    pub fn refresh(&self, core: &Arc<Core>) {
        if !self.0.send_if_modified(|state| !std::mem::replace(&mut state.is_reading, true)) {
            return;
        }
        let (work, core) = (core.work.clone(), core.clone());
        work.spawn(async move {
            let latest = Some(Arc::new(capture(&core).await));
            if core.login.0.send_replace(State { latest, is_reading: false }).latest.is_some() {
                core.announce(Event::SettingsChanged);
            }
        });
    }

    pub fn latest(&self) -> Option<Arc<Capture>> {
        self.0.borrow().latest.clone()
    }

    /// Waits for a reading that is under way.
    pub async fn settled(&self) -> Arc<Capture> {
        let mut states = self.0.subscribe();
        loop {
            let state = states.wait_for(|state| !state.is_reading && state.latest.is_some()).await;
            if let Some(capture) = state.ok().and_then(|state| state.latest.clone()) {
                return capture;
            }
        }
    }
}

/// No shell keeps the user's environment on Windows: the registry does.
async fn capture_logon(mut variables: Variables) -> Capture {
    let error = match blocking(berth_process::logon_environment).await {
        Ok(fresh) => {
            variables.extend(fresh);
            None
        }
        Err(cause) => Some(Error::new(
            ErrorKind::Launch,
            format!("Windows did not give your environment: {cause}"),
            "Run `berth env refresh`, or sign out and in again.",
        )),
    };
    Capture { shell: LoginShell { shell: user_shell(&variables).into(), error }, variables }
}

async fn capture(core: &Core) -> Capture {
    let own = environment::current();
    if cfg!(windows) {
        return capture_logon(own).await;
    }
    let shell = user_shell(&own);
    let pick = |names: &[&str]| -> Variables {
        own.iter()
            .filter(|(name, _)| names.contains(&name.as_str()))
            .map(|(n, v)| (n.clone(), v.clone()))
            .collect()
    };
    let (mut variables, hints) = (pick(&IDENTITY), pick(&HINTS));
    variables.extend([("SHELL".into(), shell.clone()), ("PATH".into(), BARE_PATH.into())]);
    let seed =
        variables.clone().into_iter().chain(hints.clone()).chain([("TERM".into(), "dumb".into())]);
    let error = match ask_shell(core, &shell, &seed.collect()).await {
        Ok(printed) => {
            variables
                .extend(printed.into_iter().filter(|(name, value)| hints.get(name) != Some(value)));
            None
        }
        Err(error) => Some(error),
    };
    Capture { variables, shell: LoginShell { shell: shell.into(), error } }
}

async fn ask_shell(core: &Core, shell: &str, env: &Variables) -> Result<Variables> {
    let seconds =
        settings::load(&core.home).await.unwrap_or_default().environment.login_timeout_seconds;
    let (program, home) = (PathBuf::from(shell), std::env::home_dir().filter(|home| home.is_dir()));
    let home = home.unwrap_or_else(|| "/".into());
    let (args, cwd) = blocking(move || (arguments(&program, &home), home)).await;
    let args = args.into_iter().map(Into::into).collect();
    let timeout = Duration::from_secs(seconds.get().into());
    let run =
        Run { program: shell, args, cwd: &cwd, env, input: b"", timeout, cancel: &core.closing };
    let finished = run.finish().await?;
    let failure = |what: String, remedy| {
        Error::new(ErrorKind::Launch, format!("your login shell, {shell}, {what}"), remedy)
    };
    if finished.outcome.timed_out {
        let remedy = "Speed up its start-up files, or raise `environment.login_timeout_seconds`; then run `berth env refresh`.";
        return Err(failure(format!("timed out after {seconds} s"), remedy));
    }
    parse(&String::from_utf8_lossy(&finished.stdout)).ok_or_else(|| {
        let remedy = "Check that its start-up files neither exit nor `exec` when TERM is `dumb`; then run `berth env refresh`.";
        failure(format!("{} before it printed its environment", finished.outcome), remedy)
    })
}

/// Interactive as well as login, because that is where version managers set themselves up.
fn arguments(shell: &Path, home: &Path) -> Vec<String> {
    let mut script = format!("/bin/echo {MARK}; {}; /bin/echo {MARK}", LISTING.0);
    let name = shell.file_name().unwrap_or_default();
    if name == "bash" && !bash_profile_reads_bashrc(home) {
        script.insert_str(0, "[ -r ~/.bashrc ] && . ~/.bashrc; ");
    }
    // The C shells take `-l` only on its own.
    let flags: &[&str] =
        if name == "csh" || name == "tcsh" { &["-i", "-c"] } else { &["-l", "-i", "-c"] };
    flags.iter().map(|&flag| flag.to_owned()).chain([script]).collect()
}

/// A login bash skips `.bashrc`, which a Linux terminal's bash reads, unless its profile asks.
fn bash_profile_reads_bashrc(home: &Path) -> bool {
    let mut profiles = [".bash_profile", ".bash_login", ".profile"].into_iter();
    let profile = profiles.find_map(|name| std::fs::read(home.join(name)).ok()).unwrap_or_default();
    let is_command = |line: &&str| !line.trim_start().starts_with('#');
    String::from_utf8_lossy(&profile)
        .lines()
        .filter(is_command)
        .any(|line| line.contains(".bashrc"))
}

fn parse(output: &str) -> Option<Variables> {
    let (listing, _) = output.split_once(&format!("{MARK}\n"))?.1.rsplit_once(MARK)?;
    let pairs = listing.split(LISTING.1).filter_map(|entry| entry.split_once('='));
    Some(pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect())
}
