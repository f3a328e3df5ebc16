//! The user's own terminal while a session is shown in it, and giving it back as it was.

use std::io::{self, IsTerminal, Write};

use berth_protocol::Result;
use berth_protocol::loan::{ENTER_ALTERNATE, LEAVE_ALTERNATE, SET_KEYBOARD};
use crossterm::terminal::{disable_raw_mode, enable_raw_mode};

use super::{os, terminal_size};
use crate::print::{self, stream_error};

/// Switches off everything that a host's output can have switched on, and keeps the cursor's place.
const RELEASE: &str = "\x1b7\x1b[r\x1b8\x1b[0m\x1b]8;;\x1b\\\x1b[4l\x1b>\x1b[0 q\x1b[?7;25h\
                       \x1b[?1;9;1000;1002;1003;1004;1006;1016;2004;2026l";
/// Terminals without the kitty keyboard protocol may take this for "restore cursor", so it is sent
/// only to undo one like it.
const RELEASE_KEYBOARD: &str = "\x1b[=0;1u";

#[derive(Default)]
pub struct Screen {
    is_raw: bool,
    has_content: bool,
    is_alternate: bool,
    has_keyboard_flags: bool,
    /// The end of the last write, since a frame can end inside a sequence.
    tail: Vec<u8>,
}

impl Screen {
    pub fn take_over() -> Result<Self> {
        let is_raw = io::stdin().is_terminal();
        if is_raw {
            enable_raw_mode()
                .and_then(|()| os::pass_sequences(true))
                .map_err(|cause| stream_error("input", cause))?;
        }
        let mut screen = Self::default();
        screen.is_raw = is_raw;
        Ok(screen)
    }

    /// Makes room for a snapshot. What the user had on the screen goes into their scrollback.
    pub fn clear(&mut self) -> Result<()> {
        let Some(size) = terminal_size() else { return Ok(()) };
        if std::mem::replace(&mut self.has_content, true) {
            self.release()?;
            self.write(b"\x1b[H\x1b[J")
        } else {
            self.write(("\n".repeat(usize::from(size.rows) - 1) + "\x1b[H\x1b[J").as_bytes())
        }
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.tail.extend_from_slice(bytes);
        let last = |sequence| memchr::memmem::rfind(&self.tail, sequence);
        let (entered, left) = (last(ENTER_ALTERNATE), last(LEAVE_ALTERNATE));
        self.has_keyboard_flags |= last(SET_KEYBOARD).is_some();
        if entered != left {
            self.is_alternate = entered > left;
        }
        self.tail.drain(..self.tail.len().saturating_sub(ENTER_ALTERNATE.len() - 1));
        let mut stdout = io::stdout().lock();
        stdout
            .write_all(bytes)
            .and_then(|()| stdout.flush())
            .map_err(|cause| stream_error("output", cause))
    }

    fn release(&mut self) -> Result<()> {
        let keyboard = if self.has_keyboard_flags { RELEASE_KEYBOARD.as_bytes() } else { b"" };
        if self.is_alternate {
            self.write(&[keyboard, LEAVE_ALTERNATE].concat())?;
        }
        self.write(&[RELEASE.as_bytes(), b"\x1b7", keyboard, b"\x1b8"].concat())
    }

    fn give_back(&mut self) -> Result<()> {
        if self.is_raw {
            os::pass_sequences(false)
                .and(disable_raw_mode())
                .map_err(|cause| stream_error("input", cause))?;
        }
        if self.has_content {
            self.release()?;
            self.write(b"\r\n\x1b[J")?;
        }
        Ok(())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.give_back().unwrap_or_else(|error| print::error(&error));
    }
}
