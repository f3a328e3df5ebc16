//! How to launch each kind of agent.

use berth_protocol::api::{AgentSettings, SessionView, Settings};
use berth_protocol::{Error, ErrorKind, Result};
use serde::Deserialize;

use super::Dialect;
use crate::builds;

pub const SHELL: &str = "shell";
pub const BUILT_IN: &str = "berth";
const PLACEHOLDER: &str = "{prompt}";

#[derive(Clone, Debug, Deserialize)]
pub struct Profile {
    pub name: String,
    pub label: String,
    /// The program and the arguments that it always gets.
    pub command: Vec<String>,
    /// Added last when there is a first prompt.
    pub prompt_args: Vec<String>,
    /// Words that it runs as a command of its own, even after `--`.
    #[serde(default)]
    subcommands: Vec<String>,
    pub allow: Vec<String>,
    pub install: Option<String>,
    /// Without one, Berth only launches it.
    pub dialect: Option<Dialect>,
    #[serde(default)]
    pub is_unhooked: bool,
    pub acp_command: Option<Vec<String>>,
    /// If that is not the agent's own program.
    acp_install: Option<String>,
    #[serde(default)]
    pub view: SessionView,
    #[serde(default = "yes")]
    pub has_terminal: bool,
}

fn yes() -> bool {
    true
}

impl Profile {
    /// The built-in agents, those from the settings, and last the shell.
    pub fn all(settings: &Settings, shell: String) -> Vec<Self> {
        let mut profiles = built_in();
        profiles.iter_mut().filter(|it| it.name == BUILT_IN).for_each(|it| it.complete(settings));
        let custom = |(name, agent): (&String, &AgentSettings)| {
            let model = profiles.iter().find(|profile| Some(&profile.name) == agent.like.as_ref());
            let (named, is_new) =
                (Self::named(name), name != SHELL && !profiles.iter().any(|p| p.name == *name));
            let copy = model.map(|model| Self {
                name: name.clone(),
                label: name.clone(),
                ..model.clone()
            });
            is_new.then(|| copy.unwrap_or(named))
        };
        let custom: Vec<_> = settings.agents.iter().filter_map(custom).collect();
        profiles.extend(custom);
        profiles.push(Self::shell(shell));
        for profile in &mut profiles {
            if let Some(changes) = settings.agents.get(&profile.name) {
                profile.change(changes);
            }
        }
        profiles
    }

