//! Running a helper program to its end, on pipes and under a deadline.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use berth_protocol::{Outcome, ProcessName, StopReport, Variables};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStdin, Command};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::tree::{Spare, Tree};
use crate::{LaunchError, blocking, check_folder, find_program};

/// For each stream. The paths of a million files fit.
const MAX_OUTPUT: u64 = 256 << 20;
/// How long to keep reading after the exit, when a background child holds the pipes open.
const DRAIN: Duration = Duration::from_millis(100);
/// By which what a command leaves behind is found, once it has lost its parent and its session.
const MARK_VARIABLE: &str = "BERTH_COMMAND";

pub struct Run<'a> {
    pub program: &'a str,
    pub args: Vec<OsString>,
    pub cwd: &'a Path,
    /// The child's whole environment.
    pub env: &'a Variables,
    pub input: &'a [u8],
    /// When it passes, the child's whole tree is ended.
    pub timeout: Duration,
    /// Ends the tree in the same way, before the timeout.
    pub cancel: &'a CancellationToken,
}

#[derive(Debug)]
pub struct Finished {
    pub outcome: Outcome,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// A child on three pipes, at the root of a tree.
pub struct Started {
    pub child: Child,
    pub tree: Tree,
    program: PathBuf,
}

#[derive(Debug)]
pub struct Streamed {
    pub outcome: Outcome,
    /// What outlived the program, and was then ended.
    pub left_running: Vec<ProcessName>,
    pub report: StopReport,
}

impl Started {
    pub async fn new(
        program: &str,
        args: &[impl AsRef<OsStr>],
        cwd: &Path,
        env: &Variables,
    ) -> Result<Self, LaunchError> {
        // A mount that hangs must not stop the caller's other work. The start itself stays on this
        // thread, since the child is told when the thread that started it ends.
        let (name, variables, folder) = (program.to_owned(), env.clone(), cwd.to_owned());
        let find =
            move || check_folder(&folder).and_then(|()| find_program(&name, &variables, &folder));
        let program = blocking(find).await?;
        let mut command = Command::new(&program);
        command.args(args).current_dir(cwd).env_clear().envs(env).kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        match Tree::spawn(&mut command) {
            Ok((child, tree)) => Ok(Self { child, tree, program }),
            Err(cause) => Err(LaunchError::Spawn { program, cause }),
        }
    }
}

impl Run<'_> {
    /// What the program leaves running, such as git's own maintenance, runs on.
    pub async fn finish(self) -> Result<Finished, LaunchError> {
        let Started { mut child, mut tree, program } =
            Started::new(self.program, &self.args, self.cwd, self.env).await?;
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let transfer = async {
            let output = (read(pipes.1, &mut stdout), read(pipes.2, &mut stderr));
            tokio::try_join!(write(pipes.0, self.input), output.0, output.1).map(drop)
        };
        let exit = async { Ok(self.wait(child, &mut tree, &Spare::default()).await?.0) };
        let outcome = while_transferring(transfer, exit).await;
        Ok(Finished {
            outcome: outcome.map_err(|cause| LaunchError::Spawn { program, cause })?,
            stdout,
            stderr,
        })
    }

    /// Passes on both its streams as they come. However it ends, its whole tree ends with it.
    pub async fn stream(
        self,
        spare: &Spare,
        on_output: impl Fn(&[u8]),
    ) -> Result<Streamed, LaunchError> {
        let (mut env, mark) = (self.env.clone(), format!("{:016x}", fastrand::u64(..)));
        env.insert(MARK_VARIABLE.to_owned(), mark.clone());
        let Started { mut child, mut tree, program } =
            Started::new(self.program, &self.args, self.cwd, &env).await?;
        tree.also_marked(format!("{MARK_VARIABLE}={mark}"));
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let transfer = async {
            let output = (pass_on(pipes.1, &on_output), pass_on(pipes.2, &on_output));
            tokio::try_join!(write(pipes.0, self.input), output.0, output.1).map(drop)
        };
        let exit = async {
            let (outcome, report) = self.wait(child, &mut tree, spare).await?;
            let left_running = if report.is_some() { Vec::new() } else { tree.unspared(spare) };
            let report = if left_running.is_empty() {
                report.unwrap_or_default()
            } else {
                tree.stop(spare).await
            };
            Ok(Streamed { outcome, left_running, report })
        };
        while_transferring(transfer, exit)
            .await
            .map_err(|cause| LaunchError::Spawn { program, cause })
    }

    /// With a report if the tree had to be stopped.
    async fn wait(
        &self,
        mut child: Child,
        tree: &mut Tree,
        spare: &Spare,
    ) -> io::Result<(Outcome, Option<StopReport>)> {
        let timed_out = tokio::select! {
            status = child.wait() => return Ok((Outcome::of(status?, false), None)),
            () = sleep(self.timeout) => true,
            () = self.cancel.cancelled() => false,
        };
        let report = Some(tree.stop(spare).await);
        // A process that outlasts the stop is stuck in the kernel, and has no status to wait for.
        let unknown = Outcome { timed_out, ..Outcome::default() };
        Ok((child.try_wait()?.map_or(unknown, |status| Outcome::of(status, timed_out)), report))
    }
}

async fn while_transferring<T>(
    transfer: impl Future<Output = io::Result<()>>,
    exit: impl Future<Output = io::Result<T>>,
) -> io::Result<T> {
    tokio::pin!(transfer, exit);
    tokio::select! {
        transferred = &mut transfer => exit.await.and_then(|ended| transferred.map(|()| ended)),
        ended = &mut exit => timeout(DRAIN, transfer).await.ok().transpose().and(ended),
    }
}

async fn pass_on(
    pipe: Option<impl AsyncRead + Unpin>,
    on_output: impl Fn(&[u8]),
) -> io::Result<()> {
    let (Some(mut pipe), mut buffer) = (pipe, vec![0; 64 << 10]) else { return Ok(()) };
    while let length @ 1.. = pipe.read(&mut buffer).await? {
        on_output(&buffer[..length]);
    }
    Ok(())
}

async fn write(pipe: Option<ChildStdin>, input: &[u8]) -> io::Result<()> {
    let Some(mut pipe) = pipe else { return Ok(()) };
    match pipe.write_all(input).await {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

async fn read(pipe: Option<impl AsyncRead + Unpin>, output: &mut Vec<u8>) -> io::Result<()> {
    let Some(pipe) = pipe else { return Ok(()) };
    let mut pipe = pipe.take(MAX_OUTPUT);
    while pipe.read_buf(output).await? > 0 {}
    if pipe.limit() == 0 {
        return Err(io::Error::other(format!("it printed more than {} MiB", MAX_OUTPUT >> 20)));
    }
    Ok(())
}
