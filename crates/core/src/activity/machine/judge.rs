//! From the facts to a state, with the reason for it.

use berth_protocol::api::{AgentState, StateChange, TurnEnd, TurnOutcome};

use super::turn::Turn;
use super::{Block, Ending, Machine, World};
use crate::activity::signal::{Need, Voice};
use crate::agents::{Dialect, ReadyBy};

const MAX_CHANGES: usize = 20;

pub struct Judgement {
    pub state: AgentState,
    pub reason: String,
    pub detail: Option<String>,
}

fn because(state: AgentState, reason: impl Into<String>) -> Judgement {
    Judgement { state, reason: reason.into(), detail: None }
}

impl Machine {
    pub(super) fn judge(&self, world: &World) -> Judgement {
        if let Some(ending) = self.ending {
            return Judgement {
                detail: self.unready.clone(),
                ..because(AgentState::Exited, ended(ending))
            };
        }
        if let Some(block) = self.blocks.values().next() {
            return self.blocked(block);
        }
        match (&self.turn, &self.last_turn) {
            (Some(turn), _) if self.is_at_work(turn) => self.working(turn, world),
            _ if self.has_subagent_at_work() => {
                because(AgentState::Working, "A subagent is still at work.")
            }
            (Some(turn), _) => {
                let is_sign_in = turn.failure.as_ref().is_some_and(|failure| failure.is_sign_in);
                rested(&turn.outcome(None, world.now), is_sign_in)
            }
            (None, Some(end)) if self.ready_since.is_some() => rested(end, self.was_unauthorised),
            _ if self.is_loading_tools(world.now) => {
                because(AgentState::Starting, "It may still be starting its tools.")
            }
            _ if self.ready_since.is_some() && self.tells_state() => {
                because(AgentState::Idle, "It has said that it is ready.")
            }
            _ if self.start_deadline().is_some_and(|at| world.now < at) => {
                because(AgentState::Starting, "It has not yet said that it is ready.")
            }
            _ => self.guessed(),
        }
    }

    /// An agent that ends a failed turn as it does any other is not believed until its transcript
    /// has been read.
    pub(super) fn is_at_work(&self, turn: &Turn) -> bool {
        let hides_errors = self.manners().is_some_and(|manners| manners.hides_errors);
        turn.rests_since.is_none()
            || (hides_errors && !turn.is_checked && turn.stopped_by.is_none())
    }

    fn blocked(&self, Block { need, voice, message }: &Block) -> Judgement {
        let (need, message) = match (message, &self.last_asked) {
            (None, Some((need, action))) if self.turn.is_some() => (need, Some(action)),
            _ => (need, message.as_ref()),
        };
        let (state, what) = match need {
            Need::Approval => (AgentState::NeedsApproval, "is waiting for approval"),
            Need::Answer => (AgentState::HasQuestion, "is waiting for an answer"),
            Need::SignIn => (AgentState::NeedsSignIn, "needs you to sign in"),
        };
        Judgement {
            state,
            reason: format!("{} says that it {what}.", voice.words()),
            detail: message.cloned(),
        }
    }

    fn working(&self, turn: &Turn, world: &World) -> Judgement {
        if self.stalls_at(world).is_none_or(|at| world.now < at) {
            let voice = self.voice.filter(|_| turn.is_confirmed).unwrap_or(if self.is_acp {
                Voice::Acp
            } else {
                Voice::Hook
            });
            let reason = format!("{} says that it is working.", voice.words());
            return Judgement {
                detail: turn.retrying.clone(),
                ..because(AgentState::Working, reason)
            };
        }
        let cause = match (&turn.retrying, &turn.tool) {
            (Some(_), _) => "it keeps retrying the model".to_owned(),
            (None, Some(tool)) => format!("its tool {tool} has not finished"),
            (None, None) if self.has_hooks => "the model has not answered".to_owned(),
            (None, None) => "it has reported nothing new".to_owned(),
        };
        let reason = format!("It had made no progress for {}: {cause}.", span(world.stall_ms));
        Judgement { detail: turn.retrying.clone(), ..because(AgentState::Stalled, reason) }
    }

    fn guessed(&self) -> Judgement {
        match &self.notice {
            Some(text) if text.is_empty() => because(AgentState::Done, "It rang the bell."),
            Some(text) => Judgement {
                detail: Some(text.clone()),
                ..because(AgentState::Done, "It sent a notification.")
            },
            None if self.is_busy && !self.tells_state() => {
                because(AgentState::Working, "It keeps writing to its terminal.")
            }
            None => because(AgentState::Unknown, "It is quiet, and reports no state."),
        }
    }

