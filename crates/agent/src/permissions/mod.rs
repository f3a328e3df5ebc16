//! Whether a call may run. A deny rule beats an ask rule, that an allow rule, and that the default.

mod commands;
mod paths;
mod rule;
#[cfg(test)]
#[cfg(unix)]
mod tests;

use std::path::{Path, PathBuf};

use berth_protocol::api::{BuiltinMode, BuiltinSettings};
use berth_protocol::{Error, ErrorKind, Result};

use self::commands::{Command, Redirect, Script};
pub use self::paths::Target;
pub use self::rule::Rule;
use self::rule::Subject;

/// What a call would do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Need {
    Read(Target),
    Write(Target),
    Shell(String),
    /// By `server.tool`.
    Mcp {
        name: String,
        only_reads: bool,
    },
}

/// The stricter is the greater.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Allow,
    Ask,
    /// By this rule.
    Deny(String),
}

#[derive(Clone)]
pub struct Permissions {
    allow: Vec<Rule>,
    ask: Vec<Rule>,
    deny: Vec<Rule>,
    mode: BuiltinMode,
    /// With no link in it.
    folder: PathBuf,
}

impl Permissions {
    /// With one rule that cannot be read there are none, so nothing can run.
    pub fn new(settings: &BuiltinSettings, mode: BuiltinMode, folder: &Path) -> Result<Self> {
        let parse =
            |texts: &[String]| texts.iter().map(|it| Rule::parse(it)).collect::<Result<_>>();
        let (allow, ask, deny) =
            (parse(&settings.allow)?, parse(&settings.ask)?, parse(&settings.deny)?);
        Ok(Self { allow, ask, deny, mode, folder: folder.to_owned() })
    }

    pub fn judge(&self, need: &Need) -> Verdict {
        match need {
            Need::Read(target) => {
                self.by_rules(Subject::Read, Verdict::Allow, |rule, is_strict| {
                    rule.covers_path(target, &self.folder, is_strict)
                })
            }
            Need::Write(target) => {
                let usual = self.usually(target.is_ordinary_file_in(&self.folder));
                self.by_rules(Subject::Write, usual, |rule, is_strict| {
                    rule.covers_path(target, &self.folder, is_strict)
                })
            }
            Need::Shell(script) => self.judge_script(&Script::parse(script)),
            Need::Mcp { name, only_reads } => {
                self.by_rules(Subject::Mcp, self.usually(*only_reads), |rule, _| {
                    rule.covers_tool(name)
                })
            }
        }
    }

    pub fn may_read(&self, path: &Path) -> bool {
        !self.restricts(Subject::Read)
            || self.judge(&Need::Read(Target::at(path, &self.folder))) == Verdict::Allow
    }

    fn usually(&self, is_harmless: bool) -> Verdict {
        if is_harmless || self.mode == BuiltinMode::Auto { Verdict::Allow } else { Verdict::Ask }
    }

    /// `covers` is told whether the rule restricts, and so is to be read widely.
    fn by_rules(
        &self,
        subject: Subject,
        usual: Verdict,
        covers: impl Fn(&Rule, bool) -> bool,
    ) -> Verdict {
        let applies = |rule: &Rule, is_strict| rule.subject == subject && covers(rule, is_strict);
        match self.deny.iter().find(|rule| applies(rule, true)) {
            Some(rule) => Verdict::Deny(rule.text.clone()),
            None if self.ask.iter().any(|rule| applies(rule, true)) => Verdict::Ask,
            None if self.allow.iter().any(|rule| applies(rule, false)) => Verdict::Allow,
            None => usual,
        }
    }

    fn restrictions(&self, subject: Subject) -> impl Iterator<Item = &Rule> {
        self.deny.iter().chain(&self.ask).filter(move |rule| rule.subject == subject)
    }

    fn restricts(&self, subject: Subject) -> bool {
        self.restrictions(subject).next().is_some()
    }

    /// What cannot be made out is allowed by no pattern, and may be just what a rule is against.
    fn judge_script(&self, script: &Script) -> Verdict {
        let is_doubtful = script.hides_commands && self.restricts(Subject::Shell);
        let is_made_out = script.is_plain && !script.hides_commands && !script.commands.is_empty();
        let usual = if is_made_out { Verdict::Allow } else { self.usually(false) };
        let whole = self.by_rules(Subject::Shell, usual, |rule, _| rule.covers_all());
        let commands = script.commands.iter().map(|command| self.judge_command(command));
        let redirects = script.redirects.iter().map(|it| self.judge_redirect(it, &script.folders));
        let doubt = is_doubtful.then_some(Verdict::Ask);
        commands.chain(redirects).chain(doubt).fold(whole, Verdict::max)
    }

    fn judge_command(&self, command: &Command) -> Verdict {
        let verdict =
            self.by_rules(Subject::Shell, self.usually(false), |rule, is_strict| match is_strict {
                true => command.forms().any(|form| rule.begins_command(&form)),
                false => rule.is_command(&command.words.join(" ")),
            });
        let may_become = |rule: &Rule| rule.may_follow(command.known_words());
        let is_doubtful =
            !command.is_literal() && self.restrictions(Subject::Shell).any(may_become);
        if is_doubtful { verdict.max(Verdict::Ask) } else { verdict }
    }

    /// After one `cd`, a path is judged from both folders. After more it could be anywhere.
    fn judge_redirect(
        &self,
        Redirect { writes, path }: &Redirect,
        folders: &[Option<String>],
    ) -> Verdict {
        let unknown = match writes {
            true if !self.restricts(Subject::Write) => self.usually(false),
            false if !self.restricts(Subject::Read) => Verdict::Allow,
            _ => Verdict::Ask,
        };
        let Some(path) = path else { return unknown };
        let need = if *writes { Need::Write } else { Need::Read };
        let from = |folder: &Path| self.judge(&need(Target::named(path, folder)));
        from(&self.folder).max(match folders {
            [] => Verdict::Allow,
            _ if path.starts_with(['/', '~']) => Verdict::Allow,
            [Some(other)] => from(&Target::named(other, &self.folder).real),
            _ => unknown,
        })
    }
}

fn malformed(text: &str, cause: &str) -> Error {
    let remedy =
        "Write a rule such as shell(git push *), write(docs), read(.env) or mcp(server.tool).";
    Error::new(ErrorKind::Settings, format!("the rule `{text}` {cause}"), remedy)
}
