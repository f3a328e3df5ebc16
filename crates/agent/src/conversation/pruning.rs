//! Smaller versions of a history. Steps go whole, so no call is ever without its result.

use super::{Entry, Step};
use crate::opening;

/// With old steps folded into digests. The newest stay, up to `kept_tokens`, and always the last.
pub fn pruned(entries: &[Entry], kept_tokens: u64) -> Vec<Entry> {
    let last_step = entries.iter().rposition(|it| matches!(it, Entry::Step(_))).unwrap_or(0);
    folded_before(entries, start_of_last(entries, kept_tokens).min(last_step), kept_tokens)
}

fn folded_before(entries: &[Entry], end: usize, kept_tokens: u64) -> Vec<Entry> {
    let ((old, kept), most_lines) =
        (entries.split_at(end), (kept_tokens / 200).clamp(3, 50) as usize);
    let mut folded = Vec::new();
    for entry in old {
        let (more, lines) = match entry {
            Entry::Step(step) if !step.calls.is_empty() => (step.calls.len(), outline(step)),
            Entry::Digest { calls, latest } => (*calls, latest.clone()),
            Entry::Note { .. } => continue,
            _ => {
                folded.push(entry.clone());
                continue;
            }
        };
        if !matches!(folded.last(), Some(Entry::Digest { .. })) {
            folded.push(Entry::Digest { calls: 0, latest: Vec::new() });
        }
        if let Some(Entry::Digest { calls, latest }) = folded.last_mut() {
            *calls += more;
            latest.extend(lines);
            latest.drain(..latest.len().saturating_sub(most_lines));
        }
    }
    folded.extend_from_slice(kept);
    folded
}

fn outline(Step { text, calls, results, .. }: &Step) -> Vec<String> {
    let said = Some(opening(text, 200)).filter(|it| !it.is_empty());
    let done = calls.iter().zip(results).map(|(call, result)| {
        format!("- {}{}", call.outline(), if result.is_error { " (failed)" } else { "" })
    });
    said.into_iter().chain(done).collect()
}

/// As much as a model with this room can be asked to sum up. Old steps are folded first. If that is
/// not enough, the first entry stays, which is the first prompt or the last summary, and the newest.
pub fn fitted(entries: &[Entry], tokens: u64) -> Vec<Entry> {
    let fits = |entries: &[Entry]| start_of_last(entries, tokens) == 0;
    if fits(entries) {
        return entries.to_vec();
    }
    let entries = &folded_before(entries, start_of_last(entries, tokens / 2), tokens);
    if fits(entries) {
        return entries.clone();
    }
    let first = entries.first().filter(|it| it.tokens() <= tokens / 2);
    let start = start_of_last(entries, tokens - first.map_or(0, Entry::tokens));
    let gap = Entry::Note { text: "Part of the conversation is left out here.".to_owned() };
    first.into_iter().chain([&gap]).chain(&entries[start..]).cloned().collect()
}

/// Where the newest entries that fit begin.
fn start_of_last(entries: &[Entry], tokens: u64) -> usize {
    let mut sum = 0;
    let overflows = |entry: &Entry| {
        sum += entry.tokens();
        sum > tokens
    };
    entries.iter().rposition(overflows).map_or(0, |index| index + 1)
}

/// These return whether they changed anything.
pub fn drop_originals(entries: &mut [Entry]) -> bool {
    let dropped = entries.iter_mut().filter_map(|entry| match entry {
        Entry::Step(step) => step.original.take(),
        _ => None,
    });
    dropped.count() > 0
}

pub fn drop_images(entries: &mut [Entry]) -> bool {
    let mut has_dropped = false;
    for content in entries.iter_mut().flat_map(Entry::contents_mut) {
        if !std::mem::take(&mut content.images).is_empty() {
            content.text += "\n[An image is left out: the provider would not take it.]";
            has_dropped = true;
        }
    }
    has_dropped
}
