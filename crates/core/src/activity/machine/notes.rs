//! What the bridge of a session in Agent view says. It is the agent's client, so it knows.

use std::path::PathBuf;

use berth_acp::Note;
use berth_protocol::api::{Party, Request, TurnOutcome};
use berth_protocol::brief::Brief;
use berth_protocol::extension::Cause;

use super::hooks::Ask;
use super::turn::{Failure, Finish};
use super::{Block, Effect, Machine};
use crate::activity::signal::{Need, Voice, shortened};
use crate::agents::Dialect;
use crate::usage::Whereabouts;

impl Machine {
    pub(super) fn take_note(&mut self, entry: u64, waits: bool, note: Note, at: u64) {
        self.has_hooks = true;
        match note {
            _ if self.is_closing => self.effects.extend(waits.then_some(Effect::Release { entry })),
            Note::Ready { conversation, can_reopen } => {
                self.can_reopen = can_reopen;
                self.note_conversation(Some(conversation), false);
                self.become_ready(at);
            }
            Note::Unready { why } => self.unready = Some(why),
            Note::Chosen { options } => self.chosen = options,
            Note::Prompted { text } => self.begin_told_turn(text, waits.then_some(entry), at),
            Note::Progress { tool } => self
                .turn
                .iter_mut()
                .for_each(|turn| (turn.progress_at, turn.tool) = (at, tool.clone())),
            Note::Asked { request } if waits => self.take_request(entry, request, at),
            Note::Subagent { conversation } if self.dialect == Some(Dialect::Codex) => {
                self.unfound.insert(conversation);
            }
            Note::Spending => self.asks_to_spend = waits.then_some(entry),
            Note::Ended { outcome, message, cause } => {
                self.end_told_turn(outcome, message, cause, at)
            }
            Note::Asked { .. } | Note::Subagent { .. } | Note::Unknown => {}
        }
    }

    /// Claude Code makes its transcript only after a short turn has ended, and Gemini CLI may begin
    /// another for a conversation that it has reopened.
    pub fn seeks_transcripts(&self) -> Option<(Whereabouts, Vec<String>)> {
        let may_be_more = self.dialect == Some(Dialect::Gemini) && self.last_turn.is_none();
        let is_due = self.first_tool_at.is_some() && (self.transcripts.is_empty() || may_be_more);
        let sought: Vec<_> =
            self.conversation.iter().filter(|_| is_due).chain(&self.unfound).cloned().collect();
        self.whereabouts.clone().filter(|_| !sought.is_empty()).zip(Some(sought))
    }

    pub fn take_found(&mut self, conversation: String, path: PathBuf) {
        self.unfound.remove(&conversation);
        self.add_transcript(path, Some(conversation));
    }

    fn begin_told_turn(&mut self, text: String, hook: Option<u64>, at: u64) {
        (self.is_resumable, self.was_stopped) = (self.can_reopen, false);
        self.first_tool_at.get_or_insert(at);
        self.unfound.clear();
        let turn = self.open_turn(at);
        (turn.is_prompted, turn.is_confirmed, turn.is_told) = (true, true, true);
        self.accept_sending(at);
        self.effects.push(Effect::TurnBegan { at, prompt: Some(text), hook });
    }

    fn take_request(&mut self, entry: u64, request: Request, at: u64) {
        let message = Some(shortened(&request.action));
        self.block(
            format!("ask {entry}"),
            Block { need: Need::Approval, voice: Voice::Acp, message },
        );
        self.asks.push(Ask::new(entry, request, at));
    }

    fn end_told_turn(
        &mut self,
        outcome: TurnOutcome,
        message: Option<Brief>,
        cause: Option<Cause>,
        at: u64,
    ) {
        let Some(turn) = &mut self.turn else { return };
        let text = message.as_ref().map(|brief| brief.text.clone());
        turn.brief = message;
        match outcome {
            TurnOutcome::Interrupted => drop(turn.stopped_by.get_or_insert(Party::User)),
            TurnOutcome::Failed => turn.fail(match cause {
                Some(cause) => Failure::caused(cause, text),
                None => Failure::of(text, Party::Provider),
            }),
            TurnOutcome::TokenLimit | TurnOutcome::TurnLimit | TurnOutcome::Refused => {
                turn.fail(Failure::named(outcome, text))
            }
            _ => {
                // It had finished before a cancel reached it.
                turn.stopped_by = None;
                turn.finished =
                    Some(Finish { message: text, is_doubtful: outcome != TurnOutcome::Completed })
            }
        }
        turn.settle(at);
    }
}
