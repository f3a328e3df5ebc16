//! The bridge's own pipes, which lead to the session's host.

use std::io::{self, Write};
use std::sync::mpsc::SyncSender;

use berth_protocol::host::Hook;
use berth_protocol::pipes::FromProgram;

use super::Event;
use crate::Note;

/// Of one text. The screen is only for a glance.
const MOST_SHOWN: usize = 8 << 10;

pub struct Host {
    last_id: u64,
    is_within_line: bool,
}

impl Host {
    pub fn listen(events: SyncSender<Event>) -> Self {
        std::thread::spawn(move || {
            let lines = io::stdin().lines().map_while(Result::ok);
            let messages = lines.filter_map(|line| serde_json::from_str(&line).ok());
            messages.map(Event::Host).chain([Event::HostGone]).all(|it| events.send(it).is_ok())
        });
        Self { last_id: 0, is_within_line: false }
    }

    pub fn note(&mut self, note: &Note) {
        self.hook(note, None, false);
    }

    /// Returns the id of the answer to come. With `needs_core` that is null at once if none runs.
    pub fn hook(&mut self, note: &Note, wait_ms: Option<u64>, needs_core: bool) -> u64 {
        self.last_id += 1;
        let payload = serde_json::to_value(note).unwrap_or_default();
        let hook = Hook { payload, wait_ms, hides_dialog: false, needs_core };
        send(&FromProgram::Hook { id: self.last_id, hook });
        self.last_id
    }

    pub fn withdraw(&self, id: u64) {
        send(&FromProgram::Withdraw { id });
    }

    pub fn announce(&self, revision: u64) {
        send(&FromProgram::Changed { revision });
    }

    pub fn show(&mut self, text: &str) {
        let text = &text[..text.floor_char_boundary(MOST_SHOWN)];
        self.is_within_line =
            if text.is_empty() { self.is_within_line } else { !text.ends_with('\n') };
        show(text);
    }

    pub fn show_line(&mut self, text: &str) {
        let text = &text[..text.floor_char_boundary(MOST_SHOWN - 2)];
        self.show(&format!("{}{text}\n", if self.is_within_line { "\n" } else { "" }));
    }
}

/// A host that has gone shows as the end of the bridge's input.
fn send(message: &FromProgram) {
    let line = serde_json::to_string(message).unwrap_or_default() + "\n";
    io::stdout().write_all(line.as_bytes()).unwrap_or_default();
}

/// Without control characters, so that no text can pass for a status report.
pub fn show(text: &str) {
    let text = text.replace(|it: char| it.is_control() && !"\n\t".contains(it), "");
    io::stderr().write_all(text.as_bytes()).unwrap_or_default();
}
