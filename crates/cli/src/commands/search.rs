//! `berth search`.

use berth_protocol::Result;
use berth_protocol::api::{MatchedLine, SearchOutput, SessionMatches};

use super::Berth;
use crate::arguments::SearchArguments;
use crate::print;

pub async fn run(berth: &Berth, arguments: SearchArguments) -> Result<()> {
    let SearchArguments { text, regex, match_case, ignore_case, session, limit } = arguments;
    let request = SearchOutput {
        query: text,
        regex: Some(regex),
        match_case: (match_case || ignore_case).then_some(match_case),
        session,
        limit,
        limit_per_session: None,
    };
    let results = berth.client.call(request).await?;
    berth.printer.show(&results, |results| {
        results.sessions.iter().map(describe).collect::<Vec<_>>().join(&String::new())
    })?;
    results.errors.iter().for_each(print::error);
    if !berth.printer.json && results.truncated {
        print::note("There are more; --limit raises the limit.");
    } else if !berth.printer.json && results.sessions.is_empty() {
        print::note("No line matches.");
    }
    Ok(())
}

/// In the order in which the lines were printed.
fn describe(SessionMatches { session, task_name, lines, .. }: &SessionMatches) -> Vec<String> {
    let task = task_name.as_ref().map(|task| format!("{task} / ")).unwrap_or_default();
    let state = if session.closed_at.is_some() { "closed" } else { session.status.as_str() };
    let heading = format!("{}  {task}{} ({state})", session.id, session.name);
    let numbered = |MatchedLine { line, before, matched, after, item, .. }: &MatchedLine| {
        let line = item.unwrap_or(*line as u64);
        format!("{line:>7}  {before}{matched}{after}")
    };
    [heading].into_iter().chain(lines.iter().rev().map(numbered)).collect()
}
