//! A Job Object of Windows.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
use std::ptr::null;

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, IsProcessInJob, JOB_OBJECT_LIMIT_ACTIVE_PROCESS,
    JOB_OBJECT_LIMIT_JOB_MEMORY, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::{
    OpenProcess, PROCESS_QUERY_INFORMATION, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SET_QUOTA,
    PROCESS_TERMINATE,
};

use crate::ceiling::Height;

pub struct Job(OwnedHandle);

impl Job {
    pub fn new() -> io::Result<Self> {
        // SAFETY: null asks for default attributes and no name.
        own(unsafe { CreateJobObjectW(null(), null()) }).map(Self)
    }

    pub fn add(&self, process: RawHandle) -> io::Result<()> {
        // SAFETY: both handles are open for the length of the call.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process) })
    }

    pub fn keep_open_until_exit(&self) -> io::Result<()> {
        self.0.try_clone().map(std::mem::forget)
    }

    /// Unless it has gone, or is a member.
    pub fn add_by_id(&self, pid: u32) -> io::Result<()> {
        let process = open(pid, PROCESS_SET_QUOTA | PROCESS_TERMINATE).filter(|it| !self.has(it));
        process.map_or(Ok(()), |process| self.add(process.as_raw_handle()))
    }

    /// In place of all earlier limits.
    pub fn limit(&self, flags: u32, Height { memory, processes }: Height) -> io::Result<()> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
            JobMemoryLimit: memory.unwrap_or(0) as usize,
            ..Default::default()
        };
        limits.BasicLimitInformation.ActiveProcessLimit = processes.unwrap_or(0) as u32;
        limits.BasicLimitInformation.LimitFlags = flags
            | memory.map_or(0, |_| JOB_OBJECT_LIMIT_JOB_MEMORY)
            | processes.map_or(0, |_| JOB_OBJECT_LIMIT_ACTIVE_PROCESS);
        let (job, class) = (self.0.as_raw_handle(), JobObjectExtendedLimitInformation);
        let (pointer, size) = ((&raw const limits).cast(), size_of_val(&limits) as u32);
        // SAFETY: the pointer and size describe the structure that this class calls for.
        check(unsafe { SetInformationJobObject(job, class, pointer, size) })
    }

    /// Asks through the handle, so that a reused pid is never taken for a member.
    pub fn open_member(&self, pid: u32, rights: u32) -> Option<OwnedHandle> {
        open(pid, rights).filter(|process| self.has(process))
    }

    fn has(&self, process: &OwnedHandle) -> bool {
        let mut is_member = 0;
        // SAFETY: both handles are open, and the result points at a live integer.
        unsafe { IsProcessInJob(process.as_raw_handle(), self.0.as_raw_handle(), &mut is_member) };
        is_member != 0
    }
}

/// Some processes grant only the lesser right. Windows tells membership by either, Wine by the greater.
fn open(pid: u32, rights: u32) -> Option<OwnedHandle> {
    [PROCESS_QUERY_INFORMATION, PROCESS_QUERY_LIMITED_INFORMATION].into_iter().find_map(|query| {
        // SAFETY: the call takes only numbers.
        own(unsafe { OpenProcess(rights | query, 0, pid) }).ok()
    })
}

/// Takes over the handle that a call has just returned.
pub fn own(handle: RawHandle) -> io::Result<OwnedHandle> {
    check(i32::from(!handle.is_null()))?;
    // SAFETY: it is not null, so the call succeeded, and nothing else owns the handle.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

pub fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
