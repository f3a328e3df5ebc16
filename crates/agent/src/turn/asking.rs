//! One step's request. Each attempt is allowed by the budget first, and metered however it ends.

use std::time::Duration;

use berth_protocol::api::{Settings, TokenCounts};
use berth_protocol::{Backoff, clock};
use bytes::Bytes;

use super::{Halt, Turn};
use crate::acp::{Severity, View};
use crate::conversation::{Entry, MeteredCall};
use crate::provider::{Answer, Event, Failure, Request};
use crate::random_word;

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// A provider that asks for more has set a limit, which the user should hear of.
const LONGEST_ASKED: Duration = Duration::from_secs(300);

/// Of one step. The next has all of them again.
pub struct Retries {
    backoff: Backoff,
    most: u32,
}

impl Retries {
    pub fn new(settings: &Settings) -> Self {
        Self { backoff: Backoff::new(FIRST_PAUSE, LONGEST_PAUSE), most: settings.builtin.retries }
    }

    /// Gives the failure back if there is to be no other attempt.
    pub async fn pause_after(&mut self, failure: Failure, view: &View) -> Result<(), Failure> {
        let pause = self.next_pause(&failure);
        let Some(pause) = pause else { return Err(failure) };
        let (number, seconds) = (self.backoff.failures(), pause.as_secs_f64().ceil());
        view.notice(
            Severity::Warning,
            &format!("Retry {number} of {} in {seconds} s, since {failure}", self.most),
        );
        tokio::time::sleep(pause).await;
        Ok(())
    }

    fn next_pause(&mut self, failure: &Failure) -> Option<Duration> {
        let asked = failure.retry_after().unwrap_or_default();
        let may_retry =
            failure.is_transient() && self.backoff.failures() < self.most && asked <= LONGEST_ASKED;
        may_retry.then(|| self.backoff.fail().max(asked))
    }
}

impl Turn<'_> {
    pub(super) fn body(&self, entries: &[Entry]) -> Bytes {
        let (system, tools) = (&self.session.system, &self.session.tools);
        self.model.body(&Request { conversation: &self.conversation.id, system, tools, entries })
    }

    pub(super) async fn ask(
        &mut self,
        body: Bytes,
        is_shown: bool,
    ) -> Result<(Answer, TokenCounts), Halt> {
        let (view, mut retries) = (&self.session.view, Retries::new(&self.settings));
        loop {
            self.conversation.meter.flush()?;
            let refusal = self.cancel.run_until_cancelled(view.budget_refusal()).await;
            refusal.ok_or(Halt::Cancelled)?.map_or(Ok(()), |why| Err(Halt::OverBudget(why)))?;
            match self.attempt(body.clone(), is_shown).await {
                Err(Halt::Provider(failure)) => {
                    let pause = self.cancel.run_until_cancelled(retries.pause_after(failure, view));
                    pause.await.ok_or(Halt::Cancelled)??
                }
                ended => return ended,
            }
        }
    }

    async fn attempt(
        &mut self,
        body: Bytes,
        is_shown: bool,
    ) -> Result<(Answer, TokenCounts), Halt> {
        let (mut call, view) = (self.new_call(), &self.session.view);
        let (meter, mut written) = (&mut self.conversation.meter, TokenCounts::default());
        let hear = |event| match event {
            Event::Text(text) if is_shown => view.say(&call.id, &text),
            Event::Thought(text) if is_shown => view.think(&call.id, &text),
            Event::Usage(tokens) => {
                call.tokens = tokens;
                // A kill in mid-stream must not hide what the prompt has cost.
                if tokens.prompt() != written.prompt() && meter.note(&call).is_ok() {
                    written = tokens;
                }
            }
            _ => {}
        };
        let answer = self.cancel.run_until_cancelled(self.model.ask(body, hear)).await;
        self.used = self.used.plus(call.tokens);
        if call.tokens != written {
            meter.note(&call)?;
        }
        Ok((answer.ok_or(Halt::Cancelled)??, call.tokens))
    }

    fn new_call(&self) -> MeteredCall {
        MeteredCall {
            id: random_word(20),
            at: clock::now(),
            conversation: self.conversation.id.clone(),
            folder: self.session.folder.to_string_lossy().into(),
            provider: self.model.link.endpoint.name.clone(),
            model: self.model.name.clone(),
            tokens: TokenCounts::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_grow_and_are_never_shorter_than_the_provider_asks() {
        let mut retries = Retries::new(&Settings::default());
        let pauses: Vec<_> = std::iter::from_fn(|| retries.next_pause(&Failure::Cut)).collect();
        assert!(
            pauses[..7].is_sorted() && pauses.iter().sum::<Duration>() > Duration::from_secs(120)
        );

        let limited = |seconds| {
            let retry_after = Some(Duration::from_secs(seconds));
            Retries::new(&Settings::default())
                .next_pause(&Failure::RateLimited { message: "".into(), retry_after })
        };
        assert_eq!([limited(40), limited(3600)], [Some(Duration::from_secs(40)), None]);
    }
}
