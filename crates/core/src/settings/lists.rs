//! The comments within a list in the settings file.

use toml_edit::{Array, RawString};

const INDENT: &str = "\n  ";

#[derive(Default)]
struct Notes<'a> {
    /// `None` for what follows the last entry.
    entry: Option<&'a str>,
    above: Vec<&'a str>,
    beside: Option<&'a str>,
}

/// The editor keeps a comment with the entry after it, even one that stands beside the entry before.
fn notes(list: &Array) -> Vec<Notes<'_>> {
    fn text(blank: Option<&RawString>) -> &str {
        blank.and_then(RawString::as_str).unwrap_or("")
    }
    let mut all: Vec<Notes> = Vec::new();
    let mut suffix = "";
    let entries =
        list.iter().map(|entry| (entry.as_str(), entry.decor().prefix(), entry.decor().suffix()));
    for (entry, before, after) in entries.chain([(None, Some(list.trailing()), None)]) {
        let mut above = Vec::new();
        for (index, line) in
            [suffix, text(before)].into_iter().flat_map(|blank| blank.lines().enumerate())
        {
            match (line.trim(), all.last_mut().filter(|last| index == 0 && last.beside.is_none())) {
                ("", _) => {}
                (comment, Some(last)) => last.beside = Some(comment),
                (comment, None) => above.push(comment),
            }
        }
        all.push(Notes { entry, above, beside: None });
        suffix = text(after);
    }
    all
}

fn comments<'a>(notes: Vec<Notes<'a>>) -> impl Iterator<Item = &'a str> {
    notes.into_iter().flat_map(|notes| notes.above.into_iter().chain(notes.beside))
}

pub fn comment_lines(list: &Array) -> String {
    comments(notes(list)).flat_map(|comment| [comment, "\n"]).collect()
}

/// Each comment stays with its entry, and those of entries that have gone stand at the end.
pub fn carry_comments(old: &Array, new: &mut Array) {
    if comment_lines(old).is_empty() {
        return;
    }
    let (mut unused, mut blank) = (notes(old), String::new());
    for entry in new.iter_mut() {
        let found =
            unused.iter().position(|notes| notes.entry.is_some() && notes.entry == entry.as_str());
        let notes = found.map(|index| unused.remove(index)).unwrap_or_default();
        blank.extend(notes.above.iter().flat_map(|comment| [INDENT, comment]));
        entry.decor_mut().set_prefix(blank + INDENT);
        blank = notes.beside.map(|comment| format!(" {comment}")).unwrap_or_default();
    }
    blank.extend(comments(unused).flat_map(|comment| [INDENT, comment]));
    new.set_trailing(blank + "\n");
    new.set_trailing_comma(!new.is_empty());
}
