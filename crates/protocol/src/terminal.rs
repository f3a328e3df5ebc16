//! A terminal's size and colours.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Error, ErrorKind, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Size {
    pub cols: u16,
    pub rows: u16,
}

impl Size {
    /// Two columns, because a wide character must fit.
    pub const MIN: Self = Self { cols: 2, rows: 1 };
    /// An 8K display holds about 1,000 by 270 cells.
    pub const MAX: Self = Self { cols: 2000, rows: 1000 };

    pub fn checked(self) -> Result<Self> {
        if self == self.clamped() {
            return Ok(self);
        }
        let (Self { cols, rows }, min, max) = (self, Self::MIN, Self::MAX);
        Err(Error::new(
            ErrorKind::Limit,
            format!("a terminal cannot be {cols} columns by {rows} rows"),
            format!(
                "Use {} to {} columns and {} to {} rows.",
                min.cols, max.cols, min.rows, max.rows
            ),
        ))
    }

    pub fn clamped(self) -> Self {
        Self {
            cols: self.cols.clamp(Self::MIN.cols, Self::MAX.cols),
            rows: self.rows.clamp(Self::MIN.rows, Self::MAX.rows),
        }
    }
}

impl Default for Size {
    fn default() -> Self {
        Self { cols: 120, rows: 36 }
    }
}

/// The colours that the window draws with, each as `0xRRGGBB`. Hosts answer colour queries with
/// them, so that a program can tell a light theme from a dark one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Palette {
    pub foreground: u32,
    pub background: u32,
    pub cursor: u32,
    /// The eight normal colours, then the eight bright ones.
    #[ts(type = "Array<number>")]
    pub ansi: [u32; 16],
}

impl Default for Palette {
    /// xterm's colours, for sessions that no window has seen.
    fn default() -> Self {
        Self {
            foreground: 0xe5e5e5,
            background: 0x000000,
            cursor: 0xe5e5e5,
            ansi: [
                0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5,
                0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
            ],
        }
    }
}
