//! Asking the user. With no terminal on standard input, nothing is asked and nothing is answered.

use std::io::{self, IsTerminal, Read, Write};

use berth_process::blocking;
use berth_protocol::Result;
use crossterm::terminal::{disable_raw_mode, enable_raw_mode};

use crate::print::{self, stream_error};

pub async fn yes_or_no(question: &str) -> Result<bool> {
    let answer = line(&format!("{question} [y/N]")).await?.unwrap_or_default();
    Ok(["y", "yes"].contains(&answer.to_lowercase().as_str()))
}

pub async fn line(question: &str) -> Result<Option<String>> {
    let read = |question: &str| {
        put(question)?;
        io::stdin().lines().next().map(|line| line.map(|it| it.trim().to_owned())).transpose()
    };
    ask(question, read).await
}

pub async fn secret(question: &str) -> Result<Option<String>> {
    let read = |question: &str| {
        // First, so that nothing that is typed once the question shows can be echoed.
        enable_raw_mode()?;
        let typed = put(question).and_then(|()| read_unseen());
        disable_raw_mode().and_then(|()| io::stderr().write_all(b"\n")).and(typed)
    };
    ask(question, read).await
}

async fn ask(
    question: &str,
    read: fn(&str) -> io::Result<Option<String>>,
) -> Result<Option<String>> {
    if !io::stdin().is_terminal() {
        return Ok(None);
    }
    let lines = Vec::from_iter(question.trim_end().lines().map(print::harmless));
    let question = lines.join("\r\n") + " ";
    blocking(move || read(&question)).await.map_err(|cause| stream_error("input", cause))
}

fn put(question: &str) -> io::Result<()> {
    io::stderr().write_all(question.as_bytes())
}

/// `None` after Ctrl+C or Ctrl+D.
fn read_unseen() -> io::Result<Option<String>> {
    let mut typed = Vec::new();
    for key in io::stdin().lock().bytes() {
        match key? {
            b'\r' | b'\n' => return Ok(Some(String::from_utf8_lossy(&typed).into_owned())),
            0x03 | 0x04 => break,
            0x15 => typed.clear(),
            // A character's later bytes, then its first.
            0x08 | 0x7f => while typed.pop().is_some_and(|byte| byte & 0xc0 == 0x80) {},
            byte => typed.push(byte),
        }
    }
    Ok(None)
}
