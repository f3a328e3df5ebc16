//! Berth's own agent asks before each call to its model, and the core answers by its budgets.

use berth_protocol::api::NoticeLevel;
use berth_protocol::extension::Spending;
use serde::Deserialize;
use serde_json::Value;

use super::Bridge;
use super::permissions::ANSWER_WAIT_MS;
use crate::Note;

/// With no limit to keep, a core that is away or busy holds nothing up for longer.
const UNLIMITED_WAIT_MS: u64 = 2000;

#[derive(Default)]
pub struct Purse {
    /// The hook that waits, and the agent's request.
    asked: Option<(u64, Value)>,
    /// As the core last said.
    is_unlimited: bool,
}

impl Bridge {
    pub(super) fn ask_to_spend(&mut self, request: Value) {
        self.withdraw_spending();
        let hook = match self.purse.is_unlimited {
            true => self.host.hook(&Note::Spending, Some(UNLIMITED_WAIT_MS), true),
            false => self.host.hook(&Note::Spending, Some(ANSWER_WAIT_MS), false),
        };
        self.purse.asked = Some((hook, request));
    }

    pub(super) fn answer_spending(&mut self, hook: u64, reply: &Value) {
        let Some((_, request)) = self.purse.asked.take_if(|(asked, _)| *asked == hook) else {
            return;
        };
        match Spending::deserialize(reply) {
            Ok(spending) => {
                self.purse.is_unlimited = !spending.is_limited;
                self.agent.reply(request, Ok(spending));
            }
            Err(_) if self.purse.is_unlimited => self.agent.reply(request, Ok(Spending::default())),
            Err(_) => {
                self.notice(NoticeLevel::Error, "The budget could not be checked", None);
                self.cancel();
            }
        }
    }

    pub(super) fn withdraw_spending(&mut self) {
        self.purse.asked.take().inspect(|(hook, _)| self.host.withdraw(*hook));
    }
}
