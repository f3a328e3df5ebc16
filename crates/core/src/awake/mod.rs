//! Keeping the machine from sleeping while an agent works, if the settings ask for that.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;

use std::sync::Arc;

use berth_protocol::api::Event;
use tokio::sync::broadcast::error::RecvError;

use crate::Core;
use crate::store::activity as rows;

/// Runs for as long as the core does.
pub async fn keep_awake(core: Arc<Core>) {
    let (mut events, mut hold) = (core.events.subscribe(), None);
    loop {
        let is_wanted = core.settings.get().supervision.keep_awake
            && core.store.call(rows::any_working).await.unwrap_or(hold.is_some());
        if !is_wanted {
            hold = None;
        } else if hold.is_none() {
            let taken = os::Hold::take(&core).await;
            hold =
                Some(taken.inspect_err(|error| tracing::warn!("keeping awake: {}", error.message)));
        }
        while !matches!(
            events.recv().await,
            Ok(Event::SessionsChanged | Event::SettingsChanged) | Err(RecvError::Lagged(_))
        ) {}
    }
}
