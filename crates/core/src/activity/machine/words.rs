//! What a program says of its own state, in a status report or its title.

use berth_protocol::api::Party;
use berth_protocol::extension::Cause;
use serde::{Deserialize, Serialize};

use super::Machine;
use super::turn::Failure;
use crate::activity::signal::{Need, Said, Voice};

/// Parts of one program that wait for the user at once.
const MAX_BLOCKS: usize = 32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub need: Need,
    pub voice: Voice,
    pub message: Option<String>,
}

impl Machine {
    pub(super) fn take_word(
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
                self.come_to_rest(Some(Failure::caused(Cause::SignIn, message)), at)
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

    pub(super) fn block(&mut self, item: String, block: Block) {
        if self.blocks.get(&item) != Some(&block) && self.blocks.len() < MAX_BLOCKS {
            self.attention.begin_event();
            self.blocks.insert(item, block);
        }
    }

    /// An answer in the terminal leaves the request's hook waiting, and a late reply is ignored.
    pub(super) fn leave_dialog(&mut self, entry: u64, at: u64) {
        (self.dialog_closed_at_entry, self.dialog_closed_at) = (entry, at);
        (self.line_obstacle, self.last_asked) = (None, None);
        self.turn.iter_mut().for_each(|turn| turn.progress_at = at);
        self.release_asks(|ask| ask.was_shown);
    }

    fn forget_voice(&mut self, at: u64) {
        self.blocks.clear();
        self.voice_left_at = at;
        if let Some(turn) = &mut self.turn {
            turn.is_left = self.dialect.is_some() && turn.finished.is_none();
            turn.settle(at);
        }
        (self.voice, self.ready_since, self.is_busy, self.notice) = (None, None, false, None);
    }
}

/// As in "2 shells still running".
fn is_about_shells_alone(message: &str) -> bool {
    let what = message.trim_start_matches(|character: char| character.is_ascii_digit());
    [" shell still running", " shells still running"].contains(&what)
}
