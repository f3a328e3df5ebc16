//! How an agent's session begins: its hooks, its conversation and its first prompt.

use std::path::Path;
use std::sync::Arc;

use berth_protocol::api::{AgentOptions, SessionView, Settings};
use berth_protocol::clock;
use berth_protocol::host::ScreenWatch;
use berth_protocol::{Error, ErrorKind, Home, Result, SessionFolder, Variables};
use rusqlite::Connection;

use super::bridge;
use crate::activity::{self, Machine, Sending};
use crate::agents::hooks::{self, Wiring};
use crate::agents::{Dialect, Profile, tools};
use crate::store::{Stored, prompts};
use crate::usage::Whereabouts;
use crate::{Core, budgets};

pub enum Conversation {
    New,
    /// It takes over from that session.
    Resume {
        id: String,
        session: String,
    },
    Fork {
        id: String,
    },
}

pub struct Opening {
    options: AgentOptions,
    whereabouts: Option<Whereabouts>,
    dialect: Option<Dialect>,
    /// Why it has no hooks.
    unhooked: Option<String>,
    conversation: Conversation,
    /// The arguments that name the conversation or give the prompt.
    ending: Vec<String>,
    prompt: Option<String>,
    is_prompt_queued: bool,
    is_launch_only: bool,
    /// The session whose queue it takes, though it resumes no conversation.
    pub takes_over: Option<String>,
}

impl Opening {
    pub fn new(
        profile: Option<&Profile>,
        prompt: Option<String>,
        conversation: Conversation,
        options: AgentOptions,
    ) -> Result<Self> {
        let is_acp = options.view == Some(SessionView::Agent);
        let dialect =
            profile.and_then(|profile| profile.dialect).or(is_acp.then_some(Dialect::Acp));
        let manners = if is_acp { Some(Dialect::Acp) } else { dialect }.map(Dialect::manners);
        let reopening = match &conversation {
            Conversation::New => None,
            Conversation::Resume { id, .. } => Some((id, manners.map(|manners| &manners.resume))),
            Conversation::Fork { id } => {
                Some((id, manners.and_then(|manners| manners.fork.as_ref())))
            }
        };
        let is_prompt_queued =
            is_acp || reopening.is_some() || manners.is_some_and(|it| it.queues_first_prompt);
        let ending = match (reopening, profile.zip(prompt.as_deref())) {
            (Some((id, Some(arguments))), _) => {
                arguments.iter().map(|word| word.replace("{id}", id)).collect()
            }
            (Some((_, None)), _) => return Err(cannot_reopen(profile)),
            (None, Some((profile, prompt))) if !is_prompt_queued => {
                profile.prompt_arguments(prompt)
            }
            (None, _) => Vec::new(),
        };
        let unhooked = profile
            .filter(|profile| profile.is_unhooked && !is_acp)
            .map(|_| "the settings say so".to_owned());
        let is_launch_only = profile.is_some_and(Profile::is_launch_only) && !is_acp;
        Ok(Self {
            options,
            whereabouts: None,
            dialect,
            unhooked,
            conversation,
            ending,
            prompt,
            is_prompt_queued,
            is_launch_only,
            takes_over: None,
        })
    }

    pub fn is_acp(&self) -> bool {
        self.options.view == Some(SessionView::Agent)
    }

    /// The program and its options.
    pub fn command(&self, profile: Option<&Profile>, added: &[String]) -> Vec<String> {
        let Some(profile) = profile else { return added.to_vec() };
        if self.is_acp() {
            let own = profile.acp_command.as_ref().filter(|_| profile.has_terminal);
            return [own.unwrap_or(&profile.command), added].concat();
        }
        let Some(manners) = self.dialect.map(Dialect::manners) else {
            return [&profile.command, added].concat();
        };
        let added = match self.conversation {
            Conversation::New => added.to_vec(),
            _ => manners.without_conversation(added),
        };
        let (program, own) = profile.command.split_at(profile.command.len().min(1));
        [program.to_vec(), manners.with_choices([own, &added].concat(), &self.options)].concat()
    }

    /// For the variable from which the bridge reads it.
    pub fn charter(&self, core: &Core, folder: SessionFolder, env: &Variables) -> Result<String> {
        let dialect = self.dialect.unwrap_or(Dialect::Acp);
        let charter =
            bridge::charter(core, folder, env, dialect, &self.options, &self.conversation)?;
        serde_json::to_string(&charter).map_err(Error::protocol)
    }

    /// Returns the whole command line and environment. It writes files.
    pub fn wire(
        mut self,
        home: &Home,
        session: &SessionFolder,
        cwd: &Path,
        mut command: Vec<String>,
        mut env: Variables,
    ) -> (Self, Vec<String>, Variables) {
        if let Some(dialect) = self.dialect.filter(|_| self.unhooked.is_none() && !self.is_acp()) {
            let tools = (self.options.delegates == Some(true))
                .then(|| tools::server(home, &env, dialect, false));
            let wiring = Wiring { home, session, cwd, command: &mut command, env: &mut env, tools };
            self.unhooked = hooks::install(dialect, wiring).err().map(|error| error.message);
        }
        self.whereabouts = self
            .dialect
            .filter(|_| self.is_acp())
            .map(|it| Whereabouts::of(it, &env, home, session));
        let is_fork = matches!(self.conversation, Conversation::Fork { .. });
        let placed = |word: String| {
            if is_fork && word == "{folder}" { cwd.to_string_lossy().into() } else { word }
        };
        command.extend(std::mem::take(&mut self.ending).into_iter().map(placed));
        (self, command, env)
    }

    pub fn screen_watch(&self) -> Option<ScreenWatch> {
        let manners = self.dialect.filter(|_| !self.is_acp())?.manners();
        Some(ScreenWatch {
            phrases: manners.dialogs.keys().cloned().collect(),
            input_marks: manners.input_marks.clone(),
        })
    }

    /// In the transaction that makes the session's row.
    pub fn record(self, db: &Connection, id: &str, settings: Arc<Settings>) -> Stored<()> {
        let is_acp = self.is_acp();
        let mut machine = Machine::new(self.dialect, self.unhooked, clock::now());
        (machine.is_acp, machine.whereabouts) = (is_acp, self.whereabouts);
        (machine.is_launch_only, machine.takes_over) = (self.is_launch_only, self.takes_over);
        if let Conversation::Resume { id, session } = self.conversation {
            machine.reopen(id);
            // Only once it runs, so that a launch that fails loses no prompt.
            machine.takes_over = Some(session);
        }
        if let Some(text) = self.prompt.filter(|_| self.dialect.is_some()) {
            budgets::hold_on(db, id, &settings.budgets)?
                .map_or(Ok(()), |hold| Err(budgets::refusal(&hold)))?;
            let prompt = prompts::insert(db, id, &text)?;
            if !self.is_prompt_queued {
                prompts::mark_sent(db, &prompt)?;
                machine.sending = Some(Sending::on_command_line(prompt, &text, clock::now()));
            }
        }
        activity::begin(db, id, machine, settings)
    }
}

fn cannot_reopen(profile: Option<&Profile>) -> Error {
    let label = profile.map_or("this program", |profile| &profile.label);
    let remedy = "Start a new task, and say in its prompt what the agent needs to know.";
    Error::new(ErrorKind::Invalid, format!("{label} cannot take a conversation there"), remedy)
}
