//! Creating a task: check all that can be checked, record the intent, then make the worktree and
//! start the session. A failure at any point takes everything back.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use berth_git::{Git, Repository};
use berth_process::blocking;
use berth_protocol::api::{CreateTask, CreatedTask, Event, Project, Session, StartSession, Task};
use berth_protocol::{Error, ErrorKind, Home, Result};
use rusqlite::Connection;
use tokio_util::sync::CancellationToken;

use super::naming::{Name, Places, project_folder};
use super::{checkout_of, remove_project_folder_if_empty, worktree};
use crate::agents::Context;
use crate::projects::{self, Located};
use crate::sessions::Plan;
use crate::store::tasks::{self as rows, Checkout};
use crate::store::{self, Stored};
use crate::{Caller, Core, ids, instance, locked, paths};

/// By task id, for as long as that task is being created.
#[derive(Default)]
pub struct Creations(Mutex<HashMap<String, CancellationToken>>);

impl Creations {
    pub fn cancel(&self, task: &str) {
        locked(&self.0).get(task).inspect(|creation| creation.cancel());
    }
}

/// The commit that a new branch starts from, and where it can go.
struct Branching {
    base: String,
    commit: String,
    places: Places,
}

/// The intent, as the database holds it.
struct Reserved {
    task: String,
    project: Project,
    /// This task put the project on the list.
    is_new_project: bool,
    checkout: Option<Checkout>,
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
    let CreateTask { folder, name, base, in_place, agent, prompt, argv, size } = request;
    let (id, name) = (ids::new('t'), Name::new(name.as_deref(), prompt.as_deref())?);
    let context = Context::new(core, caller).await?;
    let git = context.git();
    let Located { root, repository } = projects::locate(&git, &folder).await?;
    let start = StartSession {
        task: Some(id.clone()),
        agent,
        prompt: prompt.clone(),
        argv,
        size,
        ..Default::default()
    };
    let plan = Plan::new(&context, start).await?;
    if !plan.depends_on_folder() {
        plan.find_program(core, &root).await?;
    }
    let branching =
        branching(&context, repository.filter(|_| in_place != Some(true)), base).await?;

    instance::refuse_if_closing(core)?;
    let (_work, _turn) = (core.work.token(), core.queues.turn(&id).await);
    let reserved =
        core.store.call(move |db| reserve(db, id, &root, &name, prompt, branching)).await?;
    announce_changes(core, &reserved);
    let cancel = core.closing.child_token();
    locked(&core.creations.0).insert(reserved.task.clone(), cancel.clone());
    let built = build(core, &git, &cancel, &reserved, plan).await;
    locked(&core.creations.0).remove(&reserved.task);
    match built {
        Ok(session) => Ok(CreatedTask { task: open(core, &reserved).await?, session }),
        Err(Failure { mut error, leftover }) => {
            error.message.extend(
                leftover.iter().map(|why| format!("\nIts worktree was kept, because {why}")),
            );
            forget(core, &reserved, leftover).await.and(Err(error))
        }
    }
}

/// `None` if the task is to run in the project's own folder.
async fn branching(
    context: &Context,
    repository: Option<Repository>,
    base: Option<String>,
) -> Result<Option<Branching>> {
    let no_base = |base: &str, remedy| {
        Error::new(ErrorKind::NotFound, format!("there is no base `{base}` to start from"), remedy)
    };
    let Some(repository) = repository else {
        let remedy = "Leave out the base: this task runs in the folder itself, with no branch.";
        return base.map_or(Ok(None), |base| Err(no_base(&base, remedy)));
    };
    let (base, commit) = match base {
        Some(base) => match repository.commit(&base).await? {
            Some(commit) => (base, commit),
            None => return Err(no_base(&base, "Name a branch, tag or commit of this repository.")),
        },
        None => {
            let head = repository.head().await?;
            let Some(commit) = head.commit else { return Ok(None) };
            (head.branch.unwrap_or_else(|| commit.clone()), commit)
        }
    };
    let places = Places {
        folder: project_folder(&worktree_root(context).await?, repository.root()),
        prefix: context.settings.tasks.branch_prefix.clone(),
        branches: repository.local_branches().await?,
    };
    Ok(Some(Branching { base, commit, places }))
}

/// By its true name, which is the one that git records and that programs see.
async fn worktree_root(context: &Context) -> Result<PathBuf> {
    let chosen =
        context.settings.tasks.worktree_folder.as_deref().map(paths::absolute).transpose()?;
    let root = chosen.unwrap_or_else(|| context.home.worktrees());
    let created = root.clone();
    blocking(move || if created.is_dir() { Ok(()) } else { Home::create_private_folder(&created) })
        .await?;
    paths::real_folder(&root).await
}

