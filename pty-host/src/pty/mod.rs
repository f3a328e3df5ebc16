//! The pseudo-terminal, and the program on it.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;

use std::io;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};

use berth_protocol::host::Launch;
use berth_protocol::{Error, ErrorKind, Result, Size};
use portable_pty::{PtyPair, PtySize};

pub use self::os::{Borrowed, MendRequests, Program, Pty, asked_to_quit, has_job_ended};

pub type Streams = (ChildStdin, ChildStdout, ChildStderr);

pub fn spawn_on_pipes(launch: &Launch) -> io::Result<(Program, Streams)> {
    let mut command = Command::new(&launch.program);
    command.args(launch.argv.iter().skip(1)).current_dir(&launch.cwd).env_clear().envs(&launch.env);
    os::spawn_plain(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()))
}

fn streams_of(child: &mut Child) -> io::Result<Streams> {
    match (child.stdin.take(), child.stdout.take(), child.stderr.take()) {
        (Some(input), Some(output), Some(errors)) => Ok((input, output, errors)),
        _ => Err(io::ErrorKind::BrokenPipe.into()),
    }
}

fn open_pair(size: Size) -> Result<PtyPair> {
    portable_pty::native_pty_system().openpty(pty_size(size)).map_err(failure)
}

fn pty_size(Size { cols, rows }: Size) -> PtySize {
    PtySize { cols, rows, pixel_width: 0, pixel_height: 0 }
}

fn failure(cause: impl std::fmt::Display) -> Error {
    let remedy = "The system may have run out of terminals or open files; close some sessions.";
    Error::new(ErrorKind::Launch, format!("the pseudo-terminal failed: {cause}"), remedy)
}
