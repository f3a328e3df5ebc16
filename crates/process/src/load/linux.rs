//! What only Linux tells.

use std::fs;

pub fn proportional_memory(pid: u32) -> Option<u64> {
    Some(figure(&format!("/proc/{pid}/smaps_rollup"), "Pss:")? << 10)
}

pub fn own_threads() -> Option<u64> {
    figure("/proc/self/status", "Threads:")
}

fn figure(file: &str, label: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}