/// One transaction, so that tasks created at the same moment get different names and places.
fn reserve(
    db: &Connection,
    task: String,
    root: &Path,
    name: &Name,
    prompt: Option<String>,
    branching: Option<Branching>,
) -> Stored<Reserved> {
    let (project, is_new_project) = store::projects::add(db, root)?;
    let mut attempt = 0;
    let checkout = loop {
        attempt += 1;
        if !name.is_chosen && rows::is_name_taken(db, &project.id, &name.text(attempt))? {
            continue;
        }
        let Some(Branching { base, commit, places }) = &branching else { break None };
        if let Some((path, branch)) = places.free(name, attempt)?
            && !rows::is_place_taken(db, &project.id, &path, &branch)?
        {
            break Some(Checkout { path, branch, base: base.clone(), base_commit: commit.clone() });
        }
    };
    rows::insert(db, &task, &project.id, &name.text(attempt), prompt.as_deref())?;
    if let Some(checkout) = &checkout {
        rows::insert_checkout(db, &task, &project.id, checkout)?;
    }
    Ok(Reserved { task, project, is_new_project, checkout })
}

async fn build(
    core: &Arc<Core>,
    git: &Git,
    cancel: &CancellationToken,
    reserved: &Reserved,
    plan: Plan,
) -> Result<Session, Failure> {
    let Reserved { project, checkout, .. } = reserved;
    let Some(checkout) = checkout else { return Ok(plan.launch(core, &project.path).await?) };
    let _turn =
        cancel.run_until_cancelled(core.queues.turn(&project.id)).await.ok_or_else(|| {
            Error::new(
                ErrorKind::Conflict,
                "creating the task was cancelled",
                "Try again when you want it.",
            )
        })?;
    let made = async {
        checkout.path.parent().map_or(Ok(()), Home::create_private_folder)?;
        worktree(&git.until(cancel.clone()), project, checkout)
            .create(&checkout.base_commit)
            .await?;
        plan.launch(core, &checkout.path).await
    };
    match made.await {
        Ok(session) => Ok(session),
        Err(error) => Err(Failure { error, leftover: abandon(git, project, checkout).await }),
    }
}

/// Returns why that was not possible.
async fn abandon(git: &Git, project: &Project, checkout: &Checkout) -> Option<String> {
    let abandoned = worktree(git, project, checkout).abandon(&checkout.base_commit).await;
    remove_project_folder_if_empty(checkout).await;
    abandoned.err().map(|error| format!("it could not be removed: {error}"))
}

async fn open(core: &Core, reserved: &Reserved) -> Result<Task> {
    let id = reserved.task.clone();
    let opened =
        core.store.call(move |db| rows::mark_open(db, &id).and_then(|()| rows::find(db, &id)));
    opened.await.inspect(|_| announce_changes(core, reserved))
}

/// A task that has left something on disk stays on record, as closed.
async fn forget(core: &Core, reserved: &Reserved, leftover: Option<String>) -> Result<()> {
    let (task, project) =
        (reserved.task.clone(), reserved.is_new_project.then(|| reserved.project.id.clone()));
    let forget = move |db: &Connection| {
        if leftover.is_some() {
            return rows::mark_closed(db, &task, leftover.as_deref());
        }
        rows::delete(db, &task)?;
        project.map_or(Ok(()), |project| store::projects::remove_if_unused(db, &project).map(drop))
    };
    core.store.call(forget).await.inspect(|()| announce_changes(core, reserved))
}

/// For a task that the last core was creating. Once it has a session an agent may be at work in
/// it, so it stays; before that, nothing in it is anybody's.
pub(super) async fn settle(core: &Arc<Core>, task: &Task) -> Result<()> {
    let _turn = core.queues.turn(&task.id).await;
    let (project, checkout) = checkout_of(core, task).await?;
    let reserved = Reserved { task: task.id.clone(), project, is_new_project: false, checkout };
    let id = task.id.clone();
    if core.store.call(move |db| store::sessions::any_in_task(db, &id)).await? {
        return open(core, &reserved).await.map(drop);
    }
    core.login.settled().await;
    let git = Context::without_waiting(core, &Caller::default()).await.git();
    let _project_turn = core.queues.turn(&reserved.project.id).await;
    let leftover = match &reserved.checkout {
        Some(checkout) => abandon(&git, &reserved.project, checkout).await,
        None => None,
    };
    forget(core, &reserved, leftover).await
}

fn announce_changes(core: &Core, reserved: &Reserved) {
    if reserved.is_new_project {
        core.announce(Event::ProjectsChanged);
    }
    core.announce(Event::TasksChanged);
}
