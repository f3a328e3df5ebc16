//! Taking up, at the core's start, the hosts that the last one left.

use std::sync::Arc;

use berth_process::{blocking, tree};
use berth_protocol::api::{Event, IncidentKind};
use berth_protocol::host::Channel;
use berth_protocol::{Lock, Result, SessionFolder};

use super::follow::Follower;
use super::hosts::{connect, within_limit};
use crate::incidents::{self, Report};
use crate::store::sessions::{self as rows, NewSession};
use crate::{Core, logging};

/// What the files say is in the database by the time this returns, so no client is told that a dead
/// session runs.
pub async fn adopt(core: &Arc<Core>) -> Result<()> {
    let mut lost = Vec::new();
    for (id, host_pid, was_closing) in core.store.call(rows::with_host).await? {
        let mut follower = Follower::new(core, &id, host_pid)?;
        let is_alive = follower.may_be_alive();
        let caught_up = match is_alive {
            true => follower.read_files().await.map(|()| false),
            false => follower.record_end().await,
        };
        if let (false, Ok(is_lost)) = (is_alive, &caught_up) {
            lost.extend(is_lost.then_some(id));
            continue;
        }
        logging::failure("reading a session's files", caught_up);
        let was_stopping = follower.machine().await?.is_closing;
        tokio::spawn(follower.follow());
        tokio::spawn(finish_ending(core.clone(), id, was_closing, was_stopping));
    }
    super::loss::tell(core, &lost).await;
    core.beside("finishing closes", finish_closes);
    core.beside("ending what lost hosts have left", |core| async move {
        super::loss::end_leftovers(&core).await
    });
    Ok(())
}

/// Of sessions whose hosts had gone before the rest was on record.
async fn finish_closes(core: Arc<Core>) -> Result<()> {
    for (old, new) in core.store.call(rows::half_replaced).await? {
        super::finish_replacing(&core, &old, &new).await?;
    }
    for id in core.store.call(rows::closed_with_prompts).await? {
        crate::prompts::cancel_all(&core, &id).await?;
    }
    Ok(())
}

async fn finish_ending(core: Arc<Core>, id: String, was_closing: bool, was_stopping: bool) {
    match (was_closing, was_stopping) {
        (true, _) => logging::failure("finishing a close", super::close(&core, &id).await),
        (_, true) => logging::failure("finishing a stop", super::end(&core, &id).await),
        _ => {}
    }
}

/// Whether a host lives is the host's own fact, whatever the database says or has lost. This looks
/// into every session's folder, so an ordinary start does not wait for it.
pub async fn adopt_unrecorded(core: &Arc<Core>) -> Result<()> {
    let (folder, followed) = (core.home.sessions(), core.hosts.ids());
    let find_live = move || {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let is_live =
            |it: &std::fs::DirEntry| Lock::is_held(&SessionFolder(it.path()).lock()) == Ok(true);
        entries
            .filter(is_live)
            .filter_map(|it| it.file_name().into_string().ok())
            .collect::<Vec<_>>()
    };
    for id in blocking(find_live).await.into_iter().filter(|id| !followed.contains(id)) {
        if core.hosts.get(&id).is_none() {
            logging::failure("taking up a host", record_anew(core, id).await);
        }
    }
    Ok(())
}

async fn record_anew(core: &Arc<Core>, id: String) -> Result<()> {
    let folder = core.home.session(&id)?;
    let started = within_limit(&id, connect(&folder, Channel::Control)).await?.1.started;
    let (argv, cwd) =
        blocking(move || (tree::arguments(started.pid), tree::working_folder(started.pid))).await;
    let row = NewSession {
        id: id.clone(),
        name: super::launch::program_name(&argv),
        argv,
        cwd: cwd.unwrap_or_default().to_string_lossy().into_owned(),
        ..NewSession::default()
    };
    core.store.call(move |db| rows::revive(db, &row, started)).await?;
    tokio::spawn(Follower::new(core, &id, Some(started.host_pid))?.follow());
    core.announce(Event::SessionsChanged);
    let text =
        format!("Session {id} was running, and the database did not say so. It is listed again.");
    incidents::report(core, Report::new(IncidentKind::SessionRecovered, text).of_session(&id))
        .await;
    Ok(())
}
