//! Projects.

use std::path::{Path, PathBuf};

use berth_git::{Git, Repository};
use berth_protocol::api::{Event, Project, ProjectFolder};
use berth_protocol::{Error, ErrorKind, Result};

use crate::agents::Context;
use crate::store::projects as rows;
use crate::{Caller, Core, paths};

/// A folder, as the project that it belongs to.
pub struct Located {
    pub root: PathBuf,
    pub repository: Option<Repository>,
}

pub async fn locate(git: &Git, folder: &Path) -> Result<Located> {
    let folder = paths::real_folder(folder).await?;
    let repository = Repository::find(git, &folder).await?;
    let root = repository.as_ref().map_or(folder, |repository| repository.root().to_owned());
    Ok(Located { root, repository })
}

pub async fn list(core: &Core) -> Result<Vec<Project>> {
    core.store.call(rows::list).await
}

pub async fn add(core: &Core, caller: &Caller, folder: &Path) -> Result<Project> {
    let root = locate(&Context::without_waiting(core, caller).await.git(), folder).await?.root;
    let (project, _) = core.store.call(move |db| rows::add(db, &root)).await?;
    core.announce(Event::ProjectsChanged);
    Ok(project)
}

pub async fn remove(core: &Core, wanted: String) -> Result<()> {
    let project = core.store.call(move |db| rows::find(db, &wanted)).await?;
    if !core.store.call(move |db| rows::remove_if_unused(db, &project.id)).await? {
        let message = format!("the project `{}` has open tasks", project.name);
        return Err(Error::new(ErrorKind::Conflict, message, "Close them first."));
    }
    core.announce(Event::ProjectsChanged);
    Ok(())
}

pub async fn inspect(core: &Core, caller: &Caller, wanted: String) -> Result<ProjectFolder> {
    let project = core.store.call(move |db| rows::find(db, &wanted)).await?;
    let git = Context::without_waiting(core, caller).await.git();
    let Some(repository) = locate(&git, &project.path).await?.repository else {
        return Ok(ProjectFolder::Plain);
    };
    let repository = repository.place();
    let head = repository.head().await?;
    if head.commit.is_none() {
        return Ok(ProjectFolder::NoCommits);
    }
    let branches = [repository.local_branches().await?, repository.remote_branches().await?];
    Ok(ProjectFolder::Repository { current: head.branch, branches: branches.concat() })
}