    pub(super) fn stalls_at(&self, world: &World) -> Option<u64> {
        let turn = self
            .turn
            .as_ref()
            .filter(|turn| turn.rests_since.is_none() && self.blocks.is_empty())?;
        Some(turn.progress_at + world.stall_ms)
    }

    /// Returns since when the state has held.
    pub(super) fn note_state(
        &mut self,
        Judgement { state, reason, .. }: &Judgement,
        at: u64,
    ) -> u64 {
        match self.changes.back() {
            Some(last) if last.state == *state => return last.at,
            _ => self.changes.push_back(StateChange { at, state: *state, reason: reason.clone() }),
        }
        self.changes.drain(..self.changes.len().saturating_sub(MAX_CHANGES));
        at
    }

    pub(super) fn degraded(&self) -> Vec<String> {
        const WITHOUT_HOOKS: &str = "so its usage is not counted and it cannot be resumed";
        let Some(manners) = self.manners() else {
            let note = "Its agent was started as a plain command, so its usage is not counted and no budget stops it.";
            return Vec::from_iter(self.has_unmetered_agent.then(|| note.to_owned()));
        };
        let is_unknown =
            self.changes.back().is_some_and(|change| change.state == AgentState::Unknown);
        let is_overdue = match self.ready_since {
            Some(_) => self.last_turn.is_some() || manners.ready_by != ReadyBy::Report,
            None => is_unknown && self.is_starting(),
        };
        let has_had_time = self.ending.is_none() && is_overdue && !self.is_acp;
        let is_mute = manners.tells_state && self.voice.is_none() && self.ready_since.is_some();
        let unmetered = match self.dialect {
            Some(Dialect::Acp | Dialect::Berth) => "It reported no usage",
            _ => "No usage was found in its transcript",
        };
        let notes = [
            (
                has_had_time && !self.has_hooks && self.unhooked.is_none(),
                format!("Its hooks have not run, {WITHOUT_HOOKS}."),
            ),
            (
                has_had_time && is_mute && self.last_turn.is_some(),
                "It does not report its state, so Esc and denials go unnoticed.".into(),
            ),
            (
                self.has_unreadable_hook,
                "A hook sent a report in a form that Berth does not know.".into(),
            ),
            (self.lacks_usage, format!("{unmetered} for the last turn.")),
        ];
        let unhooked =
            self.unhooked.iter().map(|why| format!("It has no hooks, {WITHOUT_HOOKS}: {why}."));
        let faults =
            self.transcript_faults.iter().map(|what| format!("Skipped in its transcript: {what}."));
        let notes = notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note);
        let unpriced = self.unbudgeted_model.iter().map(|model| {
            format!("Its budget cannot stop it until {model} has a price in the settings.")
        });
        unhooked.chain(notes).chain(unpriced).chain(faults).collect()
    }
}

fn ended(ending: Ending) -> String {
    match ending {
        Ending::Exited(exit) if exit.stopped => "It was stopped.".to_owned(),
        Ending::Exited(exit) => format!("It {}.", exit.outcome),
        Ending::Lost => "Its host was lost, as in a reboot.".to_owned(),
    }
}

fn rested(end: &TurnEnd, is_sign_in: bool) -> Judgement {
    let (state, reason) = match end.outcome {
        TurnOutcome::Completed => (AgentState::Done, "It has finished its turn."),
        TurnOutcome::RateLimited => (AgentState::RateLimited, "Its turn met a rate limit."),
        TurnOutcome::Failed if is_sign_in => {
            (AgentState::NeedsSignIn, "It has no credentials that its provider takes.")
        }
        TurnOutcome::Failed => (AgentState::Failed, "Its turn ended with an error."),
        TurnOutcome::TokenLimit => {
            (AgentState::Failed, "Its answer was cut at the limit of tokens.")
        }
        TurnOutcome::TurnLimit => {
            (AgentState::Failed, "It stopped at its limit of steps in a turn.")
        }
        TurnOutcome::Refused => (AgentState::Failed, "Its model refused."),
        TurnOutcome::OverBudget => (AgentState::Idle, "A budget stopped its turn."),
        TurnOutcome::Interrupted => (AgentState::Idle, "Its turn was interrupted."),
        _ => (AgentState::Done, "It says that it is done, though no hook confirmed that."),
    };
    Judgement { detail: end.message.clone(), ..because(state, reason) }
}

fn span(milliseconds: u64) -> String {
    match milliseconds / 1000 {
        seconds @ ..120 => format!("{seconds} s"),
        seconds => format!("{} min", seconds / 60),
    }
}
