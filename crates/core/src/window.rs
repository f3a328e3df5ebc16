//! What the core remembers for the window.

use std::sync::Arc;

use berth_protocol::host::Control;
use berth_protocol::{Error, ErrorKind, Palette, Result};
use serde_json::Value;

use crate::store::window_state;
use crate::{Core, logging, sessions};

pub const LAYOUT: &str = "layout";
const PALETTE: &str = "palette";
/// A layout of 250 sessions takes about 20 kB.
const MAX_LAYOUT: usize = 1 << 20;

pub async fn layout(core: &Core) -> Result<Option<Value>> {
    core.store.call(|db| window_state::get(db, LAYOUT)).await
}

pub async fn set_layout(core: &Core, layout: Value) -> Result<()> {
    if layout.to_string().len() > MAX_LAYOUT {
        let message = format!("the layout is over the limit of {} MiB", MAX_LAYOUT >> 20);
        return Err(Error::new(ErrorKind::Limit, message, "Save less in it."));
    }
    core.store.call(move |db| window_state::set(db, LAYOUT, &layout)).await.map(drop)
}

pub async fn palette(core: &Core) -> Result<Palette> {
    Ok(core.store.call(|db| window_state::get(db, PALETTE)).await?.unwrap_or_default())
}

pub async fn set_palette(core: &Arc<Core>, palette: Palette) -> Result<()> {
    if core.store.call(move |db| window_state::set(db, PALETTE, &palette)).await? {
        for id in core.hosts.ids() {
            let core = core.clone();
            // One silent host must not hold up the others, or the window.
            tokio::spawn(async move {
                let told =
                    sessions::tell_host::<()>(&core, &id, &Control::SetPalette { palette }).await;
                logging::failure("changing a session's colours", told);
            });
        }
    }
    Ok(())
}
