//! Running a helper program to its end, on pipes and under a deadline.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use berth_protocol::{Outcome, Variables};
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

impl Run<'_> {
    pub async fn finish(self) -> Result<Finished, LaunchError> {
        // A mount that hangs must not stop the caller's other work. The start itself stays on this
        // thread, since the child is told when the thread that started it ends.
        let (name, env, cwd) = (self.program.to_owned(), self.env.clone(), self.cwd.to_owned());
        let program =
            blocking(move || check_folder(&cwd).and_then(|()| find_program(&name, &env, &cwd)))
                .await?;
        let mut command = Command::new(&program);
        command
            .args(&self.args)
            .current_dir(self.cwd)
            .env_clear()
            .envs(self.env)
            .kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let finished = async { self.collect(Tree::spawn(&mut command)?).await };
        finished.await.map_err(|cause| LaunchError::Spawn { program, cause })
    }

    async fn collect(&self, (mut child, tree): (Child, Tree)) -> io::Result<Finished> {
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let outcome = {
            let transfer = async {
                let output = (read(pipes.1, &mut stdout), read(pipes.2, &mut stderr));
                tokio::try_join!(write(pipes.0, self.input), output.0, output.1)
            };
            let exit = self.wait(child, tree);
            tokio::pin!(transfer, exit);
            tokio::select! {
                transferred = &mut transfer => exit.await.and_then(|outcome| transferred.map(|_| outcome))?,
                outcome = &mut exit => {
                    timeout(DRAIN, transfer).await.ok().transpose()?;
                    outcome?
                }
            }
        };
        Ok(Finished { outcome, stdout, stderr })
    }

    async fn wait(&self, mut child: Child, mut tree: Tree) -> io::Result<Outcome> {
        let timed_out = tokio::select! {
            status = child.wait() => return Ok(Outcome::of(status?, false)),
            () = sleep(self.timeout) => true,
            () = self.cancel.cancelled() => false,
        };
        tree.stop(&Spare::default()).await;
        // A process that outlasts the stop is stuck in the kernel, and has no status to wait for.
        let unknown = Outcome { timed_out, ..Outcome::default() };
        Ok(child.try_wait()?.map_or(unknown, |status| Outcome::of(status, timed_out)))
    }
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
