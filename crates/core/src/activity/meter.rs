//! Reading one session's transcripts as they grow.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use berth_process::blocking;
use berth_protocol::Result;

use super::change;
use super::machine::{Machine, Metered};
use crate::Core;
use crate::agents::Dialect;
use crate::usage::{self, Transcript, UNKNOWN_TYPE};

/// A file's length and time of change.
type Stamp = Option<(u64, SystemTime)>;

#[derive(Default)]
pub struct Meter {
    /// Each file as it was when it was last read, and what was skipped in it.
    read: BTreeMap<Transcript, (Stamp, Vec<String>)>,
}

impl Meter {
    /// Counts what is new, for a session whose machine has no more to learn from it.
    pub async fn recount(core: &Core, id: &str) -> Result<()> {
        let session = id.to_owned();
        let machine =
            core.store.call(move |db| crate::store::activity::get(db, &session)).await?.machine;
        let Some(dialect) = machine.dialect else { return Ok(()) };
        let known = transcripts_of(core, id, &machine).await?;
        for file in blocking(move || stamped(dialect, &known)).await.keys() {
            usage::catch_up(core, dialect, file, Some(id)).await?;
        }
        Ok(())
    }

    /// Counts what is new, and tells the session's machine.
    pub async fn read(&mut self, core: &Core, id: &str, machine: &Machine) -> Result<()> {
        let Some(dialect) = machine.dialect else { return Ok(()) };
        let known = transcripts_of(core, id, machine).await?;
        let files = blocking(move || stamped(dialect, &known)).await;
        self.read.retain(|file, _| files.contains_key(file));
        let mut metered = Metered { was_at_rest: machine.is_at_rest(), ..Metered::default() };
        for (file, stamp) in files {
            if stamp.is_some() && self.read.get(&file).is_some_and(|(last, _)| *last == stamp) {
                continue;
            }
            let reading = usage::catch_up(core, dialect, &file, Some(id)).await?;
            metered.has_counted |= reading.has_counted;
            // A subagent's error is not its parent's.
            metered.last_error =
                reading.last_error.filter(|_| !reading.is_subagent).max(metered.last_error);
            metered.resets_at = reading.resets_at.or(metered.resets_at);
            // Every release of an agent adds types of record, and few of them hold usage.
            let faults = reading.skipped.into_keys().filter(|what| !what.starts_with(UNKNOWN_TYPE));
            self.read.insert(file, (stamp, faults.collect()));
        }
        let faults: BTreeSet<_> =
            self.read.values().flat_map(|(_, faults)| faults.clone()).collect();
        metered.faults = faults.into_iter().take(3).collect();
        change(core, id, move |step| {
            step.saved.machine.take_reading(metered, step.world.now);
            Ok(())
        })
        .await
    }
}

async fn transcripts_of(core: &Core, id: &str, machine: &Machine) -> Result<Vec<Transcript>> {
    let Some((whereabouts, sought)) = machine.seeks_transcripts() else {
        return Ok(machine.transcripts.clone());
    };
    let find = move |name: String| whereabouts.find(&name).into_iter().zip(std::iter::repeat(name));
    let found: Vec<_> = blocking(move || sought.into_iter().flat_map(find).collect()).await;
    change(core, id, move |step| {
        let machine = &mut step.saved.machine;
        found.into_iter().for_each(|(path, conversation)| machine.take_found(conversation, path));
        Ok(machine.transcripts.clone())
    })
    .await
}

/// A database changes through its log, so it has no stamp and is always read.
fn stamped(dialect: Dialect, known: &[Transcript]) -> BTreeMap<Transcript, Stamp> {
    let stamp = |file: Transcript| {
        let metadata = file.path.metadata().ok().filter(|_| dialect != Dialect::Opencode);
        (file, metadata.and_then(|metadata| Some((metadata.len(), metadata.modified().ok()?))))
    };
    known.iter().flat_map(|transcript| transcript.family(dialect)).map(stamp).collect()
}
