//! From a request to a running host.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use berth_process::environment::{self, Filtered};
use berth_process::{LaunchError, blocking, check_folder, detach, find_program};
use berth_protocol::api::{Session, SessionStatus, SessionView, StartSession};
use berth_protocol::host::{self, Launch, SESSION_VARIABLE, Started};
use berth_protocol::{Error, ErrorKind, Home, Result, Size, Variables, local};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};
use tokio::time::timeout;

use super::follow::Follower;
use super::opening::{Conversation, Opening};
use crate::agents::{self, Context, PORT_VARIABLES, PROMPT_VARIABLE, Profile, TASK_VARIABLE};
use crate::store::scripts::WaitingAgent;
use crate::store::sessions::{self as rows, NewSession};
use crate::{Core, builds, ids, instance, logging, paths, settings, window};

/// Linux takes 128 KiB in one argument, and Windows 32 KiB in a whole command line.
const MAX_PROMPT: usize = if cfg!(windows) { 24 << 10 } else { 120 << 10 };
/// A host starts in milliseconds.
const START_LIMIT: Duration = Duration::from_secs(30);

/// A session that has been checked and is ready to start, once it has a folder.
pub struct Plan {
    row: NewSession,
    /// The program and its options.
    command: Vec<String>,
    opening: Opening,
    env: Variables,
    size: Size,
    spare: Vec<String>,
    install: Option<String>,
}

impl Plan {
    /// The request's `task` must be an exact id.
    pub async fn new(
        context: &Context,
        request: StartSession,
        conversation: Conversation,
    ) -> Result<Self> {
        let prompt = checked_prompt(request.prompt)?;
        let (argv, given) = (request.argv.unwrap_or_default(), checked_variables(request.env)?);
        let agent = match request.agent {
            None if argv.is_empty() => {
                Some(agents::default_agent(context, prompt.is_some()).await?)
            }
            named => named,
        };
        let profiles = context.profiles();
        let profile = agent.as_ref().map(|name| Profile::find(&profiles, name)).transpose()?;
        let mut options = request.options.unwrap_or_default();
        // ACP has no settled way to fork.
        let is_fork = matches!(conversation, Conversation::Fork { .. });
        options.view = options.view.or(is_fork.then_some(SessionView::Terminal));
        let options = agents::options::resolve(profile, options, &context.settings)?;
        let install = profile.and_then(|it| it.install_for(options.view.unwrap_or_default()));
        let opening = Opening::new(profile, prompt.clone(), conversation, options.clone())?;
        let command = opening.command(profile, &argv);

        let Filtered { passed: mut env, mut withheld } = context.for_session(profile);
        withheld.retain(|name| !given.contains_key(name));
        let row = NewSession {
            id: ids::new('s'),
            task: request.task,
            name: profile.map_or_else(|| program_name(&command), |profile| profile.label.clone()),
            agent,
            argv,
            cwd: String::new(),
            timeout_ms: request.timeout_ms,
            given: given.keys().cloned().collect(),
            withheld,
            position: None,
            build: builds::own(),
            options,
        };
        env.extend(prompt.map(|prompt| (PROMPT_VARIABLE.to_owned(), prompt)));
        env.extend(given);
        env.extend(row.task.clone().map(|task| (TASK_VARIABLE.to_owned(), task)));
        env.insert(SESSION_VARIABLE.to_owned(), row.id.clone());
        let (size, spare) =
            (request.size.unwrap_or_default().checked()?, settings::spare(&context.settings));
        Ok(Self { row, command, opening, env, size, spare, install })
    }

    pub async fn for_waiting(
        context: &Context,
        WaitingAgent { start, fork }: &WaitingAgent,
    ) -> Result<Self> {
        let conversation = fork.clone().map_or(Conversation::New, |id| Conversation::Fork { id });
        Self::new(context, start.clone(), conversation).await
    }

    pub fn named(mut self, name: &str) -> Self {
        name.clone_into(&mut self.row.name);
        self
    }

