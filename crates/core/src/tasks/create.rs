//! Creating a task: check all that can be checked, record the intent, then make the worktree and
//! start the session. A failure at any point takes everything back.

use std::path::Path;
use std::sync::Arc;

use berth_git::Start;
use berth_process::{blocking, tree};
use berth_protocol::api::{CreateTask, CreatedTask, Event, Session, StartSession, Task, TaskState};
use berth_protocol::{Error, ErrorKind, Home, Result};
use tokio_util::sync::CancellationToken;

use super::naming::Name;
use super::origin::{Branch, origin};
use super::reserve::{Reserved, Wanted, announce_changes, free_place, open, reserve};
use super::undo::{abandon, forget, is_taken};
use super::{Site, furnish, worktree};
use crate::agents::Context;
use crate::cancellations::Cancellable;
use crate::children::Birth;
use crate::projects::{self, Located};
use crate::sessions::{self, Plan};
use crate::store::launches::Request;
use crate::store::scripts::WaitingAgent;
use crate::{Caller, Core, ids, instance, launches, logging, paths, scripts, store, turns};

/// The first session, in case it starts at once and in case it has to wait.
struct Launch {
    plan: Plan,
    waiting: WaitingAgent,
}

struct Failure {
    error: Error,
    /// Why git could not undo its part.
    leftover: Option<String>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, leftover: None }
    }
}

pub async fn create(core: &Arc<Core>, caller: &Caller, request: CreateTask) -> Result<CreatedTask> {
    create_for(core, caller, request, None).await
}

pub async fn create_child(
    core: &Arc<Core>,
    caller: &Caller,
    request: CreateTask,
    birth: Birth,
) -> Result<CreatedTask> {
    create_for(core, caller, request, Some(birth)).await
}

async fn create_for(
    core: &Arc<Core>,
    caller: &Caller,
    request: CreateTask,
    birth: Option<Birth>,
) -> Result<CreatedTask> {
    let (request, fork) = with_fork(core, request).await?;
    let (id, name, context) =
        (ids::new('t'), name_for(&request)?, Context::new(core, caller).await?);
    let Located { root, repository } = projects::locate(&context.git(), &request.folder).await?;
    if request.in_place == Some(true) {
        refuse_linked_worktree(&request.folder, &root).await?;
    }
    let launch = Launch::new(&context, &id, &request, fork).await?;
    if !launch.plan.depends_on_folder() {
        launch.plan.find_program(core, &root).await?;
    }
    let origin = origin(&context, repository.as_ref(), &request).await?;
    if birth.is_some() && origin.is_none() {
        let message =
            "a child needs a worktree of its own, and this folder has no commit to start from";
        return Err(Error::new(
            ErrorKind::Conflict,
            message,
            "Make it a git repository, and commit.",
        ));
    }
    let history = match (&origin, &repository) {
        (Some(origin), Some(repository)) => {
            Some(Some(repository.place().tree_of(&origin.commit).await?))
        }
        _ => berth_git::git_folder(&root).map(|_| None),
    };
    let branch = origin.as_ref().map_or(Branch::New, |origin| origin.branch.clone());

    instance::refuse_if_closing(core)?;
    let (_work, _turn) = (core.work.token(), core.queues.turn(&id).await);
    let (cancellable, ports_in_use) =
        (Cancellable::new(core, &id), blocking(tree::ports_in_use).await);
    let wanted =
        Wanted { task: id, root, name, prompt: request.prompt, origin, history, ports_in_use };
    let (settings, is_short) = (core.settings.get(), launches::shortage(core, 0).await.is_some());
    let queued = Request::Task { branch: branch.clone(), agent: Box::new(launch.waiting.clone()) };
    let reserve_or_queue = move |db: &_| {
        let reserved = reserve(db, wanted)?;
        birth.iter().try_for_each(|birth| birth.record(db, &reserved.task))?;
        let must_wait = is_short || launches::is_crowded(db, &settings.limits, &reserved.task)?;
        must_wait.then(|| store::launches::insert(db, &reserved.task, &queued)).transpose()?;
        Ok((store::tasks::find(db, &reserved.task)?, reserved))
    };
    let (task, reserved) = core.store.call(reserve_or_queue).await?;
    announce_changes(core, &reserved);
    if task.state == TaskState::Queued {
        launches::note_queued(core, caller, &task.id);
        return Ok(CreatedTask { task, session: None });
    }
    let built = build(core, caller, &cancellable.token, &reserved, &branch, launch).await;
    let (task, session) = conclude(core, caller, &reserved, built).await?;
    Ok(CreatedTask { task, session: Some(session) })
}

