//! The agent's requests for permission. The user is asked one at a time.

use std::collections::VecDeque;

use agent_client_protocol::Error as RpcError;
use agent_client_protocol::v1::schema::{
    PermissionOption, PermissionOptionKind as Kind, RequestPermissionOutcome,
    RequestPermissionRequest, RequestPermissionResponse, SelectedPermissionOutcome,
};
use berth_protocol::api::{Request, RequestOption, ToolStatus};
use serde::Deserialize;
use serde_json::Value;

use super::Bridge;
use crate::Note;

/// A year, which is as good as for ever and fits any timer.
pub const ANSWER_WAIT_MS: u64 = 365 * berth_protocol::clock::DAY;
const MOST_ASKS: usize = 100;
const MOST_OPTIONS: usize = 16;
const LONGEST_NAME: usize = 300;

#[derive(Default)]
pub struct Asks {
    waiting: VecDeque<Ask>,
    /// That of the first.
    hook: Option<u64>,
}

struct Ask {
    id: Value,
    tool: String,
    options: Vec<PermissionOption>,
}

impl Bridge {
    pub(super) fn ask(&mut self, id: Value, params: Value) {
        let parsed = RequestPermissionRequest::deserialize(&params).and_then(|request| {
            Ok((self.record.tool(&params["toolCall"], false)?, request.options))
        });
        let Ok((tool, mut options)) = parsed else {
            self.agent.reply(id, Err::<(), _>(RpcError::invalid_params()));
            return self.note_unknown("a request for permission", &params);
        };
        options.truncate(MOST_OPTIONS);
        let ask = Ask { id, tool, options };
        let is_cancelled = self.turn.as_ref().is_some_and(|turn| turn.must_end_by.is_some());
        if is_cancelled || self.asks.waiting.len() >= MOST_ASKS {
            return self.reply(ask, None);
        }
        self.record.set_status(&ask.tool, ToolStatus::Asking);
        self.asks.waiting.push_back(ask);
        self.ask_user();
    }

    fn ask_user(&mut self) {
        let Some(ask) = self.asks.waiting.front().filter(|_| self.asks.hook.is_none()) else {
            return;
        };
        let options = ask.options.iter().enumerate().map(|(index, option)| RequestOption {
            id: index.to_string(),
            name: option.name[..option.name.floor_char_boundary(LONGEST_NAME)].to_owned(),
            allows: allows(option),
            is_lasting: matches!(option.kind, Kind::AllowAlways | Kind::RejectAlways),
        });
        let request = Request { options: options.collect(), ..self.record.request_for(&ask.tool) };
        self.host.show_line(&format!("? {}", request.action));
        self.save();
        self.asks.hook =
            Some(self.host.hook(&Note::Asked { request }, Some(ANSWER_WAIT_MS), false));
    }

    pub(super) fn answer(&mut self, hook: u64, option: &Value) {
        if self.asks.hook.take_if(|asked| *asked == hook).is_some()
            && let Some(ask) = self.asks.waiting.pop_front()
        {
            self.reply(ask, option.as_str().and_then(|index| index.parse().ok()));
            self.ask_user();
        }
    }

    pub(super) fn withdraw_asks(&mut self) {
        self.asks.hook.take().inspect(|&hook| self.host.withdraw(hook));
        std::mem::take(&mut self.asks.waiting).into_iter().for_each(|ask| self.reply(ask, None));
    }

    fn reply(&mut self, Ask { id, tool, options }: Ask, option: Option<usize>) {
        let option = option.and_then(|index| options.get(index));
        let status =
            if option.is_some_and(allows) { ToolStatus::Running } else { ToolStatus::Pending };
        self.record.set_status(&tool, status);
        self.turn.iter_mut().for_each(|turn| turn.is_denied = !option.is_some_and(allows));
        let outcome = option.map_or(RequestPermissionOutcome::Cancelled, |option| {
            RequestPermissionOutcome::Selected(SelectedPermissionOutcome::new(
                option.option_id.clone(),
            ))
        });
        self.agent.reply(id, Ok(RequestPermissionResponse::new(outcome)));
    }
}

fn allows(option: &PermissionOption) -> bool {
    matches!(option.kind, Kind::AllowOnce | Kind::AllowAlways)
}
