//! What a parent that waits for this session is told.

use berth_protocol::api::{Activity, Party, TurnEnd, TurnOutcome};

use super::Machine;
use super::turn::Turn;

impl Machine {
    /// How its work has ended, once it will do no more by itself. `last_prompt` is the end of the
    /// newest prompt that has one.
    pub fn final_word(&self, activity: &Activity, last_prompt: Option<TurnEnd>) -> Option<TurnEnd> {
        let queued = activity.queued + usize::from(activity.continues_at.is_some());
        let last =
            last_prompt.into_iter().chain(self.last_turn.clone()).max_by_key(|end| end.ended_at);
        if self.ending.is_some() {
            return Some(self.last_word(last.filter(|_| queued == 0)));
        }
        if self.awaits_receipt() || self.has_subagent_at_work() || self.takes_over.is_some() {
            return None;
        }
        match (&self.turn, &self.hold) {
            (Some(turn), _) => self.certain_end(turn).filter(|_| queued == 0),
            (None, Some(why)) if queued > 0 => Some(TurnEnd::new(
                TurnOutcome::OverBudget,
                Some(Party::Budget),
                Some(why.clone()),
                0,
            )),
            (None, _) if queued > 0 => None,
            // It has been resumed, and given nothing to do.
            (None, _) => last
                .or(self.ready_since.map(|at| TurnEnd::new(TurnOutcome::Unknown, None, None, at))),
        }
    }

    /// A turn that had ended keeps its outcome. Work that was left undone has the program's.
    fn last_word(&self, last: Option<TurnEnd>) -> TurnEnd {
        let mut undone = Turn::default();
        undone.is_told = self.is_acp;
        let death = undone.outcome(self.ending, 0);
        match last
            .filter(|end| !matches!(end.outcome, TurnOutcome::Unknown | TurnOutcome::Cancelled))
        {
            Some(end) => TurnEnd { process: death.process, ..end },
            None => TurnEnd { message: self.unready.clone().or(death.message), ..death },
        }
    }

    /// A turn is kept open a moment for its last usage, and in a terminal for the cause of a failure.
    /// A parent need wait only for that cause.
    fn certain_end(&self, turn: &Turn) -> Option<TurnEnd> {
        let end = turn.outcome(None, turn.rests_since.filter(|_| !self.is_at_work(turn))?);
        let is_final = self.is_acp && end.outcome != TurnOutcome::RateLimited;
        (is_final || end.outcome == TurnOutcome::Completed).then_some(end)
    }
}
