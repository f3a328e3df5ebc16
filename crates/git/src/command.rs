//! Running the user's `git`.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use berth_process::{Finished, LaunchError, Run};
use berth_protocol::{Error, ErrorKind, Variables};
use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

/// Of git's complaint, which a hook can make endless.
const MAX_MESSAGE: usize = 4000;
/// A worktree lies deeper than its project, and Git for Windows stops at 260 characters unless told.
const OPTIONS: &[&str] = if cfg!(windows) { &["-c", "core.longpaths=true"] } else { &[] };

pub type Result<T> = std::result::Result<T, GitError>;

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error(transparent)]
    Launch(#[from] LaunchError),
    #[error("`git {command}` failed: {message}")]
    Failed { command: String, message: String },
    #[error("`git {command}` did not finish within {} s, and was stopped", after.as_secs())]
    TimedOut { command: String, after: Duration },
    #[error("`git {command}` was cancelled")]
    Cancelled { command: String },
    #[error("could not read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("could not {action} {}: {cause}", path.display())]
    Unwritable { action: &'static str, path: PathBuf, cause: io::Error },
    /// Nothing has been changed.
    #[error("{cause}")]
    Refused { cause: String, remedy: &'static str },
}

impl From<GitError> for Error {
    fn from(error: GitError) -> Self {
        let remedy = match error {
            GitError::Launch(launch) => return launch.into(),
            GitError::Refused { cause, remedy } => {
                return Self::new(ErrorKind::Conflict, cause, remedy);
            }
            GitError::Failed { ref message, .. } => remedy_for(message),
            GitError::Unwritable { .. } => {
                "Check that you may write there, and that no program holds it open."
            }
            GitError::TimedOut { .. } => {
                "Look for a hook that hangs, or raise `git.timeout_seconds`."
            }
            GitError::Cancelled { .. } => "Try again when you want it.",
            GitError::Unreadable { .. } => "Check that it exists and that you may read it.",
        };
        let is_late = matches!(error, GitError::TimedOut { .. });
        let kind = if is_late { ErrorKind::TimedOut } else { ErrorKind::Git };
        Self::new(kind, error.to_string(), remedy)
    }
}

/// By what git says in English. In another language its own words must do.
fn remedy_for(message: &str) -> &'static str {
    let credentials = "Berth cannot answer a prompt for a password or a host key. Use a credential helper or an ssh agent, or run it in a terminal.";
    let in_use = "A branch can be checked out in one place. Make it the base of a new one instead.";
    let remedies = [
        ("is already used by worktree", in_use),
        ("is already checked out", in_use),
        ("user.email", "Set `user.name` and `user.email` with `git config`, then try again."),
        (
            ".lock': File exists",
            "If no git is running there, delete that lock. `berth task repair` does so for a task's own.",
        ),
        ("terminal prompts disabled", credentials),
        ("Permission denied (", credentials),
        ("Host key verification", credentials),
        ("usage: git merge-tree", "Install git 2.38 or later."),
    ];
    let known = remedies.into_iter().find(|(sign, _)| message.contains(sign));
    known.map_or("Mend what git reports, then try again.", |(_, remedy)| remedy)
}

/// How to run `git`: in which environment, and for how long at most.
#[derive(Clone)]
pub struct Git {
    env: Variables,
    timeout: Duration,
    cancel: CancellationToken,
    /// Where private indexes are made, so that none litters a repository.
    scratch: PathBuf,
}

impl Git {
    pub fn new(mut env: Variables, timeout: Duration, scratch: PathBuf) -> Self {
        // Nobody could answer a prompt, and a mere look must not take the index lock from an agent.
        env.insert("GIT_TERMINAL_PROMPT".into(), "0".into());
        env.insert("GIT_OPTIONAL_LOCKS".into(), "0".into());
        Self { env, timeout, cancel: CancellationToken::new(), scratch }
    }

    /// The same, with every command ended once `cancel` fires.
    pub fn until(&self, cancel: CancellationToken) -> Self {
        Self { cancel, ..self.clone() }
    }

    /// Such as `2.47.3`.
    pub async fn version(&self) -> Result<String> {
        let said = self.text(&self.scratch, &["version"]).await?;
        Ok(said.split(' ').nth(2).unwrap_or(&said).to_owned())
    }

    pub(crate) fn with(&self, name: &str, value: impl AsRef<OsStr>) -> Self {
        let mut git = self.clone();
        git.env.insert(name.to_owned(), value.as_ref().to_string_lossy().into_owned());
        git
    }

    /// It goes when it is dropped.
    pub(crate) fn scratch_folder(&self) -> Result<TempDir> {
        tempfile::tempdir_in(&self.scratch).map_err(unwritable("write in", &self.scratch))
    }

    /// The output of a command that must succeed.
    pub(crate) async fn bytes(
        &self,
        cwd: &Path,
        args: &[impl AsRef<OsStr>],
        input: &[u8],
    ) -> Result<Vec<u8>> {
        let finished = self.run(cwd, args, input).await?;
        if finished.outcome.succeeded() {
            Ok(finished.stdout)
        } else {
            Err(failure(args, &finished))
        }
    }

    /// The same as text, without the final newline.
    pub(crate) async fn text(&self, cwd: &Path, args: &[impl AsRef<OsStr>]) -> Result<String> {
        Ok(trimmed(&self.bytes(cwd, args, b"").await?))
    }

    /// For a command that says "no" with exit code 1.
    pub(crate) async fn text_if_any(&self, cwd: &Path, args: &[&str]) -> Result<Option<String>> {
        let finished = self.run(cwd, args, b"").await?;
        match finished.outcome.exit_code {
            Some(0) => Ok(Some(trimmed(&finished.stdout))),
            Some(1) => Ok(None),
            _ => Err(failure(args, &finished)),
        }
    }

    /// The worktrees on git's record, the main one first, each with the branch that it has out.
    pub(crate) async fn worktrees(&self, cwd: &Path) -> Result<Vec<(PathBuf, Option<String>)>> {
        let list = self.text(cwd, &["worktree", "list", "--porcelain", "-z"]).await?;
        let read = |record: &str| {
            let field = |name| record.split('\0').find_map(|line| line.strip_prefix(name));
            Some((field("worktree ")?.into(), field("branch refs/heads/").map(str::to_owned)))
        };
        Ok(list.split("\0\0").filter_map(read).collect())
    }

    pub(crate) async fn run(
        &self,
        cwd: &Path,
        args: &[impl AsRef<OsStr>],
        input: &[u8],
    ) -> Result<Finished> {
        let given = args.iter().map(|argument| argument.as_ref().to_owned());
        let arguments = OPTIONS.iter().map(OsString::from).chain(given).collect();
        let Self { env, timeout, cancel, .. } = self;
        let run =
            Run { program: "git", args: arguments, cwd, env, input, timeout: *timeout, cancel };
        let finished = run.finish().await?;
        if cancel.is_cancelled() {
            return Err(GitError::Cancelled { command: subcommand(args) });
        }
        if finished.outcome.timed_out {
            return Err(GitError::TimedOut { command: subcommand(args), after: self.timeout });
        }
        Ok(finished)
    }
}

pub(crate) fn failure(args: &[impl AsRef<OsStr>], finished: &Finished) -> GitError {
    // A conflict, and having nothing to commit, are told on standard output.
    let is_told_there =
        ["commit", "pull"].contains(&&*subcommand(args)) && !finished.stdout.is_empty();
    let output = if is_told_there { &finished.stdout[..] } else { &[] };
    let said = trimmed(&[&finished.stderr, output].concat());
    let message = match &said[said.ceil_char_boundary(said.len().saturating_sub(MAX_MESSAGE))..] {
        "" => format!("it {}", finished.outcome),
        last_words => last_words.to_owned(),
    };
    GitError::Failed { command: subcommand(args), message }
}

fn subcommand(args: &[impl AsRef<OsStr>]) -> String {
    let words = args.iter().map(|argument| argument.as_ref().to_string_lossy());
    let words = words.skip_while(|word| word == "-c" || word.contains('='));
    words.take_while(|word| !word.starts_with('-')).take(2).collect::<Vec<_>>().join(" ")
}

pub(crate) fn trimmed(output: &[u8]) -> String {
    String::from_utf8_lossy(output).trim_end_matches('\n').to_owned()
}

/// The fields of output that `-z` has ended with zero bytes.
pub(crate) fn fields(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|field| !field.is_empty())
}

/// The other way round, for `-z --stdin`.
pub(crate) fn terminated<'a>(fields: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    fields.into_iter().flat_map(|field| field.iter().copied().chain([0])).collect()
}

pub(crate) fn refused<T>(cause: impl Into<String>, remedy: &'static str) -> Result<T> {
    Err(GitError::Refused { cause: cause.into(), remedy })
}

pub(crate) fn unwritable(action: &'static str, path: &Path) -> impl Fn(io::Error) -> GitError {
    move |cause| GitError::Unwritable { action, path: path.to_owned(), cause }
}

pub(crate) fn unreadable(path: &Path) -> impl Fn(io::Error) -> GitError {
    move |cause| GitError::Unreadable { path: path.to_owned(), cause }
}
