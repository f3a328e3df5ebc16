use std::io;
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::time::Duration;

use berth_protocol::Size;
use windows_sys::Win32::System::Console::{
    ENABLE_VIRTUAL_TERMINAL_INPUT, ENABLE_VIRTUAL_TERMINAL_PROCESSING, GetConsoleMode,
    SetConsoleMode,
};

use super::terminal_size;

/// A console reports a new size only among its input records, and we read its input as bytes.
const SIZE_CHECK: Duration = Duration::from_millis(250);

pub struct Signals {
    size: Option<Size>,
}

impl Signals {
    pub fn listen() -> io::Result<Self> {
        Ok(Self { size: terminal_size() })
    }

    /// Returns when the console changes size. Closing it ends the process instead.
    pub async fn resized_before_hang_up(&mut self) -> bool {
        while terminal_size() == self.size {
            tokio::time::sleep(SIZE_CHECK).await;
        }
        self.size = terminal_size();
        true
    }
}

/// Makes the console send keys as escape sequences, and understand the ones written to it.
pub fn pass_sequences(on: bool) -> io::Result<()> {
    if terminal_size().is_some() {
        set_mode(io::stdout().as_raw_handle(), ENABLE_VIRTUAL_TERMINAL_PROCESSING, true)?;
    }
    set_mode(io::stdin().as_raw_handle(), ENABLE_VIRTUAL_TERMINAL_INPUT, on)
}

fn set_mode(console: RawHandle, flag: u32, on: bool) -> io::Result<()> {
    let mut mode = 0;
    // SAFETY: a standard handle stays open, and `mode` points at a live integer.
    let succeeded = unsafe {
        GetConsoleMode(console, &mut mode) != 0
            && SetConsoleMode(console, if on { mode | flag } else { mode & !flag }) != 0
    };
    if succeeded { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// A console cannot be lent.
pub fn device() -> Option<berth_protocol::loan::Device> {
    None
}
