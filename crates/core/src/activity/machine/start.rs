//! When an agent is ready for its first prompt. Its hooks fire too early, and also behind dialogs.

use super::{Block, Machine};
use crate::activity::signal::{Need, Voice};
use crate::agents::ReadyBy;

/// The slowest agent takes 20 s on a busy machine.
const START_LIMIT_MS: u64 = 60_000;
/// An input that has been on the screen for this long is believed without the agent's word.
const PRESUME_MS: u64 = 10_000;
/// Just after its word, an agent may yet begin to load its conversation or its tools.
const STEADY_MS: u64 = 1000;

impl Machine {
    pub(super) fn become_ready(&mut self, at: u64) {
        self.ready_since.get_or_insert(at);
        self.blocks.retain(|_, block| block.voice != Voice::Screen);
    }

    pub(super) fn see_screen(&mut self, dialog: Option<Need>, is_at_input: bool, at: u64) {
        if self.ready_since.is_some() {
            return;
        }
        self.at_input_since =
            (is_at_input && dialog.is_none()).then(|| self.at_input_since.unwrap_or(at));
        match dialog.filter(|_| self.blocks.values().all(|block| block.voice == Voice::Screen)) {
            Some(need) => {
                self.block("screen".into(), Block { need, voice: Voice::Screen, message: None })
            }
            None => self.blocks.retain(|_, block| block.voice != Voice::Screen),
        }
        if self.ready_by() == Some(ReadyBy::Screen) && self.at_input_since.is_some() {
            self.become_ready(at);
        }
    }

    pub(super) fn note_start_hook(&mut self, at: u64) {
        self.at_input_since = self.at_input_since.and(Some(at));
    }

    fn ready_by(&self) -> Option<ReadyBy> {
        self.manners().map(|manners| manners.ready_by)
    }

    pub(super) fn presumed_ready_at(&self) -> Option<u64> {
        let has_spoken = self.ready_by() == Some(ReadyBy::HookAndScreen) && self.has_hooks;
        Some(
            self.at_input_since.filter(|_| self.is_starting())?
                + if has_spoken { STEADY_MS } else { PRESUME_MS },
        )
    }

    pub(super) fn is_before_first_turn(&self) -> bool {
        self.last_turn.is_none() && self.turn.is_none()
    }

    /// Until when an agent that says it is ready may still be starting its tools.
    pub(super) fn loads_until(&self) -> Option<u64> {
        self.manners().filter(|it| it.spins_while_loading && self.is_before_first_turn())?;
        Some(self.ready_since? + if self.is_loading { START_LIMIT_MS } else { STEADY_MS })
    }

    pub(super) fn is_loading_tools(&self, now: u64) -> bool {
        self.loads_until().is_some_and(|until| now < until)
    }

    pub(super) fn is_starting(&self) -> bool {
        let is_silent = self.ready_since.is_none() && self.is_before_first_turn();
        is_silent && self.dialect.is_some() && self.ending.is_none()
    }

    pub fn has_been_ready(&self) -> bool {
        self.ready_since.is_some()
    }

    /// After this, an agent that is still silent is no longer said to be starting.
    pub(super) fn start_deadline(&self) -> Option<u64> {
        let began_at = self.launched_at.max(self.dialog_closed_at);
        self.is_starting().then_some(began_at + START_LIMIT_MS)
    }
}
