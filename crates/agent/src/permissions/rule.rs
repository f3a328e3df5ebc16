//! One rule: `shell`, `read`, `write` or `mcp`, alone or with a pattern in brackets.

use std::path::Path;

use berth_protocol::Result;
use wildmatch::WildMatch;

use super::malformed;
use super::paths::{PathPattern, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Read,
    Write,
    Shell,
    Mcp,
}

#[derive(Clone)]
pub struct Rule {
    pub(super) text: String,
    pub(super) subject: Subject,
    pattern: Pattern,
}

#[derive(Clone)]
enum Pattern {
    All,
    Words(String),
    Path(PathPattern),
}

impl Rule {
    /// It refuses whatever could never apply, since a deny rule must not be silently without effect.
    pub fn parse(text: &str) -> Result<Self> {
        let (name, rest) = text.trim().split_once('(').unzip();
        let subject = match name.unwrap_or(text).trim() {
            "read" => Subject::Read,
            "write" => Subject::Write,
            "shell" => Subject::Shell,
            "mcp" => Subject::Mcp,
            _ => return Err(malformed(text, "is about none of shell, read, write and mcp")),
        };
        let pattern = match rest.map(|rest| rest.strip_suffix(')').map(str::trim)) {
            None | Some(Some("*")) => Ok(Pattern::All),
            Some(None) => Err("does not end with its closing bracket".to_owned()),
            Some(Some("")) => Err("has nothing in its brackets".to_owned()),
            Some(Some(inner)) => match subject {
                Subject::Read | Subject::Write => PathPattern::parse(inner).map(Pattern::Path),
                Subject::Shell | Subject::Mcp => words(inner).map(Pattern::Words),
            },
        };
        let pattern = pattern.map_err(|cause| malformed(text, &cause))?;
        Ok(Self { text: text.to_owned(), subject, pattern })
    }

    pub(super) fn covers_all(&self) -> bool {
        matches!(self.pattern, Pattern::All)
    }

    pub(super) fn covers_path(&self, target: &Target, folder: &Path, is_strict: bool) -> bool {
        match &self.pattern {
            Pattern::Path(pattern) => pattern.covers(target, folder, is_strict),
            _ => self.covers_all(),
        }
    }

    fn fits(&self, test: impl FnOnce(&str) -> bool) -> bool {
        match &self.pattern {
            Pattern::Words(pattern) => test(pattern),
            _ => self.covers_all(),
        }
    }

    pub(super) fn covers_tool(&self, name: &str) -> bool {
        self.fits(|pattern| matches(pattern, name) || matches(&format!("{pattern}.*"), name))
    }

    /// A last ` *` also stands for no arguments.
    pub(super) fn is_command(&self, command: &str) -> bool {
        self.fits(|it| matches(it, command) || matches(it.trim_end_matches(" *"), command))
    }

    /// With any further arguments.
    pub(super) fn begins_command(&self, command: &str) -> bool {
        self.is_command(command) || self.fits(|it| matches(&format!("{it} *"), command))
    }

    /// Whether some command that begins with these words would match.
    pub(super) fn may_follow<'a>(&self, start: impl Iterator<Item = &'a str>) -> bool {
        let is_plain = |word: &&str| !word.contains(['*', '?']);
        self.fits(|pattern| {
            pattern.split(' ').take_while(is_plain).zip(start).all(|(own, given)| own == given)
        })
    }
}

fn matches(pattern: &str, text: &str) -> bool {
    WildMatch::new(pattern).matches(text)
}

/// As a command's own are compared: without quotes, and one space apart.
fn words(pattern: &str) -> Result<String, String> {
    let words = shlex::split(pattern)
        .filter(|it| !it.is_empty())
        .ok_or("has a quote that is not closed")?;
    let is_operator =
        |word: &String| word.chars().all(|it| "|&;<>".contains(it)) || word.ends_with(';');
    if words.iter().any(is_operator) {
        return Err("joins commands, and each part of a command is judged alone".to_owned());
    }
    if pattern.ends_with(":*") {
        return Err(
            "ends with `:*`; write ` *` for any arguments, or `:?*` for a real colon".to_owned()
        );
    }
    Ok(words.join(" "))
}
