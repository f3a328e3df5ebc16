//! One open conversation, with all that stays the same from turn to turn.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use berth_process::environment;
use berth_protocol::api::{BuiltinMode, Settings};
use berth_protocol::{Error, ErrorKind, Result};
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use crate::acp::{Severity, View};
use crate::conversation::{Conversation, Entry, tokens_in};
use crate::permissions::{Need, Permissions};
use crate::provider::{Abilities, Tool};
use crate::tools::{self, Jobs, Launch, Servers, Shell};
use crate::{Setup, instructions};

pub struct Session {
    pub setup: Setup,
    pub view: View,
    /// With no link in it.
    pub folder: PathBuf,
    pub system: String,
    pub tools: Vec<Tool>,
    pub servers: Servers,
    pub jobs: Jobs,
    /// Locked for the length of a turn.
    pub conversation: Mutex<Conversation>,
    pub cancel: RefCell<CancellationToken>,
    pub choices: RefCell<Choices>,
    /// What the user has allowed for the rest of the session.
    pub granted: RefCell<HashSet<Need>>,
    /// What a server last said of a model, by their address and name.
    pub abilities: RefCell<Option<(String, Abilities)>>,
    /// To be told with the first turn.
    faults: RefCell<Vec<String>>,
}

#[derive(Clone)]
pub struct Choices {
    pub model: Option<String>,
    pub effort: Option<String>,
    pub mode: BuiltinMode,
}

impl Session {
    /// `given` are the client's own servers.
    pub async fn open(
        setup: Setup,
        view: View,
        mut conversation: Conversation,
        folder: &Path,
        given: Vec<Launch>,
    ) -> Result<Self> {
        let settings = setup.settings()?;
        let folder = dunce::canonicalize(folder).map_err(|cause| {
            let message = format!("could not open the folder {}: {cause}", folder.display());
            Error::new(ErrorKind::NotFound, message, "Name one that exists.")
        })?;
        let permissions = Permissions::new(&settings.builtin, settings.builtin.mode, &folder)?;
        let instructions = instructions::for_folder(&folder, &permissions);
        let (servers, offer) = Servers::start(launches(given, &folder, &settings), &folder).await;
        let system = instructions.text + &offer.instructions;
        let tools: Vec<Tool> = tools::built_in().into_iter().chain(offer.tools).collect();
        let size_of =
            |it: &Tool| tokens_in(&format!("{} {} {}", it.name, it.description, it.schema));
        conversation.history.fixed_tokens =
            tokens_in(&system) + tools.iter().map(size_of).sum::<u64>();
        conversation.history.close_calls()?;
        let (model, effort) = (settings.default_model(), settings.builtin.effort.clone());
        Ok(Self {
            jobs: jobs(view.clone(), conversation.history.entries()),
            setup,
            view,
            folder,
            system,
            tools,
            servers,
            conversation: conversation.into(),
            cancel: RefCell::default(),
            choices: Choices { model, effort, mode: settings.builtin.mode }.into(),
            granted: RefCell::default(),
            abilities: RefCell::default(),
            faults: [instructions.faults, offer.faults].concat().into(),
        })
    }

    /// For a session that was opened before there was any.
    pub fn choose_model(&self, name: &str, settings: &Settings) {
        if self.choices.borrow_mut().model.replace(name.to_owned()).is_none() {
            self.view.pickers(&self.choices.borrow(), settings);
        }
    }

    pub fn tell_faults(&self) {
        self.faults.take().iter().for_each(|fault| self.view.notice(Severity::Warning, fault));
    }

    /// Returns once its turn has ended, and all that it started.
    pub async fn close(&self) {
        self.cancel.borrow().cancel();
        let _idle = self.conversation.lock().await;
        tokio::join!(self.jobs.stop_all(), self.servers.close());
    }
}

/// Each gets what a command would, and what is named for it.
fn launches(given: Vec<Launch>, folder: &Path, settings: &Settings) -> Vec<Launch> {
    let is_free = |name: &String| given.iter().all(|it| it.name != *name);
    let own = settings.builtin.mcp.iter().filter(|(name, _)| is_free(name)).filter_map(
        |(name, server)| {
            let (program, args) = server.command.split_first()?;
            let mut env = environment::current();
            env.retain(|name, _| server.allow.iter().any(|it| environment::canonical(it) == *name));
            Some(Launch { name: name.clone(), program: program.clone(), args: args.to_vec(), env })
        },
    );
    let (own, common): (Vec<_>, _) = (own.collect(), Shell::new(folder.to_owned(), settings).env);
    let with_common =
        |it: Launch| Launch { env: common.clone().into_iter().chain(it.env).collect(), ..it };
    given.into_iter().chain(own).map(with_common).collect()
}

fn jobs(view: View, entries: &[Entry]) -> Jobs {
    let calls_in = |entry: &Entry| match entry {
        Entry::Step(step) => step.calls.len() as u32,
        _ => 0,
    };
    Jobs::new(entries.iter().map(calls_in).sum(), move |news, is_failure| {
        view.notice(if is_failure { Severity::Warning } else { Severity::Info }, news)
    })
}
