//! What hooks add: ids, receipts, requests that can be answered, and causes.

use std::path::PathBuf;

use berth_protocol::api::{AgentState, Party, Request};
use berth_protocol::brief::Brief;
use serde::{Deserialize, Serialize};

use super::turn::{Failure, Finish};
use super::{Block, Effect, Machine};
use crate::activity::signal::{Need, Voice, shortened};
use crate::agents::hooks::{Happening, Report};
use crate::usage::Transcript;

/// The conversations and subagents of one session that are still being read.
const MAX_TRANSCRIPTS: usize = 64;
const SHOWN_WITHIN_MS: u64 = 1500;

/// A hook that waits for an answer to its request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ask {
    pub entry: u64,
    #[serde(flatten)]
    request: Request,
    /// The agent has said that it is blocked, since this was asked.
    pub was_shown: bool,
    asked_at: u64,
}

impl Ask {
    pub fn new(entry: u64, request: Request, asked_at: u64) -> Self {
        Self { entry, request, was_shown: false, asked_at }
    }

    /// A request that the agent has not shown by then was answered by something else.
    pub fn stale_at(&self) -> Option<u64> {
        (!self.was_shown).then_some(self.asked_at + SHOWN_WITHIN_MS)
    }
}

impl Machine {
    pub(super) fn take_hook(&mut self, entry: u64, waits: bool, report: Report, at: u64) {
        for path in &report.transcripts {
            self.add_transcript(path.clone(), report.conversation.clone());
        }
        if self.is_closing || !self.is_own(&report) {
            return self.effects.extend(waits.then_some(Effect::Release { entry }));
        }
        if report.happening == Happening::Unreadable {
            return self.has_unreadable_hook = true;
        }
        self.has_hooks = true;
        self.note_progress(&report, at);
        self.note_subagent(&report, at);
        match report.happening {
            Happening::Asked => self.ask(waits.then_some(entry), report, at),
            _ if report.is_subagent => {
                self.effects.extend(waits.then_some(Effect::Release { entry }))
            }
            Happening::Started => {
                self.note_conversation(report.conversation, report.is_reopened);
                self.note_start_hook(at);
            }
            Happening::Refused => self.note_prompt(report, at),
            Happening::Prompted => {
                let prompt = report.text.clone();
                self.first_prompt = self.first_prompt.take().or(prompt.clone());
                self.note_prompt(report, at);
                self.effects.push(Effect::TurnBegan { at, prompt, hook: waits.then_some(entry) });
            }
            Happening::Finished | Happening::Failed | Happening::Interrupted => {
                self.note_end(report, at)
            }
            _ => {}
        }
    }

    /// An agent that this one runs as a tool inherits its hooks, and reports from further down.
    fn is_own(&mut self, report: &Report) -> bool {
        self.hook_depth = self.hook_depth.into_iter().chain(report.depth).min();
        report.happening == Happening::Unreadable || report.depth == self.hook_depth
    }

    pub fn add_transcript(&mut self, path: PathBuf, conversation: Option<String>) {
        let transcript = Transcript { path, conversation };
        if !self.transcripts.contains(&transcript) {
            self.transcripts.drain(..self.transcripts.len().saturating_sub(MAX_TRANSCRIPTS - 1));
            self.transcripts.push(transcript);
        }
    }

    pub(super) fn note_conversation(&mut self, conversation: Option<String>, is_resumable: bool) {
        let Some(conversation) = conversation else { return };
        if self.conversation.as_ref() != Some(&conversation) {
            self.reopen(conversation);
            self.is_resumable = false;
        }
        self.is_resumable |= is_resumable;
    }

    /// A tool's report never begins a turn, so a late one cannot bring back a turn that has ended.
    fn note_progress(&mut self, report: &Report, at: u64) {
        if report.happening == Happening::ToolStarted {
            self.first_tool_at.get_or_insert(at);
        }
        if matches!(report.happening, Happening::Answered | Happening::ToolEnded) {
            self.blocks.remove(&item_of(report));
        }
        let Some(turn) = self.turn.as_mut().filter(|turn| turn.rests_since.is_none()) else {
            return;
        };
        if report.happening == Happening::Retrying {
            return turn.retrying = Some(report.text.clone().unwrap_or_default());
        }
        (turn.progress_at, turn.retrying) = (at, None);
        match report.happening {
            Happening::ToolStarted if !report.is_subagent => {
                (turn.tool, turn.finished) = (report.tool.clone(), None);
            }
            Happening::ToolEnded if !report.is_subagent => turn.tool = None,
            _ => {}
        }
    }

