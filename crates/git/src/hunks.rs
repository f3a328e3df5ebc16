//! The lines that differ between two texts, as git finds them.

use std::ops::Range;

use berth_protocol::api::Hunk;
use git2::{DiffOptions, Patch};

pub fn between(old: &[u8], new: &[u8]) -> Vec<Hunk> {
    let whole = || {
        let (old_count, new_count) = (lines(old).len() as u32, lines(new).len() as u32);
        vec![Hunk { old_start: 0, old_count, new_start: 0, new_count }]
    };
    // That everything was replaced is never wrong.
    find(old, new).unwrap_or_else(|_| whole())
}

fn find(old: &[u8], new: &[u8]) -> Result<Vec<Hunk>, git2::Error> {
    let mut options = DiffOptions::new();
    options.context_lines(0).force_text(true).indent_heuristic(true);
    let patch = Patch::from_buffers(old, None, new, None, Some(&mut options))?;
    // Git counts from 1, and places an empty range after the line that it names.
    let start = |line: u32, count| if count == 0 { line } else { line - 1 };
    let read = |index| {
        let (hunk, _) = patch.hunk(index)?;
        let (old_count, new_count) = (hunk.old_lines(), hunk.new_lines());
        let (old_start, new_start) =
            (start(hunk.old_start(), old_count), start(hunk.new_start(), new_count));
        Ok(Hunk { old_start, old_count, new_start, new_count })
    };
    (0..patch.num_hunks()).map(read).collect()
}

/// Each with its ending.
pub fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

/// The old text, with those of its hunks towards the new one that are chosen by their place.
pub fn apply(old: &[u8], new: &[u8], is_chosen: impl Fn(u32) -> bool) -> Vec<u8> {
    let (old_lines, new_lines) = (lines(old), lines(new));
    let (mut result, mut done) = (Vec::<&[u8]>::new(), 0);
    for (_, hunk) in (0..).zip(between(old, new)).filter(|(place, _)| is_chosen(*place)) {
        result.extend(&old_lines[done..hunk.old_start as usize]);
        result.extend(&new_lines[hunk.new_start as usize..][..hunk.new_count as usize]);
        done = (hunk.old_start + hunk.old_count) as usize;
    }
    result.extend(&old_lines[done..]);
    result.concat()
}

/// Where some old lines are in the new text, and whether any of them was changed.
pub fn follow(hunks: &[Hunk], lines: Range<u32>) -> (Range<u32>, bool) {
    let moved = |line: u32| match hunks.iter().rfind(|hunk| hunk.old_start <= line) {
        None => line,
        Some(hunk) => match (line - hunk.old_start).checked_sub(hunk.old_count) {
            Some(past) => hunk.new_start + hunk.new_count + past,
            None => hunk.new_start + (line - hunk.old_start).min(hunk.new_count.saturating_sub(1)),
        },
    };
    let touches = |hunk: &Hunk| {
        hunk.old_count > 0
            && hunk.old_start < lines.end
            && lines.start < hunk.old_start + hunk.old_count
    };
    (moved(lines.start)..moved(lines.end - 1) + 1, hunks.iter().any(touches))
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &[u8] = b"a\r\nb\nc\nd\ne";
    const NEW: &[u8] = b"new\na\r\nb\nC\nd\ne\n";

    #[test]
    fn any_choice_of_hunks_keeps_every_other_byte() {
        assert_eq!(apply(OLD, NEW, |_| true), NEW);
        assert_eq!(apply(OLD, NEW, |_| false), OLD);
        assert_eq!(apply(OLD, NEW, |place| place == 1), b"a\r\nb\nC\nd\ne");
        assert_eq!(apply(b"", NEW, |_| true), NEW);
    }

    #[test]
    fn lines_are_followed_past_changes_and_marked_within_one() {
        let hunks = between(OLD, NEW);
        assert_eq!(follow(&hunks, 0..2), (1..3, false));
        assert_eq!(follow(&hunks, 2..3), (3..4, true));
        assert_eq!(follow(&hunks, 3..4), (4..5, false));
    }
}
