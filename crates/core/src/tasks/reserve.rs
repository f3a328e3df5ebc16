//! A new task's record: choosing its name, branch and folder, and claiming them in the database.

use std::collections::HashSet;
use std::path::PathBuf;

use berth_protocol::Result;
use berth_protocol::api::{Event, Project, Task};
use rusqlite::Connection;

use super::Site;
use super::naming::Name;
use super::origin::{Branch, Origin};
use super::undo::is_taken;
use crate::Core;
use crate::store::worktrees::{self, Checkout};
use crate::store::{self, Stored, tasks as rows};

pub struct Wanted {
    pub task: String,
    pub root: PathBuf,
    pub name: Name,
    pub prompt: Option<String>,
    pub origin: Option<Origin>,
    /// The commit that is checked out, or for a task in place in a repository, nothing yet.
    pub history: Option<Option<String>>,
    pub ports_in_use: HashSet<u16>,
}

/// The intent, as the database holds it.
pub struct Reserved {
    pub task: String,
    pub project: Project,
    /// This task put the project on the list.
    pub is_new_project: bool,
    pub checkout: Option<Checkout>,
}

/// One transaction, so that tasks created at the same moment get different names and places.
pub fn reserve(db: &Connection, wanted: Wanted) -> Stored<Reserved> {
    let Wanted { task, root, name, prompt, origin, history, ports_in_use } = wanted;
    let (project, is_new_project) = store::projects::add(db, &root)?;
    let mut attempt = 0;
    let checkout = loop {
        attempt += 1;
        if !name.is_chosen && rows::is_name_taken(db, &project.id, &name.text(attempt))? {
            continue;
        }
        let Some(origin) = &origin else { break None };
        if let Some(checkout) = free_checkout(db, &project, origin, &name, attempt)? {
            break Some(checkout);
        }
    };
    rows::insert(db, &task, &project.id, &name.text(attempt), prompt.as_deref())?;
    rows::give_ports(db, &task, &ports_in_use)?;
    checkout.iter().try_for_each(|checkout| worktrees::insert(db, &task, &project.id, checkout))?;
    history.map_or(Ok(()), |tree| store::turns::begin_history(db, &task, tree.as_deref()))?;
    Ok(Reserved { task, project, is_new_project, checkout })
}

fn free_checkout(
    db: &Connection,
    project: &Project,
    origin: &Origin,
    name: &Name,
    attempt: usize,
) -> Stored<Option<Checkout>> {
    let free = match &origin.branch {
        Branch::New => origin.places.free(name, attempt)?,
        Branch::Local(own) | Branch::Following(own, _) => {
            origin.places.free_folder(name, attempt).map(|path| (path, own.clone()))
        }
    };
    let Some((path, branch)) = free else { return Ok(None) };
    // Whether a branch that the user has named is in use is for git to say.
    let claimed = if matches!(origin.branch, Branch::New) { &branch } else { "" };
    Ok((!worktrees::is_place_taken(db, &project.id, &path, claimed)?).then(|| Checkout {
        path,
        branch,
        base: origin.base.clone(),
        base_commit: origin.base_commit.clone(),
        branch_start: (!matches!(origin.branch, Branch::Local(_))).then(|| origin.commit.clone()),
        standing: Default::default(),
    }))
}

/// For a task that has waited, while something else may have taken its branch or its folder.
pub async fn free_place(core: &Core, site: &Site, branch: &Branch) -> Result<Option<Checkout>> {
    let Some(first) = site.checkout.clone().filter(|_| matches!(branch, Branch::New)) else {
        return Ok(site.checkout.clone());
    };
    let mut checkout = first.clone();
    for number in 2.. {
        let (id, project, place) =
            (site.task.id.clone(), site.project.id.clone(), checkout.clone());
        let claim =
            move |db: &_| Ok(number == 2 || worktrees::move_if_free(db, &id, &project, &place)?);
        if !is_taken(&site.git, &site.project, &checkout).await? && core.store.call(claim).await? {
            break;
        }
        checkout.branch = format!("{}-{number}", first.branch);
        checkout.path = format!("{}-{number}", first.path.display()).into();
    }
    Ok(Some(checkout))
}

pub async fn open(core: &Core, reserved: &Reserved) -> Result<Task> {
    let id = reserved.task.clone();
    let opened = core.store.insist(&core.closing, move |db| {
        rows::mark_open(db, &id).and_then(|()| rows::find(db, &id))
    });
    opened.await.inspect(|_| announce_changes(core, reserved))
}

pub fn announce_changes(core: &Core, reserved: &Reserved) {
    if reserved.is_new_project {
        core.announce(Event::ProjectsChanged);
    }
    core.announce(Event::TasksChanged);
}
