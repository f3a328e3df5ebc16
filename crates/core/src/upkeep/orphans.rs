//! Folders among Berth's own that no task's record names. A worktree is given a record, as a closed
//! task, and from then on is judged as a failed removal is. Other files are only listed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use berth_git::{Git, Place, Removal, Repository, Worktree};
use berth_process::{blocking, files};
use berth_protocol::api::{Event, LeftAlone};
use berth_protocol::{Error, Result};

use super::chore::{entries, entries_by_id, name_of};
use super::{Chore, Plan, Round, worktrees};
use crate::agents::Context;
use crate::store::worktrees::Checkout;
use crate::store::{self, expiry};
use crate::{ids, paths, tasks};

pub async fn plan(round: &Round) -> Result<Plan> {
    let (mut plan, home, before) = (Plan::default(), round.core.home.clone(), round.days_ago(1));
    let (folders, checks) = blocking(move || {
        let real = |folder: PathBuf| dunce::canonicalize(&folder).unwrap_or(folder);
        let projects =
            entries(&real(home.worktrees()))?.into_iter().filter(|(it, _)| is_folder(it));
        let folders: Result<Vec<_>> = projects.map(|(project, _)| entries(&project)).collect();
        Ok::<_, Error>((folders?.concat(), entries_by_id(&real(home.checks()), "l")?))
    })
    .await?;
    let known = known_folders(round).await?;
    let is_unknown = |(path, at): &(PathBuf, i64)| *at <= before && !known.contains(path);
    for (folder, _) in folders.into_iter().filter(is_unknown) {
        judge(round, folder, &mut plan).await;
    }
    let landings = round.core.store.call(store::landings::under_way).await?;
    let in_use: HashSet<String> = landings.into_iter().map(|(landing, _)| landing.id).collect();
    for (folder, _) in
        checks.into_iter().filter(|(it, at)| *at <= before && !in_use.contains(&name_of(it)))
    {
        let mut chore = blocking({
            let it = folder.clone();
            move || Chore::deleting(it, "the check's worktree")
        })
        .await;
        chore.work = Box::new(|round| Box::pin(discard_check(round, folder)));
        plan.chores.push(chore);
    }
    Ok(plan)
}

/// By their true names, which change if the state folder is moved and a link left in its place.
async fn known_folders(round: &Round) -> Result<HashSet<PathBuf>> {
    let paths = round.core.store.call(expiry::worktree_paths).await?.into_iter().map(PathBuf::from);
    Ok(blocking(move || paths.map(|path| dunce::canonicalize(&path).unwrap_or(path)).collect())
        .await)
}

fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_dir())
}

async fn git_of(round: &Round) -> Git {
    Context::without_waiting(&round.core, &round.caller).await.git().until(round.cancel.clone())
}

/// Its repository, if it is a linked worktree that git still knows.
async fn repository_of(git: &Git, folder: &Path) -> Option<PathBuf> {
    let top = folder.to_owned();
    let is_linked = move || {
        is_folder(&top) && top.join(".git").is_file() && berth_git::git_folder(&top).is_some()
    };
    let repository =
        if blocking(is_linked).await { Repository::find(git, folder).await.ok()? } else { None };
    let repository = repository.map(|it| it.root().to_owned()).filter(|root| root != folder)?;
    // A copy of a worktree leads to the original's record.
    let is_its_own =
        Worktree { git, repository: &repository, path: folder, branch: "" }.is_on_record().await;
    is_its_own.ok()?.then_some(repository)
}

async fn judge(round: &Round, folder: PathBuf, plan: &mut Plan) {
    let (subject, name) = (folder.to_string_lossy().into_owned(), name_of(&folder));
    let is_empty = blocking({
        let it = folder.clone();
        move || is_folder(&it) && entries(&it).is_ok_and(|it| it.is_empty())
    });
    if is_empty.await {
        return plan.chores.push(Chore::new(
            &subject,
            format!("the empty folder {name}"),
            Some(0),
            remove_empty,
        ));
    }
    let (git, what) = (git_of(round).await, format!("the orphaned worktree {name}"));
    match repository_of(&git, &folder).await {
        // Its task has been closed since it was listed.
        None if tokio::fs::symlink_metadata(&folder).await.is_err() => {}
        None => {
            let because =
                "it is no worktree that git knows, so its files may be somebody's work".to_owned();
            plan.left_alone.push(LeftAlone {
                subject,
                what: format!("the leftover folder {name}"),
                because,
            });
        }
        Some(repository) => {
            let (because, is_clean) = match work_in(&git, &folder, &repository).await {
                Ok(because) => (because.clone(), because.is_none()),
                // The chore meets the same failure, and reports it.
                Err(_) => (None, false),
            };
            let bytes =
                if is_clean { Some(blocking(move || files::size(&folder)).await) } else { None };
            plan.left_alone.extend(because.map(|because| LeftAlone {
                subject: subject.clone(),
                what: what.clone(),
                because,
            }));
            plan.chores.push(Chore::new(&subject, what, bytes, |round, folder| {
                adopt(round, folder.into(), repository)
            }));
        }
    }
}

