//! Writing down what an agent says that it has used, for one whose transcripts the core cannot read.

use std::io::Write;

use agent_client_protocol::v1::schema::Usage;
use berth_protocol::api::NoticeLevel;
use berth_protocol::{clock, local};
use serde::Deserialize;
use serde_json::Value;

use super::Bridge;
use super::controls::MODEL;
use crate::ReportedCall;

#[derive(Default)]
pub struct Meter {
    calls: u64,
    /// What the disk has refused.
    unwritten: String,
}

impl Bridge {
    pub(super) fn note_usage(&mut self, usage: &Value) {
        let (true, Ok(usage)) = (self.charter.records_usage, Usage::deserialize(usage)) else {
            return;
        };
        self.meter.calls += 1;
        let session = self.charter.folder.0.file_name().unwrap_or_default().display();
        let call = ReportedCall {
            id: format!("{session}.{}", self.meter.calls),
            at: clock::now(),
            conversation: self.opening.conversation.clone(),
            model: self.controls.current(MODEL),
            ..disjoint(&usage)
        };
        self.meter.unwritten += &(serde_json::to_string(&call).unwrap_or_default() + "\n");
        let file =
            local::private_file().create(true).append(true).open(self.charter.folder.usage());
        match file.and_then(|mut file| file.write_all(self.meter.unwritten.as_bytes())) {
            Ok(()) => self.meter.unwritten.clear(),
            Err(cause) => {
                // Whatever part of it was written stands alone as a line.
                self.meter.unwritten.insert(0, '\n');
                let title = "This turn's usage will be counted with the next";
                self.notice(NoticeLevel::Warning, title, Some(&cause.to_string()));
            }
        }
    }
}

/// Agents differ on whether input includes the cache, and output the thoughts. The total tells.
fn disjoint(usage: &Usage) -> ReportedCall {
    let [cache_read, cache_write, thoughts] =
        [usage.cached_read_tokens, usage.cached_write_tokens, usage.thought_tokens]
            .map(|it| it.unwrap_or(0));
    let (input, output, cached) =
        (usage.input_tokens, usage.output_tokens, cache_read.saturating_add(cache_write));
    let beyond = usage.total_tokens.saturating_sub(input.saturating_add(output));
    let has_cache_within = beyond < cached && input >= cached;
    let left = if has_cache_within { beyond } else { beyond.saturating_sub(cached) };
    ReportedCall {
        input: if has_cache_within { input - cached } else { input },
        output: output.saturating_add(if left >= thoughts { thoughts } else { 0 }),
        cache_read,
        cache_write,
        ..ReportedCall::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_total_tells_what_each_count_includes() {
        for (total, input, expected) in
            [(175, 10, [10, 65]), (180, 10, [10, 70]), (175, 110, [10, 65])]
        {
            let usage = Usage::new(total, input, 65).cached_read_tokens(100).thought_tokens(5);
            let call = disjoint(&usage);
            assert_eq!([call.input, call.output], expected);
        }
    }
}
