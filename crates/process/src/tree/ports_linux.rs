//! Listening TCP ports, from `/proc`. Only the descriptors of the processes in question are read.

use std::collections::{HashMap, HashSet};
use std::fs;

const LISTENING: &str = "0A";

/// By the name that a descriptor's link has for the socket.
fn listening() -> HashMap<String, u16> {
    let read = |line: &str| {
        let columns: Vec<&str> = line.split_whitespace().collect();
        let [_, address, _, LISTENING, _, _, _, _, _, inode, ..] = columns[..] else { return None };
        Some((
            format!("socket:[{inode}]"),
            u16::from_str_radix(address.rsplit(':').next()?, 16).ok()?,
        ))
    };
    let tables = ["/proc/net/tcp", "/proc/net/tcp6"]
        .map(|path| fs::read_to_string(path).unwrap_or_default());
    tables.iter().flat_map(|table| table.lines()).filter_map(read).collect()
}

pub fn in_use() -> HashSet<u16> {
    listening().into_values().collect()
}

pub fn of(pids: impl FnOnce() -> Vec<u32>) -> Vec<u16> {
    let sockets = listening();
    let pids = if sockets.is_empty() { Vec::new() } else { pids() };
    let folders = pids.into_iter().flat_map(|pid| fs::read_dir(format!("/proc/{pid}/fd")));
    let port = |descriptor: fs::DirEntry| {
        sockets.get(descriptor.path().read_link().ok()?.to_str()?).copied()
    };
    folders.flatten().flatten().filter_map(port).collect()
}
