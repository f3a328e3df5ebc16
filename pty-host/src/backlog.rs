//! What one viewer is to be sent next. Nothing here waits or reads the clock.

use std::collections::VecDeque;
use std::time::Duration;

use berth_protocol::frame::CHUNK;
use berth_protocol::host::{MAX_UNPARSED, View, Viewer};
use tokio::time::Instant;

/// The most that waits. A relay loses for good what is dropped, and a pane only for a moment, so
/// a pane is never made to work through much that is already out of date.
const MAX_FOR_RELAY: usize = 1 << 20;
const MAX_FOR_PANE: usize = 128 << 10;
/// In a flood, a viewer gets a snapshot of the screen about this often.
const FLOOD_FRAME: Duration = Duration::from_millis(30);
/// The scrollback follows once nothing has been dropped for this long.
const CALM: Duration = Duration::from_millis(250);
/// A run of resizes is followed by one snapshot.
const RESYNC_DELAY: Duration = Duration::from_millis(150);

#[derive(Debug, PartialEq, Eq)]
pub enum Step {
    Output(Vec<u8>),
    Message(View),
    Snapshot {
        scrollback: bool,
    },
    /// Until something changes, or until then.
    Wait(Option<Instant>),
    End,
}

pub struct Backlog {
    viewer: Viewer,
    queue: VecDeque<Step>,
    queued_bytes: usize,
    /// Something was dropped, so nothing more is of use until the next snapshot.
    behind: bool,
    sent_bytes: u64,
    unparsed_bytes: usize,
    /// Room for what the program writes while the last snapshot is being parsed.
    allowance: usize,
    snapshot_at: Option<Instant>,
    wants_scrollback: bool,
    calm_at: Instant,
}

impl Backlog {
    pub fn new(viewer: Viewer, now: Instant) -> Self {
        Self {
            viewer,
            queue: VecDeque::new(),
            queued_bytes: 0,
            behind: true,
            sent_bytes: 0,
            unparsed_bytes: 0,
            allowance: 0,
            snapshot_at: Some(now),
            wants_scrollback: viewer == Viewer::Relay,
            calm_at: now,
        }
    }

    pub fn add_output(&mut self, output: &[u8], now: Instant) {
        if self.make_room(output.len(), now) {
            match self.queue.back_mut() {
                Some(Step::Output(last)) if last.len() + output.len() <= CHUNK => {
                    last.extend(output)
                }
                _ => self.queue.push_back(Step::Output(output.to_owned())),
            }
        }
    }

    pub fn add_message(&mut self, message: View, now: Instant) {
        if self.make_room(size_of::<Step>(), now) {
            self.queue.push_back(Step::Message(message));
        }
    }

    pub fn resync_soon(&mut self, now: Instant) {
        if !self.behind {
            self.snapshot_at = Some(now + RESYNC_DELAY);
        }
    }

    pub fn ask_for_scrollback(&mut self, now: Instant) {
        self.wants_scrollback = true;
        self.snapshot_at.get_or_insert(self.calm_at.max(now));
    }

    pub fn count_snapshot(&mut self, bytes: usize) {
        self.allowance = bytes;
        self.count_sent(bytes);
    }

    /// Whether a viewer that has dealt with this many bytes in all has nothing more coming.
    pub fn is_done_after(&self, bytes: u64) -> bool {
        bytes == self.sent_bytes && self.queue.is_empty() && !self.behind
    }

    fn count_sent(&mut self, bytes: usize) {
        self.sent_bytes += bytes as u64;
        if self.viewer == Viewer::Pane {
            self.unparsed_bytes += bytes;
        }
    }

    pub fn count_parsed(&mut self, bytes: usize) {
        self.unparsed_bytes = self.unparsed_bytes.saturating_sub(bytes);
    }

