//! What `sysinfo` does not tell on macOS.

use std::mem::MaybeUninit;

/// The footprint, as Activity Monitor shows it: with compressed pages, and without the system's
/// shared libraries.
pub fn proportional_memory(pid: u32) -> Option<u64> {
    let mut usage = MaybeUninit::<libc::rusage_info_v2>::uninit();
    // SAFETY: the flavour names this structure, which the call fills if it succeeds.
    unsafe {
        let status = libc::proc_pid_rusage(
            pid.cast_signed(),
            libc::RUSAGE_INFO_V2,
            usage.as_mut_ptr().cast(),
        );
        (status == 0).then(|| usage.assume_init_ref().ri_phys_footprint)
    }
}

pub fn own_threads() -> Option<u64> {
    let mut task = MaybeUninit::<libc::proc_taskinfo>::uninit();
    let (pid, size) = (std::process::id().cast_signed(), size_of_val(&task) as i32);
    // SAFETY: the buffer is as large as we say, and is read only if the call has filled all of it.
    unsafe {
        let filled =
            libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, task.as_mut_ptr().cast(), size);
        (filled == size).then(|| task.assume_init_ref().pti_threadnum as u64)
    }
}
