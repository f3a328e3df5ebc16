//! Batch files, which Windows runs through `cmd.exe`. That reads its command line as code, so no
//! argument may reach it unquoted, and none can hold a line break.
//!
//! Nothing here calls Windows, so it is tested everywhere.

mod shim;

use std::io;
use std::path::{Path, PathBuf};

use berth_protocol::Variables;

use self::shim::Shim;
use crate::{LaunchError, environment, find_program};

/// Holds the line that `cmd.exe` is to run. It expands a variable once and does not look at the
/// result again, so a `%` in an argument stays as it is.
const LINE_VARIABLE: &str = "BERTH_BATCH_LINE";
/// What `cmd.exe` takes, in UTF-16 units.
const LONGEST_LINE: usize = 8191;
/// Yarn's shims lead to shims.
const DEEPEST_SHIM: usize = 4;

#[derive(Debug)]
pub struct Invocation {
    pub program: PathBuf,
    pub args: Vec<String>,
    pub env: Variables,
}

impl Invocation {
    /// The same, as an executable that takes its arguments by the C runtime's rules.
    pub fn made_executable(mut self, cwd: &Path) -> Result<Self, LaunchError> {
        for _ in 0..DEEPEST_SHIM {
            if is_batch(&self.program) {
                self.follow_shim(cwd);
            }
        }
        if is_batch(&self.program) { self.through_cmd() } else { Ok(self) }
    }

    /// Any other batch file is left as it is.
    fn follow_shim(&mut self, cwd: &Path) -> Option<()> {
        let text = std::fs::read_to_string(&self.program).ok()?;
        let Shim { commands, node_path } = Shim::read(&text, self.program.parent()?.to_str()?)?;
        let (program, words) = commands.iter().find_map(|words| {
            let (name, rest) = words.split_first()?;
            let program = find_program(name, &self.env, cwd).ok()?;
            (is_batch(&program) || has_extension(&program, "exe")).then_some((program, rest))
        })?;
        self.program = program;
        self.args = [words, &self.args].concat();
        if let Some(added) = node_path {
            let own = environment::get(&self.env, "NODE_PATH");
            let all = own.map_or(added.clone(), |own| format!("{added};{own}"));
            self.env.insert("NODE_PATH".to_owned(), all);
        }
        Some(())
    }

    fn through_cmd(mut self) -> Result<Self, LaunchError> {
        let name = format!("\"{}\"", self.program.display());
        let line = self.args.iter().fold(name, |line, argument| line + " " + &quoted(argument));
        if line.contains(['\r', '\n']) {
            return Err(LaunchError::LineBreakForBatch(self.program));
        }
        if line.encode_utf16().count() > LONGEST_LINE {
            let cause = io::ErrorKind::ArgumentListTooLong.into();
            return Err(LaunchError::Spawn { program: self.program, cause });
        }
        self.env.insert(LINE_VARIABLE.to_owned(), line);
        // Not `ComSpec`, which may name a shell with other rules.
        let windows = environment::get(&self.env, "SystemRoot").unwrap_or(r"C:\Windows");
        let program = Path::new(windows).join("System32").join("cmd.exe");
        // No AutoRun commands, and no meaning for `!`.
        let args = ["/d", "/v:off", "/c", &format!("%{LINE_VARIABLE}%")].map(str::to_owned).into();
        Ok(Self { program, args, env: self.env })
    }
}

fn is_batch(program: &Path) -> bool {
    has_extension(program, "cmd") || has_extension(program, "bat")
}

fn has_extension(program: &Path, wanted: &str) -> bool {
    program.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// For `cmd.exe`, and for the program to which the batch file passes it on. A quote is doubled,
/// since to `cmd.exe` one behind a backslash would end the quotation.
fn quoted(argument: &str) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || r"+-./:@\_".contains(it);
    if !argument.is_empty() && argument.chars().all(is_plain) {
        return argument.to_owned();
    }
    // Before a quote, the C runtime halves backslashes.
    let enclosed = |part: &str| {
        let backslashes = &part[part.trim_end_matches('\\').len()..];
        format!("\"{part}{backslashes}\"")
    };
    argument.split('"').map(enclosed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn through_cmd(args: &[&str]) -> Result<String, LaunchError> {
        let args = args.iter().map(|&argument| argument.to_owned()).collect();
        let batch = Invocation { program: "no such.CMD".into(), args, env: Variables::new() };
        batch.made_executable(Path::new(".")).map(|cmd| cmd.env[LINE_VARIABLE].clone())
    }

    #[test]
    fn nothing_that_cmd_would_act_on_stands_outside_quotes() {
        assert_eq!(
            through_cmd(&["--flag", "", r#"a" & b"#, r#"\"%PATH%"#, r"c:\a b\", "k=v"]).unwrap(),
            r#""no such.CMD" --flag "" "a"" & b" "\\""%PATH%" "c:\a b\\" "k=v""#
        );
    }

    #[test]
    fn what_cmd_would_cut_short_is_refused() {
        assert!(matches!(through_cmd(&["a\nb"]), Err(LaunchError::LineBreakForBatch(_))));
        assert!(matches!(through_cmd(&[&"a".repeat(8200)]), Err(LaunchError::Spawn { .. })));
    }
}