    pub fn in_place_of(mut self, old: &Session) -> Self {
        (self.row.name, self.row.position) = (old.name.clone(), Some(old.position));
        // It was lost before it had a conversation, so a restart is the only way on for its queue.
        let is_lost =
            old.status == SessionStatus::Interrupted && old.activity.conversation.is_none();
        self.opening.takes_over = is_lost.then(|| old.id.clone());
        self
    }

    /// A program such as `./run.sh` can be looked for only in the folder where it is to run.
    pub fn depends_on_folder(&self) -> bool {
        let program = Path::new(self.program());
        program.is_relative() && program.components().count() > 1
    }

    pub async fn find_program(&self, core: &Core, cwd: &Path) -> Result<PathBuf> {
        let (name, env, cwd) = (self.program().to_owned(), self.env.clone(), cwd.to_owned());
        let found =
            blocking(move || check_folder(&cwd).and_then(|()| find_program(&name, &env, &cwd)));
        found.await.map_err(|error| self.explain(core, error))
    }

    fn program(&self) -> &str {
        self.command.first().map_or("", String::as_str)
    }

    /// Not finding a program says little when the user's own `PATH` could not be read.
    fn explain(&self, core: &Core, error: LaunchError) -> Error {
        let is_missing = matches!(error, LaunchError::NoProgram(_));
        let mut error = Error::from(error);
        match (core.login.latest().and_then(|login| login.shell.error.clone()), &self.install) {
            (Some(login), _) if is_missing => {
                error.message = format!("{}, perhaps because {}", error.message, login.message);
                error.remedy = login.remedy;
            }
            (None, Some(install)) if is_missing => {
                error.remedy = format!(
                    "Install it with `{install}`, then use Check again under Agents, or `berth env refresh`."
                );
            }
            _ => {}
        }
        error
    }

    async fn add_ports(&mut self, core: &Core) -> Result<()> {
        let Some(id) = self.row.task.clone() else { return Ok(()) };
        let task = core.store.call(move |db| crate::store::tasks::get(db, &id)).await?;
        let ports = task.and_then(|task| task.ports).into_iter().flat_map(<[u16; 2]>::from);
        self.env.extend(
            PORT_VARIABLES
                .into_iter()
                .zip(ports)
                .map(|(name, port)| (name.to_owned(), port.to_string())),
        );
        Ok(())
    }

    /// Returns the bridge's program.
    fn put_behind_bridge(&mut self, core: &Core, agent: &Path) -> Result<PathBuf> {
        let charter = self.opening.charter(core, core.home.session(&self.row.id)?, &self.env)?;
        self.env.insert(berth_acp::CHARTER_VARIABLE.to_owned(), charter);
        self.env.extend(
            berth_protocol::clock::inherited()
                .map(|(name, value)| (name.into(), value.to_string_lossy().into())),
        );
        let bridge = ["berth", "acp", "--", &paths::text(agent)?].map(str::to_owned);
        self.command.splice(..self.command.len().min(1), bridge);
        Ok(builds::own_program("berth"))
    }

