//! When a queued prompt may go, and what became of the one that went.

use berth_protocol::api::{TurnEnd, TurnOutcome};
use berth_protocol::host::{LineTest, Submitted};
use serde::{Deserialize, Serialize};

use super::{Effect, Ending, Fate, Machine, World};

/// An agent acknowledges within a second, unless the text was a command of its own, or was lost.
const RECEIPT_MS: u64 = 20_000;
/// For what looks like such a command.
const COMMAND_RECEIPT_MS: u64 = 3000;
/// Of a prompt, this many characters tell it from another.
const OPENING: usize = 200;
/// A shorter one could stand within another by chance.
const DISTINCT: usize = 12;
/// Past a rate limit's reset, since two clocks never quite agree.
const RESET_MARGIN_MS: u64 = 2000;
/// For a rate limit that names no reset. It doubles each time, up to 64 minutes.
const FIRST_RETRY_MS: u64 = 4 * 60_000;

/// The first prompt in the queue.
#[derive(Clone, Debug, Default)]
pub struct Next {
    pub id: String,
    pub created_at: u64,
    pub is_forced: bool,
    /// When the newest prompt in its queue was made.
    pub last_queued_at: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sending {
    pub prompt: String,
    /// The host types each token once. A first prompt goes on the command line, and has none.
    pub token: String,
    opening: String,
    pub is_forced: bool,
    pub typed_at: Option<u64>,
    /// It holds up the queue no longer, though a late receipt still counts.
    is_doubted: bool,
}

impl Sending {
    pub fn new(prompt: String, token: String, text: &str, is_forced: bool) -> Self {
        Self {
            prompt,
            token,
            opening: letters(text).take(OPENING).collect(),
            is_forced,
            ..Self::default()
        }
    }

    pub fn on_command_line(prompt: String, text: &str, at: u64) -> Self {
        Self { typed_at: Some(at), ..Self::new(prompt, String::new(), text, false) }
    }

    /// Nobody has yet heard from the host whether it was typed.
    pub fn is_unsettled(&self) -> bool {
        self.typed_at.is_none() && !self.is_doubted
    }

    /// An agent may wrap a long paste, and a forced prompt may follow what the user had typed.
    pub(super) fn is_heard_in(&self, heard: Option<&str>) -> bool {
        let heard: String = letters(heard.unwrap_or("")).collect();
        let is_distinct = self.is_forced || self.opening.len() >= DISTINCT;
        if is_distinct { heard.contains(&self.opening) } else { heard == self.opening }
    }
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|character| !character.is_whitespace() && !character.is_control())
}

impl Machine {
    /// Why the next prompt cannot go now.
    pub fn obstacle(&self, next: &Next, now: u64) -> Option<String> {
        // One that is queued in the face of a failure is meant to be tried.
        let was_waiting = !next.is_forced
            && self.last_turn.as_ref().is_some_and(|end| next.created_at < end.ended_at);
        let is_retried =
            self.last_turn.as_ref().is_some_and(|end| next.last_queued_at >= end.ended_at);
        let is_limited = self.limit_lifts_at().is_some_and(|at| now < at);
        let is_kept_by = |obstacle| self.line_obstacle == Some(obstacle) && !next.is_forced;
        let has_lost_its_agent = self.dialect.is_none()
            && self.voice.is_none()
            && next.created_at < self.voice_left_at
            && !next.is_forced;
        let obstacles = [
            (self.ending.is_some() || self.is_closing, "The session has ended."),
            (self.hold.is_some(), self.hold.as_deref().unwrap_or("")),
            (!self.blocks.is_empty(), "The agent is waiting for you."),
            (self.turn.is_some() || (self.is_busy && !self.tells_state()), "The agent is working."),
            (self.awaits_receipt(), "The one before is on its way."),
            (
                self.is_launch_only && self.voice.is_none() && !next.is_forced,
                "Berth cannot tell this agent's prompt from its dialogs, so only Send next types it.",
            ),
            (has_lost_its_agent, "The agent that it was meant for has ended."),
            (!self.may_be_ready(next, now), "The agent has not said that it is ready."),
            (self.is_loading_tools(now), "The agent is starting its tools."),
            (was_waiting && is_limited, "The agent is rate-limited."),
            (
                was_waiting && self.was_unauthorised && !is_retried,
                "The agent needs you to sign in.",
            ),
            (is_kept_by(Submitted::UserIsTyping), "You have a line half typed."),
            (
                is_kept_by(Submitted::NotAtInput),
                "The agent's input is not empty, or is behind a dialog.",
            ),
        ];
        obstacles.into_iter().find(|(applies, _)| *applies).map(|(_, why)| why.to_owned())
    }

