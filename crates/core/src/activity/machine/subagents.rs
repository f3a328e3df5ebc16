//! Subagents that go on after their parent's turn, of which the agent's own word says nothing.

use super::{Machine, World};
use crate::agents::hooks::{Happening, Report};

const MAX_SUBAGENTS: usize = 64;

impl Machine {
    pub(super) fn note_subagent(&mut self, report: &Report, at: u64) {
        let Some(id) = &report.subagent else { return };
        self.subagent_seen_at = at;
        match report.happening {
            Happening::SubagentStarted if self.subagents.len() < MAX_SUBAGENTS => {
                self.subagents.insert(id.clone())
            }
            Happening::SubagentEnded => self.subagents.remove(id),
            _ => false,
        };
    }

    /// One that fails sends no last hook, so silence ends it too.
    pub(super) fn subagents_lapse_at(&self, world: &World) -> Option<u64> {
        (!self.subagents.is_empty()).then_some(self.subagent_seen_at + world.stall_ms)
    }

    /// Under a spent budget, its hook holds it back.
    pub(super) fn has_subagent_at_work(&self) -> bool {
        !self.subagents.is_empty() && self.hold.is_none()
    }
}
