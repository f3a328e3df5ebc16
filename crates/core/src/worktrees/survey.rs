//! How much a task has changed, and with whom that conflicts.

use std::collections::HashSet;

use berth_git::{Lineage, Merged, Snapshot};
use berth_protocol::Result;
use berth_protocol::api::{Clash, Event};

use crate::landing::Reverts;
use crate::review::count;
use crate::store::surveys::{self, Survey};
use crate::tasks::{Base, Site};
use crate::{Core, store};

/// The tree from which the task's own changes are counted.
pub async fn origin_tree(
    core: &Core,
    site: &Site,
    head: Option<&str>,
    base: Option<&Base>,
) -> Result<String> {
    let (repository, settled) = (site.repository()?, site.settled_commits(base).await?);
    let fork = match head.filter(|_| !settled.is_empty()) {
        Some(head) => repository.fork_point(head, &settled).await?,
        None => None,
    };
    let id = site.task.id.clone();
    let beginning = core.store.call(move |db| store::turns::get(db, &id, 0)).await?.end_tree;
    let tree = match fork.or(beginning).as_deref().or(head) {
        Some(origin) => repository.tree_of(origin).await?,
        None => repository.empty_tree().await?,
    };
    match base.zip(head) {
        Some((base, head)) => Reverts::pending(site, &base.tip, head).await?.take_from(tree).await,
        None => Ok(tree),
    }
}

pub async fn survey(core: &Core, site: &Site, snapshot: &Snapshot) -> Result<()> {
    assess(core, site, Some((snapshot.tree.clone(), snapshot.head.clone()))).await
}

/// The folder's turn is given up first, since the next prompt's snapshot may be waiting for it.
pub async fn survey_now(core: &Core, site: &Site) -> Result<()> {
    let snapshot = crate::turns::snapshot(core, site).await?.snapshot;
    survey(core, site, &snapshot).await
}

/// As its files last were, for when its base has moved.
pub async fn reassess(core: &Core, site: &Site) -> Result<()> {
    assess(core, site, None).await
}

async fn assess(core: &Core, site: &Site, files: Option<(String, Option<String>)>) -> Result<()> {
    // So that of two tasks that change at once, the second sees the first.
    let _turn = core.queues.turn(&format!("survey {}", site.project.id)).await;
    let (repository, id) = (site.repository()?, site.task.id.clone());
    let last = core.store.call(move |db| surveys::get(db, &id)).await?;
    let Some((tree, head)) = files.or_else(|| last.clone().map(|last| (last.tree, last.head)))
    else {
        return Ok(());
    };
    let base = site.base().await?;
    let (from, base_tip) =
        (origin_tree(core, site, head.as_deref(), base.as_ref()).await?, base.map(|base| base.tip));
    if last.is_some_and(|it| {
        (&it.tree, &it.head, &it.base_tip, &it.from) == (&tree, &head, &base_tip, &from)
    }) {
        return Ok(());
    }
    let commit = repository.private_commit(&tree, head.as_deref().as_slice()).await?;
    repository.pin(&site.pin("latest"), &commit).await?;
    let files = core.diffs.between(site, &from, &tree).await?;
    let changes = count(&files);
    let paths =
        files.into_iter().flat_map(|file| file.old_path.into_iter().chain([file.path])).collect();
    let survey = Survey { tree, head, commit, base_tip, from, paths };
    let clashes = clashes(core, site, &survey).await.unwrap_or_else(|error| {
        tracing::warn!("looking for conflicts: {}", error.message);
        Vec::new()
    });
    let id = site.task.id.clone();
    core.store.call(move |db| surveys::set(db, &id, &survey, changes, &clashes)).await?;
    core.announce(Event::TasksChanged);
    Ok(())
}

/// Only tasks that have changed a file in common are merged, and only those files count.
async fn clashes(core: &Core, site: &Site, survey: &Survey) -> Result<Vec<Clash>> {
    let (repository, mut clashes) = (site.repository()?, Vec::new());
    if site.checkout.is_none() || survey.paths.is_empty() {
        return Ok(clashes);
    }
    if let Some(base) = &survey.base_tip {
        let (tip, landed) = (&survey.commit, site.landed_in(base).await?);
        let joined = match Reverts::pending(site, base, tip).await?.reapply(base, None).await? {
            Merged::Clean(base) => repository.join(&Lineage { base: &base, tip, landed }).await,
            conflicted => Ok(conflicted),
        };
        if let Ok(Merged::Conflicted(files)) = joined {
            clashes.push(Clash { task: None, files });
        }
    }
    let (project, id) = (site.project.id.clone(), site.task.id.clone());
    let own: HashSet<&String> = survey.paths.iter().collect();
    for (task, other) in core.store.call(move |db| surveys::beside(db, &project, &id)).await? {
        let shared: HashSet<&String> =
            other.paths.iter().filter(|path| own.contains(path)).collect();
        if !shared.is_empty()
            && let Ok(Merged::Conflicted(mut files)) =
                repository.merge_commits(&survey.commit, &other.commit).await
        {
            files.retain(|file| shared.contains(file));
            clashes.extend((!files.is_empty()).then_some(Clash { task: Some(task), files }));
        }
    }
    Ok(clashes)
}
