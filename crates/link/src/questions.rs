//! What `ssh` asks the user. An answer passes through, and is kept nowhere.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use berth_protocol::api::{MachineState, Question, QuestionKind};
use berth_protocol::{Error, ErrorKind, Result};
use tokio::sync::{Notify, oneshot};

use crate::{Link, locked};

#[derive(Default)]
pub struct Questions {
    last_id: AtomicU32,
    open: Mutex<Option<(u32, oneshot::Sender<String>)>>,
    /// Ends the attempt, since `ssh` would go on to ask again.
    pub declined: Notify,
}

impl Link {
    /// `None` if it is declined, or `withdrawn` comes first.
    pub async fn put_question(
        &self,
        text: String,
        kind: QuestionKind,
        withdrawn: impl Future,
    ) -> Option<String> {
        if locked(&self.mux).is_some() {
            return None;
        }
        let id = self.questions.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let (sender, answer) = oneshot::channel();
        *locked(&self.questions.open) = Some((id, sender));
        self.set_state(MachineState::Asking { question: Question { id, text, kind } });
        let answer = tokio::select! {
            answer = answer => answer.ok(),
            _ = withdrawn => None,
        };
        self.close_question(id);
        answer
    }

    pub fn take_answer(&self, id: u32, answer: Option<String>) -> Result<()> {
        let asker = self.close_question(id).ok_or_else(|| {
            let message = "that question has been answered already, or withdrawn";
            Error::new(ErrorKind::Conflict, message, "Look at the machine for what it needs now.")
        })?;
        match answer {
            Some(answer) => asker.send(answer).unwrap_or_default(),
            None => self.questions.declined.notify_waiters(),
        }
        Ok(())
    }

    fn close_question(&self, id: u32) -> Option<oneshot::Sender<String>> {
        let (_, asker) = locked(&self.questions.open).take_if(|(open, _)| *open == id)?;
        if matches!(*self.state.borrow(), MachineState::Asking { .. }) {
            self.set_state(MachineState::Connecting);
        }
        Some(asker)
    }
}
