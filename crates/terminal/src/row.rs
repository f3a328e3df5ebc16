//! One row of cells. Every edit leaves what xterm.js would, down to the halves of wide characters.

use std::ops::Range;

use crate::pen::{Extras, Pen};
use crate::style::Style;

/// A cell that holds no character, though it may have a style.
pub const ERASED: char = '\0';
/// The cell after a wide character.
pub const WIDE_TAIL: char = '\u{1}';

/// What few cells have.
#[derive(Clone, Default, PartialEq)]
pub struct Rare {
    pub extras: Extras,
    /// Characters of width 0 that have joined the cell's own.
    pub marks: String,
}

/// Only the cells up to the last one written are stored, each part of them in a list of its own,
/// so that ordinary text is copied and compared in bulk.
#[derive(Clone, Default)]
pub struct Row {
    pub glyphs: Vec<char>,
    pub styles: Vec<Style>,
    /// Empty, or as long as the others.
    pub rare: Vec<Rare>,
    /// The style of the erased cells that follow.
    pub blank: Style,
    /// The row above wrapped into this one.
    pub continues: bool,
}

impl Row {
    pub fn reset(&mut self, pen: &Pen) {
        self.truncate(0);
        (self.blank, self.continues) = (pen.style.erased(), false);
    }

    pub fn len(&self) -> usize {
        self.glyphs.len()
    }

    pub fn is_wide_tail(&self, col: usize) -> bool {
        self.glyphs.get(col) == Some(&WIDE_TAIL)
    }

    /// Where the character that covers this column starts.
    pub fn start_of(&self, col: usize) -> usize {
        col - usize::from(self.is_wide_tail(col))
    }

    pub fn pen_at(&self, col: usize) -> Pen {
        let extras = self.rare.get(col).map(|rare| rare.extras.clone()).unwrap_or_default();
        Pen { style: self.styles.get(col).copied().unwrap_or(self.blank), extras }
    }

    pub fn marks_at(&self, col: usize) -> &str {
        self.rare.get(col).map_or("", |rare| &rare.marks)
    }

    pub fn write(&mut self, col: usize, glyphs: impl ExactSizeIterator<Item = char>, pen: &Pen) {
        let cols = col..col + glyphs.len();
        if col >= self.len() {
            self.extend_to(col);
            self.glyphs.extend(glyphs);
            self.styles.resize(cols.end, pen.style);
        } else {
            self.part_wide_at(cols.start, pen);
            self.part_wide_at(cols.end, pen);
            self.extend_to(cols.end);
            self.glyphs[cols.clone()].iter_mut().zip(glyphs).for_each(|(cell, new)| *cell = new);
            self.styles[cols.clone()].fill(pen.style);
        }
        self.set_extras(cols, &pen.extras);
    }

    pub fn add_mark(&mut self, col: usize, mark: char) {
        self.extend_to(col + 1);
        if self.glyphs[col] == ERASED {
            self.glyphs[col] = ' ';
        }
        self.rare.resize(self.len(), Rare::default());
        self.rare[col].marks.push(mark);
    }

    pub fn erase(&mut self, cols: Range<usize>, pen: &Pen) {
        self.write(cols.start, cols.map(|_| ERASED), pen);
    }

    pub fn erase_from(&mut self, col: usize, pen: &Pen) {
        self.cut_at(col, pen);
        if self.blank != pen.style {
            self.extend_to(col);
            self.blank = pen.style;
        }
    }

    /// What is pushed past `width` is lost.
    pub fn insert(&mut self, cols: Range<usize>, width: usize, pen: &Pen) {
        self.part_wide_at(cols.start, pen);
        self.extend_to(width);
        self.erase(width..width + cols.len(), pen);
        self.rotate_from(cols.start, width - cols.start);
        self.cut_at(width, pen);
    }

    pub fn delete(&mut self, cols: Range<usize>, width: usize, pen: &Pen) {
        self.extend_to(width);
        self.erase(cols.clone(), pen);
        self.rotate_from(cols.start, cols.len());
    }

    /// Forgets the cells from this column on.
    pub fn cut_at(&mut self, col: usize, pen: &Pen) {
        self.part_wide_at(col, pen);
        self.truncate(col);
    }

    /// The cells from this column on, as a row of their own.
    pub fn split_off(&mut self, col: usize) -> Self {
        self.extend_to(col);
        let (glyphs, styles) = (self.glyphs.split_off(col), self.styles.split_off(col));
        let rare = self.rare.split_off(col.min(self.rare.len()));
        Self { glyphs, styles, rare, blank: self.blank, continues: false }
    }

    /// Erases a wide character that an edit from or up to this column would cut in two.
    fn part_wide_at(&mut self, col: usize, pen: &Pen) {
        if self.is_wide_tail(col) {
            self.glyphs[col - 1..=col].fill(ERASED);
            self.styles[col - 1..=col].fill(pen.style);
            self.set_extras(col - 1..col + 1, &pen.extras);
        }
    }

    fn set_extras(&mut self, cols: Range<usize>, extras: &Extras) {
        if !self.rare.is_empty() || *extras != Extras::default() {
            self.rare.resize(self.len(), Rare::default());
            self.rare[cols].fill(Rare { extras: extras.clone(), marks: String::new() });
        }
    }

    fn extend_to(&mut self, len: usize) {
        if len > self.len() {
            self.glyphs.resize(len, ERASED);
            self.styles.resize(len, self.blank);
            if !self.rare.is_empty() {
                self.rare.resize(len, Rare::default());
            }
        }
    }

    fn truncate(&mut self, len: usize) {
        self.glyphs.truncate(len);
        self.styles.truncate(len);
        self.rare.truncate(len);
    }

    /// Moves the `count` cells that start at this column to the end.
    fn rotate_from(&mut self, col: usize, count: usize) {
        self.glyphs[col..].rotate_left(count);
        self.styles[col..].rotate_left(count);
        if !self.rare.is_empty() {
            self.rare[col..].rotate_left(count);
        }
    }
}
