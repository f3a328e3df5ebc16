//! What `sysinfo` does not tell on Windows.

pub fn proportional_memory(_pid: u32) -> Option<u64> {
    None
}

pub fn own_threads() -> Option<u64> {
    None
}
