//! Reading an agent's past transcripts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use berth_process::blocking;
use berth_protocol::api::{ImportUsage, Imported, Skipped};
use berth_protocol::{Error, ErrorKind, Result};
use tokio::task::JoinSet;

use super::formats::{self, Transcript};
use super::{Reading, catch_up};
use crate::agents::{Context, Dialect, Profile};
use crate::{Caller, Core, paths};

/// Files that are read side by side. Each may hold a long line in memory.
const MAX_READERS: usize = 3;
const MAX_SKIPPED: usize = 100;

pub async fn import(core: &Arc<Core>, caller: &Caller, request: ImportUsage) -> Result<Imported> {
    let context = Context::new(core, caller).await?;
    let profiles = context.profiles();
    let profile = Profile::find(&profiles, &request.agent)?;
    let dialect = profile.dialect.ok_or_else(|| {
        let message = format!("Berth cannot read the transcripts of {}", profile.label);
        Error::new(
            ErrorKind::Invalid,
            message,
            "It reads claude, codex, gemini, opencode and berth.",
        )
    })?;
    let path = match request.path {
        Some(path) => paths::absolute(&path)?,
        None if dialect == Dialect::Berth => core.home.conversations(),
        None => formats::usual_folder(dialect, &context.filtered(Some(profile)).passed),
    };
    let _turn = core.queues.turn("import").await;
    let (transcripts, mut imported) = blocking(move || find(dialect, &path)).await?;
    let (mut transcripts, mut readers) = (transcripts.into_iter(), JoinSet::new());
    loop {
        let wanted = if caller.gone.is_cancelled() { 0 } else { MAX_READERS - readers.len() };
        for transcript in transcripts.by_ref().take(wanted) {
            let core = core.clone();
            readers.spawn(async move {
                (catch_up(&core, dialect, &transcript, None).await, transcript)
            });
        }
        let Some(read) = readers.join_next().await else {
            // A restore reads again only the transcripts of Berth's own sessions.
            core.store.condition.wants_backup.notify_one();
            return Ok(imported);
        };
        let (reading, transcript) = read.map_err(Error::disconnected)?;
        add(&mut imported, reading?, &transcript.path);
    }
}

fn find(dialect: Dialect, path: &Path) -> Result<(Vec<Transcript>, Imported)> {
    let path = dunce::canonicalize(path).map_err(|cause| {
        let message = format!("could not open {}: {cause}", path.display());
        Error::new(ErrorKind::NotFound, message, "Name the folder that holds the transcripts.")
    })?;
    let mut transcripts = Vec::new();
    let mut imported = Imported { path: path.clone(), ..Imported::default() };
    for found in formats::find(dialect, &path) {
        match found {
            Ok(transcript) => transcripts.push(transcript),
            Err(cause) => {
                skip(
                    &mut imported,
                    cause.path().unwrap_or(&path),
                    "a folder that cannot be read",
                    1,
                );
            }
        }
    }
    Ok((transcripts, imported))
}

fn add(imported: &mut Imported, reading: Reading, file: &Path) {
    imported.files += 1;
    imported.new_calls += reading.new_calls;
    reading.skipped.iter().for_each(|(what, &count)| skip(imported, file, what, count));
    if reading.is_cut {
        skip(imported, file, "an unfinished last line", 1);
    }
}

fn skip(Imported { skipped, .. }: &mut Imported, file: &Path, what: &str, count: u64) {
    match skipped.iter().position(|known| known.what == what) {
        Some(index) => skipped[index].count += count,
        None if skipped.len() < MAX_SKIPPED => {
            let file = PathBuf::from(file.to_string_lossy().into_owned());
            skipped.push(Skipped { file, what: what.to_owned(), count });
        }
        None => {}
    }
}