    fn note_prompt(&mut self, report: Report, at: u64) {
        let is_refused = report.happening == Happening::Refused;
        self.note_conversation(report.conversation, !is_refused);
        self.become_ready(at);
        self.was_stopped = false;
        let is_joining =
            self.turn.as_ref().is_some_and(|turn| turn.is_prompted && turn.rests_since.is_none());
        let says_working = self.says_working;
        let turn = self.open_turn(at);
        (turn.is_prompted, turn.finished) = (true, None);
        turn.is_confirmed |= says_working;
        if is_refused && !is_joining {
            turn.stopped_by = Some(Party::Budget);
            if !turn.is_confirmed {
                turn.settle(at);
            }
        }
        if self.sending.as_ref().is_some_and(|sent| sent.is_heard_in(report.text.as_deref())) {
            self.accept_sending(at);
        }
    }

    fn note_end(&mut self, report: Report, at: u64) {
        let Some(turn) = &mut self.turn else { return };
        if let Some(text) = report.text.clone().filter(|_| report.file.is_some()) {
            turn.brief = Some(Brief { text, file: report.file });
        }
        match report.happening {
            Happening::Finished => {
                // The key that was to interrupt it has missed.
                let is_running = turn.rests_since.is_none() && turn.interrupted_at.is_some();
                turn.stopped_by.take_if(|by| *by == Party::User && is_running);
                turn.finished = Some(Finish { message: report.text, is_doubtful: false })
            }
            Happening::Failed => {
                turn.fail(Failure::coded(
                    &report.code.unwrap_or_default(),
                    report.text,
                    Party::Provider,
                ));
            }
            _ => drop(turn.stopped_by.get_or_insert(Party::User)),
        }
        // "Finished" also comes while a subagent works on, which only the agent's own word tells.
        if !turn.is_confirmed || report.leaves_shells {
            turn.settle(at);
        }
    }

    fn ask(&mut self, entry: Option<u64>, report: Report, asked_at: u64) {
        let (item, need) =
            (item_of(&report), if report.is_question { Need::Answer } else { Need::Approval });
        let (tool, action) = (report.tool.unwrap_or_default(), report.text.unwrap_or_default());
        let is_stopped =
            self.turn.as_ref().map_or(self.was_stopped, |turn| turn.stopped_by.is_some());
        if is_stopped {
            return self.effects.extend(entry.map(|entry| Effect::Release { entry }));
        }
        // A hook that is delivered twice must not leave its twin waiting.
        self.release_asks(|ask| ask.request.tool == tool && ask.request.action == action);
        let message = shortened(&action);
        self.last_asked = Some((need, message.clone()));
        let block = Block { need, voice: Voice::Hook, message: Some(message) };
        match entry {
            _ if self.voice.is_none() => self.block(item, block),
            Some(entry) if self.hook_hides_dialog() => self.block(format!("ask {entry}"), block),
            _ => {}
        }
        let request = Request { tool, action, ..Request::default() };
        self.asks.extend(entry.map(|entry| Ask::new(entry, request, asked_at)));
    }

    pub(super) fn release_asks(&mut self, is_over: impl Fn(&Ask) -> bool) {
        let over: Vec<u64> =
            self.asks.iter().filter(|ask| is_over(ask)).map(|ask| ask.entry).collect();
        for entry in over {
            self.forget_ask(entry);
            self.effects.push(Effect::Release { entry });
        }
    }

    pub(super) fn forget_ask(&mut self, entry: u64) {
        self.asks.retain(|ask| ask.entry != entry);
        self.blocks.remove(&format!("ask {entry}"));
    }

    /// Someone who looks at the terminal expects to answer there.
    pub(super) fn uncover_dialog(&mut self) {
        if self.hook_hides_dialog() {
            self.release_asks(|_| true);
        }
    }

    fn hook_hides_dialog(&self) -> bool {
        self.manners().is_some_and(|manners| manners.hook_hides_dialog)
    }

    /// Returns it, if it was still there to be answered. In Agent view nothing else could answer it,
    /// so it stays until the host has had the answer.
    pub fn claim_ask(&mut self, entry: u64, at: u64) -> Option<Request> {
        self.turn.iter_mut().for_each(|turn| turn.progress_at = at);
        let request =
            self.asks.iter().find(|ask| ask.entry == entry).map(|ask| ask.request.clone());
        if !self.is_acp {
            self.forget_ask(entry);
        }
        request
    }

    /// Its id is the entry's number alone, to which the session's is added.
    pub(super) fn request(&self, state: AgentState) -> Option<Request> {
        let Ask { entry, request, .. } =
            self.asks.first().filter(|_| state == AgentState::NeedsApproval)?;
        Some(Request { id: entry.to_string(), ..request.clone() })
    }

    /// The dialect, if it was launched with its hooks.
    pub(super) fn expected_hooks(&self) -> Option<crate::agents::Dialect> {
        self.dialect.filter(|_| self.unhooked.is_none())
    }
}

fn item_of(report: &Report) -> String {
    format!("hook {}", report.request.as_deref().unwrap_or(""))
}