/// With the task's turn. After a failure it is queued again, and halted, so its prompt is not lost.
pub async fn create_queued(
    core: &Arc<Core>,
    caller: &Caller,
    id: &str,
    branch: Branch,
    waiting: WaitingAgent,
) -> Result<Session> {
    let cancellable = Cancellable::new(core, id);
    core.announce(Event::TasksChanged);
    let site = Site::of(core, caller, id).await?;
    let checkout = free_place(core, &site, &branch).await.unwrap_or(site.checkout.clone());
    let reserved =
        Reserved { task: id.to_owned(), project: site.project, is_new_project: false, checkout };
    let built = async {
        let launch = Launch::of(&Context::new(core, caller).await?, waiting).await?;
        build(core, caller, &cancellable.token, &reserved, &branch, launch).await
    };
    conclude(core, caller, &reserved, built.await).await.map(|(_, session)| session)
}

async fn conclude(
    core: &Core,
    caller: &Caller,
    reserved: &Reserved,
    built: Result<Session, Failure>,
) -> Result<(Task, Session)> {
    match built {
        Ok(session) => {
            let task = open(core, reserved).await?;
            if task.setup.as_ref().is_some_and(|setup| setup.agent_waits) {
                scripts::follow_setup(core, caller, &task.id, &session.id);
            }
            Ok((task, session))
        }
        Err(Failure { mut error, leftover }) => {
            error.message.extend(
                leftover.iter().map(|why| format!("\nIts worktree was kept, because {why}")),
            );
            let halted = format!("it could not be started: {}", error.message);
            forget(core, reserved, leftover, Some(halted)).await.and(Err(error))
        }
    }
}

fn name_for(CreateTask { name, prompt, branch, pull_request, .. }: &CreateTask) -> Result<Name> {
    match branch.clone().or(pull_request.map(|number| format!("PR {number}"))) {
        Some(subject) if name.is_none() => Ok(Name::of_subject(&subject)),
        _ => Name::new(name.as_deref(), prompt.as_deref()),
    }
}

impl Launch {
    async fn new(
        context: &Context,
        task: &str,
        request: &CreateTask,
        fork: Option<String>,
    ) -> Result<Self> {
        let CreateTask { agent, prompt, argv, size, options, .. } = request.clone();
        let start = StartSession {
            task: Some(task.to_owned()),
            agent,
            prompt,
            argv,
            size,
            options,
            ..Default::default()
        };
        Self::of(context, WaitingAgent { start, fork }).await
    }

    async fn of(context: &Context, waiting: WaitingAgent) -> Result<Self> {
        Ok(Self { plan: Plan::for_waiting(context, &waiting).await?, waiting })
    }
}

