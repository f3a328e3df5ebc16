//! The process table, from `/proc`. Start times here are in clock ticks, where `sysinfo` has whole
//! seconds, and a host that reads it this way stays small.

use std::fs;
use std::path::PathBuf;

use super::Process;

pub fn all() -> Vec<Process> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| one(entry.file_name().to_str()?.parse().ok()?)).collect()
}

pub fn one(pid: u32) -> Option<Process> {
    let stat = Stat::read(pid)?;
    Some(Process {
        pid,
        parent: stat.number(4)? as u32,
        started: stat.number(22)?,
        // A process whose first thread has exited shows as a zombie while its others run on.
        zombie: matches!(stat.field(3)?, "Z" | "X") && stat.number(20)? <= 1,
        name: stat.name,
    })
}

/// The start time of a process that began then, in milliseconds since 1970.
pub fn start_mark(time: u64) -> u64 {
    const MILLISECONDS_A_TICK: u64 = 10;
    let uptime = fs::read_to_string("/proc/uptime").unwrap_or_default();
    let seconds: f64 = uptime.split(' ').next().and_then(|text| text.parse().ok()).unwrap_or(0.0);
    let age = berth_protocol::clock::now().saturating_sub(time);
    ((seconds * 1000.0) as u64).saturating_sub(age) / MILLISECONDS_A_TICK
}

pub fn arguments(pid: u32) -> Vec<String> {
    let line = fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    let arguments = line.split(|&byte| byte == 0).filter(|argument| !argument.is_empty());
    arguments.map(|argument| String::from_utf8_lossy(argument).into_owned()).collect()
}

pub fn working_folder(pid: u32) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{pid}/cwd")).ok()
}

pub fn has_in_environment(pid: u32, entries: &[String]) -> bool {
    let environment = fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
    environment
        .split(|&byte| byte == 0)
        .any(|found| entries.iter().any(|entry| found == entry.as_bytes()))
}

pub fn ignores_terminate(process: &Process) -> bool {
    let ignored = Stat::read(process.pid).and_then(|stat| stat.number(33));
    ignored.is_some_and(|mask| mask & (1 << (libc::SIGTERM - 1)) != 0)
}

/// `/proc/PID/stat`, with its fields numbered as in proc(5).
struct Stat {
    name: String,
    from_third_field: String,
}

impl Stat {
    fn read(pid: u32) -> Option<Self> {
        let bytes = fs::read(format!("/proc/{pid}/stat")).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        // The name may itself hold brackets and spaces.
        let (name, rest) = text.split_once('(')?.1.rsplit_once(") ")?;
        Some(Self { name: name.to_owned(), from_third_field: rest.to_owned() })
    }

    fn field(&self, number: usize) -> Option<&str> {
        self.from_third_field.split(' ').nth(number - 3)
    }

    fn number(&self, number: usize) -> Option<u64> {
        self.field(number)?.parse().ok()
    }
}
