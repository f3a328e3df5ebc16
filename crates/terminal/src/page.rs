//! One screenful of rows, and the cursor on it.

use std::collections::VecDeque;
use std::ops::Range;

use berth_protocol::Size;

use crate::pen::Pen;
use crate::row::{ERASED, Row};

pub struct Page {
    pub lines: VecDeque<Row>,
    cols: usize,
    row: usize,
    /// One past the last column once that has been written.
    next_col: usize,
}

impl Page {
    pub fn new(size: Size) -> Self {
        let lines = vec![Row::default(); size.rows.into()].into();
        Self { lines, cols: size.cols.into(), row: 0, next_col: 0 }
    }

    pub fn cols(&self) -> usize {
        self.cols
    }

    pub fn rows(&self) -> usize {
        self.lines.len()
    }

    pub fn row(&self) -> usize {
        self.row
    }

    pub fn col(&self) -> usize {
        self.next_col.min(self.cols - 1)
    }

    pub fn next_col(&self) -> usize {
        self.next_col
    }

    /// The last column has been written, and the next character starts a new row.
    pub fn wrap_pending(&self) -> bool {
        self.next_col == self.cols
    }

    pub fn place_cursor(&mut self, row: usize, col: usize) {
        self.place_next(row, col.min(self.cols - 1));
    }

    /// Past the last column, this leaves a wrap pending.
    pub fn place_next(&mut self, row: usize, next_col: usize) {
        (self.row, self.next_col) = (row.min(self.rows() - 1), next_col.min(self.cols));
    }

    pub fn line(&self) -> &Row {
        &self.lines[self.row]
    }

    pub fn line_mut(&mut self) -> &mut Row {
        &mut self.lines[self.row]
    }

    /// How many rows of the cursor's line are above it on this page.
    pub fn rows_into_line(&self) -> usize {
        (1..=self.row).rev().take_while(|&row| self.lines[row].continues).count()
    }

    /// Where the character before the cursor starts.
    pub fn previous_col(&self) -> Option<usize> {
        Some(self.line().start_of(self.next_col.checked_sub(1)?))
    }

    /// The glyphs must fit in the rest of the row.
    pub fn put(&mut self, glyphs: impl ExactSizeIterator<Item = char>, pen: &Pen) {
        let col = self.next_col;
        self.next_col += glyphs.len();
        self.line_mut().write(col, glyphs, pen);
    }

    pub fn erase_rows(&mut self, rows: Range<usize>, pen: &Pen) {
        self.lines.range_mut(rows).for_each(|row| row.reset(pen));
    }

    pub fn scroll_up(&mut self, rows: Range<usize>, count: usize, pen: &Pen) {
        let count = count.min(rows.len());
        if rows.len() == self.rows() {
            self.lines.rotate_left(count);
        } else {
            self.lines.make_contiguous()[rows.clone()].rotate_left(count);
        }
        self.erase_rows(rows.end - count..rows.end, pen);
    }

    pub fn scroll_down(&mut self, rows: Range<usize>, count: usize, pen: &Pen) {
        let count = count.min(rows.len());
        self.lines.make_contiguous()[rows.clone()].rotate_right(count);
        self.erase_rows(rows.start..rows.start + count, pen);
    }

    /// Cuts or pads, and keeps the cursor's row in view.
    pub fn crop(&mut self, size: Size) {
        let dropped = (self.row + 1).saturating_sub(size.rows.into());
        self.lines.drain(..dropped);
        self.lines.resize(size.rows.into(), Row::default());
        self.cols = size.cols.into();
        self.lines.iter_mut().for_each(|row| row.cut_at(self.cols, &Pen::default()));
        self.place_cursor(self.row - dropped, self.next_col);
    }

    /// The number of rows down to the last one that holds anything.
    pub fn used_rows(&self) -> usize {
        let is_used = |row: &Row| row.glyphs.iter().any(|&glyph| !matches!(glyph, ERASED | ' '));
        self.lines.iter().rposition(is_used).map_or(0, |row| row + 1)
    }
}