/// Only for the preview. What is removed is judged again once it has a record.
async fn work_in(git: &Git, folder: &Path, repository: &Path) -> Result<Option<String>> {
    let checkout = checkout_of(git, folder, repository).await?;
    let worktree = Worktree { git, repository, path: folder, branch: &checkout.branch };
    if worktree.is_locked().await? {
        return Ok(Some("it is locked with `git worktree lock`".to_owned()));
    }
    let place = worktree.place();
    let (status, own) =
        (place.status().await?, place.count_beyond("HEAD", &[&checkout.base_commit]).await?);
    tasks::unsaved_work(worktree, status.files, own, true).await
}

/// Not `remove_dir_all`, so that a file which has come meanwhile stays.
async fn remove_empty(_: Round, folder: String) -> Result<bool> {
    tokio::fs::remove_dir(&folder)
        .await
        .map(|()| true)
        .map_err(|it| Error::file("remove", Path::new(&folder), it))
}

async fn checkout_of(git: &Git, folder: &Path, repository: &Path) -> Result<Checkout> {
    let place = Place::new(git, folder);
    let (own, main) = (place.head().await?, Place::new(git, repository).head().await?);
    let (tip, main_tip) = (own.commit.unwrap_or_default(), main.commit.unwrap_or_default());
    Ok(Checkout {
        path: folder.to_owned(),
        branch: own.branch.unwrap_or_else(|| name_of(folder)),
        base_commit: place
            .fork_point(&tip, &[&main_tip])
            .await?
            .unwrap_or_else(|| main_tip.clone()),
        base: main.branch.unwrap_or(main_tip),
        branch_start: None,
        standing: Default::default(),
    })
}

async fn adopt(round: Round, folder: PathBuf, repository: PathBuf) -> Result<bool> {
    if known_folders(&round).await?.contains(&folder) {
        return Ok(false);
    }
    let git = git_of(&round).await;
    let (checkout, id) = (checkout_of(&git, &folder, &repository).await?, ids::new('t'));
    let (tree, task) =
        (Place::new(&git, &repository).tree_of(&checkout.base_commit).await?, id.clone());
    let record = move |db: &_| {
        // A worktree that was moved here is still its task's, and `task repair` finds it.
        let project = store::projects::record(db, &repository)?;
        if store::worktrees::is_in_use(
            db,
            &project.id,
            &paths::text(&checkout.path)?,
            &checkout.branch,
        )? {
            return Ok(false);
        }
        store::tasks::insert_closed(db, &task, &project.id, &name_of(&checkout.path))?;
        store::worktrees::insert(db, &task, &project.id, &checkout)?;
        store::turns::begin_history(db, &task, Some(&tree))?;
        store::worktrees::mark_closed(db, &task, Some(tasks::NO_RECORD)).map(|()| true)
    };
    if !round.core.store.call(record).await? {
        return Ok(false);
    }
    round.core.announce(Event::TasksChanged);
    worktrees::retry(round, id).await
}

/// It never held anything but a commit that was to be checked.
async fn discard_check(round: Round, path: PathBuf) -> Result<bool> {
    let (git, name) = (git_of(&round).await, name_of(&path));
    let Some(repository) = repository_of(&git, &path).await else {
        return paths::delete(path).await.map(|()| true);
    };
    let worktree = Worktree { git: &git, repository: &repository, path: &path, branch: "" };
    Removal { worktree, folder: &round.core.home.removed().join(&name), name: &name }
        .discard()
        .await?;
    Ok(true)
}
