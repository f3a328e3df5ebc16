//! ConPTY. Its pipes can only block, so one thread reads them, one writes, and one waits for the
//! program.
//!
//! It begins by asking where the cursor is, and holds the program back until it is told. The host's
//! terminal model answers that as it does any query.

use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;
use std::os::windows::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::thread;

use berth_process::LaunchError;
use berth_process::batch::Invocation;
use berth_protocol::host::Launch;
use berth_protocol::{Result, Size};
use portable_pty::{CommandBuilder, PtyPair};
use tokio::sync::{Mutex, mpsc, watch};
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

use super::{Streams, failure, open_pair, pty_size, streams_of};

/// Pieces on their way in each direction.
const QUEUE: usize = 4;
const READ_SIZE: usize = 16 << 10;

pub struct Pty {
    /// Closing a ConPTY can block until its output is read. It closes with the process instead.
    pair: ManuallyDrop<PtyPair>,
    output: Mutex<mpsc::Receiver<Vec<u8>>>,
    input: mpsc::Sender<Vec<u8>>,
}

impl Pty {
    pub fn open(size: Size) -> Result<Self> {
        let pair = open_pair(size)?;
        let reader = pair.master.try_clone_reader().map_err(failure)?;
        let writer = pair.master.take_writer().map_err(failure)?;
        let (output_sender, output) = mpsc::channel(QUEUE);
        let (input, input_receiver) = mpsc::channel(QUEUE);
        thread::spawn(move || carry_output(reader, &output_sender));
        thread::spawn(move || carry_input(input_receiver, writer));
        Ok(Self { pair: ManuallyDrop::new(pair), output: Mutex::new(output), input })
    }

    pub fn spawn(&self, launch: &Launch) -> Result<Program> {
        let_children_hear_interrupts();
        let mut child = self.pair.slave.spawn_command(command(launch)?).map_err(|cause| {
            LaunchError::Spawn { program: launch.program.clone(), cause: io::Error::other(cause) }
        })?;
        let pid = child.process_id().ok_or_else(|| failure("its program has no process id"))?;
        let (exit, status) = watch::channel(None);
        thread::spawn(move || {
            let code = child.wait().map(|status| status.exit_code());
            exit.send_replace(code.ok().map(ExitStatus::from_raw));
        });
        Ok(Program { pid, status })
    }

    /// A ConPTY's output has no end while it is open.
    pub fn expect_end_of_output(&self) {}

    /// Waits for output and appends it. Returns 0 at its end. Cancel-safe.
    pub async fn read(&self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        buffer.extend(self.output.lock().await.recv().await.unwrap_or_default());
        Ok(buffer.len())
    }

    pub async fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        self.input.send(bytes.to_vec()).await.map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }

    /// ConPTY's pipe cannot be written without waiting.
    pub fn try_write(&self, _bytes: &[u8]) -> usize {
        0
    }

    /// A console has no jobs.
    pub fn foreground_job(&self) -> Option<u32> {
        None
    }

    pub fn resize(&self, size: Size) -> Result<()> {
        self.pair.master.resize(pty_size(size)).map_err(failure)
    }
}

fn carry_output(mut reader: impl Read, output: &mpsc::Sender<Vec<u8>>) {
    let mut buffer = vec![0; READ_SIZE];
    while let Ok(length @ 1..) = reader.read(&mut buffer)
        && output.blocking_send(buffer[..length].to_vec()).is_ok()
    {}
}

fn carry_input(mut input: mpsc::Receiver<Vec<u8>>, mut writer: impl Write) {
    while let Some(bytes) = input.blocking_recv()
        && writer.write_all(&bytes).is_ok()
    {}
}

fn command(launch: &Launch) -> Result<CommandBuilder> {
    let args = launch.argv.iter().skip(1).cloned().collect();
    let asked = Invocation { program: launch.program.clone(), args, env: launch.env.clone() };
    let Invocation { program, args, env } = asked.made_executable(&launch.cwd)?;
    let mut command = CommandBuilder::new(program);
    command.args(args);
    command.cwd(&launch.cwd);
    command.env_clear();
    env.iter().for_each(|(name, value)| command.env(name, value));
    Ok(command)
}

/// Deafness to Ctrl+C is inherited, and whoever started the core may have had it.
fn let_children_hear_interrupts() {
    // SAFETY: with no handler, the call only clears a flag of this process.
    if unsafe { SetConsoleCtrlHandler(None, 0) } == 0 {
        crate::log::line(io::Error::last_os_error());
    }
}

pub(super) fn spawn_plain(command: &mut Command) -> io::Result<(Program, Streams)> {
    let mut child = command.creation_flags(CREATE_NO_WINDOW).spawn()?;
    let (pid, streams, (exit, status)) =
        (child.id(), streams_of(&mut child)?, watch::channel(None));
    thread::spawn(move || exit.send_replace(child.wait().ok()));
    Ok((Program { pid, status }, streams))
}

pub struct Program {
    pub pid: u32,
    /// Set when the program has exited.
    pub status: watch::Receiver<Option<ExitStatus>>,
}

impl Program {
    /// Returns when it is worth looking again whether the program's descendants are all gone.
    pub async fn descendants_may_have_ended(&self) {
        tokio::time::sleep(crate::life::LINGER_CHECK).await;
    }
}

/// Returns when the system is shutting down.
pub async fn asked_to_quit() -> io::Result<()> {
    tokio::signal::windows::ctrl_shutdown()?.recv().await;
    Ok(())
}

/// A console cannot be opened by name from another process, so none is ever lent.
pub enum Borrowed {}

impl Borrowed {
    pub fn open(_: &berth_protocol::loan::Device) -> Result<Self> {
        Err(failure("a console cannot be lent"))
    }

    pub async fn read(&self, _: &mut Vec<u8>) -> io::Result<usize> {
        match *self {}
    }

    pub fn try_write(&self, _: &[u8]) -> usize {
        match *self {}
    }
}

pub fn has_job_ended(_: u32) -> bool {
    false
}

/// None ever comes.
pub struct MendRequests;

impl MendRequests {
    pub fn new() -> io::Result<Self> {
        Ok(Self)
    }

    pub async fn next(&mut self) {
        std::future::pending().await
    }
}
