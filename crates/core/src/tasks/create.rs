//! Creating a task: check all that can be checked, record the intent, then make the worktree and
//! start the session. A failure at any point takes everything back.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use berth_git::Git;
use berth_protocol::api::{CreateTask, CreatedTask, Session, StartSession};
use berth_protocol::{Error, ErrorKind, Home, Result};
use tokio_util::sync::CancellationToken;

use super::naming::Name;
use super::reserve::{Reserved, announce_changes, branching, open, reserve};
use super::undo::{abandon, forget};
use super::worktree;
use crate::agents::Context;
use crate::projects::{self, Located};
use crate::sessions::{self, Conversation, Plan};
use crate::{Caller, Core, ids, instance, locked, paths};

/// By task id, for as long as that task is being created.
#[derive(Default)]
pub struct Creations(Mutex<HashMap<String, CancellationToken>>);

impl Creations {
    pub fn cancel(&self, task: &str) {
        locked(&self.0).get(task).inspect(|creation| creation.cancel());
    }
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
    let (request, conversation) = with_fork(core, request).await?;
    let CreateTask { folder, name, base, in_place, agent, prompt, argv, size, .. } = request;
    let (id, name) = (ids::new('t'), Name::new(name.as_deref(), prompt.as_deref())?);
    let context = Context::new(core, caller).await?;
    let git = context.git();
    let Located { root, repository } = projects::locate(&git, &folder).await?;
    if in_place == Some(true) {
        refuse_linked_worktree(&folder, &root).await?;
    }
    let start = StartSession {
        task: Some(id.clone()),
        agent,
        prompt: prompt.clone(),
        argv,
        size,
        ..Default::default()
    };
    let plan = Plan::new(&context, start, conversation).await?;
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

/// Fills in what a fork takes from its session.
async fn with_fork(core: &Core, request: CreateTask) -> Result<(CreateTask, Conversation)> {
    let Some(wanted) = &request.fork else { return Ok((request, Conversation::New)) };
    let source = sessions::find(core, wanted).await?;
    let conversation = Conversation::Fork { id: sessions::conversation_of(&source)? };
    let task = match &source.task {
        Some(task) => Some(super::find(core, task).await?),
        None => None,
    };
    // The worktree of a closed task may be gone, and its branch is still there.
    let (folder, base) = match task.filter(|task| task.closed_at.is_some()) {
        Some(task) => (super::checkout_of(core, &task).await?.0.path, task.branch),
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
    let cancellable = git.until(cancel.clone());
    let worktree = worktree(&cancellable, project, checkout);
    if worktree.is_taken().await.map_err(Error::from)? {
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
        worktree.create(&checkout.base_commit).await?;
        plan.launch(core, &checkout.path).await
    };
    match made.await {
        Ok(session) => Ok(session),
        Err(error) => Err(Failure { error, leftover: abandon(git, project, checkout).await }),
    }
}
