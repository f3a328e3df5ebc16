//! A session's output: from its host while that answers, and afterwards from what it saved.

use berth_process::blocking;
use berth_protocol::frame::FrameWriter;
use berth_protocol::host::{Control, View};
use berth_protocol::{Error, ErrorKind, Result};
use berth_terminal::SavedOutput;

use super::hosts::tell_host;
use crate::Core;

pub async fn capture(core: &Core, wanted: &str, scrollback: bool) -> Result<String> {
    let id = super::find(core, wanted).await?.id;
    if core.hosts.get(&id).is_some() {
        match tell_host(core, &id, &Control::Capture { scrollback }).await {
            Err(error) if error.kind == ErrorKind::Ended => {}
            text => return text.map(Option::unwrap_or_default),
        }
    }
    let saved = saved(core, &id).await?.ok_or_else(|| {
        let message = format!("session {id} was interrupted before its output was saved");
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

async fn saved(core: &Core, id: &str) -> Result<Option<SavedOutput>> {
    // A host stops listening before it saves.
    if let Some(host) = core.hosts.get(id) {
        host.program_ended.cancelled().await;
    }
    let path = core.home.session(id)?.output();
    blocking(move || SavedOutput::read(&path)).await
}
