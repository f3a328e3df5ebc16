//! The hosts that this core is following, and talking to one.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use berth_process::tree;
use berth_protocol::frame::Connection;
use berth_protocol::host::{self, Channel, Control, Welcome};
use berth_protocol::{Backoff, Error, ErrorKind, Result, SessionFolder, local};
use serde::de::DeserializeOwned;
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::Core;

/// A host answers in microseconds, unless it has been paused.
const ANSWER_LIMIT: Duration = Duration::from_secs(15);

const MEND_PAUSE: Duration = Duration::from_millis(5);
const MEND_LOOKS: u32 = 16;

/// Each fires once the database says the same; `gone` also if it cannot be written.
#[derive(Clone, Default)]
pub struct Followed {
    pub program_ended: CancellationToken,
    pub gone: CancellationToken,
    pub host_pid: Arc<OnceLock<u32>>,
}

/// By session id. An entry goes with its host.
#[derive(Default)]
pub struct Hosts(watch::Sender<HashMap<String, Followed>>);

impl Hosts {
    pub fn get(&self, id: &str) -> Option<Followed> {
        self.0.borrow().get(id).cloned()
    }

    pub fn ids(&self) -> Vec<String> {
        self.0.borrow().keys().cloned().collect()
    }

    pub async fn all_gone(&self) {
        let mut hosts = self.0.subscribe();
        while !hosts.borrow_and_update().is_empty() && hosts.changed().await.is_ok() {}
    }

    pub(super) fn add(&self, id: &str) -> Followed {
        let followed = Followed::default();
        self.0.send_modify(|hosts| drop(hosts.insert(id.to_owned(), followed.clone())));
        followed
    }

    pub(super) fn remove(&self, id: &str) {
        self.0.send_modify(|hosts| {
            if let Some(followed) = hosts.remove(id) {
                followed.program_ended.cancel();
                followed.gone.cancel();
            }
        });
    }
}

pub(super) async fn connect(
    folder: &SessionFolder,
    channel: Channel,
) -> Result<(Connection, Welcome)> {
    let mut connection = local::connect(&folder.socket()).await.map_err(Error::disconnected)?;
    let welcome = host::greet(&mut connection, channel).await?;
    Ok((connection, welcome))
}

/// Requests reach a host in the order of the calls. A host that no longer listens is ending.
pub async fn tell_host<T: DeserializeOwned>(core: &Core, id: &str, request: &Control) -> Result<T> {
    let folder = core.home.session(id)?;
    within_limit(id, async {
        let _turn = core.queues.turn(id).await;
        mend_if_deleted(core, id, &folder).await;
        ask(&folder, request).await
    })
    .await
}

/// For a request that takes a while, and must hold up no other.
pub async fn ask_host<T: DeserializeOwned>(core: &Core, id: &str, request: &Control) -> Result<T> {
    within_limit(id, ask(&core.home.session(id)?, request)).await
}

/// For a request that only waits, however long.
pub async fn await_host(core: &Core, id: &str, request: &Control) -> Result<()> {
    ask(&core.home.session(id)?, request).await
}

/// For a request that only tidies up, and may well come too late.
pub fn tell_host_unheeded(core: &Core, id: &str, request: Control) {
    let (folder, id) = (core.home.session(id), id.to_owned());
    tokio::spawn(async move {
        if let Err(error) = async { within_limit::<()>(&id, ask(&folder?, &request)).await }.await {
            tracing::debug!(id, "the host did not take a request: {}", error.message);
        }
    });
}

/// A host that is stopping has no socket either, and makes none.
async fn mend_if_deleted(core: &Core, id: &str, folder: &SessionFolder) {
    let is_deleted = || folder.socket().symlink_metadata().is_err();
    let Some(host) = core.hosts.get(id).filter(|_| is_deleted()) else { return };
    if host.host_pid.get().is_some_and(|&pid| tree::ask_host_to_mend(pid, id)) {
        let mut pauses = Backoff::new(MEND_PAUSE, MEND_PAUSE * 8);
        while is_deleted() && pauses.failures() < MEND_LOOKS && !host.gone.is_cancelled() {
            host.gone.run_until_cancelled(pauses.pause()).await;
        }
    }
}

async fn ask<T: DeserializeOwned>(folder: &SessionFolder, request: &Control) -> Result<T> {
    connect(folder, Channel::Control).await?.0.ask(request).await
}

pub(super) async fn within_limit<T>(
    id: &str,
    asking: impl Future<Output = Result<T>>,
) -> Result<T> {
    match timeout(ANSWER_LIMIT, asking).await.map_err(|_| silent(id))? {
        Err(error) if error.kind == ErrorKind::Disconnected => Err(Error::ended()),
        answer => answer,
    }
}

pub(super) fn silent(id: &str) -> Error {
    Error::new(
        ErrorKind::Conflict,
        format!("the host of session {id} is alive but does not answer"),
        "If it was paused, resume it; `berth ls --json` gives its `host_pid`.",
    )
}
