//! A turn: its prompt, its progress, a cancel, and how it ended.

use std::time::{Duration, Instant};

use agent_client_protocol::v1::schema::{
    CancelNotification, ContentBlock, PromptRequest, StopReason,
};
use agent_client_protocol::{Error as RpcError, ErrorCode};
use berth_protocol::api::{TokenCounts, TurnEnd, TurnOutcome};
use berth_protocol::brief::{Brief, shortened};
use berth_protocol::clock;
use berth_protocol::extension::{self, Cause, Report};
use serde::Deserialize;
use serde_json::Value;

use super::agent::Purpose;
use super::updates::describe;
use super::{Bridge, mentions};
use crate::Note;

/// An agent that works on for longer after a cancel is ended, or no budget could stop it.
const CANCEL_LIMIT: Duration = Duration::from_secs(15);
/// Each report is a transaction in the core.
const BETWEEN_REPORTS: Duration = Duration::from_secs(2);

pub struct Turn {
    /// The prompt, and the hook whose answer says that the snapshot has been taken.
    held: Option<(u64, Vec<ContentBlock>)>,
    /// Set by a cancel.
    pub must_end_by: Option<Instant>,
    pub has_failed: bool,
    /// The user has denied a request, and the agent has said nothing since.
    pub is_denied: bool,
}

#[derive(Default)]
pub struct Progress {
    pub due: Option<Instant>,
    last: Option<Instant>,
}

impl Bridge {
    pub(super) fn begin_next_turn(&mut self) {
        let is_free = self.opening.is_ready && self.turn.is_none() && !self.has_given_up;
        let Some(text) = self.prompts.pop_front_if(|_| is_free) else { return };
        // Gemini CLI goes on replaying after it has answered.
        self.opening.is_replaying = false;
        self.record.prompt(&text);
        self.host.show_line(&format!("\n> {text}\n"));
        let blocks = mentions::blocks(&text, self.controls.controls.takes_images);
        for block in &blocks {
            if let ContentBlock::Image(image) = block {
                self.record.image(&image.mime_type, &image.data, true);
            }
        }
        let note = Note::Prompted { text: shortened(&text) };
        let hook = self.host.hook(&note, Some(self.charter.snapshot_wait_ms), true);
        self.turn = Some(Turn {
            held: Some((hook, blocks)),
            must_end_by: None,
            has_failed: false,
            is_denied: false,
        });
    }

    pub(super) fn release_prompt(&mut self, hook: u64) {
        let held = self.turn.as_mut().and_then(|turn| turn.held.take_if(|(id, _)| *id == hook));
        if let Some((_, blocks)) = held {
            let request = PromptRequest::new(self.opening.conversation.clone(), blocks);
            self.agent.ask(Purpose::Prompt, &request);
        }
    }

    pub(super) fn note_progress(&mut self) {
        let pause = BETWEEN_REPORTS.min(Duration::from_millis(self.charter.patience_ms / 4));
        let earliest = self.progress.last.map(|last| last + pause);
        self.progress.due.get_or_insert_with(|| earliest.unwrap_or_else(Instant::now));
    }

    pub(super) fn report_progress(&mut self) {
        self.progress = Progress { due: None, last: Some(Instant::now()) };
        self.host.note(&Note::Progress { tool: self.record.tool_at_work() });
    }

    pub(super) fn cancel(&mut self) {
        let Some(turn) = &mut self.turn else { return };
        if let Some((hook, _)) = turn.held.take() {
            self.host.withdraw(hook);
            return self.end_turn(TurnOutcome::Interrupted, None, None, None);
        }
        let limit = CANCEL_LIMIT.min(Duration::from_millis(self.charter.patience_ms));
        turn.must_end_by.get_or_insert_with(|| Instant::now() + limit);
        self.agent.tell(&CancelNotification::new(self.opening.conversation.clone()));
        self.withdraw_asks();
    }

    pub(super) fn enforce_cancel(&mut self) {
        self.end_turn(TurnOutcome::Interrupted, None, None, None);
        self.give_up("The agent did not stop when it was told to, so it was ended", None);
    }

    pub(super) fn prompt_answered(&mut self, reply: Result<Value, RpcError>) {
        let Some(Turn { must_end_by, has_failed, is_denied, .. }) = self.turn else { return };
        reply.iter().for_each(|reply| self.note_usage(&reply["usage"]));
        let said = self.record.take_last_message();
        let reason =
            reply.as_ref().ok().and_then(|it| StopReason::deserialize(&it["stopReason"]).ok());
        let outcome = match reason {
            // opencode answers a cancel between its retries as if it had finished.
            _ if must_end_by.is_some() => TurnOutcome::Interrupted,
            _ if has_failed || reply.is_err() => TurnOutcome::Failed,
            // And so it does a denial, at which it stops.
            Some(StopReason::EndTurn) if is_denied => TurnOutcome::Interrupted,
            Some(StopReason::EndTurn) => TurnOutcome::Completed,
            Some(StopReason::Cancelled) => TurnOutcome::Interrupted,
            Some(StopReason::MaxTokens) => TurnOutcome::TokenLimit,
            Some(StopReason::MaxTurnRequests) => TurnOutcome::TurnLimit,
            Some(StopReason::Refusal) => TurnOutcome::Refused,
            _ => TurnOutcome::Unknown,
        };
        let report = report_in(&reply);
        let error = reply.err().filter(|_| outcome == TurnOutcome::Failed);
        let is_sign_in = error.as_ref().is_some_and(|it| it.code == ErrorCode::AUTH_REQUIRED);
        let cause = report.as_ref().and_then(|it| it.cause).or(is_sign_in.then_some(Cause::SignIn));
        self.end_turn(
            outcome,
            error.as_ref().map(describe).or(said),
            cause,
            report.map(|it| it.tokens),
        );
    }

    /// The conversation is saved first, so whoever hears of the end finds all of it.
    fn end_turn(
        &mut self,
        outcome: TurnOutcome,
        message: Option<String>,
        cause: Option<Cause>,
        tokens: Option<TokenCounts>,
    ) {
        self.withdraw_spending();
        (self.turn, self.progress) = (None, Progress::default());
        self.withdraw_asks();
        let message = message.map(|text| Brief::of(&self.home, text.trim()));
        let text = message.as_ref().map(|brief| brief.text.clone());
        let error = text.as_deref().filter(|_| outcome == TurnOutcome::Failed);
        self.host.show_line(error.unwrap_or(""));
        self.record.end(TurnEnd::new(outcome, None, text, clock::now()), tokens);
        self.save();
        self.host.note(&Note::Ended { outcome, message, cause });
    }
}

fn report_in(reply: &Result<Value, RpcError>) -> Option<Report> {
    let extras = reply.as_ref().map_or_else(|error| error.data.as_ref(), |it| it.get("_meta"));
    Report::deserialize(&extras?[extension::KEY]).ok()
}
