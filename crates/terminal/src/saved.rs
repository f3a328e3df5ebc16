//! A session's output as it is kept on disk: a magic line, the size as two big-endian `u16`s
//! (columns first), then the picture as one LZ4 block with its length in front.

use std::io;
use std::path::Path;

use berth_protocol::{Error, Home, Palette, Result, Size};

use crate::Terminal;

const MAGIC: &[u8] = b"berth-output 1\n";

#[derive(Debug, Default, PartialEq, Eq)]
pub struct SavedOutput {
    pub size: Size,
    /// The scrollback and the last screen, as ANSI text.
    pub picture: String,
}

impl SavedOutput {
    pub fn write(&self, path: &Path) -> Result<()> {
        let (cols, rows) = (self.size.cols.to_be_bytes(), self.size.rows.to_be_bytes());
        let picture = lz4_flex::compress_prepend_size(self.picture.as_bytes());
        Home::write_private_file(path, &[MAGIC, &cols, &rows, &picture].concat())
    }

    /// `None` if the host never saved anything.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        match std::fs::read(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Error::file("read", path, cause)),
            Ok(bytes) => Self::decode(&bytes)
                .map(Some)
                .ok_or_else(|| Error::file("read", path, "it is damaged")),
        }
    }

    pub fn text(&self, scrollback: bool) -> String {
        if scrollback {
            return crate::ansi::plain_text(&self.picture);
        }
        let mut terminal = Terminal::new(self.size, Palette::default());
        terminal.feed(self.picture.as_bytes());
        terminal.text(false)
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let (&[a, b, c, d], block) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
        let size = Size { cols: u16::from_be_bytes([a, b]), rows: u16::from_be_bytes([c, d]) };
        // LZ4 expands at most 255 times, so a greater claim is damage and gets no memory.
        let (length, block) = lz4_flex::block::uncompressed_size(block).ok()?;
        let picture = lz4_flex::decompress(block, length.min(block.len() * 255)).ok()?;
        Some(Self { size: size.clamped(), picture: String::from_utf8(picture).ok()? })
    }
}
