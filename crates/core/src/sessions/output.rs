//! A session's output: from its host while that answers, and afterwards from what it saved.

use std::time::Duration;

use berth_process::blocking;
use berth_protocol::frame::FrameWriter;
use berth_protocol::host::{Control, View};
use berth_protocol::{Error, ErrorKind, Result};
use berth_terminal::SavedOutput;
use tokio::time::timeout;

use super::hosts::{silent, tell_host};
use crate::{Core, logging};

/// A paused host must not hold up a search of all the others.
const SAVE_LIMIT: Duration = Duration::from_secs(3);

pub async fn capture(core: &Core, wanted: &str, scrollback: bool) -> Result<String> {
    let id = super::find(core, wanted).await?.id;
    if core.hosts.get(&id).is_some() {
        match tell_host(core, &id, &Control::Capture { scrollback }).await {
            Err(error) if error.kind == ErrorKind::Ended => {}
            text => return text.map(Option::unwrap_or_default),
        }
    }
    let saved = saved(core, &id).await?.ok_or_else(|| {
        let message = format!("session {id} was interrupted before it had saved any output");
        Error::new(ErrorKind::NotFound, message, "`berth restart` runs its program again.")
    })?;
    Ok(blocking(move || saved.text(scrollback)).await)
}

/// Sends what a host's output channel would. The caller has welcomed the viewer.
pub async fn replay(core: &Core, id: &str, writer: &mut FrameWriter) -> Result<()> {
    let saved = saved(core, id).await.unwrap_or_else(|error| {
        Some(SavedOutput {
            picture: error.message.replace(char::is_control, " "),
            ..Default::default()
        })
    });
    let SavedOutput { size, picture } = saved.unwrap_or_default();
    writer.message(&View::Snapshot { size, scrollback: true }).await?;
    writer.bytes(picture.as_bytes()).await?;
    writer.message(&View::Live).await?;
    writer.message(&View::Ended).await
}

/// Brings the file up to date with what the program has written so far.
pub async fn save_output(core: &Core, id: &str) -> Result<()> {
    let Some(host) = core.hosts.get(id) else { return Ok(()) };
    match timeout(SAVE_LIMIT, tell_host(core, id, &Control::Save)).await.map_err(|_| silent(id))? {
        // A host stops listening before its last save.
        Err(error) if error.kind == ErrorKind::Ended => host.program_ended.cancelled().await,
        saved => drop(saved?),
    }
    Ok(())
}

async fn saved(core: &Core, id: &str) -> Result<Option<SavedOutput>> {
    logging::failure("saving a session's newest output", save_output(core, id).await);
    let path = core.home.session(id)?.output();
    blocking(move || SavedOutput::read(&path)).await
}
