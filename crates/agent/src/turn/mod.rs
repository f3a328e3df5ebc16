//! A turn: ask the model and run its calls, until it has finished or something halts it.

mod asking;
mod calls;
mod model;
mod room;

use berth_protocol::Error;
use berth_protocol::api::{Settings, TokenCounts};
use tokio_util::sync::CancellationToken;

use crate::acp::Severity;
use crate::conversation::{Content, Conversation, Entry, pruning};
use crate::provider::{Answer, Failure, Model, Stop};
use crate::session::Session;
use crate::tools::Capture;

pub const COMPACT_COMMAND: &str = "compact";
/// Answers in a row of which nothing could be used.
const MOST_DUDS: u32 = 3;

/// Every end of a turn but its completion.
#[derive(Debug)]
pub enum Halt {
    Cancelled,
    Refused,
    StepLimit,
    TokenLimit,
    OverBudget(String),
    /// It has no model, or no key.
    NotSetUp(Error),
    Provider(Failure),
    Own(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Own(error)
    }
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        Self::Provider(failure)
    }
}

struct Turn<'a> {
    session: &'a Session,
    conversation: &'a mut Conversation,
    cancel: &'a CancellationToken,
    settings: Settings,
    model: Model,
    used: TokenCounts,
    duds: u32,
    crowding: room::Crowding,
}

/// Also returns what its calls have used.
pub async fn take(
    session: &Session,
    conversation: &mut Conversation,
    prompt: Content,
    cancel: &CancellationToken,
) -> (Result<(), Halt>, TokenCounts) {
    session.tell_faults();
    let prepared = cancel.run_until_cancelled(model::prepare(session)).await;
    let (settings, model) = match prepared.unwrap_or(Err(Halt::Cancelled)) {
        Ok(prepared) => prepared,
        Err(halt) => return (Err(halt), TokenCounts::default()),
    };
    let (used, duds, crowding) = Default::default();
    let mut turn = Turn { session, conversation, cancel, settings, model, used, duds, crowding };
    let ending = match prompt.text.trim().strip_prefix('/') {
        Some(COMPACT_COMMAND) => turn.compact(None).await,
        _ => turn.work_on(prompt).await,
    };
    turn.conversation.history.assume(None);
    turn.show_context();
    let closed = turn.conversation.history.close_calls();
    (ending.and(closed.map_err(Halt::Own)), turn.used)
}

impl Turn<'_> {
    async fn work_on(&mut self, mut prompt: Content) -> Result<(), Halt> {
        self.check_window()?;
        prompt.text = Capture::new(&self.session.setup.home, self.longest_prompt())
            .whole(&self.session.view.secrets().hide(&prompt.text));
        self.conversation.history.add(Entry::Prompt(prompt))?;
        for _ in 0..self.settings.builtin.steps.get() {
            for news in self.session.jobs.take_news().await {
                self.note(&self.session.view.secrets().hide(&news))?;
            }
            let answer = self.next_answer().await?;
            if self.take_answer(answer).await? && !self.session.jobs.have_news() {
                return Ok(());
            }
        }
        Err(Halt::StepLimit)
    }

    /// A history that the provider will not take is mended, or it would fail every later turn too.
    async fn next_answer(&mut self) -> Result<(Answer, TokenCounts), Halt> {
        loop {
            self.make_room().await?;
            let body = self.body(self.conversation.history.entries());
            match self.ask(body, true).await {
                Err(Halt::Provider(failure @ Failure::Overflow(_))) => {
                    self.take_overflow(failure)?
                }
                Err(Halt::Provider(failure)) => self.mend(failure)?,
                answer => return answer,
            }
        }
    }

    fn mend(&mut self, failure: Failure) -> Result<(), Halt> {
        let mut entries = self.conversation.history.entries().to_vec();
        let what = if failure.objects_to(&["image", "vision", "multimodal"])
            && pruning::drop_images(&mut entries)
        {
            "images"
        } else if failure.objects_to(&["signature", "thinking", "encrypted"])
            // DeepSeek's complaint is that there is too little.
            && !failure.objects_to(&["reasoning_content"])
            && pruning::drop_originals(&mut entries)
        {
            "earlier reasoning"
        } else {
            return Err(failure.into());
        };
        self.session
            .view
            .notice(Severity::Warning, &format!("Going on without {what}, since {failure}"));
        Ok(self.conversation.history.replace(entries)?)
    }

    /// Returns whether the model has finished.
    async fn take_answer(&mut self, (answer, tokens): (Answer, TokenCounts)) -> Result<bool, Halt> {
        let (stop, has_calls) = (answer.stop, !answer.calls.is_empty());
        if stop == Stop::Refused {
            return self.take_back_prompt().and(Err(Halt::Refused));
        }
        let has_usable_call = answer.calls.iter().any(|call| call.fault.is_none());
        let is_empty = !has_calls && answer.text.trim().is_empty();
        if !is_empty {
            self.record(answer, tokens)?;
        }
        match stop {
            _ if has_calls => self.run_calls().await?,
            Stop::Length => return Err(Halt::TokenLimit),
            Stop::Garbled => self.note(
                "Your tool call could not be made out, and was not run. Send it again, smaller.",
            )?,
            _ if is_empty => {
                self.note("Your answer was empty. Go on, or say where things stand.")?
            }
            _ => return Ok(true),
        }
        self.duds = if has_usable_call { 0 } else { self.duds + 1 };
        match stop {
            _ if self.duds < MOST_DUDS => Ok(false),
            Stop::Length => Err(Halt::TokenLimit),
            _ => Err(Failure::Malformed(format!(
                "{MOST_DUDS} answers in a row that were empty or broken"
            ))
            .into()),
        }
    }

    fn record(&mut self, answer: Answer, tokens: TokenCounts) -> Result<(), Halt> {
        self.conversation.history.add(Entry::Step(self.model.step_of(answer)))?;
        if tokens.prompt() > 0 {
            self.conversation.history.measure(tokens.total())?;
        }
        self.crowding.note_step();
        self.show_context();
        Ok(())
    }

    fn note(&mut self, text: &str) -> Result<(), Halt> {
        Ok(self.conversation.history.add(Entry::Note { text: text.to_owned() })?)
    }

    /// With all that followed it, as ACP has it. Otherwise the model would go on refusing.
    fn take_back_prompt(&mut self) -> Result<(), Halt> {
        let entries = self.conversation.history.entries();
        let prompt = entries.iter().rposition(|it| matches!(it, Entry::Prompt(_)));
        let before = entries[..prompt.unwrap_or(entries.len())].to_vec();
        Ok(self.conversation.history.replace(before)?)
    }

    fn show_context(&self) {
        self.session.view.context(self.conversation.history.tokens(), self.model.window);
    }
}
