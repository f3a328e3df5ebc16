//! A task with all that is needed to run git for it.

use std::path::Path;

use berth_git::{Git, Place, Worktree};
use berth_process::blocking;
use berth_protocol::api::{Damage, Project, Task, TaskState};
use berth_protocol::{Error, ErrorKind, Result};

use crate::agents::Context;
use crate::store::landings::{self, Move};
use crate::store::worktrees::Checkout;
use crate::{Caller, Core, store};

pub struct Site {
    pub task: Task,
    pub project: Project,
    /// `None` for a task in its project's own folder.
    pub checkout: Option<Checkout>,
    /// False in a plain folder.
    pub has_history: bool,
    pub context: Context,
    pub git: Git,
    landed: Option<Move>,
    /// Of its landings, also those that were undone.
    pub moves: Vec<Move>,
}

/// The branch that a task would land on.
pub struct Base {
    pub branch: String,
    pub tip: String,
}

impl Site {
    pub async fn of(core: &Core, caller: &Caller, wanted: &str) -> Result<Self> {
        // With nobody's environment to go by, only the login shell's tells where git is.
        if caller.env.is_empty() {
            core.login.settled().await;
        }
        let (context, wanted) = (Context::without_waiting(core, caller).await, wanted.to_owned());
        let read = move |db: &_| {
            let task = store::tasks::find(db, &wanted)?;
            Ok(Self {
                project: store::projects::get(db, &task.project)?,
                checkout: store::worktrees::get(db, &task.id)?,
                has_history: store::turns::has_history(db, &task.id)?,
                landed: landings::last_move(db, &task.id)?,
                moves: landings::moves(db, &task.id)?,
                git: context.git(),
                context,
                task,
            })
        };
        core.store.call(read).await
    }

    /// For what runs the user's hooks or credential helpers, which need their own `PATH`.
    pub async fn with_login(core: &Core, caller: &Caller, wanted: &str) -> Result<Self> {
        core.login.settled().await;
        Self::of(core, caller, wanted).await
    }

    /// For objects and refs, which outlast the worktree.
    pub fn repository(&self) -> Result<Place> {
        if self.has_history {
            return Ok(Place::new(&self.git, &self.project.path));
        }
        let message =
            format!("{} was no git repository when the task began", self.project.path.display());
        Err(Error::new(ErrorKind::Invalid, message, "Run `git init` there, and start a new task."))
    }

    /// Refuses unless it is there.
    pub async fn folder(&self) -> Result<&Path> {
        let (state, remedy) = match self.task.state {
            TaskState::Queued if self.checkout.is_some() => {
                ("queued", "`berth task start` starts it now.")
            }
            TaskState::Creating if self.checkout.is_some() => {
                ("still being created", "Try again when it is ready.")
            }
            _ if self.checkout.as_ref().is_some_and(|it| it.standing.is_removed) => {
                ("closed", "`berth task restore` brings it back.")
            }
            _ if self.damage().await == Some(Damage::FolderMissing) => {
                return Err(self.damaged(Damage::FolderMissing));
            }
            _ => return Ok(&self.task.worktree),
        };
        Err(Error::new(
            ErrorKind::Conflict,
            format!("the task `{}` is {state}", self.task.name),
            remedy,
        ))
    }

    /// Refuses unless it is there, and git knows it.
    pub async fn place(&self) -> Result<Place> {
        let folder = self.folder().await?;
        self.repository()?;
        self.damage()
            .await
            .map_or(Ok(Place::new(&self.git, folder)), |damage| Err(self.damaged(damage)))
    }

    pub fn worktree(&self) -> Option<Worktree<'_>> {
        self.checkout.as_ref().map(|checkout| super::worktree(&self.git, &self.project, checkout))
    }

    pub async fn damage(&self) -> Option<Damage> {
        let (task, project) = (self.task.clone(), self.project.path.clone());
        blocking(move || damage_of(&task, &project)).await
    }

    pub fn damaged(&self, damage: Damage) -> Error {
        let (folder, project) = (self.task.worktree.display(), self.project.path.display());
        let (message, remedy) = match damage {
            Damage::FolderMissing => (
                format!("the folder {folder} is missing"),
                "Put it back, repair the task, or close it.",
            ),
            Damage::Unlinked => (
                format!("git no longer knows {folder} as a worktree"),
                "`berth task repair` links it again.",
            ),
            Damage::RepositoryMissing => (
                format!("the repository {project} is missing"),
                "If it was moved, say where with `berth project move`.",
            ),
        };
        Error::new(ErrorKind::NotFound, message, remedy)
    }

    /// For a base such as `origin/main`, the local branch of that name.
    pub async fn base(&self) -> Result<Option<Base>> {
        let Some(Checkout { base, .. }) = &self.checkout else { return Ok(None) };
        let repository = self.repository()?;
        if let Some(tip) = repository.branch_tip(base).await? {
            return Ok(Some(Base { branch: base.clone(), tip }));
        }
        let Some((_, branch)) = repository.split_remote_branch(base).await? else {
            return Ok(None);
        };
        Ok(repository.branch_tip(&branch).await?.map(|tip| Base { branch, tip }))
    }

    /// An earlier commit of the task's whose changes this tip has, though not the commit itself.
    pub async fn landed_in(&self, tip: &str) -> Result<Option<&str>> {
        let Some(landed) = &self.landed else { return Ok(None) };
        let repository = self.repository()?;
        let is_copied = repository.contains(tip, &landed.after).await?
            && !repository.contains(tip, &landed.tip).await?;
        Ok(is_copied.then_some(&landed.tip))
    }

    /// The commits whose changes are not the task's own, or no longer.
    pub async fn settled_commits<'a>(&'a self, base: Option<&'a Base>) -> Result<Vec<&'a str>> {
        let mut commits = Vec::from_iter(self.checkout.iter().map(|it| it.base_commit.as_str()));
        if let Some(Base { tip, .. }) = base {
            commits.extend([tip.as_str()].into_iter().chain(self.landed_in(tip).await?));
        }
        Ok(commits)
    }

    /// The name of one of the task's refs under `refs/berth/`.
    pub fn pin(&self, name: &str) -> String {
        format!("tasks/{}/{name}", self.task.id)
    }
}

pub fn damage_of(task: &Task, project: &Path) -> Option<Damage> {
    match berth_git::damage(&task.worktree, project) {
        _ if task.in_place => (!project.is_dir()).then_some(Damage::FolderMissing),
        Some(Damage::RepositoryMissing) if !task.worktree.is_dir() => Some(Damage::FolderMissing),
        damage => damage,
    }
}
