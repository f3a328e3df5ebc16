//! A POSIX shell on the other machine, which is told what to do on its standard input.
//!
//! So nothing is quoted for a login shell, and any command that can run `sh` there will do. A shell
//! may read ahead, so nothing more is sent until it has answered, on a line that starts with [`MARK`].

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use berth_process::Started;
use berth_process::tree::Spare;
use berth_protocol::{Error, Result, Variables};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use crate::locked;

/// Tells Berth's own lines from a banner, or what an rc file prints.
pub const MARK: &str = "berth-link-1";
const MAX_LINE: u64 = 4096;
/// The end of what it has printed as errors.
const MAX_COMPLAINTS: usize = 4096;
/// From the end of its output to the end of its errors.
const LAST_WORDS: Duration = Duration::from_secs(1);

/// None of these touches how hosts and users are checked.
const SSH_OPTIONS: [&str; 8] = [
    "-T",
    "-x",
    // A `RemoteForward` in the user's configuration would open a port there.
    "-oClearAllForwardings=yes",
    // A shared master that has died would hold up every new attempt.
    "-oControlPath=none",
    "-oRemoteCommand=none",
    "-oPermitLocalCommand=no",
    // For while it waits for consent. Otherwise the link's own pings come sooner.
    "-oServerAliveInterval=15",
    "--",
];

pub struct Shell {
    process: Started,
    pub input: ChildStdin,
    pub output: BufReader<ChildStdout>,
    complaints: Arc<Mutex<Vec<u8>>>,
    listening: JoinHandle<()>,
}

impl Shell {
    pub async fn start(
        machine: &str,
        command: &[String],
        cwd: &Path,
        env: &Variables,
    ) -> Result<Self> {
        let (program, mut arguments) = match command.split_first() {
            Some((program, rest)) => {
                (program.as_str(), Vec::from_iter(rest.iter().map(String::as_str)))
            }
            None => ("ssh", [&SSH_OPTIONS[..], &[machine]].concat()),
        };
        arguments.push("sh");
        let mut process = Started::new(program, &arguments, cwd, env).await?;
        let child = &mut process.child;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((input, output), errors) =
            pipes.ok_or_else(|| Error::disconnected("it has no pipes"))?;
        let complaints = Arc::default();
        let listening = tokio::spawn(keep_the_last(errors, Arc::clone(&complaints)));
        Ok(Self { process, input, output: BufReader::new(output), complaints, listening })
    }

    /// Runs a script, in which `say` answers. Returns the answer, or `None` if the shell has gone.
    pub async fn ask(&mut self, script: &str) -> Option<String> {
        let whole = format!("{{\nsay() {{ printf '\\n%s\\n' \"{MARK} $*\"; }}\n{script}\n}}\n");
        self.input.write_all(whole.as_bytes()).await.ok()?;
        self.answer().await
    }

    pub async fn answer(&mut self) -> Option<String> {
        let mut line = Vec::new();
        loop {
            line.clear();
            let read = (&mut self.output).take(MAX_LINE).read_until(b'\n', &mut line).await;
            read.ok().filter(|&length| length > 0)?;
            if let Some(answer) = String::from_utf8_lossy(&line).strip_prefix(MARK) {
                return Some(answer.trim().to_owned());
            }
        }
    }

    /// Of one whose output has ended.
    pub async fn complaints(&mut self) -> String {
        if !self.listening.is_finished() {
            drop(timeout(LAST_WORDS, &mut self.listening).await);
        }
        String::from_utf8_lossy(&locked(&self.complaints)).into_owned()
    }

    /// With its proxy commands. Closing its input first lets a stand-in end what it has started.
    pub async fn end(self) {
        let Self { mut process, input, listening, .. } = self;
        drop(input);
        process.tree.stop(&Spare::with_defaults(&[])).await;
        listening.abort();
    }
}

async fn keep_the_last(mut errors: ChildStderr, kept: Arc<Mutex<Vec<u8>>>) {
    let mut buffer = [0; 1024];
    while let Ok(length @ 1..) = errors.read(&mut buffer).await {
        let mut kept = locked(&kept);
        kept.extend(&buffer[..length]);
        let excess = kept.len().saturating_sub(MAX_COMPLAINTS);
        kept.drain(..excess);
    }
}
