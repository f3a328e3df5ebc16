//! One look at a task's status.

use std::hash::{DefaultHasher, Hash, Hasher};

use berth_process::{blocking, tree};
use berth_protocol::Result;
use berth_protocol::api::{Distance, GitStatus, WorktreeStatus};

use super::allowance::Written;
use crate::tasks::{Base, Site};
use crate::{Core, store};

/// What has not changed since `last` is not counted again.
pub async fn read(
    core: &Core,
    site: &Site,
    last: Option<&WorktreeStatus>,
) -> Result<(WorktreeStatus, Written)> {
    let id = site.task.id.clone();
    let hosts = core.store.call(move |db| store::sessions::host_pids_in(db, &id)).await?;
    let status = WorktreeStatus {
        ports: blocking(move || tree::ports_below(&hosts)).await,
        ..Default::default()
    };
    if !site.has_history {
        return Ok((status, Written::new()));
    }
    Ok(match read_git(core, site, last).await {
        Ok((revision, git, written)) => {
            (WorktreeStatus { revision, git: Some(git), ..status }, written)
        }
        Err(error) => (WorktreeStatus { error: Some(error), ..status }, Written::new()),
    })
}

async fn read_git(
    core: &Core,
    site: &Site,
    last: Option<&WorktreeStatus>,
) -> Result<(String, GitStatus, Written)> {
    let place = site.place().await?;
    let status = {
        let _walk = core.walks.turn(place.path()).await;
        place.status().await?
    };
    let (base, mut hasher) = (site.base().await?, DefaultHasher::new());
    let landing = site.task.landing.as_ref().map(|it| (&it.id, it.state as u8));
    (status.fingerprint, base.as_ref().map(|base| &base.tip), landing).hash(&mut hasher);
    let revision = format!("{:016x}", hasher.finish());
    let base =
        match last.filter(|last| last.revision == revision).and_then(|last| last.git.as_ref()) {
            Some(same) => same.base.clone(),
            None => distance(site, status.summary.head.as_deref().zip(base)).await?,
        };
    Ok((revision, GitStatus { base, ..status.summary }, status.written))
}

async fn distance(site: &Site, ends: Option<(&str, Base)>) -> Result<Option<Distance>> {
    let Some((head, base)) = ends else { return Ok(None) };
    let repository = site.repository()?;
    let ahead = repository.count_beyond(head, &site.settled_commits(Some(&base)).await?).await?;
    Ok(Some(Distance {
        ahead,
        behind: repository.count_beyond(&base.tip, &[head]).await?,
        name: base.branch,
    }))
}
