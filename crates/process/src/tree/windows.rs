//! The members of a tree on Windows: the processes in a Job Object.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
use std::ptr::null;

use tokio::process::{Child, Command};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, IsProcessInJob, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NO_WINDOW, GetCurrentProcess, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION,
    PROCESS_TERMINATE, TerminateProcess,
};

use super::{Force, Process, table};

/// The code with which a console program ends when it is interrupted.
const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;

pub struct Members {
    job: OwnedHandle,
}

impl Members {
    /// This process joins the job itself, so that its children are members from their first
    /// instruction. If it is killed, the job's last handle closes and takes them with it.
    pub fn below_this_process() -> io::Result<Self> {
        let members = Self::new()?;
        members.set_limits(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)?;
        // SAFETY: the call has no preconditions, and its result needs no closing.
        members.add(unsafe { GetCurrentProcess() })?;
        Ok(members)
    }

    pub fn set_program(&mut self, _pid: u32) {}

    /// The child joins a moment after it starts, well before it has loaded enough to start another.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let members = Self::new()?;
        let mut child = command.creation_flags(CREATE_NO_WINDOW).spawn()?;
        if let Some(Err(cause)) = child.raw_handle().map(|process| members.add(process))
            && child.try_wait()?.is_none()
        {
            return Err(cause);
        }
        Ok((child, members))
    }

    pub fn list(&mut self) -> Vec<Process> {
        let mut processes = table::all();
        processes.retain(|p| p.pid != std::process::id() && self.open_member(p.pid, 0).is_some());
        processes
    }

    /// Windows has no way to ask one process to end, so the first step is already the last.
    /// A failure is not reported here: the process is then found again, and named as a survivor.
    pub fn signal(&self, process: &Process, _force: Force) {
        if let Some(process) = self.open_member(process.pid, PROCESS_TERMINATE) {
            // SAFETY: the handle is open, with the right to terminate.
            unsafe { TerminateProcess(process.as_raw_handle(), STATUS_CONTROL_C_EXIT) };
        }
    }

    /// Lets the spared processes outlive this one.
    pub fn release(&self) {
        if let Err(cause) = self.set_limits(0) {
            eprintln!("the spared processes will end with their job: {cause}");
        }
    }

    fn new() -> io::Result<Self> {
        // SAFETY: null asks for default attributes and no name.
        own(unsafe { CreateJobObjectW(null(), null()) }).map(|job| Self { job })
    }

    fn add(&self, process: RawHandle) -> io::Result<()> {
        // SAFETY: both handles are open for the length of the call.
        check(unsafe { AssignProcessToJobObject(self.job.as_raw_handle(), process) })
    }

    fn set_limits(&self, flags: u32) -> io::Result<()> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = flags;
        let (job, class) = (self.job.as_raw_handle(), JobObjectExtendedLimitInformation);
        let (pointer, size) = ((&raw const limits).cast(), size_of_val(&limits) as u32);
        // SAFETY: the pointer and size describe the structure that this class calls for.
        check(unsafe { SetInformationJobObject(job, class, pointer, size) })
    }

    /// Asks through the handle, so that a reused pid is never taken for a member.
    fn open_member(&self, pid: u32, rights: u32) -> Option<OwnedHandle> {
        // SAFETY: the call takes only numbers.
        let process =
            own(unsafe { OpenProcess(rights | PROCESS_QUERY_LIMITED_INFORMATION, 0, pid) });
        let (process, mut is_member) = (process.ok()?, 0);
        // SAFETY: both handles are open, and the result points at a live integer.
        unsafe {
            IsProcessInJob(process.as_raw_handle(), self.job.as_raw_handle(), &mut is_member)
        };
        (is_member != 0).then_some(process)
    }
}

/// Takes over the handle that a call has just returned.
fn own(handle: RawHandle) -> io::Result<OwnedHandle> {
    check(i32::from(!handle.is_null()))?;
    // SAFETY: it is not null, so the call succeeded, and nothing else owns the handle.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
