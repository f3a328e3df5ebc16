//! What a bridge has written down for an agent that keeps no transcript of a known kind.

use berth_acp::ReportedCall;

use crate::usage::batch::Batch;
use crate::usage::call::{Call, Tokens};

pub fn read_line(text: &str, batch: &mut Batch) -> serde_json::Result<()> {
    let ReportedCall { id, at, conversation, model, input, cache_read, cache_write, output } =
        serde_json::from_str(text)?;
    let model = model.unwrap_or_else(|| "unknown".to_owned());
    let (provider, model) = model.split_once('/').unwrap_or(("unknown", &model));
    batch.add(Call {
        // Two agents may each number their conversations from 1.
        conversation: format!("{}:{conversation}", id.split('.').next().unwrap_or("")),
        id,
        at,
        folder: None,
        provider: provider.to_owned(),
        model: model.to_owned(),
        tokens: Tokens { input, cache_read, cache_write, output, cache_write_1h: 0 },
    });
    Ok(())
}
