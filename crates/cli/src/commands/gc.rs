//! `berth gc`.

use berth_protocol::api::{JobResult, JobRun, RunUpkeep, Setback};
use berth_protocol::{Error, ErrorKind, Result};

use super::Berth;
use crate::print;

/// Of each list. JSON has more.
const SHOWN: usize = 20;

pub async fn run(
    Berth { client, printer }: &Berth,
    dry_run: bool,
    job: Option<String>,
) -> Result<()> {
    let job =
        job.map(|name| serde_json::from_value(name.into())).transpose().map_err(Error::protocol)?;
    let runs = client.call(RunUpkeep { job, dry_run: Some(dry_run) }).await?;
    printer.show(&runs, |runs| {
        runs.iter().flat_map(describe).chain([total(runs, dry_run)]).collect()
    })?;
    let failed: Vec<_> = runs.iter().filter(|run| !run.failures.is_empty()).collect();
    let Some(first) = failed.first().and_then(|run| run.failures.first()) else { return Ok(()) };
    let names: Vec<_> = failed.iter().map(|run| print::word(&run.job)).collect();
    Err(Error::new(
        ErrorKind::Other,
        format!("not all was done: {}", names.join(", ")),
        &first.error.remedy,
    ))
}

fn describe(run: &JobRun) -> Vec<String> {
    let result = match run.result {
        JobResult::Done if run.dry_run => format!("would remove {}", run.count),
        JobResult::Done if run.count > 0 => format!("done, removed {}", run.count),
        result => print::word(&result),
    };
    let size = |bytes| if bytes > 0 { format!(", {}", print::bytes(bytes)) } else { String::new() };
    let removed =
        run.removed.iter().take(SHOWN).map(|it| format!("  {}{}", it.what, size(it.bytes)));
    let more = (run.count > SHOWN).then(|| format!("  and {} more", run.count - SHOWN));
    let heading = format!("{:<11} {result}", print::word(&run.job));
    [heading].into_iter().chain(removed).chain(more).chain(exceptions(run)).collect()
}

/// What has failed, and what was left alone.
pub fn exceptions(run: &JobRun) -> Vec<String> {
    let failed = |Setback { what, error, retry_at, .. }: &Setback| {
        let next = retry_at
            .map_or("parked".to_owned(), |at| format!("next attempt {}", print::moment(at)));
        let next = if run.dry_run { String::new() } else { format!(" ({next})") };
        format!("  Failed: {what}{next}: {}", error.message.replace('\n', " "))
    };
    let left = run
        .left_alone
        .iter()
        .take(SHOWN)
        .map(|it| format!("  Left alone: {}, because {}", it.what, it.because));
    let more = (run.left_alone.len() > SHOWN).then(|| "  and more, which --json lists".to_owned());
    run.failures.iter().take(SHOWN).map(failed).chain(left).chain(more).collect()
}

pub fn total(runs: &[JobRun], dry_run: bool) -> String {
    let bytes = print::bytes(runs.iter().map(|run| run.bytes).sum());
    if dry_run { format!("`berth gc` would free {bytes}.") } else { format!("Freed {bytes}.") }
}
