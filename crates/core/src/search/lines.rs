//! Finding the lines of a text that match.

use std::collections::HashMap;

use berth_protocol::api::MatchedLine;
use berth_protocol::{Error, ErrorKind, Result};
use regex::{Regex, RegexBuilder};

/// In bytes. Of a longer line, only the part around the match is given.
const CONTEXT: usize = 200;
const MAX_QUERY: usize = 4096;

#[derive(Clone)]
pub struct Pattern(Regex);

impl Pattern {
    pub fn new(query: &str, is_regex: bool, match_case: Option<bool>) -> Result<Self> {
        let invalid = |message: String, remedy| Error::new(ErrorKind::Invalid, message, remedy);
        // A pasted query often ends in a newline.
        let query = query.trim_matches(['\r', '\n']);
        if query.is_empty() || query.len() > MAX_QUERY || query.contains('\n') {
            let message = format!("a search needs one line of text, of at most {MAX_QUERY} bytes");
            return Err(invalid(message, "Give a word or a phrase."));
        }
        let source = if is_regex { query.to_owned() } else { literal(query) };
        let match_case = match_case.unwrap_or_else(|| has_capital(query, is_regex));
        RegexBuilder::new(&source).case_insensitive(!match_case).build().map(Self).map_err(
            |cause| {
                let cause = cause.to_string();
                let cause = cause.lines().last().unwrap_or("").trim_start_matches("error: ");
                let message = format!("that is not a regular expression: {cause}");
                invalid(message, "Mend it, or search for plain text.")
            },
        )
    }

    /// The last `most` matches, newest first, and how many there are in all.
    pub fn newest_matches(&self, text: &str, most: usize) -> (Vec<MatchedLine>, usize) {
        let all: Vec<(usize, &str)> =
            (1..).zip(text.lines()).filter(|(_, line)| self.0.is_match(line)).collect();
        let mut copies = HashMap::new();
        let describe = |&(number, line): &(usize, &'_ str)| {
            let [before, matched, after] = self.excerpt(line).map(str::to_owned);
            let seen = copies.entry([&*before, &matched, &after].concat()).or_insert(0);
            *seen += 1;
            MatchedLine {
                line: number,
                before,
                matched,
                after,
                later_copies: *seen - 1,
                item: None,
            }
        };
        (all.iter().rev().take(most).map(describe).collect(), all.len())
    }

    /// The text before its first match, if it has one.
    pub fn before_match<'a>(&self, line: &'a str) -> Option<&'a str> {
        self.0.find(line).map(|found| &line[..found.start()])
    }

    pub fn excerpt<'a>(&self, line: &'a str) -> [&'a str; 3] {
        let found = self.0.find(line).map_or(0..0, |found| found.range());
        let found_end = line.floor_char_boundary(found.end.min(found.start + MAX_QUERY));
        let start = line.floor_char_boundary(found.start.saturating_sub(CONTEXT));
        let end = line.floor_char_boundary(found_end + 2 * CONTEXT);
        [&line[start..found.start], &line[found.start..found_end], &line[found_end..end]]
    }
}

/// Programs pad with no-break spaces, which nobody types, and lines lose the blanks at their ends.
fn literal(query: &str) -> String {
    let escaped = |text: &str| regex::escape(text).replace([' ', '\u{a0}'], "[ \u{a0}]");
    match query.split_at(query.trim_end_matches(' ').len()) {
        ("", _) | (_, "") => escaped(query),
        (text, blanks) => format!("{}(?:{}|$)", escaped(text), escaped(blanks)),
    }
}

/// In a regular expression, an escape such as `\S` is no capital.
fn has_capital(query: &str, is_regex: bool) -> bool {
    let escapes = ['\0'].into_iter().chain(query.chars()).map(|before| is_regex && before == '\\');
    query.chars().zip(escapes).any(|(letter, is_escaped)| letter.is_uppercase() && !is_escaped)
}
