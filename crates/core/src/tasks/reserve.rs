//! A new task's record: choosing its name, branch and folder, and claiming them in the database.

use std::path::{Path, PathBuf};

use berth_git::Repository;
use berth_process::blocking;
use berth_protocol::api::{Event, Project, Task};
use berth_protocol::{Error, ErrorKind, Home, Result};
use rusqlite::Connection;

use super::naming::{Name, Places, project_folder};
use crate::agents::Context;
use crate::store::tasks::{self as rows, Checkout};
use crate::store::{self, Stored};
use crate::{Core, paths};

/// The commit that a new branch starts from, and where it can go.
pub struct Branching {
    base: String,
    commit: String,
    places: Places,
}

/// The intent, as the database holds it.
pub struct Reserved {
    pub task: String,
    pub project: Project,
    /// This task put the project on the list.
    pub is_new_project: bool,
    pub checkout: Option<Checkout>,
}

/// `None` if the task is to run in the project's own folder.
pub async fn branching(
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
pub fn reserve(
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

pub async fn open(core: &Core, reserved: &Reserved) -> Result<Task> {
    let id = reserved.task.clone();
    let opened =
        core.store.call(move |db| rows::mark_open(db, &id).and_then(|()| rows::find(db, &id)));
    opened.await.inspect(|_| announce_changes(core, reserved))
}

pub fn announce_changes(core: &Core, reserved: &Reserved) {
    if reserved.is_new_project {
        core.announce(Event::ProjectsChanged);
    }
    core.announce(Event::TasksChanged);
}