    /// Once the program has `ended`, nothing is put off.
    pub fn next(&mut self, now: Instant, ended: bool) -> Step {
        if self.unparsed_bytes >= MAX_UNPARSED {
            return Step::Wait(None);
        }
        if self.snapshot_at.is_some_and(|due| due <= now || ended) {
            return self.snapshot(ended || self.viewer == Viewer::Relay || self.calm_at <= now);
        }
        match self.queue.pop_front() {
            Some(Step::Output(output)) => {
                self.queued_bytes -= output.len();
                self.count_sent(output.len());
                Step::Output(output)
            }
            Some(message) => {
                self.queued_bytes -= size_of::<Step>();
                message
            }
            None if ended && self.viewer == Viewer::Pane && !self.wants_scrollback => {
                // After the end nobody is left to ask.
                self.wants_scrollback = true;
                self.snapshot(true)
            }
            None if ended => Step::End,
            None => {
                self.allowance = 0;
                Step::Wait(self.snapshot_at)
            }
        }
    }

    fn snapshot(&mut self, is_calm: bool) -> Step {
        let scrollback = self.wants_scrollback && is_calm;
        self.snapshot_at = (self.wants_scrollback && !is_calm).then_some(self.calm_at);
        self.wants_scrollback &= self.viewer == Viewer::Pane;
        (self.queue, self.queued_bytes, self.behind) = (VecDeque::new(), 0, false);
        Step::Snapshot { scrollback }
    }

    /// Whether there is room for this many more bytes. If not, the viewer has fallen behind.
    fn make_room(&mut self, bytes: usize, now: Instant) -> bool {
        let most = if self.viewer == Viewer::Pane { MAX_FOR_PANE } else { MAX_FOR_RELAY };
        // One piece always fits, since a snapshot would not repeat a long write to the clipboard.
        if self.behind
            || (self.queued_bytes > 0 && self.queued_bytes + bytes > most + self.allowance)
        {
            self.fall_behind(now);
        }
        self.queued_bytes += if self.behind { 0 } else { bytes };
        !self.behind
    }

    pub fn fall_behind(&mut self, now: Instant) {
        self.calm_at = now + CALM;
        if !std::mem::replace(&mut self.behind, true) {
            (self.queue, self.snapshot_at) = (VecDeque::new(), Some(now + FLOOD_FRAME));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCREEN: Step = Step::Snapshot { scrollback: false };
    const WHOLE: Step = Step::Snapshot { scrollback: true };

    #[test]
    fn a_pane_in_a_flood_gets_screens_and_then_its_scrollback() {
        let mut now = Instant::now();
        let mut backlog = Backlog::new(Viewer::Pane, now);
        assert_eq!(backlog.next(now, false), SCREEN);
        backlog.ask_for_scrollback(now);
        assert_eq!(backlog.next(now, false), WHOLE);
        for _ in 0..20 {
            (0..3).for_each(|_| backlog.add_output(&b"y".repeat(CHUNK), now));
            assert_eq!(backlog.next(now, false), Step::Wait(Some(now + FLOOD_FRAME)));
            now += FLOOD_FRAME;
            assert_eq!(backlog.next(now, false), SCREEN);
        }
        backlog.add_output(b"$", now);
        assert_eq!(backlog.next(now, false), Step::Output("$".into()));
        assert_eq!(backlog.next(now + CALM, false), WHOLE);
        assert_eq!(backlog.next(now + CALM, false), Step::Wait(None));
    }

    #[test]
    fn steady_output_waits_while_a_long_snapshot_is_parsed() {
        let now = Instant::now();
        let mut backlog = Backlog::new(Viewer::Pane, now);
        assert_eq!(backlog.next(now, false), SCREEN);
        backlog.count_snapshot(1 << 20);
        (0..8).for_each(|_| backlog.add_output(&b"y".repeat(CHUNK), now));
        backlog.count_parsed(1 << 20);
        assert!(matches!(backlog.next(now, false), Step::Output(_)));
    }

    #[test]
    fn a_pane_gets_more_only_as_it_parses_and_has_it_all_before_the_end() {
        let now = Instant::now();
        let mut backlog = Backlog::new(Viewer::Pane, now);
        assert_eq!(backlog.next(now, false), SCREEN);
        backlog.count_snapshot(MAX_UNPARSED);
        let long = b"c".repeat(2 * MAX_FOR_PANE);
        backlog.add_output(&long, now);
        assert_eq!(backlog.next(now, false), Step::Wait(None));
        backlog.count_parsed(100);
        assert!(backlog.next(now, true) == Step::Output(long));
        backlog.count_parsed(2 * MAX_FOR_PANE);
        assert_eq!([(); 2].map(|()| backlog.next(now, true)), [WHOLE, Step::End]);
    }
}
