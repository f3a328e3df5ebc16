//! Rows that have scrolled off the screen, kept as ANSI text in compressed blocks.
//!
//! A wrapped line is stored unbroken, so it needs no reflow when the width changes.

use std::collections::VecDeque;

/// At least this many rows are kept, unless they outgrow [`MAX_BYTES`].
pub const SCROLLBACK_ROWS: usize = 10_000;
/// Before compression. Ordinary output fills about 1 MiB.
const MAX_BYTES: usize = 16 << 20;
/// Rows are dropped a block at a time, so a block is small in both ways.
const BLOCK_BYTES: usize = 32 << 10;
const BLOCK_ROWS: usize = 500;

pub const NEWLINE: &str = "\r\n";

struct Block {
    compressed: Box<[u8]>,
    bytes: usize,
    rows: usize,
}

#[derive(Default)]
pub struct History {
    sealed: VecDeque<Block>,
    sealed_rows: usize,
    sealed_bytes: usize,
    /// The newest rows. Each ends in a newline, unless it wrapped.
    open: String,
    open_rows: usize,
}

impl History {
    /// Adds the row that `encode` writes. It is told whether the row continues a wrapped one, and
    /// says whether the row wraps in turn.
    pub fn push(&mut self, encode: impl FnOnce(&mut String, bool) -> bool) {
        let continues = self.ends_wrapped();
        if self.open.len() >= BLOCK_BYTES || self.open_rows >= BLOCK_ROWS {
            self.seal();
        }
        if !encode(&mut self.open, continues) {
            self.open.push_str(NEWLINE);
        }
        self.open_rows += 1;
    }

    /// Whether the screen's first row continues the last row here.
    pub fn ends_wrapped(&self) -> bool {
        self.open_rows > 0 && !self.open.ends_with(NEWLINE)
    }

    pub fn end_line(&mut self) {
        if self.ends_wrapped() {
            self.open.push_str(NEWLINE);
        }
    }

    pub fn write(&self, out: &mut String) {
        out.reserve(self.sealed_bytes + self.open.len());
        for block in &self.sealed {
            // We compressed it from text ourselves, so neither step fails.
            let bytes = lz4_flex::decompress(&block.compressed, block.bytes).unwrap_or_default();
            out.push_str(str::from_utf8(&bytes).unwrap_or_default());
        }
        out.push_str(&self.open);
    }

    fn seal(&mut self) {
        let (bytes, rows) = (self.open.len(), self.open_rows);
        let compressed = Box::from(lz4_flex::compress(self.open.as_bytes()).as_slice());
        self.sealed.push_back(Block { compressed, bytes, rows });
        self.sealed_rows += rows;
        self.sealed_bytes += bytes;
        self.open.clear();
        self.open_rows = 0;
        while let Some(oldest) = self.sealed.front()
            && (self.sealed_rows - oldest.rows >= SCROLLBACK_ROWS || self.sealed_bytes > MAX_BYTES)
        {
            self.sealed_rows -= oldest.rows;
            self.sealed_bytes -= oldest.bytes;
            self.sealed.pop_front();
        }
    }
}
