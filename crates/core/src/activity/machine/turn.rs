//! A turn, from its first sign to its outcome.

use std::sync::LazyLock;

use berth_protocol::api::{Party, TurnEnd, TurnOutcome};
use berth_protocol::brief::Brief;
use berth_protocol::extension::Cause;
use berth_protocol::host::Exit;
use jiff::tz::TimeZone;
use regex::RegexSet;
use serde::{Deserialize, Serialize};

use super::{Effect, Ending, Fate, Machine, Metered};
use crate::activity::resets::reset_time;
use crate::activity::signal::Voice;

/// From the agent's coming to rest until the outcome is final. The cause of a failure, and the last
/// call's usage, arrive a moment late.
const SETTLE_MS: u64 = 300;
/// From an agent's withdrawing its status until its exit, which tells how the turn ended.
const LEAVING_MS: u64 = 10_000;
/// A key that was to interrupt, and has not by now, is pressed again: the first may only have left
/// an editing mode or a view.
const INTERRUPT_AGAIN_MS: u64 = 2000;
/// For the user, who can see that it failed. For a budget there is no limit.
const MAX_PRESSES: u32 = 3;

static CAUSES: LazyLock<RegexSet> = LazyLock::new(|| {
    RegexSet::new([
        r"(?i)\b429\b|rate[ _-]?limit|usage limit|hit your limit|quota|too many requests",
        r"(?i)\b401\b|unauthori[sz]ed|authentication|invalid api key|api key not valid|/login",
        r"(?i)max_output_tokens|output token maximum",
    ])
    .expect("a test uses it too")
});

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Turn {
    began_at: u64,
    /// The queued prompts that it answers.
    pub prompts: Vec<String>,
    /// A hook reported its prompt.
    pub is_prompted: bool,
    /// The agent has said that it is at work on this turn, so its saying "idle" is not left over
    /// from the last one.
    pub is_confirmed: bool,
    /// It is in Agent view, where the user cannot make the agent quit.
    pub is_told: bool,
    pub progress_at: u64,
    pub tool: Option<String>,
    pub retrying: Option<String>,
    /// A hook, or the agent itself, has said that it finished.
    pub finished: Option<Finish>,
    pub failure: Option<Failure>,
    /// Says where the whole of a long message is.
    pub brief: Option<Brief>,
    pub stopped_by: Option<Party>,
    /// When Berth last pressed the key that interrupts.
    pub interrupted_at: Option<u64>,
    presses: u32,
    has_usage: bool,
    pub rests_since: Option<u64>,
    /// Its transcript has been read since it came to rest.
    pub is_checked: bool,
    /// The agent withdrew its status in the middle of it, as it does on its way out.
    pub is_left: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finish {
    pub message: Option<String>,
    /// The agent said "done" without its hook for that, as when a hook has refused the prompt.
    pub is_doubtful: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    message: Option<String>,
    by: Party,
    is_rate_limit: bool,
    pub is_sign_in: bool,
    /// The outcome, if it has one of its own.
    #[serde(default)]
    named: Option<TurnOutcome>,
}

impl Failure {
    pub fn of(message: Option<String>, by: Party) -> Self {
        Self::coded("", message, by)
    }

    /// `code` is the agent's name for the error.
    pub fn coded(code: &str, message: Option<String>, by: Party) -> Self {
        let causes = CAUSES.matches(&format!("{code} {}", message.as_deref().unwrap_or("")));
        let by = if causes.matched_any() { Party::Provider } else { by };
        let named = causes.matched(2).then_some(TurnOutcome::TokenLimit);
        Self { message, by, is_rate_limit: causes.matched(0), is_sign_in: causes.matched(1), named }
    }

    pub fn caused(cause: Cause, message: Option<String>) -> Self {
        let by = if matches!(cause, Cause::Agent | Cause::NotSetUp) {
            Party::Agent
        } else {
            Party::Provider
        };
        let (is_rate_limit, is_sign_in) =
            (cause == Cause::RateLimit, matches!(cause, Cause::SignIn | Cause::NotSetUp));
        Self { message, by, is_rate_limit, is_sign_in, named: None }
    }

    pub fn named(outcome: TurnOutcome, message: Option<String>) -> Self {
        let by = if outcome == TurnOutcome::TurnLimit { Party::Agent } else { Party::Provider };
        Self { message, by, is_rate_limit: false, is_sign_in: false, named: Some(outcome) }
    }
}

impl Turn {
    pub fn settle(&mut self, at: u64) {
        self.rests_since.get_or_insert(at);
    }

    pub fn ends_at(&self) -> Option<u64> {
        self.rests_since.map(|since| since + if self.is_left { LEAVING_MS } else { SETTLE_MS })
    }

    /// One error is told by up to three sources, each with a part of it.
    pub fn fail(&mut self, new: Failure) {
        let old = self.failure.take().unwrap_or_else(|| new.clone());
        let is_better = new.by == Party::Provider && new.message.is_some();
        self.failure = Some(Failure {
            message: if is_better { new.message } else { old.message.or(new.message) },
            by: if new.by == Party::Provider { new.by } else { old.by },
            is_rate_limit: old.is_rate_limit || new.is_rate_limit,
            is_sign_in: old.is_sign_in || new.is_sign_in,
            named: old.named.or(new.named),
        });
    }

    pub(super) fn outcome(&self, ending: Option<Ending>, ended_at: u64) -> TurnEnd {
        let process = match ending {
            Some(Ending::Exited(Exit { outcome, .. })) => Some(outcome),
            _ => None,
        };
        let end = |outcome, by, message: Option<String>| TurnEnd {
            outcome,
            by,
            message_file: self
                .brief
                .clone()
                .filter(|it| Some(&it.text) == message.as_ref())
                .and_then(|it| it.file),
            message,
            process,
            ended_at,
        };
        let interrupted = |by| end(TurnOutcome::Interrupted, Some(by), None);
        match (self.stopped_by, &self.failure, &self.finished, ending) {
            (Some(Party::Budget), ..) => end(TurnOutcome::OverBudget, Some(Party::Budget), None),
            (Some(by), ..) => interrupted(by),
            (_, Some(Failure { message, by, is_rate_limit, named, .. }), ..) => {
                let outcome =
                    if *is_rate_limit { TurnOutcome::RateLimited } else { TurnOutcome::Failed };
                end(named.unwrap_or(outcome), Some(*by), message.clone())
            }
            (_, _, Some(Finish { message, is_doubtful }), _) => {
                let outcome =
                    if *is_doubtful { TurnOutcome::Unknown } else { TurnOutcome::Completed };
                end(outcome, None, message.clone())
            }
            (.., Some(Ending::Lost)) => interrupted(Party::System),
            (.., Some(Ending::Exited(exit)))
                if !exit.stopped && (self.is_told || !exit.outcome.succeeded()) =>
            {
                end(TurnOutcome::Failed, Some(Party::Agent), Some(format!("It {}.", exit.outcome)))
            }
            _ => interrupted(Party::User),
        }
    }
}

impl Machine {
    /// The turn that is under way, or a new one.
    pub(super) fn open_turn(&mut self, at: u64) -> &mut Turn {
        if self.turn.as_ref().is_some_and(|turn| turn.rests_since.is_some()) {
            self.end_turn(at);
        }
        self.notice = None;
        self.turn.get_or_insert_with(|| Turn { began_at: at, progress_at: at, ..Turn::default() })
    }

    pub(super) fn begin_working(&mut self, at: u64) {
        let is_late = self.turn.as_ref().map_or(self.was_stopped, |turn| {
            turn.stopped_by.is_some() && turn.rests_since.is_some()
        });
        if is_late && self.has_hooks {
            return;
        }
        // A title can lag behind the hooks, and rests for a moment between the steps of a turn.
        let is_undecided = |turn: &&mut Turn| {
            turn.is_prompted
                && (!turn.is_confirmed
                    || (turn.finished.is_none()
                        && turn.failure.is_none()
                        && self.voice == Some(Voice::Title)))
        };
        self.turn
            .iter_mut()
            .filter(is_undecided)
            .for_each(|turn| (turn.rests_since, turn.is_checked) = (None, false));
        // An agent is also busy as it starts, so its turns begin with their hooks.
        if !std::mem::replace(&mut self.open_turn(at).is_confirmed, true) && self.dialect.is_none()
        {
            self.effects.push(Effect::TurnBegan { at, prompt: None, hook: None });
        }
        if !self.has_hooks && self.expected_hooks().is_none() {
            self.accept_sending(at);
        }
    }

    pub(super) fn come_to_rest(&mut self, failure: Option<Failure>, at: u64) {
        if failure.is_some() && self.dialect.is_none() {
            self.turn.get_or_insert_default();
        }
        let is_over = |turn: &&mut Turn| turn.is_confirmed || failure.is_some();
        let Some(turn) = self.turn.iter_mut().find(is_over) else { return };
        failure.into_iter().for_each(|failure| turn.fail(failure));
        turn.settle(at);
    }

    pub(super) fn finish(&mut self, message: Option<String>, at: u64) {
        if self.dialect.is_none() {
            self.turn.get_or_insert_default();
        }
        let Some(turn) = &mut self.turn else { return };
        turn.finished.get_or_insert(Finish { message, is_doubtful: turn.is_prompted });
        turn.settle(at);
    }

    pub(super) fn finish_unheard(&mut self, at: u64) {
        let Some(turn) = &mut self.turn else { return };
        turn.finished = Some(Finish { message: None, is_doubtful: true });
        turn.settle(at);
    }

    /// Returns whether the key that interrupts is to be pressed.
    pub fn interrupt(&mut self, by: Party, at: u64) -> bool {
        let Some(turn) = self.turn.as_mut().filter(|turn| turn.rests_since.is_none()) else {
            return false;
        };
        // A second Esc at an idle prompt opens a dialog.
        if turn.interrupted_at.is_some_and(|last| at < last + INTERRUPT_AGAIN_MS) {
            return false;
        }
        turn.stopped_by.get_or_insert(by);
        (turn.interrupted_at, turn.presses) = (Some(at), turn.presses + 1);
        true
    }

    pub(super) fn interrupts_again_at(&self) -> Option<u64> {
        // A cancel cannot miss.
        let may_miss = !self.is_closing && !self.is_acp;
        let turn = self.turn.as_ref().filter(|turn| turn.rests_since.is_none() && may_miss)?;
        Some(turn.interrupted_at? + INTERRUPT_AGAIN_MS)
    }

    /// Returns whether the key is to be pressed, for a budget or for an interrupt that has missed.
    pub fn keep_interrupting(&mut self, at: u64) -> bool {
        if self.hold.is_some() {
            return self.interrupt(Party::Budget, at);
        }
        let is_due = self.interrupts_again_at().is_some_and(|due| due <= at);
        let Some(turn) = self.turn.as_mut().filter(|_| is_due) else { return false };
        if turn.stopped_by == Some(Party::User) && turn.presses < MAX_PRESSES {
            return self.interrupt(Party::User, at);
        }
        (turn.stopped_by, turn.interrupted_at, turn.presses) = (None, None, 0);
        false
    }

    pub fn is_in_turn(&self) -> bool {
        self.turn.is_some()
    }

    pub fn is_at_rest(&self) -> bool {
        self.turn.as_ref().is_none_or(|turn| turn.rests_since.is_some())
    }

    /// It may be calling its model: it is in a turn, and not waiting for the user.
    pub fn is_spending(&self) -> bool {
        (self.turn.is_some() || !self.subagents.is_empty()) && self.blocks.is_empty()
    }

    pub fn take_reading(
        &mut self,
        Metered { has_counted, last_error, resets_at, faults, was_at_rest }: Metered,
        at: u64,
    ) {
        self.lacks_usage &= !has_counted;
        self.resets_at = resets_at.or(self.resets_at);
        self.transcript_faults = faults;
        if has_counted && !self.subagents.is_empty() {
            self.subagent_seen_at = at;
        }
        let Some(turn) = &mut self.turn else { return };
        turn.is_checked = was_at_rest && turn.rests_since.is_some();
        if has_counted {
            (turn.has_usage, turn.progress_at, turn.retrying) = (true, at, None);
        }
        let is_its_own =
            |(at, _): &(u64, String)| *at >= turn.began_at && *at != self.last_error_at;
        if let Some((error_at, error)) = last_error.filter(is_its_own) {
            self.last_error_at = error_at;
            turn.fail(Failure::of(Some(error), Party::Provider));
        }
    }

    pub(super) fn end_turn(&mut self, at: u64) {
        // With hooks that turn out to be silent, the turn itself is the only acknowledgement.
        if !self.has_hooks
            && self
                .turn
                .as_ref()
                .is_some_and(|turn| turn.finished.is_some() || turn.failure.is_some())
        {
            self.accept_sending(at);
        }
        let Some(turn) = self.turn.take() else { return };
        self.release_asks(|ask| !ask.was_shown);
        self.blocks.retain(|_, block| block.voice != Voice::Hook);
        let end = turn.outcome(self.ending, turn.rests_since.unwrap_or(at));
        let is_anybodys = turn.is_prompted || !turn.prompts.is_empty() || turn.stopped_by.is_some();
        // An agent is also busy for a moment as it starts.
        if end.outcome == TurnOutcome::Interrupted && !is_anybodys && self.dialect.is_some() {
            return;
        }
        self.effects
            .push(Effect::TurnEnded { end: end.clone(), prompt: turn.prompts.first().cloned() });
        let ended = |id| Effect::Prompt { id, fate: Fate::Ended(end.clone()) };
        self.effects.extend(turn.prompts.into_iter().map(ended));
        (self.was_stopped, self.may_clear_input) =
            (turn.stopped_by.is_some(), turn.interrupted_at.is_some() && !self.is_acp);
        self.was_unauthorised = turn.failure.is_some_and(|failure| failure.is_sign_in);
        if turn.is_prompted && end.outcome == TurnOutcome::Completed {
            self.lacks_usage = !turn.has_usage;
        }
        self.note_limit(&end);
        self.last_turn = Some(end);
        self.attention.begin_event();
    }

    fn note_limit(&mut self, end: &TurnEnd) {
        let is_limited = end.outcome == TurnOutcome::RateLimited;
        self.limited_turns = if is_limited { self.limited_turns + 1 } else { 0 };
        self.has_continued = false;
        let said = end.message.as_deref().filter(|_| is_limited);
        let said = said.and_then(|message| reset_time(message, end.ended_at, &TimeZone::system()));
        self.resets_at = self.resets_at.filter(|&at| is_limited && at > end.ended_at).or(said);
    }
}
