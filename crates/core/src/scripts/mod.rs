//! A repository's scripts. Each runs as a session, and only once the user has approved its text.

mod config;
mod setup;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use berth_process::blocking;
use berth_protocol::api::{
    ApproveScripts, Event, GetScripts, RunScript, Script, ScriptKind, Scripts, Session,
    SessionStatus, StartSession, TaskState,
};
use berth_protocol::{Error, ErrorKind, Result};

use self::config::Config;
pub use self::config::read_text;
pub use self::setup::{follow_setup, set_up, start_agent, wait_for_agent};
use crate::agents::Context;
use crate::sessions::{self, Conversation, Plan};
use crate::store::scripts as rows;
use crate::tasks::{self, Site};
use crate::{Caller, Core, paths, projects};

/// The scripts that hold for one folder.
pub struct Book {
    scripts: Scripts,
    timeout_seconds: u32,
}

/// Where a script is to run.
pub struct Stage<'a> {
    pub site: &'a Site,
    pub folder: &'a Path,
    /// Tells this folder from every other, for the names of databases and containers.
    pub name: &'a str,
}

impl Book {
    pub async fn read(core: &Core, folder: &Path, project: &Path) -> Result<Self> {
        let (folder, project): (PathBuf, PathBuf) = (folder.to_owned(), project.to_owned());
        let (key, root) = (paths::text(&project)?, project.clone());
        let Config { file, commands, timeout_seconds } =
            blocking(move || Config::read(&folder, &root)).await?;
        let judge = move |db: &_| {
            let script = |(kind, command): (_, String)| {
                Ok(Script {
                    kind,
                    is_approved: rows::is_approved(db, &key, kind, &command)?,
                    command,
                })
            };
            commands.into_iter().map(script).collect()
        };
        Ok(Self {
            scripts: Scripts { project, file, scripts: core.store.call(judge).await? },
            timeout_seconds,
        })
    }

    pub async fn of(core: &Core, site: &Site) -> Result<Self> {
        Self::read(core, &site.task.worktree, &site.project.path).await
    }

    pub fn get(&self, kind: ScriptKind) -> Option<&Script> {
        self.scripts.scripts.iter().find(|script| script.kind == kind)
    }

    /// The one way in which a script is started.
    pub async fn start(
        &self,
        core: &Arc<Core>,
        kind: ScriptKind,
        Stage { site, folder, name }: &Stage<'_>,
    ) -> Result<Session> {
        let (word, file) = (kind.as_str(), self.scripts.file.display());
        let command = match self.get(kind) {
            Some(Script { command, is_approved: true, .. }) => command,
            Some(_) => {
                let message = format!("the {word} script in {file} has not been approved");
                return Err(Error::new(
                    ErrorKind::Conflict,
                    message,
                    "Read it, then approve it in the window or with `berth script approve --task TASK`.",
                ));
            }
            None => {
                return Err(Error::new(
                    ErrorKind::NotFound,
                    format!("there is no {word} script"),
                    format!("Add one under `[scripts]` in {file}."),
                ));
            }
        };
        let is_run = kind == ScriptKind::Run;
        let port = site.task.ports.filter(|_| is_run).map(|(first, _)| ("PORT", first.to_string()));
        let given = [
            ("BERTH_PROJECT", paths::text(&site.project.path)?),
            ("BERTH_CHECKOUT", (*name).to_owned()),
        ];
        let (script, env) = (command.clone(), site.context.filtered(None).passed);
        let (argv, for_shell) =
            blocking(move || berth_process::script::command(script, &env)).await;
        let request = StartSession {
            task: (site.task.state != TaskState::Closed).then(|| site.task.id.clone()),
            argv: Some(argv),
            env: Some(
                given
                    .into_iter()
                    .chain(port)
                    .chain(for_shell)
                    .map(|(name, value)| (name.to_owned(), value))
                    .collect(),
            ),
            timeout_ms: (!is_run).then_some(u64::from(self.timeout_seconds) * 1000),
            ..Default::default()
        };
        let label = word[..1].to_uppercase() + &word[1..];
        let plan = Plan::new(&site.context, request, Conversation::New).await?.named(&label);
        // The outcome of an earlier run would stand beside this one's.
        for earlier in sessions_of(core, site, kind)
            .await?
            .iter()
            .filter(|it| it.status != SessionStatus::Running)
        {
            sessions::close(core, &earlier.id).await?;
        }
        let session = plan.launch(core, folder).await?;
        let id = session.id.clone();
        core.lookers.wake(&site.task.id);
        core.store.call(move |db| rows::mark_session(db, &id, kind)).await.map(|()| session)
    }
}

