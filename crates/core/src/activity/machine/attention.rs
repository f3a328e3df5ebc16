//! Whether a session is in the inbox, and the one notification for each time that it gets there.

use berth_protocol::api::{AgentState, TurnOutcome};
use serde::{Deserialize, Serialize};

use super::{Ending, Machine, World};

/// An agent shows its request also while a hook of the user's is about to approve it.
const APPROVAL_GRACE_MS: u64 = 1000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Attention {
    /// The state that wants the user, and since when.
    wanted: Option<(AgentState, u64)>,
    is_seen: bool,
    pub has_notified: bool,
    pub snoozed_until: Option<u64>,
}

impl Attention {
    pub fn begin_event(&mut self) {
        *self = Self::default();
    }

    pub fn is_waiting(&self) -> bool {
        self.wanted.is_some()
    }

    pub fn update(&mut self, state: AgentState, is_wanted: bool, world: &World) {
        if self.wanted.is_some_and(|(wanted, _)| wanted != state) || state == AgentState::Working {
            self.begin_event();
        }
        self.is_seen |= world.is_watched && is_wanted;
        let is_waiting = matches!(
            state,
            AgentState::NeedsApproval | AgentState::HasQuestion | AgentState::NeedsSignIn
        );
        let is_wanted = is_wanted && (is_waiting || !self.is_seen);
        self.wanted = is_wanted.then(|| self.wanted.unwrap_or((state, world.now)));
        if self.snoozed_until.take_if(|until| *until <= world.now || !is_wanted).is_some() {
            self.has_notified = false;
        }
    }

    fn shown_at(&self) -> Option<u64> {
        let (state, since) = self.wanted?;
        Some(since + if state == AgentState::NeedsApproval { APPROVAL_GRACE_MS } else { 0 })
    }

    pub fn shown_since(&self, now: u64) -> Option<u64> {
        self.wanted.filter(|_| self.shown_at() <= Some(now)).map(|(_, since)| since)
    }

    pub fn deadline(&self) -> Option<u64> {
        self.snoozed_until.or(self.shown_at().filter(|_| !self.has_notified))
    }

    pub fn is_notice_due(&self, now: u64) -> bool {
        self.deadline().is_some_and(|at| at <= now)
    }
}

impl Machine {
    pub(super) fn wants_user(&self, state: AgentState, world: &World) -> bool {
        match state {
            AgentState::NeedsApproval | AgentState::HasQuestion | AgentState::Stalled => true,
            // The outcome may yet change.
            _ if self.turn.is_some() => false,
            AgentState::NeedsSignIn | AgentState::Failed | AgentState::RateLimited => true,
            AgentState::Idle => {
                self.hold.is_some() && self.last_outcome() == Some(TurnOutcome::OverBudget)
            }
            AgentState::Done => {
                !self.awaits_receipt()
                    && (world.queued == 0 || self.hold.is_some() || self.line_obstacle.is_some())
            }
            AgentState::Exited => match self.ending {
                Some(Ending::Exited(exit)) => {
                    self.dialect.is_some() && !exit.stopped && !exit.outcome.succeeded()
                }
                _ => false,
            },
            _ => false,
        }
    }

    pub fn dismiss(&mut self) {
        self.attention.is_seen = true;
        // Nothing says when the user has signed in.
        self.was_unauthorised = false;
    }

    /// Returns false if it is not in the inbox.
    pub fn snooze(&mut self, until: Option<u64>) -> bool {
        let is_in_inbox = self.attention.wanted.is_some();
        self.attention.snoozed_until = until.filter(|_| is_in_inbox);
        is_in_inbox
    }
}
