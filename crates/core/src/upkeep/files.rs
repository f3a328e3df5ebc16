//! Pasted images, long results, copies of Berth's programs, old backups, and the window's log.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use berth_process::blocking;
use berth_protocol::{Error, Home, Result, brief};

use super::chore::{entries, name_of};
use super::{Chore, Plan, Round};
use crate::launches::MEGABYTE;
use crate::store::{Backups, expiry};
use crate::{builds, ids};

pub async fn plan(round: &Round) -> Result<Plan> {
    let (store, round) = (&round.core.store, round.clone());
    let (unsent, in_use) =
        (store.call(expiry::unsent_texts).await?, store.call(expiry::builds_in_use).await?);
    let last_results = store.call(expiry::results_in_use).await?;
    blocking(move || {
        let (home, rules) = (&round.core.home, round.rules());
        let is_awaited = |image: &Path| unsent.iter().any(|text| text.contains(&name_of(image)));
        let images = older(&home.pasted(), round.days_ago(rules.pasted_days))?
            .filter(|it| is_image(&name_of(it)) && !is_awaited(it));
        let is_last =
            |result: &Path| last_results.iter().any(|path| path.ends_with(&name_of(result)));
        let results = older(&home.results(), round.days_ago(rules.pasted_days))?
            .filter(|it| is_result(&name_of(it)) && !is_last(it));
        let copies = older(&home.binaries(), round.days_ago(1))?
            .filter(|it| is_copy(&name_of(it)) && is_unused(home, it, &in_use));
        let before = round.days_ago(rules.backup_days);
        let is_old =
            |it: &PathBuf| Backups::put_aside_at(it).is_some_and(|at| at.cast_signed() <= before);
        let backups = older(&home.backups(), i64::MAX)?.filter(is_old);
        let chores = images
            .map(|it| Chore::deleting(it, "the pasted image"))
            .chain(results.map(|it| Chore::deleting(it, "the long result")))
            .chain(copies.map(|it| Chore::deleting(it, "the unused copy")))
            .chain(backups.map(|it| Chore::deleting(it, "the backup")));
        Ok(chores.collect::<Vec<_>>().into())
    })
    .await
}

fn older(folder: &Path, before: i64) -> Result<impl Iterator<Item = PathBuf> + use<>> {
    Ok(entries(folder)?.into_iter().filter(move |(_, at)| *at <= before).map(|(path, _)| path))
}

fn is_image(name: &str) -> bool {
    ids::is_temporary(name) || name.strip_suffix(".png").is_some_and(|id| ids::is_one("i", id))
}

fn is_result(name: &str) -> bool {
    ids::is_temporary(name) || brief::is_spilled(name)
}

fn is_copy(name: &str) -> bool {
    ids::is_temporary(name) || builds::is_name(name)
}

/// A host whose build is not on record may run from any.
fn is_unused(home: &Home, copy: &Path, in_use: &[Option<String>]) -> bool {
    let current = fs::canonicalize(home.current_binaries()).ok().map(|it| name_of(&it));
    let name = Some(name_of(copy));
    ![current, builds::own()].contains(&name)
        && in_use.iter().all(|build| build.is_some() && *build != name)
}

/// The core rotates its own as it writes. The window's is written by libraries that cannot.
pub async fn plan_logs(round: &Round) -> Plan {
    let (log, limit) =
        (round.core.home.window_log(), u64::from(round.rules().log_mb.get()) * MEGABYTE);
    let size = tokio::fs::metadata(&log).await.map_or(0, |found| found.len());
    let rotate = move |_, _| blocking(move || rotate(&log, limit).map(|()| true));
    let chore = |excess| {
        Chore::new("window.log", "the older part of window.log".into(), Some(excess), rotate)
    };
    Vec::from_iter((size > limit).then(|| chore(size - limit))).into()
}

/// The window holds the file open, so its end is copied and it is emptied in place.
fn rotate(log: &Path, limit: u64) -> Result<()> {
    let failed = |cause| Error::file("rotate", log, cause);
    let mut file = File::options().read(true).write(true).open(log).map_err(failed)?;
    Home::replace_file(&log.with_extension("log.1"), |old| {
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(limit)))?;
        io::copy(&mut (&file).take(limit), old).map(drop)
    })?;
    file.set_len(0).map_err(failed)
}
