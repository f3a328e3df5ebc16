//! The members of a tree on Windows: the processes in a Job Object.

use std::io;
use std::os::windows::io::AsRawHandle;

use tokio::process::{Child, Command};
use windows_sys::Win32::System::JobObjects::JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
use windows_sys::Win32::System::Threading::{
    CREATE_NO_WINDOW, GetCurrentProcess, PROCESS_TERMINATE, TerminateProcess,
};

use super::{Force, Process, table};
use crate::ceiling::Height;
use crate::job::Job;

/// The code with which a console program ends when it is interrupted.
const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;

pub struct Members {
    job: Job,
}

impl Members {
    /// This process joins the job itself, so that its children are members from their first
    /// instruction. If it is killed, the job's last handle closes and takes them with it.
    pub fn below_this_process() -> io::Result<Self> {
        let job = Job::new()?;
        job.limit(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, Height::NONE)?;
        // SAFETY: the call has no preconditions, and its result needs no closing.
        job.add(unsafe { GetCurrentProcess() })?;
        // Or dropping these members would end this process, before it has said why it gave up.
        job.keep_open_until_exit()?;
        Ok(Self { job })
    }

    /// That process and those that descend from it now.
    pub fn from_root(pid: u32) -> io::Result<Self> {
        let (job, (all, _)) =
            (Job::new()?, super::with_descendants(table::all(), |it| it.pid == pid));
        all.iter().try_for_each(|process| job.add_by_id(process.pid)).map(|()| Self { job })
    }

    pub fn set_program(&mut self, _pid: u32) {}

    /// Nothing leaves a job.
    pub fn also_marked(&mut self, _entry: String) {}

    /// The child joins a moment after it starts, well before it has loaded enough to start another.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let job = Job::new()?;
        let mut child = command.creation_flags(CREATE_NO_WINDOW).spawn()?;
        if let Some(Err(cause)) = child.raw_handle().map(|process| job.add(process))
            && child.try_wait()?.is_none()
        {
            return Err(cause);
        }
        Ok((child, Self { job }))
    }

    pub fn list(&mut self) -> Vec<Process> {
        let mut processes = table::all();
        processes
            .retain(|p| p.pid != std::process::id() && self.job.open_member(p.pid, 0).is_some());
        processes
    }

    /// Windows has no way to ask one process to end, so the first step is already the last.
    /// A failure is not reported here: the process is then found again, and named as a survivor.
    pub fn signal(&self, process: &Process, _force: Force) {
        if let Some(process) = self.job.open_member(process.pid, PROCESS_TERMINATE) {
            // SAFETY: the handle is open, with the right to terminate.
            unsafe { TerminateProcess(process.as_raw_handle(), STATUS_CONTROL_C_EXIT) };
        }
    }

    /// Lets the spared processes outlive this one.
    pub fn release(&self) {
        if let Err(cause) = self.job.limit(0, Height::NONE) {
            eprintln!("the spared processes will end with their job: {cause}");
        }
    }
}

/// Others cannot delete the files that a host holds open.
pub fn is_host_of(_pid: u32, _session: &str) -> bool {
    false
}

pub fn ask_host_to_mend(_pid: u32, _session: &str) -> bool {
    false
}
