//! Output for people, or for scripts.

use std::io::{self, Write};

use berth_protocol::{Error, ErrorKind, ProcessName, Result, StopReport};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

#[derive(Clone, Copy)]
pub struct Printer {
    pub json: bool,
}

impl Printer {
    /// Prints the value as JSON, or else the lines that describe it.
    pub fn show<T: Serialize>(
        self,
        value: &T,
        describe: impl FnOnce(&T) -> Vec<String>,
    ) -> Result<()> {
        let lines = match self.json {
            true => vec![serde_json::to_string(value).map_err(Error::protocol)?],
            false => describe(value).iter().map(|line| harmless(line)).collect(),
        };
        text(&lines.into_iter().map(|line| line + "\n").collect::<String>())
    }
}

/// A reader that has had enough, such as `head`, is no failure.
pub fn text(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(stream_error("output", cause))
        }
        _ => Ok(()),
    }
}

/// The contents of files: as they are for a pipe, and made harmless for a terminal.
pub fn file_text(contents: &str) -> Result<()> {
    match io::IsTerminal::is_terminal(&io::stdout()) {
        true => text(&contents.lines().map(|line| harmless(line) + "\n").collect::<String>()),
        false => text(contents),
    }
}

/// The API's word for a plain value, with spaces.
pub fn word(value: &impl Serialize) -> String {
    serde_json::to_value(value).unwrap_or_default().as_str().unwrap_or("").replace('_', " ")
}

/// In the powers of ten that the settings use.
pub fn bytes(count: u64) -> String {
    match count {
        0..1000 => format!("{count} B"),
        1000..999_500 => format!("{:.0} kB", count as f64 / 1e3),
        999_500..999_950_000 => format!("{:.1} MB", count as f64 / 1e6),
        _ => format!("{:.1} GB", count as f64 / 1e9),
    }
}

/// Such as `3 h ago` or `in 2 d`.
pub fn moment(at: u64) -> String {
    let now = berth_protocol::clock::now();
    let span = match now.abs_diff(at) / 60_000 {
        0 => return "now".to_owned(),
        minutes @ 1..120 => format!("{minutes} min"),
        minutes @ 120..2880 => format!("{} h", minutes / 60),
        minutes => format!("{} d", minutes / 1440),
    };
    if at > now { format!("in {span}") } else { format!("{span} ago") }
}

pub fn stream_error(stream: &str, cause: io::Error) -> Error {
    let message = format!("standard {stream} failed: {cause}");
    Error::new(ErrorKind::Invalid, message, "Check where it is redirected.")
}

pub fn error(error: &Error) {
    note(&format!("berth: {error}"));
}

/// To standard error. If that is closed there is nowhere left to say so.
pub fn note(message: &str) {
    let lines: String = message.lines().map(|line| harmless(line) + "\n").collect();
    drop(io::stderr().write_all(lines.as_bytes()));
}

/// File names, branch names and hooks' messages must not steer the user's terminal.
pub fn harmless(line: &str) -> String {
    line.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}")
}

/// Columns under a header, or the one line `empty`.
pub fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
    empty: &str,
) -> Vec<String> {
    let rows: Vec<_> = [header.map(str::to_owned)].into_iter().chain(rows).collect();
    if rows.len() == 1 {
        return vec![empty.to_owned()];
    }
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let pad =
        |(cell, width): (&String, usize)| cell.clone() + &" ".repeat(width + 2 - cell.width());
    rows.iter()
        .map(|row| row.iter().zip(widths).map(pad).collect::<String>().trim_end().to_owned())
        .collect()
}

pub fn report(report: &StopReport) -> Vec<String> {
    let groups = [
        ("Could not be ended", &report.survivors),
        ("Left running, because others share it", &report.spared),
    ];
    let lines = |(label, processes): (&'static str, &Vec<ProcessName>)| -> Vec<String> {
        processes.iter().map(|process| format!("{label}: {process}")).collect()
    };
    groups.into_iter().flat_map(lines).collect()
}
