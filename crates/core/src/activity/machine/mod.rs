//! What a session is doing, as a pure function of the evidence so far.
//!
//! Signals change a few facts, and the state is judged from those afresh each time. Nothing here
//! reads a clock, a file or a process. What the program says of its own state, in a status report
//! or a title, outranks its hooks: no hook fires at Esc or at a denial, and some fire too early.
//! Hooks add the ids, the receipts and the causes.

mod attention;
mod delivery;
mod hooks;
mod judge;
mod start;
#[cfg(test)]
mod tests;
mod turn;

use std::collections::{BTreeMap, VecDeque};

use berth_protocol::api::{Activity, Party, StateChange, TurnEnd, TurnOutcome};
use berth_protocol::host::{Exit, Submitted};
use serde::{Deserialize, Serialize};

use self::attention::Attention;
pub use self::delivery::{Next, Sending};
use self::hooks::Ask;
use self::turn::{Failure, Turn};
use super::signal::{Need, Said, Signal, Voice};
use crate::agents::Dialect;
use crate::usage::Transcript;

/// Parts of one program that wait for the user at once.
const MAX_BLOCKS: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Machine {
    pub dialect: Option<Dialect>,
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
    pub first_tool_at: Option<u64>,
    lacks_usage: bool,
    transcript_faults: Vec<String>,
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
    /// The model without a price, if it is under a budget and uses one.
    pub unbudgeted_model: Option<String>,
    attention: Attention,
    pub changes: VecDeque<StateChange>,
    #[serde(skip)]
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Block {
    need: Need,
    voice: Voice,
    message: Option<String>,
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
            Signal::HookLeft { entry } => self.forget_ask(entry),
            Signal::Typed { token } => self.note_typed(&token, at),
            Signal::LineCleared => (self.line_obstacle, self.line_cleared_at_entry) = (None, entry),
            _ if self.is_closing => {}
            Signal::Says { voice, item, state, message } => {
                self.take_word(voice, item, state, message, at);
            }
            Signal::Shows { dialog, is_at_input } => self.see_screen(dialog, is_at_input, at),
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
        self.voice.is_some() || self.has_hooks
    }

    fn take_word(
        &mut self,
        voice: Voice,
        item: String,
        state: Said,
        message: Option<String>,
        at: u64,
    ) {
        // Claude Code goes on saying "working" for a server that it has left running.
        let is_for_shells = message.as_deref().is_some_and(is_about_shells_alone);
        let state = if state == Said::Working && is_for_shells { Said::Idle } else { state };
        // In a turn it is that turn's failure, after which the agent takes prompts again.
        let is_failure = state == Said::Blocked(Need::SignIn) && self.turn.is_some();
        match state {
            Said::Blocked(need) if !is_failure => {
                self.block(item.clone(), Block { need, voice, message: message.clone() })
            }
            _ => drop(self.blocks.remove(&item)),
        }
        if !item.is_empty() {
            return;
        }
        self.was_unauthorised &= state != Said::Idle || self.turn.is_some();
        (self.voice, self.says_working) = (Some(voice), state == Said::Working);
        match state {
            Said::Clear => return self.forget_voice(at),
            Said::Working => self.begin_working(at),
            Said::Blocked(Need::SignIn) => {
                self.come_to_rest(Some(Failure::of_sign_in(message)), at)
            }
            Said::Blocked(_) => self.turn.iter_mut().for_each(|turn| turn.is_confirmed = true),
            Said::Error => self.come_to_rest(Some(Failure::of(message, Party::Agent)), at),
            Said::Done => self.finish(message, at),
            // With no hooks, a title cannot tell how a turn ended.
            Said::Idle if voice == Voice::Title && !self.has_hooks => self.finish_unheard(at),
            Said::Idle => self.come_to_rest(None, at),
        }
        // A title says "ready" over a dialog too.
        if voice == Voice::Report && !matches!(state, Said::Blocked(_)) {
            self.become_ready(at);
        }
    }

    fn block(&mut self, item: String, block: Block) {
        if self.blocks.get(&item) != Some(&block) && self.blocks.len() < MAX_BLOCKS {
            self.attention.begin_event();
            self.blocks.insert(item, block);
        }
    }

    /// An answer in the terminal leaves the request's hook waiting, and a late reply is ignored.
    fn leave_dialog(&mut self, entry: u64, at: u64) {
        (self.dialog_closed_at_entry, self.dialog_closed_at) = (entry, at);
        (self.line_obstacle, self.last_asked) = (None, None);
        self.turn.iter_mut().for_each(|turn| turn.progress_at = at);
        self.release_asks(|ask| ask.was_shown);
    }

    fn forget_voice(&mut self, at: u64) {
        self.blocks.clear();
        self.voice_left_at = at;
        self.turn.iter_mut().for_each(|turn| turn.settle(at));
        (self.voice, self.ready_since, self.is_busy, self.notice) = (None, None, false, None);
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
        (self.blocks, self.asks) = Default::default();
        self.end_turn(at);
        self.abandon_sending(at);
        self.attention.begin_event();
    }

    pub fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    /// Acts on every deadline that has passed.
    pub fn tick(&mut self, world: &World) {
        let is_due = |deadline: Option<u64>| deadline.is_some_and(|at| at <= world.now);
        let may_end = |turn: &&Turn| turn.is_checked || self.dialect.is_none();
        if is_due(self.turn.as_ref().filter(may_end).and_then(Turn::ends_at)) {
            self.end_turn(world.now);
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

/// As in "2 shells still running".
fn is_about_shells_alone(message: &str) -> bool {
    let what = message.trim_start_matches(|character: char| character.is_ascii_digit());
    [" shell still running", " shells still running"].contains(&what)
}
