//! Telling the core what a starting program shows, since a dialog may announce itself in no other way.

use std::cell::RefCell;
use std::time::Duration;

use berth_protocol::host::{Event, ScreenWatch};
use berth_terminal::Terminal;
use tokio::sync::Notify;
use tokio::time::sleep;

use crate::session::Session;

/// So that a screen is looked at once it has been drawn, and a few times a second at most.
const DRAWING: Duration = Duration::from_millis(100);

pub struct Watcher {
    watch: RefCell<Option<ScreenWatch>>,
    changed: Notify,
}

impl Watcher {
    pub fn new(watch: Option<ScreenWatch>) -> Self {
        Self { watch: RefCell::new(watch), changed: Notify::new() }
    }

    pub fn note_output(&self) {
        if self.watch.borrow().is_some() {
            self.changed.notify_one();
        }
    }

    pub fn stop(&self) {
        self.watch.take();
    }

    pub async fn keep_reporting(&self, session: &Session) {
        let mut last = Event::Shows { phrase: None, is_at_input: false };
        loop {
            self.changed.notified().await;
            sleep(DRAWING).await;
            let Some(watch) = &*self.watch.borrow() else { return };
            let shows = look(watch, &session.terminal.borrow());
            if shows != last {
                session.journal.append(shows.clone());
                last = shows;
            }
        }
    }
}

fn look(ScreenWatch { phrases, input_marks }: &ScreenWatch, terminal: &Terminal) -> Event {
    let screen = terminal.text(false);
    let phrase = phrases.iter().find(|phrase| screen.contains(*phrase)).cloned();
    Event::Shows { phrase, is_at_input: is_at_empty_input(terminal, input_marks) }
}

pub fn is_at_empty_input(terminal: &Terminal, marks: &str) -> bool {
    let left = terminal.before_cursor().replace('\0', " ");
    terminal.brackets_pastes()
        && !left.contains(char::is_alphanumeric)
        && left.trim_end().ends_with(|last| marks.contains(last))
}
