//! Reports from the program's hooks, and the hooks that wait for an answer.
//!
//! The host decides who answers: the first of the core, a key in the terminal, and the clock.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::time::Duration;

use berth_protocol::frame::Connection;
use berth_protocol::host::{Event, Hook, MAX_HOOK};
use berth_protocol::{Error, ErrorKind, Result};
use serde_json::Value;
use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::journal::Journal;

/// An agent asks about a few tools at once at most.
const MAX_WAITING: usize = 64;

#[derive(Default)]
pub struct Hooks {
    /// By the number of the hook's entry in the journal.
    waiting: RefCell<HashMap<u64, Waiting>>,
    /// How many cores are listening, and how many terminals are attached.
    audience: Cell<(usize, usize)>,
}

struct Waiting {
    reply: oneshot::Sender<Value>,
    hides_dialog: bool,
}

/// A hook that is in the journal, and waits.
pub struct Wait {
    entry: u64,
    limit: Duration,
    reply: oneshot::Receiver<Value>,
}

impl Hooks {
    pub async fn serve(&self, mut connection: Connection, journal: &Journal) -> Result<()> {
        let reply = match self.record(connection.reader.expect_message().await?, journal) {
            Ok(wait) => Ok(self.wait(wait, connection.reader.next::<()>(), journal).await),
            Err(refusal) => Err(refusal),
        };
        connection.writer.message(&reply).await
    }

    pub fn record(&self, hook: Hook, journal: &Journal) -> Result<Option<Wait>> {
        let Hook { payload, wait_ms, hides_dialog, needs_core } = hook;
        if payload.to_string().len() > MAX_HOOK {
            let message = format!("a hook's report is over the limit of {} KiB", MAX_HOOK >> 10);
            return Err(Error::new(ErrorKind::Limit, message, "Send less."));
        }
        let has_room = self.waiting.borrow().len() < MAX_WAITING;
        let is_heard = !needs_core || self.audience.get().0 > 0;
        let wait =
            wait_ms.filter(|_| has_room && is_heard && (!hides_dialog || self.may_hide_dialog()));
        let entry = journal.append(Event::Hook { payload, waits: wait.is_some() });
        Ok(entry.zip(wait).map(|(entry, wait)| {
            let (sender, reply) = oneshot::channel();
            self.waiting.borrow_mut().insert(entry, Waiting { reply: sender, hides_dialog });
            Wait { entry, limit: Duration::from_millis(wait), reply }
        }))
    }

    /// Returns the reply, which is null without an answer.
    pub async fn wait(&self, wait: Option<Wait>, left: impl Future, journal: &Journal) -> Value {
        let Some(Wait { entry, limit, reply }) = wait else { return Value::Null };
        let reply = tokio::select! {
            answer = timeout(limit, reply) => answer.ok().and_then(std::result::Result::ok),
            _ = left => None,
        };
        self.waiting.borrow_mut().remove(&entry);
        journal.append(Event::HookLeft { entry });
        reply.unwrap_or_default()
    }

    pub fn answer(&self, entry: u64, reply: Value) -> Result<()> {
        let hook = self.waiting.borrow_mut().remove(&entry);
        hook.and_then(|hook| hook.reply.send(reply).ok()).ok_or_else(Error::answered)
    }

    /// A key may be the user's answer, so from then on no other may seem to have won.
    pub fn leave_all_to_terminal(&self) {
        self.waiting.borrow_mut().clear();
    }

    pub async fn while_core_listens<T>(&self, connection: impl Future<Output = T>) -> T {
        self.while_present((1, 0), connection).await
    }

    pub async fn while_attached<T>(&self, connection: impl Future<Output = T>) -> T {
        self.while_present((0, 1), connection).await
    }

    async fn while_present<T>(
        &self,
        more: (usize, usize),
        connection: impl Future<Output = T>,
    ) -> T {
        self.change_audience(|(cores, terminals)| (cores + more.0, terminals + more.1));
        let result = connection.await;
        self.change_audience(|(cores, terminals)| (cores - more.0, terminals - more.1));
        result
    }

    fn change_audience(&self, change: impl FnOnce((usize, usize)) -> (usize, usize)) {
        self.audience.update(change);
        self.waiting.borrow_mut().retain(|_, hook| !hook.hides_dialog || self.may_hide_dialog());
    }

    fn may_hide_dialog(&self) -> bool {
        matches!(self.audience.get(), (1.., 0))
    }
}
