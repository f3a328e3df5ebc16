//! A limit that the system itself enforces on some processes, where it offers one.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;

pub use self::os::{Ceiling, mechanism};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Height {
    /// In bytes.
    pub memory: Option<u64>,
    pub processes: Option<u64>,
}

impl Height {
    pub const NONE: Self = Self { memory: None, processes: None };
}
