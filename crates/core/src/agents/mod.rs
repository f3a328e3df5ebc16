//! What can be launched, and in which environment.

mod context;
mod dialect;
pub mod hooks;
mod login;
pub mod options;
mod profile;
pub mod tools;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use berth_process::{blocking, find_program};
use berth_protocol::api::{
    AcpProgram, Agent, Agents, Availability, Environment, LoginShell, SessionView,
};
use berth_protocol::{Error, ErrorKind, Home, Result};

pub use self::context::{Context, PORT_VARIABLES, PROMPT_VARIABLE, TASK_VARIABLE};
pub use self::dialect::{Dialect, Manners, ReadyBy};
pub use self::login::Login;
pub use self::profile::{BUILT_IN, Profile, SHELL};
use crate::{Caller, Core};

pub async fn list(core: &Core, caller: &Caller) -> Result<Agents> {
    let login_shell = core.login.settled().await.shell.clone();
    let context = Context::without_waiting(core, caller).await;
    let availability = |profile: &Profile, path| match (path, &login_shell.error) {
        _ if profile.needs_provider(&context.settings) => Availability::NeedsProvider,
        (Some(path), _) => Availability::Installed { path },
        (None, Some(error)) => Availability::Unknown { error: error.clone() },
        (None, None) => Availability::NotInstalled,
    };
    let agents: Vec<Agent> = installed(&context)
        .await
        .into_iter()
        .map(|(profile, [path, acp_path])| Agent {
            availability: availability(&profile, path),
            view: profile.view,
            has_terminal: profile.has_terminal,
            agent_view: profile.acp_command.as_ref().map(|_| AcpProgram {
                availability: availability(&profile, acp_path),
                install: profile.install_for(SessionView::Agent),
            }),
            built_in: Profile::is_built_in(&profile.name) || profile.name == SHELL,
            takes_prompt: !profile.prompt_args.is_empty(),
            launch_only: profile.is_launch_only(),
            forks: profile.dialect.is_some_and(|dialect| dialect.manners().fork.is_some()),
            name: profile.name,
            label: profile.label,
            install: profile.install,
        })
        .collect();
    let first =
        agents.iter().find(|agent| matches!(agent.availability, Availability::Installed { .. }));
    let default = context.settings.default_agent.clone().or(first.map(|agent| agent.name.clone()));
    Ok(Agents { agents, default: default.unwrap_or_else(|| SHELL.to_owned()), login_shell })
}

/// For a request that names neither an agent nor a command: the one from the settings, or else the
/// first that is installed if there is a prompt to give it, or else the shell.
pub async fn default_agent(context: &Context, has_prompt: bool) -> Result<String> {
    match (&context.settings.default_agent, has_prompt) {
        (Some(name), _) => return Ok(name.clone()),
        (None, false) => return Ok(SHELL.to_owned()),
        (None, true) => {}
    }
    let mut profiles = installed(context).await.into_iter();
    let is_ready =
        |it: &Profile| !it.prompt_args.is_empty() && !it.needs_provider(&context.settings);
    let usable = profiles.find(|(profile, [path, _])| path.is_some() && is_ready(profile));
    usable.map(|(profile, _)| profile.name).ok_or_else(|| {
        let remedy = "`berth agents` shows what was looked for, and how to install each. With a key or a local model, `berth provider add` is enough.";
        Error::new(ErrorKind::NotFound, "no agent was found to give the prompt to", remedy)
    })
}

/// Each with its program for a terminal, and for Agent view.
async fn installed(context: &Context) -> Vec<(Profile, [Option<PathBuf>; 2])> {
    let (profiles, env) = (context.profiles(), context.filtered(None).passed);
    let find = move |profile: Profile| {
        let commands = [Some(&profile.command), profile.acp_command.as_ref()];
        let paths = commands.map(|it| find_program(it?.first()?, &env, Path::new("/")).ok());
        (profile, paths)
    };
    blocking(move || profiles.into_iter().map(find).collect()).await
}

pub async fn environment(
    core: &Core,
    caller: &Caller,
    agent: Option<String>,
) -> Result<Environment> {
    let context = Context::new(core, caller).await?;
    let profiles = context.profiles();
    let filtered = context.filtered(agent.map(|name| Profile::find(&profiles, &name)).transpose()?);
    let login_shell = core.login.settled().await.shell.clone();
    Ok(Environment {
        passed: filtered.passed.into_keys().collect(),
        withheld: filtered.withheld,
        login_shell,
    })
}

pub async fn refresh_environment(core: &Arc<Core>) -> Result<LoginShell> {
    core.login.refresh(core);
    Ok(core.login.settled().await.shell.clone())
}

fn stable_berth(home: &Home) -> String {
    home.current_berth().to_string_lossy().into_owned()
}
