//! Running the user's `git`.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use berth_process::{Finished, LaunchError, Run};
use berth_protocol::{Error, ErrorKind, Variables};
use tokio_util::sync::CancellationToken;

/// Of git's complaint, which a hook can make endless.
const MAX_MESSAGE: usize = 4000;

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
}

impl From<GitError> for Error {
    fn from(error: GitError) -> Self {
        let remedy = match error {
            GitError::Launch(launch) => return launch.into(),
            GitError::Failed { .. } => "Mend what git reports, then try again.",
            GitError::TimedOut { .. } => {
                "Look for a hook that hangs, or raise `git.timeout_seconds`."
            }
            GitError::Cancelled { .. } => "Try again when you want it.",
            GitError::Unreadable { .. } => "Check that it exists and that you may read it.",
        };
        Self::new(ErrorKind::Git, error.to_string(), remedy)
    }
}

/// How to run `git`: in which environment, and for how long at most.
#[derive(Clone)]
pub struct Git {
    env: Variables,
    timeout: Duration,
    cancel: CancellationToken,
}

impl Git {
    pub fn new(mut env: Variables, timeout: Duration) -> Self {
        // Nobody could answer a prompt, and a mere look must not take the index lock from an agent.
        env.insert("GIT_TERMINAL_PROMPT".into(), "0".into());
        env.insert("GIT_OPTIONAL_LOCKS".into(), "0".into());
        Self { env, timeout, cancel: CancellationToken::new() }
    }

    /// The same, with every command ended once `cancel` fires.
    pub fn until(&self, cancel: CancellationToken) -> Self {
        Self { cancel, ..self.clone() }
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

    /// The worktrees on git's record, the main one first.
    pub(crate) async fn worktrees(&self, cwd: &Path) -> Result<Vec<PathBuf>> {
        let list = self.text(cwd, &["worktree", "list", "--porcelain"]).await?;
        Ok(list
            .lines()
            .filter_map(|line| line.strip_prefix("worktree "))
            .map(PathBuf::from)
            .collect())
    }

    async fn run(&self, cwd: &Path, args: &[impl AsRef<OsStr>], input: &[u8]) -> Result<Finished> {
        let arguments = args.iter().map(|argument| argument.as_ref().to_owned()).collect();
        let Self { env, timeout, cancel } = self;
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

fn failure(args: &[impl AsRef<OsStr>], finished: &Finished) -> GitError {
    let said = trimmed(&finished.stderr);
    let message = match &said[said.ceil_char_boundary(said.len().saturating_sub(MAX_MESSAGE))..] {
        "" => format!("it {}", finished.outcome),
        last_words => last_words.to_owned(),
    };
    GitError::Failed { command: subcommand(args), message }
}

fn subcommand(args: &[impl AsRef<OsStr>]) -> String {
    let words = args.iter().map(|argument| argument.as_ref().to_string_lossy());
    words.take_while(|word| !word.starts_with('-')).take(2).collect::<Vec<_>>().join(" ")
}

fn trimmed(output: &[u8]) -> String {
    String::from_utf8_lossy(output).trim_end_matches('\n').to_owned()
}

pub(crate) fn unreadable(path: &Path) -> impl Fn(io::Error) -> GitError {
    move |cause| GitError::Unreadable { path: path.to_owned(), cause }
}
