//! What happens when no signal comes.

use super::hooks::Ask;
use super::turn::Turn;
use super::{Effect, Machine, World};

impl Machine {
    /// Acts on every deadline that has passed.
    pub fn tick(&mut self, world: &World) {
        let is_due = |deadline: Option<u64>| deadline.is_some_and(|at| at <= world.now);
        let may_end = |turn: &&Turn| turn.is_checked || self.dialect.is_none();
        if is_due(self.turn.as_ref().filter(may_end).and_then(Turn::ends_at)) {
            self.end_turn(world.now);
        }
        if is_due(self.subagents_lapse_at(world)) {
            self.subagents.clear();
        }
        if is_due(self.presumed_ready_at()) {
            self.become_ready(world.now);
        }
        self.release_asks(|ask| is_due(ask.stale_at()));
        if is_due(self.receipt_deadline()) {
            self.doubt_sending("The agent did not acknowledge it.", world.now);
        }
        if is_due(self.continues_at(world)) {
            self.has_continued = true;
            self.effects.push(Effect::Continue);
        }
        self.conclude(world);
        if self.attention.is_notice_due(world.now) {
            self.attention.has_notified = true;
            self.effects.extend((!world.is_watched).then_some(Effect::Notify));
        }
    }

    /// When [`Self::tick`] next has something to do. An idle session has no such time.
    pub fn next_deadline(&self, world: &World) -> Option<u64> {
        let later = [
            self.stalls_at(world),
            self.start_deadline(),
            self.loads_until(),
            self.interrupts_again_at(),
            self.subagents_lapse_at(world),
            self.limit_lifts_at().filter(|_| world.queued > 0),
        ];
        let later = later.map(|deadline| deadline.filter(|&at| at > world.now));
        let turn = self.turn.as_ref().and_then(Turn::ends_at);
        let due = [
            turn,
            self.presumed_ready_at(),
            self.receipt_deadline(),
            self.continues_at(world),
            self.attention.deadline(),
        ];
        later.into_iter().chain(due).chain(self.asks.iter().map(Ask::stale_at)).flatten().min()
    }
}
