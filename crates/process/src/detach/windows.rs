use std::io;
use std::os::windows::io::AsRawHandle;

use tokio::process::{Child, Command};
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Threading::{CREATE_BREAKAWAY_FROM_JOB, CREATE_NO_WINDOW};

pub fn spawn(command: &mut Command) -> io::Result<Child> {
    withhold_standard_handles();
    // A hidden console of its own keeps the caller's Ctrl+C away. A new process group would too,
    // but it turns Ctrl+C off for every descendant.
    match command.creation_flags(CREATE_NO_WINDOW | CREATE_BREAKAWAY_FROM_JOB).spawn() {
        // The caller is in a job that forbids leaving it.
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
            command.creation_flags(CREATE_NO_WINDOW).spawn()
        }
        spawned => spawned,
    }
}

/// A child gets every inheritable handle, and would hold open the pipe that a script is reading.
fn withhold_standard_handles() {
    let (input, output, errors) = (io::stdin(), io::stdout(), io::stderr());
    for handle in [input.as_raw_handle(), output.as_raw_handle(), errors.as_raw_handle()] {
        // SAFETY: the call changes a flag, and fails harmlessly where there is no such handle.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}
