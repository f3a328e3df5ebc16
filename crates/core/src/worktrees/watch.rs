//! Noticing that a worktree's folder, index or `HEAD` has changed. No watch is recursive, so a task
//! costs the same few whatever it holds, and events are merged by task and not by path.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use berth_process::blocking;
use berth_protocol::api::{ClosedTasks, Event, Task, TaskState};
use berth_protocol::{Error, Result};
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::Notify;
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;
use tokio::time::timeout;

use crate::store::{self, Stored};
use crate::{Core, locked, logging, tasks};

/// Events are handled once they pause for this long, and in a steady stream at the second interval.
const QUIET: Duration = Duration::from_millis(80);
const LONGEST_WAIT: Duration = Duration::from_millis(800);

#[derive(Default)]
pub struct Watches(Arc<Shared>);

#[derive(Default)]
struct Shared {
    /// By folder, for the open tasks.
    interests: Mutex<HashMap<PathBuf, Vec<Interest>>>,
    /// Of those tasks, the ones with events yet to be handled.
    pending: Mutex<HashSet<String>>,
    stirred: Notify,
}

struct Interest {
    task: String,
    /// The entries of the folder that matter, or with `None`, all.
    names: Option<Vec<OsString>>,
}

impl Watches {
    pub fn count(&self) -> usize {
        locked(&self.0.interests).len()
    }

    pub fn debounced(&self) -> usize {
        locked(&self.0.pending).len()
    }
}

impl Shared {
    /// On the watcher's own thread, which must not be asked for anything from here.
    fn hear(&self, event: &notify::Event) {
        let interests = locked(&self.interests);
        let concerned = |path: &'_ PathBuf| {
            let is_named = |it: &&Interest| {
                it.names
                    .as_ref()
                    .is_none_or(|names| names.iter().any(|name| Some(&**name) == path.file_name()))
            };
            let within = path
                .parent()
                .and_then(|folder| interests.get(folder))
                .into_iter()
                .flatten()
                .filter(is_named);
            within.chain(interests.get(path).into_iter().flatten()).collect::<Vec<_>>()
        };
        let tasks: Vec<_> = match event.need_rescan() {
            true => interests.values().flatten().collect(),
            false => event.paths.iter().flat_map(concerned).collect(),
        };
        if !tasks.is_empty() {
            locked(&self.pending).extend(tasks.into_iter().map(|it| it.task.clone()));
            self.stirred.notify_one();
        }
    }
}

/// By the time that it returns, no task is shown as sound that is not.
pub async fn start_watching(core: &Arc<Core>) -> Result<()> {
    let (events, mut folders) = (core.events.subscribe(), Folders::default());
    folders.review(core).await?;
    tokio::spawn(keep_watching(core.clone(), events, folders));
    Ok(())
}

async fn keep_watching(core: Arc<Core>, mut events: Receiver<Event>, mut folders: Folders) {
    let shared = &core.watches.0;
    loop {
        tokio::select! {
            event = events.recv() => if !matches!(event, Ok(Event::TasksChanged) | Err(RecvError::Lagged(_))) {
                continue;
            },
            () = shared.stirred.notified() => {
                let pause = async { while timeout(QUIET, shared.stirred.notified()).await.is_ok() {} };
                timeout(LONGEST_WAIT, pause).await.unwrap_or_default();
            }
        }
        let stirred = std::mem::take(&mut *locked(&shared.pending));
        logging::failure("watching worktrees", folders.review(&core).await);
        stirred.iter().for_each(|task| core.lookers.wake(task));
    }
}

#[derive(Default)]
struct Folders {
    watcher: Option<RecommendedWatcher>,
    /// With when each was made, since a watch does not pass to a new folder of the same name.
    watched: HashSet<(PathBuf, Option<std::time::SystemTime>)>,
}

