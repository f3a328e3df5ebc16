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
    if let Some(text) = ask_unless_ended(core, &id, &Control::Capture { scrollback }).await? {
        return Ok(text);
    }
    let saved = saved(core, &id).await?.ok_or_else(|| {
        let message = format!("session {id} ended before any of its output could be saved");
        let remedy = "Check that the disk has room; `berth restart` runs its program again.";
        Error::new(ErrorKind::NotFound, message, remedy)
    })?;
    Ok(blocking(move || saved.text(scrollback)).await)
}

/// Sends what a host's output channel would. The caller has welcomed the viewer.
pub async fn replay(core: &Core, id: &str, writer: &mut FrameWriter) -> Result<()> {
    logging::failure("saving the newest output", ask_unless_ended(core, id, &Control::Save).await);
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
    let saved = timeout(SAVE_LIMIT, ask_unless_ended(core, id, &Control::Save)).await;
    saved.map_err(|_| silent(id))?.map(drop)
}

/// `None` once the host has stopped listening and made its last save.
async fn ask_unless_ended(core: &Core, id: &str, request: &Control) -> Result<Option<String>> {
    let Some(host) = core.hosts.get(id) else { return Ok(None) };
    match tell_host(core, id, request).await {
        Err(error) if error.kind == ErrorKind::Ended => host.program_ended.cancelled().await,
        answer => return answer,
    }
    Ok(None)
}

async fn saved(core: &Core, id: &str) -> Result<Option<SavedOutput>> {
    let path = core.home.session(id)?.output();
    blocking(move || SavedOutput::read(&path)).await
}