    /// After a failure there is no row, folder or process.
    pub async fn launch(mut self, core: &Arc<Core>, cwd: &Path) -> Result<Session> {
        let mut program = self.find_program(core, cwd).await?;
        self.row.cwd = paths::text(cwd)?;
        self.env.entry("PWD".to_owned()).or_insert(self.row.cwd.clone());
        self.add_ports(core).await?;
        if self.opening.is_acp() {
            program = self.put_behind_bridge(core, &program)?;
        }
        let Self { row, command, opening, env, size, spare, .. } = self;
        let (id, timeout_ms) = (row.id.clone(), row.timeout_ms);
        let (folder, palette) = (core.home.session(&id)?, window::palette(core).await?);
        let (home, session, place) = (core.home.clone(), folder.clone(), cwd.to_owned());
        let (opening, argv, env) =
            blocking(move || opening.wire(&home, &session, &place, command, env)).await;
        let watch = opening.screen_watch();
        let launch = Launch {
            folder,
            program,
            argv,
            cwd: cwd.to_owned(),
            env,
            size,
            palette,
            timeout_ms,
            spare,
            watch,
            on_pipes: opening.is_acp(),
        };

        let _work = core.work.token();
        let (settings, closing) = (core.settings.get(), instance::refuse_if_closing(core));
        let record = move |db: &_| {
            closing?;
            rows::insert(db, &row)?;
            opening.record(db, &row.id, settings)?;
            rows::get_even_if_starting(db, &row.id)
        };
        let session = match core.store.call(record).await {
            Ok(session) => session,
            Err(error) => return paths::delete(launch.folder.0).await.and(Err(error)),
        };
        let mut follower = Follower::new(core, &id, None)?;
        match start_host(&id, &launch).await {
            Ok(started) => {
                // The program runs, so this is no failure to take back. The follower tries again.
                logging::failure(
                    "recording a session's start",
                    follower.record_start(started).await,
                );

                tokio::spawn(follower.follow());
                Ok(Session { pid: Some(started.pid), host_pid: Some(started.host_pid), ..session })
            }
            Err(error) => follower.finish().await.and(Err(error)),
        }
    }
}

fn checked_prompt(prompt: Option<String>) -> Result<Option<String>> {
    match prompt.filter(|prompt| !prompt.trim().is_empty()) {
        Some(prompt) if prompt.len() > MAX_PROMPT => Err(Error::new(
            ErrorKind::Limit,
            format!(
                "the prompt has {} KiB, over the limit of {} KiB",
                prompt.len().div_ceil(1024),
                MAX_PROMPT >> 10
            ),
            "Put the text in a file, and ask the agent to read it.",
        )),
        prompt => Ok(prompt),
    }
}

fn checked_variables(given: Option<Variables>) -> Result<Variables> {
    let check = |(name, value): (String, String)| {
        if name.is_empty() || name.contains(['=', '\0']) {
            return Err(Error::new(
                ErrorKind::Invalid,
                format!("{name:?} cannot name a variable"),
                "Use NAME=VALUE.",
            ));
        }
        Ok((environment::canonical(&name), value))
    };
    given.into_iter().flatten().map(check).collect()
}

pub(super) fn program_name(command: &[String]) -> String {
    let name = command.first().and_then(|program| Path::new(program).file_name());
    name.unwrap_or_default().to_string_lossy().replace(char::is_control, " ")
}

async fn start_host(id: &str, launch: &Launch) -> Result<Started> {
    Home::create_private_folder(&launch.folder.0)?;
    let program = builds::own_program(host::PROGRAM);
    let failed = |cause| Error::from(LaunchError::Spawn { program: program.clone(), cause });
    let mut host = spawn_host(&program, id, launch).map_err(failed)?;
    let answer =
        timeout(START_LIMIT, hand_over(&mut host, launch)).await.unwrap_or_else(|e| Err(e.into()));
    if !matches!(answer, Ok(Ok(_))) {
        host.kill().await.map_err(failed)?;
    }
    answer.map_err(failed)?
}

fn spawn_host(program: &Path, id: &str, launch: &Launch) -> io::Result<Child> {
    let log = local::private_file().create(true).append(true).open(launch.folder.log())?;
    let mut command = Command::new(program);
    // The id tells hosts apart in a process list, and is how one on macOS knows its own orphans.
    command.env_clear().env(SESSION_VARIABLE, id);
    command.envs(berth_protocol::clock::inherited());
    command.envs(std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
    detach::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log))
}

async fn hand_over(host: &mut Child, launch: &Launch) -> io::Result<Result<Started>> {
    let (Some(mut input), Some(output)) = (host.stdin.take(), host.stdout.take()) else {
        return Err(io::ErrorKind::BrokenPipe.into());
    };
    input.write_all(&serde_json::to_vec(launch)?).await?;
    drop(input);
    let answer = BufReader::new(output).lines().next_line().await?;
    Ok(serde_json::from_str(&answer.ok_or_else(|| io::Error::other("it exited without a word"))?)?)
}
