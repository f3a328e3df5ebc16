//! What a session is doing, as a pure function of the evidence so far.
//!
//! Signals change a few facts, and the state is judged from those afresh each time. Nothing here
//! reads a clock, a file or a process. What the program says of its own state, in a status report
//! or a title, outranks its hooks: no hook fires at Esc or at a denial, and some fire too early.
//! Hooks add the ids, the receipts and the causes.

mod attention;
mod deadlines;
mod delivery;
mod hooks;
mod judge;
mod notes;
mod result;
mod start;
mod subagents;
#[cfg(test)]
mod tests;
mod turn;
mod words;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use berth_protocol::api::{Activity, AgentOptions, Party, StateChange, TurnEnd, TurnOutcome};
use berth_protocol::host::{Exit, Submitted};
use serde::{Deserialize, Serialize};

use self::attention::Attention;
pub use self::delivery::{Next, Sending};
use self::hooks::Ask;
use self::turn::Turn;
use self::words::Block;
use super::signal::{Need, Signal, Voice};
use crate::agents::{Dialect, Manners};
use crate::usage::{Transcript, Whereabouts};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Machine {
    pub dialect: Option<Dialect>,
    /// It is in Agent view.
    pub is_acp: bool,
    /// Its model, effort and mode, as its bridge last said.
    pub chosen: AgentOptions,
    /// Why its bridge could not begin.
    unready: Option<String>,
    can_reopen: bool,
    pub whereabouts: Option<Whereabouts>,
    /// Why it was launched without Berth's hooks.
    pub unhooked: Option<String>,
    /// An agent whose dialogs cannot be told from its prompt.
    pub is_launch_only: bool,
    /// The session whose queue is still to be taken over.
    pub takes_over: Option<String>,
    launched_at: u64,
    /// When a program that had told its state ended, and left its shell behind.
    voice_left_at: u64,
    /// By which it has told its state.
    voice: Option<Voice>,
    /// Its last word was "working", whether or not that was believed.
    says_working: bool,
    has_hooks: bool,
    has_unreadable_hook: bool,
    /// How many programs stand between the session's own and the agent's hooks.
    hook_depth: Option<u32>,
    /// Since when its screen has shown an empty input, before its first prompt.
    at_input_since: Option<u64>,
    /// Its title spins, and it has had no turn.
    is_loading: bool,
    /// Since when it has taken input.
    ready_since: Option<u64>,
    /// The journal's entry at which its last dialog closed, and the time.
    dialog_closed_at_entry: u64,
    dialog_closed_at: u64,
    /// What waits for the user, by the item that it was said of.
    blocks: BTreeMap<String, Block>,
    asks: Vec<Ask>,
    /// What a hook last said that it asks, for an agent whose own word has no message.
    last_asked: Option<(Need, String)>,
    turn: Option<Turn>,
    last_turn: Option<TurnEnd>,
    /// Those that have started and not ended, and the last sign of any.
    subagents: BTreeSet<String>,
    subagent_seen_at: u64,
    /// As its hook repeated it. It may have been an argument, which a resume must not give again.
    pub first_prompt: Option<String>,
    /// An agent that Berth could meter has been started in it as a plain command.
    has_unmetered_agent: bool,
    /// The last turn failed for want of signing in.
    was_unauthorised: bool,
    /// Berth ended the last turn, so only a prompt begins another.
    was_stopped: bool,
    pub is_closing: bool,
    ending: Option<Ending>,
    /// All that is known of a program that tells nothing.
    is_busy: bool,
    notice: Option<String>,
    conversation: Option<String>,
    /// The agent cannot reopen a conversation that has had no prompt.
    is_resumable: bool,
    pub transcripts: Vec<Transcript>,
    /// In Agent view, the conversations of this turn's subagents whose transcripts are still to be found.
    unfound: BTreeSet<String>,
    pub first_tool_at: Option<u64>,
    lacks_usage: bool,
    transcript_faults: Vec<String>,
    /// Of the last error in a transcript that has failed a turn. After the clock is set back, it
    /// would seem to be every later turn's too.
    last_error_at: u64,
    resets_at: Option<u64>,
    /// Turns in a row that met a rate limit.
    limited_turns: u32,
    has_continued: bool,
    pub sending: Option<Sending>,
    /// Why the host would not type the last prompt.
    line_obstacle: Option<Submitted>,
    /// Berth interrupted the last turn, and has not yet cleared what that left in the input.
    pub may_clear_input: bool,
    /// The last entry of the journal that said the line was free.
    line_cleared_at_entry: u64,
    /// Why a budget refuses its prompts.
    pub hold: Option<String>,
    /// The entry of the hook that waits to hear whether its model may be called.
    pub asks_to_spend: Option<u64>,
    /// The model without a price, if it is under a budget and uses one.
    pub unbudgeted_model: Option<String>,
    attention: Attention,
    pub changes: VecDeque<StateChange>,
    #[serde(skip)]
    pub effects: Vec<Effect>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Ending {
    Exited(Exit),
    Lost,
}

/// What the machine's owner is to do about a change.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Prompt {
        id: String,
        fate: Fate,
    },
    /// Let the hook of this entry go, with no answer.
    Release {
        entry: u64,
    },
    Claim {
        conversation: String,
    },
    /// Queue a prompt to go on, since the rate limit has reset.
    Continue,
    Notify,
    /// Or another prompt has joined it. The hook of that entry waits for the first snapshot.
    TurnBegan {
        at: u64,
        prompt: Option<String>,
        hook: Option<u64>,
    },
    /// With the queued prompt that began it.
    TurnEnded {
        end: TurnEnd,
        prompt: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    Accepted {
        at: u64,
    },
    Ended(TurnEnd),
    InDoubt(TurnEnd),
    /// It was certainly not typed.
    Unsent,
}