    /// Only the user can tell that an agent which has said nothing is ready.
    fn may_be_ready(&self, next: &Next, now: u64) -> bool {
        let is_overruled = next.is_forced && self.start_deadline().is_none_or(|at| at <= now);
        self.ready_since.is_some() || self.dialect.is_none() || is_overruled
    }

    pub fn line_test(&self) -> LineTest {
        LineTest {
            since: self.dialog_closed_at_entry,
            is_multiline: self.tells_state(),
            input_marks: self.manners().map(|manners| manners.input_marks.clone()),
        }
    }

    pub fn awaits_receipt(&self) -> bool {
        self.sending.as_ref().is_some_and(|sent| !sent.is_doubted)
    }

    /// The host's answer to a submission that was made knowing its journal up to entry `known`.
    pub fn note_submitted(&mut self, token: &str, submitted: Submitted, known: u64, at: u64) {
        if submitted == Submitted::Yes {
            return self.note_typed(token, at);
        }
        let is_current = submitted != Submitted::Outdated && self.line_cleared_at_entry <= known;
        self.line_obstacle = is_current.then_some(submitted);
        self.take_back_sending();
    }

    fn take_back_sending(&mut self) {
        let unsent = self.sending.take_if(|sent| sent.typed_at.is_none());
        self.effects.extend(
            unsent.map(|Sending { prompt, .. }| Effect::Prompt { id: prompt, fate: Fate::Unsent }),
        );
    }

    pub(super) fn note_typed(&mut self, token: &str, at: u64) {
        let Some(sent) = self.sending.as_mut().filter(|sent| sent.token == token) else { return };
        sent.typed_at.get_or_insert(at);
        self.line_obstacle = None;
        if !self.tells_state() && self.dialect.is_none() {
            self.doubt_sending("It was typed, and this program acknowledges nothing.", at);
        }
    }

    pub(super) fn accept_sending(&mut self, at: u64) {
        let Some(turn) = &mut self.turn else { return };
        let Some(Sending { prompt, .. }) = self.sending.take_if(|sent| sent.typed_at.is_some())
        else {
            return;
        };
        turn.prompts.push(prompt.clone());
        self.effects.push(Effect::Prompt { id: prompt, fate: Fate::Accepted { at } });
    }

    /// The time runs only while the agent could have taken it.
    pub(super) fn receipt_deadline(&self) -> Option<u64> {
        let sent = self.sending.as_ref().filter(|sent| !sent.is_doubted)?;
        let (typed_at, wait) = (
            sent.typed_at?,
            if sent.opening.starts_with(['/', '!']) && !self.is_acp {
                COMMAND_RECEIPT_MS
            } else {
                RECEIPT_MS
            },
        );
        let ready_since = self.ready_since.or(self.start_deadline()).unwrap_or(typed_at);
        let rested_at = self.last_turn.as_ref().map_or(0, |end| end.ended_at);
        let could_take = self.blocks.is_empty() && self.turn.is_none();
        could_take
            .then_some(typed_at.max(ready_since).max(rested_at).max(self.dialog_closed_at) + wait)
    }

    pub(super) fn doubt_sending(&mut self, why: &str, ended_at: u64) {
        let Some(sent) = self.sending.as_mut().filter(|sent| !sent.is_doubted) else { return };
        sent.is_doubted = true;
        let message = Some(why.to_owned());
        let end = TurnEnd::new(TurnOutcome::Unknown, None, message, ended_at);
        self.effects.push(Effect::Prompt { id: sent.prompt.clone(), fate: Fate::InDoubt(end) });
    }

    /// A host that saw the exit has a whole journal. One that was lost may have typed unrecorded.
    pub(super) fn abandon_sending(&mut self, at: u64) {
        if self.ending != Some(Ending::Lost) {
            self.take_back_sending();
        }
        self.doubt_sending("The session ended before the agent acknowledged it.", at);
    }

    pub(super) fn is_rate_limited(&self) -> bool {
        self.turn.is_none()
            && self.ending.is_none()
            && self.last_outcome() == Some(TurnOutcome::RateLimited)
    }

    pub(super) fn limit_lifts_at(&self) -> Option<u64> {
        let met_at = self.last_turn.as_ref().filter(|_| self.is_rate_limited())?.ended_at;
        let retries = self.limited_turns.saturating_sub(1).min(4);
        let guess = met_at + (FIRST_RETRY_MS << retries);
        // A short delay that has proved wrong twice is not believed again.
        let stated = self.resets_at.filter(|&at| retries < 2 || at > guess);
        Some(stated.map_or(guess, |at| at + RESET_MARGIN_MS))
    }

    pub(super) fn continues_at(&self, world: &World) -> Option<u64> {
        self.limit_lifts_at().filter(|_| world.continues_after_limit && !self.has_continued)
    }
}
