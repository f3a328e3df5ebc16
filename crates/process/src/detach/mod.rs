//! Starting a process that owes nothing to the one that started it: no terminal, no signals, no
//! open files.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;

pub use self::os::spawn;
