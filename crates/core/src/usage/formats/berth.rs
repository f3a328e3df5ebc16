//! What Berth's own agent has written down of each call.

use berth_agent::MeteredCall;

use crate::usage::batch::Batch;
use crate::usage::call::Call;

pub fn read_line(text: &str, batch: &mut Batch) -> serde_json::Result<()> {
    let MeteredCall { id, at, conversation, folder, provider, model, tokens } =
        serde_json::from_str(text)?;
    batch.add(Call { id, at, conversation, folder: Some(folder), provider, model, tokens });
    Ok(())
}