/// All that the machine needs to know of the world beyond its session.
#[derive(Clone, Debug, Default)]
pub struct World {
    pub now: u64,
    pub stall_ms: u64,
    pub continues_after_limit: bool,
    pub is_watched: bool,
    /// How many prompts are queued, and the first of them.
    pub queued: usize,
    pub next: Option<Next>,
}

/// What reading the transcripts found.
#[derive(Debug, Default)]
pub struct Metered {
    pub has_counted: bool,
    pub last_error: Option<(u64, String)>,
    pub resets_at: Option<u64>,
    pub faults: Vec<String>,
    /// The turn had come to rest before the reading began.
    pub was_at_rest: bool,
}

impl Machine {
    pub fn new(dialect: Option<Dialect>, unhooked: Option<String>, now: u64) -> Self {
        Self { dialect, unhooked, launched_at: now, ..Self::default() }
    }

    pub fn manners(&self) -> Option<&'static Manners> {
        self.dialect.map(|own| if self.is_acp { Dialect::Acp } else { own }.manners())
    }

    pub fn reopen(&mut self, conversation: String) {
        self.effects.push(Effect::Claim { conversation: conversation.clone() });
        (self.conversation, self.is_resumable) = (Some(conversation), true);
    }

    /// `entry` is the number in the journal that it came with, and `at` its time.
    pub fn take(&mut self, signal: Signal, entry: u64, at: u64) {
        let was_blocked = !self.blocks.is_empty();
        match signal {
            _ if self.ending.is_some() => {}
            Signal::Exited(exit) => self.end(Ending::Exited(exit), at),
            Signal::Lost => self.end(Ending::Lost, at),
            Signal::Hook { entry, waits, report } => self.take_hook(entry, waits, report, at),
            Signal::Note { entry, waits, note } => self.take_note(entry, waits, note, at),
            Signal::HookLeft { entry } => {
                self.asks_to_spend.take_if(|asked| *asked == entry);
                self.forget_ask(entry)
            }
            Signal::Typed { token } => self.note_typed(&token, at),
            Signal::LineCleared => (self.line_obstacle, self.line_cleared_at_entry) = (None, entry),
            _ if self.is_closing => {}
            Signal::Says { voice, item, state, message, is_known_agent } => {
                self.has_unmetered_agent = is_known_agent && self.dialect.is_none();
                self.take_word(voice, item, state, message, at);
            }
            Signal::Shows { dialog, is_at_input } => self.see_screen(dialog, is_at_input, at),
            Signal::Spins(spins) => self.is_loading = spins && self.is_before_first_turn(),
            Signal::Unknown => {}
            // A program that tells its state also redraws spinners, and rings beside its reports.
            _ if self.tells_state() => {}
            Signal::Busy(is_busy) => {
                self.is_busy = is_busy;
                self.notice.take_if(|_| is_busy);
            }
            Signal::Notice(text) => {
                let text = Some(text.unwrap_or_default());
                // A program that keeps ringing is one event until the user has seen it.
                if std::mem::replace(&mut self.notice, text) != self.notice
                    || !self.attention.is_waiting()
                {
                    self.attention.begin_event();
                }
            }
        }
        if was_blocked && self.blocks.is_empty() {
            self.leave_dialog(entry, at);
        }
    }

    fn tells_state(&self) -> bool {
        self.voice.is_some() || self.has_hooks || self.is_acp
    }

    /// The session's processes are about to be ended, and nothing that they say counts any more.
    pub fn close(&mut self, at: u64) {
        self.interrupt(Party::User, at);
        self.is_closing = true;
        self.blocks.clear();
        self.turn.iter_mut().for_each(|turn| turn.settle(at));
    }

    fn end(&mut self, ending: Ending, at: u64) {
        self.ending = Some(ending);
        (self.blocks, self.asks, self.subagents) = Default::default();
        self.end_turn(at);
        self.abandon_sending(at);
        self.attention.begin_event();
    }

    pub fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    fn last_outcome(&self) -> Option<TurnOutcome> {
        self.last_turn.as_ref().map(|end| end.outcome)
    }

    /// Brings the state up to date, and returns what clients are to be told.
    pub fn conclude(&mut self, world: &World) -> Activity {
        if world.is_watched {
            self.uncover_dialog();
        }
        let judgement = self.judge(world);
        let since = self.note_state(&judgement, world.now);
        let is_wanted = self.wants_user(judgement.state, world);
        self.attention.update(judgement.state, is_wanted, world);
        let is_blocked = !self.blocks.is_empty();
        self.asks.iter_mut().for_each(|ask| ask.was_shown |= is_blocked);
        Activity {
            state: judgement.state,
            since,
            reason: judgement.reason,
            detail: judgement.detail.filter(|text| !text.trim().is_empty()),
            request: self.request(judgement.state),
            needs_user_since: self.attention.shown_since(world.now),
            snoozed_until: self.attention.snoozed_until,
            last_turn: self.last_turn.clone(),
            resets_at: self.resets_at.filter(|_| self.is_rate_limited()),
            continues_at: self.continues_at(world),
            degraded: self.degraded(),
            conversation: self.conversation.clone().filter(|_| self.is_resumable),
            queued: world.queued,
            queue_waits_because: world
                .next
                .as_ref()
                .and_then(|next| self.obstacle(next, world.now)),
        }
    }
}
