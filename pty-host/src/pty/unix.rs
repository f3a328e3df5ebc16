//! portable-pty opens and resizes the terminal. The program is started here, because the crate's
//! own spawn reports a failed exec as success, and a signal as exit code 1.

use std::cell::RefCell;
use std::fs::File;
use std::future::poll_fn;
use std::io::{self, IsTerminal};
use std::os::fd::BorrowedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::pin::Pin;
use std::process::{Command, ExitStatus};
use std::rc::Rc;

use berth_process::LaunchError;
use berth_protocol::host::Launch;
use berth_protocol::loan::{Device, Identity};
use berth_protocol::local::descriptor::{self, Reader, Writer};
use berth_protocol::{Result, Size};
use portable_pty::{MasterPty, SlavePty};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::process::WaitOptions;
use rustix::termios::{self, InputModes, OptionalActions};
use tokio::io::AsyncWrite;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::{Notify, watch};

use super::{Streams, failure, open_pair, pty_size, streams_of};

pub struct Pty {
    master: Box<dyn MasterPty + Send>,
    reader: Reader,
    writer: RefCell<Writer>,
    slave: std::cell::Cell<Option<Box<dyn SlavePty + Send>>>,
}

impl Pty {
    pub fn open(size: Size) -> Result<Self> {
        let pair = open_pair(size)?;
        let raw = pair.master.as_raw_fd().ok_or_else(|| failure("it has no descriptor"))?;
        // SAFETY: `pair.master` owns the descriptor, and outlives this borrow.
        let fd = unsafe { BorrowedFd::borrow_raw(raw) }.try_clone_to_owned().map_err(failure)?;
        let (reader, writer) = descriptor::split(fd).map_err(failure)?;
        let (writer, slave) = (writer.into(), Some(pair.slave).into());
        Ok(Self { master: pair.master, reader, writer, slave })
    }

    pub fn spawn(&self, launch: &Launch) -> Result<Program> {
        // Listening starts first, so that no exit is missed.
        let children = signal(SignalKind::child()).map_err(failure)?;
        let terminal = self.open_slave().map_err(failure)?;
        let spawned = command(launch, terminal).and_then(|mut command| command.spawn());
        let program = launch.program.clone();
        let pid = spawned.map_err(|cause| LaunchError::Spawn { program, cause })?.id();
        Ok(Program::follow(pid, children))
    }

    fn open_slave(&self) -> io::Result<File> {
        let name = self.master.tty_name().ok_or(io::ErrorKind::NotFound)?;
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let slave = rustix::fs::open(name, flags, Mode::empty())?;
        // So that Backspace in a cooked line removes a whole character.
        let mut settings = termios::tcgetattr(&slave)?;
        settings.input_modes |= InputModes::IUTF8;
        termios::tcsetattr(&slave, OptionalActions::Now, &settings)?;
        Ok(slave.into())
    }

    /// Until this is called the output never ends, even if the program closes its terminal and
    /// opens it again later.
    pub fn expect_end_of_output(&self) {
        self.slave.take();
    }

    /// Waits for output and appends it. Returns 0 at its end. Cancel-safe.
    ///
    /// One read at a time: the kernel refills the terminal while that piece is parsed, and a second
    /// read at once would only wait for it.
    pub async fn read(&self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        read(&self.reader, buffer).await
    }

    pub async fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        poll_fn(|context| Pin::new(&mut *self.writer.borrow_mut()).poll_write(context, bytes)).await
    }

    /// Never waits. A failure is left for [`Self::write`] to meet.
    pub fn try_write(&self, bytes: &[u8]) -> usize {
        rustix::io::write(&*self.reader.0, bytes).unwrap_or(0)
    }

    /// The process group that has the terminal.
    pub fn foreground_job(&self) -> Option<u32> {
        termios::tcgetpgrp(&*self.reader.0).ok().map(|group| group.as_raw_pid().cast_unsigned())
    }

    pub fn resize(&self, size: Size) -> Result<()> {
        self.master.resize(pty_size(size)).map_err(failure)
    }
}

pub fn has_job_ended(group: u32) -> bool {
    let group = rustix::process::Pid::from_raw(group.cast_signed());
    group.is_none_or(|group| rustix::process::test_kill_process_group(group) == Err(Errno::SRCH))
}

