//! Rows that have scrolled off the screen, kept as ANSI text in blocks.
//!
//! Blocks are compressed only on request, since a flood drops most of them before anyone looks.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::mem;

use crate::lines::LineWriter;
use crate::row::Row;

/// At least this many rows are kept, unless they outgrow [`MAX_BYTES`].
pub const SCROLLBACK_ROWS: usize = 10_000;
/// Rows are dropped a block at a time, so at one width there are never more than this.
pub const MAX_SCROLLBACK_ROWS: usize = SCROLLBACK_ROWS + 4 * BLOCK_ROWS;
/// Before compression. Ordinary output fills about 1 MiB.
const MAX_BYTES: usize = 16 << 20;
/// A block ends with the first line that takes it past either, and within a line at twice that.
const BLOCK_BYTES: usize = 32 << 10;
const BLOCK_ROWS: usize = 250;

enum Text {
    Plain(String),
    Packed { lz4: Box<[u8]>, bytes: usize },
}

impl Text {
    fn len(&self) -> usize {
        match self {
            Self::Plain(text) => text.len(),
            Self::Packed { bytes, .. } => *bytes,
        }
    }

    fn unpacked(&self) -> Cow<'_, str> {
        match self {
            Self::Plain(text) => text.into(),
            // We compressed it from text ourselves, so neither step fails.
            Self::Packed { lz4, bytes } => {
                let bytes = lz4_flex::decompress(lz4, *bytes).unwrap_or_default();
                String::from_utf8(bytes).unwrap_or_default().into()
            }
        }
    }
}

struct Block {
    text: Text,
    rows: usize,
    /// Its last line goes on in the next block.
    ends_within_line: bool,
}

/// Offsets count bytes from the first that was ever kept.
#[derive(Default)]
pub struct History {
    sealed: VecDeque<Block>,
    sealed_rows: usize,
    sealed_bytes: usize,
    open: String,
    open_rows: usize,
    /// Knows how the last row ends.
    pub writer: LineWriter,
    /// How many rows have ever scrolled off.
    pub pushed: usize,
    /// Each line then counts as one row, or a moment at two columns would push out thousands.
    pub is_rewrapping: bool,
    pub start: usize,
    /// The text before this offset is as it was when this was last set.
    pub unchanged_until: usize,
}

impl History {
    pub fn push(&mut self, row: &Row, cols: usize) {
        self.writer.lead_to(row, &mut self.open);
        let factor = if row.continues { 2 } else { 1 };
        if self.open.len() >= factor * BLOCK_BYTES || self.open_rows >= factor * BLOCK_ROWS {
            self.seal(row.continues);
        }
        self.writer.write_bare(row, cols, &mut self.open);
        self.open_rows += usize::from(!(self.is_rewrapping && row.continues));
        self.pushed += 1;
    }

    pub fn end(&self) -> usize {
        self.start + self.sealed_bytes + self.open.len()
    }

    pub fn clear(&mut self) {
        let Self { pushed, unchanged_until, .. } = *self;
        *self = Self { start: self.end(), pushed, unchanged_until, ..Self::default() };
    }

    /// Takes out at least this many of the newest rows, from the start of a line.
    pub fn take_tail(&mut self, wanted: usize) -> (String, LineWriter) {
        let mut rows = mem::take(&mut self.open_rows);
        let mut blocks = vec![mem::take(&mut self.open)];
        while let Some(block) =
            self.sealed.pop_back_if(|last| rows < wanted || last.ends_within_line)
        {
            rows += block.rows;
            self.sealed_rows -= block.rows;
            self.sealed_bytes -= block.text.len();
            blocks.push(block.text.unpacked().into_owned());
        }
        self.unchanged_until = self.unchanged_until.min(self.end());
        blocks.reverse();
        (blocks.concat(), mem::take(&mut self.writer))
    }

    /// Writes the text from this offset on.
    pub fn write_from(&self, offset: usize, out: &mut String) {
        let mut skip = offset.saturating_sub(self.start);
        out.reserve(self.sealed_bytes + self.open.len() - skip);
        for Block { text, .. } in &self.sealed {
            if skip < text.len() {
                out.push_str(&text.unpacked()[skip..]);
            }
            skip = skip.saturating_sub(text.len());
        }
        out.push_str(&self.open[skip..]);
    }

    /// Returns whether that freed anything.
    pub fn compress(&mut self) -> bool {
        let mut freed = false;
        for Block { text, .. } in &mut self.sealed {
            if let Text::Plain(plain) = text {
                let lz4 = Box::from(lz4_flex::compress(plain.as_bytes()).as_slice());
                (*text, freed) = (Text::Packed { lz4, bytes: plain.len() }, true);
            }
        }
        freed
    }

    fn seal(&mut self, ends_within_line: bool) {
        let (text, rows) = (Text::Plain(self.open.as_str().into()), mem::take(&mut self.open_rows));
        self.open.clear();
        self.sealed_rows += rows;
        self.sealed_bytes += text.len();
        self.sealed.push_back(Block { text, rows, ends_within_line });
        while let Some(oldest) = self.sealed.pop_front_if(|oldest| {
            self.sealed_rows - oldest.rows >= SCROLLBACK_ROWS || self.sealed_bytes > MAX_BYTES
        }) {
            self.sealed_rows -= oldest.rows;
            self.sealed_bytes -= oldest.text.len();
            self.start += oldest.text.len();
        }
    }
}