async fn sessions_of(core: &Core, site: &Site, kind: ScriptKind) -> Result<Vec<Session>> {
    let task = site.task.id.clone();
    core.store.call(move |db| rows::sessions_of(db, &task, kind)).await
}

impl<'a> Stage<'a> {
    pub fn of(site: &'a Site) -> Self {
        Self { site, folder: &site.task.worktree, name: &site.task.id }
    }
}

/// Waits for a script's end, and fails if it did.
pub async fn success(core: &Core, kind: ScriptKind, session: &str) -> Result<()> {
    let what = match sessions::wait(core, &Caller::default(), session).await? {
        Session { stopped: true, outcome, .. } if outcome.is_none_or(|it| !it.timed_out) => {
            "was stopped".to_owned()
        }
        Session { outcome: Some(outcome), .. } if outcome.succeeded() => return Ok(()),
        Session { outcome, .. } => {
            outcome.map_or("was interrupted".to_owned(), |it| it.to_string())
        }
    };
    let remedy =
        format!("Its output is in its tab, and in `berth capture {session} --scrollback`.");
    Err(Error::new(ErrorKind::Launch, format!("the {} script {what}", kind.as_str()), remedy))
}

pub async fn get(core: &Core, caller: &Caller, request: GetScripts) -> Result<Scripts> {
    let book = match (request.task, request.folder) {
        (Some(task), _) => Book::of(core, &Site::of(core, caller, &task).await?).await?,
        (None, Some(folder)) => {
            let root =
                projects::locate(&Context::without_waiting(core, caller).await.git(), &folder)
                    .await?
                    .root;
            Book::read(core, &root, &root).await?
        }
        (None, None) => {
            return Err(Error::new(
                ErrorKind::Invalid,
                "scripts belong to a folder",
                "Give a task or `folder`.",
            ));
        }
    };
    Ok(book.scripts)
}

pub async fn approve(
    core: &Core,
    ApproveScripts { project, scripts }: ApproveScripts,
) -> Result<()> {
    let project = paths::text(&project)?;
    let approve =
        move |db: &_| scripts.iter().try_for_each(|script| rows::approve(db, &project, script));
    core.store.call(approve).await.inspect(|()| core.announce(Event::TasksChanged))
}

pub async fn run(
    core: &Arc<Core>,
    caller: &Caller,
    RunScript { task, kind }: RunScript,
) -> Result<Session> {
    let _held = tasks::hold_open(core, Some(&task)).await?;
    let site = Site::with_login(core, caller, &task).await?;
    let is_at_it =
        |it: &Session| it.status == SessionStatus::Running && it.cwd == site.task.worktree;
    if let Some(running) = sessions_of(core, &site, kind).await?.into_iter().find(is_at_it) {
        return Ok(running);
    }
    let session = Book::of(core, &site).await?.start(core, kind, &Stage::of(&site)).await?;
    if kind == ScriptKind::Setup {
        setup::record_start(core, &site.task.id, &session.id).await?;
        follow_setup(core, caller, &site.task.id, &session.id);
    }
    Ok(session)
}

/// For a session of a script: as the script is now written, and with all that follows from it.
pub async fn restart(core: &Arc<Core>, caller: &Caller, old: &Session) -> Result<Option<Session>> {
    let id = old.id.clone();
    let Some((task, kind)) =
        old.task.clone().zip(core.store.call(move |db| rows::kind_of(db, &id)).await?)
    else {
        return Ok(None);
    };
    sessions::end(core, &old.id).await?;
    run(core, caller, RunScript { task, kind }).await.map(Some)
}

/// Runs the teardown script to its end. Returns a note if there is one that may not be run.
pub async fn tear_down(core: &Arc<Core>, site: &Site) -> Result<Option<String>> {
    let started = match Book::of(core, site).await {
        Ok(book) if book.get(ScriptKind::Teardown).is_none() => return Ok(None),
        Ok(book) => book.start(core, ScriptKind::Teardown, &Stage::of(site)).await,
        Err(error) => Err(error),
    };
    let session = match started {
        Ok(session) => session.id,
        Err(error) => return Ok(Some(format!("It was not torn down: {}.", error.message))),
    };
    success(core, ScriptKind::Teardown, &session).await.map_err(|error| Error {
        remedy: format!("{} Mend it, or close the task without teardown.", error.remedy),
        ..error
    })?;
    sessions::close(core, &session).await.map(|_| None)
}