impl Folders {
    /// Brings the watches, and each open task's damage, up to date.
    async fn review(&mut self, core: &Core) -> Result<()> {
        let (open, shared, mut folders) =
            (core.store.call(open_tasks).await?, core.watches.0.clone(), std::mem::take(self));
        let look = move || {
            logging::failure("watching worktrees", folders.follow(&open, &shared));
            let judged =
                open.into_iter().map(|(task, project)| (tasks::damage_of(&task, &project), task));
            (folders, judged.filter(|(damage, task)| *damage != task.damage).collect::<Vec<_>>())
        };
        let changed;
        (*self, changed) = blocking(look).await;
        for (damage, task) in changed {
            if core.store.call(move |db| store::tasks::set_damage(db, &task.id, damage)).await? {
                core.announce(Event::TasksChanged);
            }
        }
        Ok(())
    }

    fn follow(&mut self, open: &[(Task, PathBuf)], shared: &Arc<Shared>) -> Result<()> {
        let mut interests: HashMap<PathBuf, Vec<Interest>> = HashMap::new();
        for (task, project) in open {
            for (folder, names) in folders_of(&task.worktree, project) {
                interests
                    .entry(folder)
                    .or_default()
                    .push(Interest { task: task.id.clone(), names });
            }
        }
        let made_at = |folder: &Path| folder.metadata().and_then(|it| it.created()).ok();
        let wanted: HashSet<_> =
            interests.keys().map(|folder| (folder.clone(), made_at(folder))).collect();
        *locked(&shared.interests) = interests;
        if wanted.is_empty() {
            *self = Self::default();
            return Ok(());
        }
        let watcher = match self.watcher.take() {
            Some(watcher) => watcher,
            None => new_watcher(shared.clone())
                .map_err(|cause| Error::file("watch", &open[0].0.worktree, cause))?,
        };
        let watcher = self.watcher.insert(watcher);
        for (folder, _) in self.watched.extract_if(|folder| !wanted.contains(folder)) {
            watcher.unwatch(&folder).unwrap_or_else(|cause| {
                tracing::trace!("a watch had gone with its folder: {cause}")
            });
        }
        for folder in wanted.difference(&self.watched.clone()) {
            watcher
                .watch(&folder.0, RecursiveMode::NonRecursive)
                .map_err(|cause| Error::file("watch", &folder.0, cause))?;
            self.watched.insert(folder.clone());
        }
        Ok(())
    }
}

fn new_watcher(shared: Arc<Shared>) -> notify::Result<RecommendedWatcher> {
    let on_event =
        move |event: notify::Result<notify::Event>| event.iter().for_each(|it| shared.hear(it));
    RecommendedWatcher::new(on_event, Config::default().with_event_kinds(EventKindMask::CORE))
}

/// A folder in which a program still runs sends no word of its own deletion, so the one above it is
/// watched too. The project's is watched for its being moved.
fn folders_of(worktree: &Path, project: &Path) -> Vec<(PathBuf, Option<Vec<OsString>>)> {
    let entry_of = |path: &Path| {
        let below = path.ancestors().find(|it| it.parent().is_some_and(Path::is_dir))?;
        Some((below.parent()?.to_owned(), Some(Vec::from_iter(below.file_name().map(Into::into)))))
    };
    let own = worktree.is_dir().then(|| (worktree.to_owned(), None));
    let git =
        berth_git::git_folder(worktree).map(|it| (it, Some(vec!["index".into(), "HEAD".into()])));
    let project = if project.is_dir() {
        Some((project.to_owned(), Some(Vec::new())))
    } else {
        entry_of(project)
    };
    [own, entry_of(worktree), git, project].into_iter().flatten().collect()
}

/// Each with its project's folder.
fn open_tasks(db: &rusqlite::Connection) -> Stored<Vec<(Task, PathBuf)>> {
    let tasks = store::tasks::list(db, ClosedTasks::None)?.into_iter();
    let open = tasks.filter(|task| matches!(task.state, TaskState::Open | TaskState::Missing));
    open.map(|task| store::projects::get(db, &task.project).map(|project| (task, project.path)))
        .collect()
}