/// Fills in what a fork takes from its session, and gives its conversation.
async fn with_fork(core: &Core, request: CreateTask) -> Result<(CreateTask, Option<String>)> {
    let Some(wanted) = &request.fork else { return Ok((request, None)) };
    let source = sessions::find_to_reopen(core, wanted).await?;
    let conversation = Some(sessions::conversation_of(&source)?);
    let task = match &source.task {
        Some(task) => Some(super::find(core, task).await?),
        None => None,
    };
    // The worktree of a closed task may be gone, and its branch is still there.
    let (folder, base) = match task.filter(|task| task.closed_at.is_some()) {
        Some(task) => (
            core.store.call(move |db| store::projects::get(db, &task.project)).await?.path,
            task.branch,
        ),
        None => (source.cwd, None),
    };
    let (agent, argv) =
        (source.agent, Some([source.argv, request.argv.unwrap_or_default()].concat()));
    Ok((CreateTask { folder, base: request.base.or(base), agent, argv, ..request }, conversation))
}

async fn refuse_linked_worktree(folder: &Path, root: &Path) -> Result<()> {
    if paths::real_folder(folder).await?.starts_with(root) {
        return Ok(());
    }
    let (folder, root) = (folder.display(), root.display());
    let message = format!("{folder} is a linked worktree, and the project's own folder is {root}");
    Err(Error::new(ErrorKind::Invalid, message, "Name that folder, or use `berth run --cwd`."))
}

async fn build(
    core: &Arc<Core>,
    caller: &Caller,
    cancel: &CancellationToken,
    reserved: &Reserved,
    branch: &Branch,
    launch: Launch,
) -> Result<Session, Failure> {
    let (Reserved { project, checkout, .. }, site) =
        (reserved, Site::of(core, caller, &reserved.task).await?);
    let Some(checkout) = checkout else {
        take_first_snapshot(core, site).await;
        return Ok(launch.plan.launch(core, &project.path).await?);
    };
    let cancelled = || {
        Error::new(
            ErrorKind::Conflict,
            "creating the task was cancelled",
            "Try again when you want it.",
        )
    };
    let _turn =
        cancel.run_until_cancelled(core.queues.turn(&project.id)).await.ok_or_else(cancelled)?;
    let git = site.git.until(cancel.clone());
    if is_taken(&git, project, checkout).await? {
        let message =
            format!("something else has just made the branch `{}` or its folder", checkout.branch);
        return Err(Error::new(ErrorKind::Conflict, message, "Try again, for another name.").into());
    }
    let made = async {
        checkout
            .path
            .parent()
            .filter(|folder| !folder.exists())
            .map_or(Ok(()), Home::create_private_folder)?;
        let worktree = worktree(&git, project, checkout);
        let start = match (branch, &checkout.branch_start) {
            (Branch::Following(_, remote), _) => Start::NewBranch(remote),
            (_, Some(commit)) => Start::NewBranch(commit),
            (_, None) => Start::ExistingBranch,
        };
        worktree.create(start).await?;
        let notes = furnish(worktree).await;
        if cancel.is_cancelled() {
            Err(cancelled())
        } else {
            start_first_session(core, &site, launch, notes).await
        }
    };
    match made.await {
        Ok(session) => Ok(session),
        Err(error) => {
            Err(Failure { error, leftover: abandon(&core.home, &site.git, reserved).await })
        }
    }
}

/// Of what the user had in the folder. The agent waits for it no longer than for any other.
async fn take_first_snapshot(core: &Core, site: Site) {
    let (done, taken) = tokio::sync::oneshot::channel::<()>();
    core.beside("taking a snapshot", |core| async move {
        turns::catch_up(&core, &site).await.map(|_| drop(done))
    });
    drop(tokio::time::timeout(turns::SNAPSHOT_WAIT, taken).await);
}

async fn start_first_session(
    core: &Arc<Core>,
    site: &Site,
    launch: Launch,
    mut notes: Vec<String>,
) -> Result<Session> {
    let session = match scripts::set_up(core, site, launch.waiting, &mut notes).await? {
        Some(setup) => setup,
        None => launch.plan.launch(core, &site.task.worktree).await?,
    };
    if !notes.is_empty() {
        let id = site.task.id.clone();
        logging::failure(
            "recording notes",
            core.store.call(move |db| store::tasks::set_notes(db, &id, &notes)).await,
        );
    }
    Ok(session)
}
