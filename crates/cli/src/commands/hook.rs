//! `berth hook`, which agents run. Whatever happens, it exits 0: another status would stop them.

use std::io::Read;

use berth_protocol::Result;

use crate::print::{self, stream_error};

/// A payload holds a tool's whole output.
const MAX_PAYLOAD: u64 = 256 << 20;

pub async fn run(agent: &str) {
    report(agent).await.unwrap_or_else(|error| print::error(&error));
}

async fn report(agent: &str) -> Result<()> {
    let mut payload = Vec::new();
    std::io::stdin()
        .take(MAX_PAYLOAD)
        .read_to_end(&mut payload)
        .map_err(|cause| stream_error("input", cause))?;
    let reply = berth_core::run_hook(agent, &payload).await?;
    if reply.is_null() { Ok(()) } else { print::text(&format!("{reply}\n")) }
}