async fn read(terminal: &Reader, buffer: &mut Vec<u8>) -> io::Result<usize> {
    loop {
        let mut ready = terminal.0.readable().await?;
        match rustix::io::read(&*terminal.0, rustix::buffer::spare_capacity(buffer)) {
            // Linux reports the end as an error.
            Err(Errno::IO) => return Ok(0),
            Err(Errno::AGAIN) if ready.ready().is_read_closed() => return Ok(0),
            Err(Errno::AGAIN) => ready.clear_ready(),
            Err(Errno::INTR) => {}
            read => return Ok(read?),
        }
    }
}

/// A terminal that a viewer has lent. It is opened by name, so that making it non-blocking does
/// not touch the descriptor that the user's shell has.
pub struct Borrowed(Reader);

impl Borrowed {
    pub fn open(device: &Device) -> Result<Self> {
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC | OFlags::NONBLOCK;
        let file =
            File::from(rustix::fs::open(&device.path, flags, Mode::empty()).map_err(failure)?);
        if !file.is_terminal()
            || Identity::of(&file.metadata().map_err(failure)?) != device.identity
        {
            return Err(failure("that name is another device's here"));
        }
        Ok(Self(descriptor::split(file.into()).map_err(failure)?.0))
    }

    /// As [`Pty::read`].
    pub async fn read(&self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        read(&self.0, buffer).await
    }

    pub fn try_write(&self, bytes: &[u8]) -> usize {
        rustix::io::write(&*self.0.0, bytes).unwrap_or(0)
    }
}

fn command(launch: &Launch, terminal: File) -> io::Result<Command> {
    let mut command = Command::new(&launch.program);
    if let Some((name, arguments)) = launch.argv.split_first() {
        command.arg0(name).args(arguments);
    }
    command.current_dir(&launch.cwd).env_clear().envs(&launch.env);
    command.stdin(terminal.try_clone()?).stdout(terminal.try_clone()?).stderr(terminal);
    let take_terminal = || {
        rustix::process::setsid()?;
        Ok(rustix::process::ioctl_tiocsctty(rustix::stdio::stdin())?)
    };
    // SAFETY: between fork and exec, `take_terminal` makes system calls and allocates nothing.
    unsafe { command.pre_exec(take_terminal) };
    Ok(command)
}

pub(super) fn spawn_plain(command: &mut Command) -> io::Result<(Program, Streams)> {
    let children = signal(SignalKind::child())?;
    // SAFETY: between fork and exec, this makes one system call and allocates nothing.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
    let mut child = command.spawn()?;
    Ok((Program::follow(child.id(), children), streams_of(&mut child)?))
}

pub struct Program {
    pub pid: u32,
    /// Set when the program has exited.
    pub status: watch::Receiver<Option<ExitStatus>>,
    reaped: Rc<Notify>,
}

impl Program {
    fn follow(pid: u32, children: Signal) -> Self {
        let (exit, status) = watch::channel(None);
        let reaped = Rc::new(Notify::new());
        tokio::task::spawn_local(reap(children, pid, exit, reaped.clone()));
        Self { pid, status, reaped }
    }

    /// Returns when it is worth looking again whether the program's descendants are all gone.
    pub async fn descendants_may_have_ended(&self) {
        // Only on Linux do orphans become our children, whose exits we hear of.
        let is_told = cfg!(target_os = "linux");
        tokio::select! {
            () = self.reaped.notified() => {}
            () = tokio::time::sleep(crate::life::LINGER_CHECK), if !is_told => {}
        }
    }
}

/// Reaps every child: the program, and the orphans that come to us.
async fn reap(
    mut children: Signal,
    program: u32,
    exit: watch::Sender<Option<ExitStatus>>,
    reaped: Rc<Notify>,
) {
    while children.recv().await.is_some() {
        while let Ok(Some((pid, status))) = rustix::process::wait(WaitOptions::NOHANG) {
            if pid.as_raw_pid().cast_unsigned() == program && exit.borrow().is_none() {
                exit.send_replace(Some(ExitStatus::from_raw(status.as_raw())));
            }
        }
        reaped.notify_one();
    }
}

/// Returns when the system, as at logout, asks the host to quit.
pub async fn asked_to_quit() -> io::Result<()> {
    signal(SignalKind::terminate())?.recv().await;
    Ok(())
}

/// The core's requests for files that have been deleted.
pub struct MendRequests(tokio::signal::unix::Signal);

impl MendRequests {
    pub fn new() -> io::Result<Self> {
        signal(SignalKind::user_defined1()).map(Self)
    }

    pub async fn next(&mut self) {
        self.0.recv().await;
    }
}
