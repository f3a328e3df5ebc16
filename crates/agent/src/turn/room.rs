//! Keeping the context within the model's window. Any change to what has been sent costs the cache,
//! so changes are rare and large.

use berth_protocol::{Error, ErrorKind};

use super::{Halt, Turn};
use crate::acp::Severity;
use crate::conversation::{Entry, bytes_in, pruning};
use crate::provider::{Answer, Failure, Stop};

// In percent of the room that a request has.
const PRUNE_ABOVE: u64 = 70;
const KEPT_BY_PRUNING: u64 = 25;
const LEAST_WORTH_PRUNING: u64 = 15;
const COMPACT_ABOVE: u64 = 85;
/// A compacted context that is larger is a failure.
const USABLE: u64 = 70;
const LONGEST_PROMPT: u64 = 25;
const LONGEST_RESULT: u64 = 12;
const RESULTS_OF_A_STEP: u64 = 40;

const LEAST_RESULT_BYTES: usize = 512;
const MOST_RESULT_BYTES: usize = 32 << 10;
/// Compactions or overflows in a row, with no more than one step between them.
const MOST_IN_VAIN: u32 = 3;
const REQUEST: &str = "The context is full. Call no tool. Write a summary from which you can go on without it: \
     what the user asked for and ruled out, what is done, the files and facts that matter, what failed, and \
     what comes next.";

#[derive(Default)]
pub struct Crowding {
    steps_since_compaction: u32,
    compactions: u32,
    overflows: u32,
}

impl Crowding {
    pub fn note_step(&mut self) {
        (self.steps_since_compaction, self.overflows) = (self.steps_since_compaction + 1, 0);
        if self.steps_since_compaction > 1 {
            self.compactions = 0;
        }
    }
}

impl Turn<'_> {
    fn share(&self, percent: u64) -> u64 {
        self.model.room() * percent / 100
    }

    pub(super) fn longest_prompt(&self) -> usize {
        bytes_in(self.share(LONGEST_PROMPT))
    }

    /// Less for each if the step has many calls.
    pub(super) fn longest_result(&self) -> usize {
        let calls = match self.conversation.history.entries().last() {
            Some(Entry::Step(step)) => step.calls.len().max(1) as u64,
            _ => 1,
        };
        let tokens = self.share(LONGEST_RESULT).min(self.share(RESULTS_OF_A_STEP) / calls);
        bytes_in(tokens).clamp(LEAST_RESULT_BYTES, MOST_RESULT_BYTES)
    }

    pub(super) fn check_window(&self) -> Result<(), Halt> {
        let fixed = self.conversation.history.fixed_tokens;
        if fixed < self.share(USABLE) {
            return Ok(());
        }
        let window = self.model.window;
        Err(crowded(format!(
            "the instructions and tools take about {fixed} tokens, too many for a window of {window}"
        )))
    }

    pub(super) async fn make_room(&mut self) -> Result<(), Halt> {
        if self.conversation.history.tokens() > self.share(PRUNE_ABOVE) {
            self.prune()?;
        }
        let entries = self.conversation.history.entries();
        if self.conversation.history.tokens() <= self.share(COMPACT_ABOVE) || entries.len() < 2 {
            return Ok(());
        }
        if self.crowding.compactions >= MOST_IN_VAIN {
            return Err(crowded(format!(
                "the context was compacted {MOST_IN_VAIN} times in a row, and filled again at once"
            )));
        }
        let prompt = entries.iter().rfind(|it| matches!(it, Entry::Prompt(_))).cloned();
        (self.crowding.compactions, self.crowding.steps_since_compaction) =
            (self.crowding.compactions + 1, 0);
        self.compact(prompt).await
    }

    /// The provider knows better, so for this turn the context counts as full.
    pub(super) fn take_overflow(&mut self, failure: Failure) -> Result<(), Halt> {
        self.crowding.overflows += 1;
        if self.crowding.overflows > MOST_IN_VAIN || self.conversation.history.entries().len() < 2 {
            return Err(failure.into());
        }
        self.conversation.history.assume(Some(self.model.window));
        Ok(())
    }

    fn prune(&mut self) -> Result<(), Halt> {
        let history = &self.conversation.history;
        let entries =
            pruning::pruned(history.entries(), history.as_estimated(self.share(KEPT_BY_PRUNING)));
        if history.tokens_with(&entries) + self.share(LEAST_WORTH_PRUNING) > history.tokens() {
            return Ok(());
        }
        self.shrink_to(self.unbound(entries), "Old tool results were pruned")
    }

    /// `prompt` stays as it is. Unless the summary can be used, nothing changes.
    pub(super) async fn compact(&mut self, prompt: Option<Entry>) -> Result<(), Halt> {
        if self.conversation.history.entries().is_empty() {
            self.session.view.notice(Severity::Info, "There is nothing to compact yet");
            return Ok(());
        }
        let text = match self.summary().await? {
            Answer { stop: Stop::Finished, text, calls, .. } if calls.is_empty() => text,
            _ => return Err(unusable("the model did not finish a summary")),
        };
        if text.trim().is_empty() {
            return Err(unusable("the model's summary was empty"));
        }
        let entries: Vec<_> = [Entry::Summary { text }].into_iter().chain(prompt).collect();
        match self.conversation.history.tokens_with(&entries) {
            tokens if tokens > self.share(USABLE) => {
                Err(unusable(&format!("it would still have {tokens} tokens")))
            }
            _ => self.shrink_to(entries, "The conversation was compacted"),
        }
    }

    /// Asked for at the end of the history as it is, which the cache has, if that fits.
    async fn summary(&mut self) -> Result<Answer, Halt> {
        let mut percent = 95;
        loop {
            let history = &self.conversation.history;
            let room =
                history.as_estimated(self.share(percent)).saturating_sub(history.fixed_tokens);
            let mut entries = pruning::fitted(history.entries(), room);
            if entries != history.entries() {
                entries = self.unbound(entries);
            }
            entries.push(Entry::Note { text: REQUEST.to_owned() });
            match self.ask(self.body(&entries), false).await {
                Err(Halt::Provider(Failure::Overflow(_))) if percent > 25 => percent /= 2,
                asked => return asked.map(|(answer, _)| answer),
            }
        }
    }

    /// For entries whose past has changed.
    fn unbound(&self, mut entries: Vec<Entry>) -> Vec<Entry> {
        self.model.binds_reasoning().then(|| pruning::drop_originals(&mut entries));
        entries
    }

    fn shrink_to(&mut self, entries: Vec<Entry>, how: &str) -> Result<(), Halt> {
        let before = self.conversation.history.tokens();
        self.conversation.history.replace(entries)?;
        let after = self.conversation.history.tokens();
        self.session
            .view
            .notice(Severity::Info, &format!("{how}, from about {before} tokens to {after}"));
        self.show_context();
        Ok(())
    }
}

fn unusable(why: &str) -> Halt {
    crowded(format!("the conversation could not be compacted, and is as it was: {why}"))
}

fn crowded(message: String) -> Halt {
    let remedy = "Try again, choose a model with a larger window, or start a new session.";
    Halt::Own(Error::new(ErrorKind::Limit, message, remedy))
}