    pub fn find<'a>(profiles: &'a [Self], name: &str) -> Result<&'a Self> {
        profiles.iter().find(|profile| profile.name == name).ok_or_else(|| {
            let known: Vec<&str> = profiles.iter().map(|profile| profile.name.as_str()).collect();
            let remedy =
                format!("Use one of {}, or add [agents.{name}] to config.toml.", known.join(", "));
            Error::new(ErrorKind::NotFound, format!("there is no agent `{name}`"), remedy)
        })
    }

    pub fn is_launch_only(&self) -> bool {
        self.dialect.is_none() && self.name != SHELL && self.has_terminal
    }

    pub fn install_for(&self, view: SessionView) -> Option<String> {
        self.acp_install.clone().filter(|_| view == SessionView::Agent).or(self.install.clone())
    }

    pub fn is_built_in(name: &str) -> bool {
        built_in().iter().any(|profile| profile.name == name)
    }

    /// The prompt is always one whole argument, or part of one. No shell reads it.
    pub fn prompt_arguments(&self, prompt: &str) -> Vec<String> {
        let prompt = self.unmistakable(prompt);
        self.prompt_args.iter().map(|arg| arg.replace(PLACEHOLDER, &prompt)).collect()
    }

    /// A space in front keeps a prompt from being read as an option or a subcommand.
    fn unmistakable(&self, prompt: &str) -> String {
        let is_option = prompt.starts_with('-') && !self.prompt_args.iter().any(|arg| arg == "--");
        let is_subcommand = self.subcommands.iter().any(|word| word == prompt);
        if is_option || is_subcommand { format!(" {prompt}") } else { prompt.to_owned() }
    }

    /// Berth's own agent is this very build, and needs the variables that its providers and servers name.
    fn complete(&mut self, settings: &Settings) {
        self.command =
            vec![builds::own_program("berth").to_string_lossy().into(), "agent".to_owned()];
        self.acp_command = Some(self.command.clone());
        let of_servers = settings.builtin.mcp.values().flat_map(|server| server.allow.clone());
        self.allow = berth_agent::key_variables(settings).into_iter().chain(of_servers).collect();
    }

    pub fn needs_provider(&self, settings: &Settings) -> bool {
        self.dialect == Some(Dialect::Berth) && settings.default_model().is_none()
    }

    fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            label: name.to_owned(),
            command: vec![name.to_owned()],
            prompt_args: vec![PLACEHOLDER.to_owned()],
            subcommands: Vec::new(),
            allow: Vec::new(),
            install: None,
            dialect: None,
            is_unhooked: false,
            acp_command: None,
            acp_install: None,
            view: SessionView::Terminal,
            has_terminal: true,
        }
    }

    fn shell(program: String) -> Self {
        // Terminals on macOS open login shells, and people keep their settings accordingly.
        let command =
            [program].into_iter().chain(cfg!(target_os = "macos").then(|| "-l".to_owned()));
        Self {
            label: "Shell".to_owned(),
            command: command.collect(),
            prompt_args: Vec::new(),
            ..Self::named(SHELL)
        }
    }

    fn change(&mut self, changes: &AgentSettings) {
        let AgentSettings { label, command, args, prompt_args, allow, install, hooks, .. } =
            changes;
        self.change_view(changes);
        self.is_unhooked = *hooks == Some(false);
        label
            .iter()
            .filter(|label| !label.trim().is_empty())
            .for_each(|label| self.label.clone_from(label));
        command.iter().for_each(|command| self.command.clone_from(command));
        prompt_args.iter().for_each(|prompt_args| self.prompt_args.clone_from(prompt_args));
        self.install = install.clone().or(self.install.take());
        self.command.extend_from_slice(args);
        self.allow.extend_from_slice(allow);
    }

    fn change_view(
        &mut self,
        AgentSettings { command, acp_command, view, like, .. }: &AgentSettings,
    ) {
        if let Some(acp_command) = acp_command.as_ref().filter(|_| self.name != SHELL) {
            (self.acp_command, self.acp_install) = (Some(acp_command.clone()), None);
            self.has_terminal &=
                command.is_some() || like.is_some() || Self::is_built_in(&self.name);
        }
        self.view = view.unwrap_or(if self.has_terminal { self.view } else { SessionView::Agent });
        if let Some(acp_command) = self.acp_command.as_ref().filter(|_| !self.has_terminal) {
            self.command.clone_from(acp_command);
        }
    }
}

fn built_in() -> Vec<Profile> {
    #[derive(Deserialize)]
    struct Document {
        agent: Vec<Profile>,
    }
    toml::from_str::<Document>(include_str!("built_in.toml")).expect("a test reads it too").agent
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(settings: &str, agent: &str, prompt: &str) -> Vec<String> {
        let profiles = Profile::all(&toml::from_str(settings).unwrap(), "sh".into());
        let profile = Profile::find(&profiles, agent).unwrap();
        [profile.command.clone(), profile.prompt_arguments(prompt)].concat()
    }

    #[test]
    fn each_agent_gets_its_prompt_as_it_expects() {
        assert_eq!(line("", "claude", "-x $(y)"), ["claude", "--", "-x $(y)"]);
        assert_eq!(line("", "claude", "update"), ["claude", "--", " update"]);
        assert_eq!(line("", "codex", "hi"), ["codex", "--no-daemon", "--", "hi"]);
        assert_eq!(line("", "gemini", "- a list"), ["gemini", "-i", " - a list"]);
        assert_eq!(line("", "opencode", "{prompt}"), ["opencode", "--prompt", "{prompt}"]);
    }

    #[test]
    fn settings_add_agents_and_change_built_in_ones() {
        let settings =
            "agents.claude.args = ['--model', 'opus']\nagents.mine.prompt_args = ['-m={prompt}']";
        assert_eq!(line(settings, "claude", "hi"), ["claude", "--model", "opus", "--", "hi"]);
        assert_eq!(line(settings, "mine", "hi"), ["mine", "-m=hi"]);
        assert_eq!(
            line("agents.work.like = 'codex'", "work", "hi"),
            ["codex", "--no-daemon", "--", "hi"]
        );
    }
}
