//! What the model is shown. Memory changes only once the file has, and the file holds no more than
//! the context does.

use std::path::PathBuf;

use berth_protocol::Result;
use serde::{Deserialize, Serialize};

use super::lines::{self, Lines};
use super::{Call, Entry, ToolResult};

const INTERRUPTED: &str = "Interrupted: the agent stopped while this ran, so it may have done all, part or \
     none of its work. It has not been run again. Look at its effects before you repeat it.";
const NEVER_BEGUN: &str = "Interrupted before it began. It was not run.";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Record {
    Entry(Entry),
    /// The first call without a result is about to run.
    Begun,
    Result(ToolResult),
    Measured(Measure),
}

/// The provider's count of the context, and ours of the same.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Measure {
    tokens: u64,
    estimated: u64,
}

#[derive(Default)]
struct State {
    entries: Vec<Entry>,
    has_begun: bool,
    measure: Option<Measure>,
}

pub struct History {
    lines: Lines,
    state: State,
    /// Stands for the measure, and is never stored.
    assumed: Option<Measure>,
    /// The estimate for the system prompt and the tools.
    pub fixed_tokens: u64,
}

impl State {
    fn apply(&mut self, record: Record) {
        match (record, self.entries.last_mut()) {
            (Record::Entry(entry), _) => self.entries.push(entry),
            (Record::Begun, _) => self.has_begun = true,
            (Record::Result(result), Some(Entry::Step(step))) => {
                step.results.push(result);
                self.has_begun = false;
            }
            (Record::Result(_), _) => {}
            (Record::Measured(measure), _) => self.measure = Some(measure),
        }
    }
}

impl History {
    pub fn open(path: PathBuf) -> Result<Self> {
        let mut state = State::default();
        let lines = Lines::open(path, |line| lines::parse(line).map(|it| state.apply(it)))?;
        Ok(Self { lines, state, assumed: None, fixed_tokens: 0 })
    }

    pub fn entries(&self) -> &[Entry] {
        &self.state.entries
    }

    fn record(&mut self, record: Record) -> Result<()> {
        self.lines.append(std::slice::from_ref(&record))?;
        self.state.apply(record);
        Ok(())
    }

    pub fn add(&mut self, entry: Entry) -> Result<()> {
        self.close_calls()?;
        self.record(Record::Entry(entry))
    }

    /// The first that has no result.
    pub fn open_call(&self) -> Option<&Call> {
        match self.entries().last()? {
            Entry::Step(step) => step.calls.get(step.results.len()),
            _ => None,
        }
    }

    pub fn begin_call(&mut self, changes_things: bool) -> Result<()> {
        self.record(Record::Begun)?;
        if changes_things { self.lines.sync() } else { Ok(()) }
    }

    pub fn end_call(&mut self, result: ToolResult) -> Result<()> {
        self.record(Record::Result(result))
    }

    /// Gives a result to each call that a cancel, a failure or a kill has left without one.
    pub fn close_calls(&mut self) -> Result<()> {
        while self.open_call().is_some() {
            let why = if self.state.has_begun { INTERRUPTED } else { NEVER_BEGUN };
            self.end_call(ToolResult::failure(why))?;
        }
        Ok(())
    }

    pub fn replace(&mut self, entries: Vec<Entry>) -> Result<()> {
        let measure = self.state.measure.map(Record::Measured);
        let records: Vec<_> = entries.into_iter().map(Record::Entry).chain(measure).collect();
        self.lines.replace(&records)?;
        self.state = State::default();
        records.into_iter().for_each(|record| self.state.apply(record));
        Ok(())
    }

    /// Takes the provider's word for the size of the context as it is now.
    pub fn measure(&mut self, tokens: u64) -> Result<()> {
        self.assumed = None;
        self.record(Record::Measured(Measure { tokens, estimated: self.estimate(self.entries()) }))
    }

    /// That it has at least so many now, until the next measure or `None`.
    pub fn assume(&mut self, tokens: Option<u64>) {
        let (known, estimated) = (self.tokens(), self.estimate(self.entries()));
        self.assumed = tokens.map(|tokens| Measure { tokens: tokens.max(known), estimated });
    }

    pub fn tokens(&self) -> u64 {
        self.tokens_with(self.entries())
    }

    /// The size of the context if it had these entries. Only what the provider has not counted yet is
    /// estimated.
    pub fn tokens_with(&self, entries: &[Entry]) -> u64 {
        let now = self.estimate(entries);
        match self.assumed.or(self.state.measure) {
            Some(Measure { tokens, estimated }) if now >= estimated => tokens + (now - estimated),
            Some(Measure { tokens, estimated }) => tokens.saturating_mul(now) / estimated,
            None => now,
        }
    }

    /// So many of the provider's tokens, in those that entries estimate.
    pub fn as_estimated(&self, tokens: u64) -> u64 {
        tokens.saturating_mul(self.estimate(self.entries())) / self.tokens().max(1)
    }

    fn estimate(&self, entries: &[Entry]) -> u64 {
        self.fixed_tokens + entries.iter().map(Entry::tokens).sum::<u64>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::conversation::Step;

    #[test]
    fn a_file_cut_at_any_byte_opens_as_a_valid_history() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("history");
        let mut history = History::open(path.clone()).unwrap();
        let calls = vec![Call::new(None, "shell", "{}"), Call::new(None, "shell", "{}")];
        history.add(Entry::Prompt("é".to_owned().into())).unwrap();
        history.add(Entry::Step(Step { calls, ..Step::default() })).unwrap();
        history.begin_call(false).unwrap();
        history.end_call(ToolResult::success("ran")).unwrap();
        let whole = std::fs::read(&path).unwrap();

        let mut first_results = Vec::new();
        for length in 0..=whole.len() {
            std::fs::write(&path, &whole[..length]).unwrap();
            History::open(path.clone()).unwrap().add(Entry::Note { text: "on".into() }).unwrap();
            let history = History::open(path.clone()).unwrap();
            assert_eq!(history.entries().last(), Some(&Entry::Note { text: "on".into() }));
            if let Some(Entry::Step(step)) = history.entries().get(1) {
                assert_eq!(step.results[1].content.text, NEVER_BEGUN);
                first_results.push(step.results[0].content.text.clone());
            }
        }
        first_results.dedup();
        assert_eq!(first_results, [NEVER_BEGUN, INTERRUPTED, "ran"]);
    }
}
