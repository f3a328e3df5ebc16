//! Moving the cursor. Viewers are told where it lands, not how it got there.

use std::collections::BTreeSet;

use berth_protocol::Size;

use super::text::Charsets;
use super::{Emulator, Screen};
use crate::ansi::push_csi;
use crate::page::Page;
use crate::style::{Colour, Style};

const TAB_WIDTH: usize = 8;

#[derive(Clone, Copy, Default)]
pub struct SavedCursor {
    row: usize,
    col: usize,
    wrap_pending: bool,
    style: Style,
    underline_colour: Colour,
    charsets: Charsets,
    origin_mode: bool,
}

impl SavedCursor {
    pub fn take_place_from(&mut self, page: &Page) {
        (self.row, self.col, self.wrap_pending) = (page.row(), page.col(), page.wrap_pending());
    }

    pub fn place_on(&self, page: &mut Page) {
        page.place_next(self.row, self.col.min(page.cols() - 1) + usize::from(self.wrap_pending));
    }
}

/// `None` while they stand at every eighth column.
#[derive(Default)]
pub struct TabStops(Option<BTreeSet<usize>>);

impl TabStops {
    pub fn set(&mut self, col: usize, is_stop: bool) {
        let regular = || (0..Size::MAX.cols.into()).step_by(TAB_WIDTH).collect();
        let stops = self.0.get_or_insert_with(regular);
        if is_stop {
            stops.insert(col)
        } else {
            stops.remove(&col)
        };
    }

    pub fn clear(&mut self) {
        self.0 = Some(BTreeSet::new());
    }

    fn after(&self, col: usize) -> Option<usize> {
        match &self.0 {
            None => Some((col / TAB_WIDTH + 1) * TAB_WIDTH),
            Some(stops) => stops.range(col + 1..).next().copied(),
        }
    }

    fn before(&self, col: usize) -> Option<usize> {
        match &self.0 {
            None => Some(col.checked_sub(1)? / TAB_WIDTH * TAB_WIDTH),
            Some(stops) => stops.range(..col).next_back().copied(),
        }
    }
}

impl Emulator {
    pub(super) fn move_to(&mut self, row: usize, col: usize) {
        let page = &mut self.screen.page;
        page.place_cursor(row, col);
        push_csi(&mut self.effects.shown, "", &[page.row() + 1, page.col() + 1], "H");
    }

    pub(super) fn move_to_col(&mut self, col: usize) {
        let page = &mut self.screen.page;
        page.place_cursor(page.row(), col);
        push_csi(&mut self.effects.shown, "", &[page.col() + 1], "G");
    }

    /// Moves to a row as the program counts them, which in origin mode is from the top margin.
    pub(super) fn address(&mut self, row: usize, col: usize) {
        if self.origin_mode {
            self.move_to((self.margins.start + row).min(self.margins.end - 1), col);
        } else {
            self.move_to(row, col);
        }
    }

    /// Stops at the top margin, unless it starts above it.
    pub(super) fn move_up(&mut self, count: usize, col: usize) {
        let row = self.screen.page.row();
        let limit = if row >= self.margins.start { self.margins.start } else { 0 };
        self.move_to(row.saturating_sub(count).max(limit), col);
    }

    /// Stops at the bottom margin, unless it starts below it.
    pub(super) fn move_down(&mut self, count: usize, col: usize) {
        let row = self.screen.page.row();
        let limit = if row < self.margins.end { self.margins.end - 1 } else { usize::MAX };
        self.move_to((row + count).min(limit), col);
    }

    pub(super) fn carriage_return(&mut self) {
        self.screen.page.place_cursor(self.screen.page.row(), 0);
        self.show("\r");
    }

    pub(super) fn backspace(&mut self) {
        let page = &mut self.screen.page;
        page.place_cursor(page.row(), page.col().saturating_sub(1));
        self.show("\x08");
    }

    pub(super) fn tab_forward(&mut self, count: usize) {
        self.tab(count, |tabs, col| tabs.after(col).unwrap_or(Size::MAX.cols.into()));
    }

    pub(super) fn tab_backward(&mut self, count: usize) {
        self.tab(count, |tabs, col| tabs.before(col).unwrap_or(0));
    }

    fn tab(&mut self, count: usize, next: impl Fn(&TabStops, usize) -> usize) {
        let page = &self.screen.page;
        if !page.wrap_pending() {
            let col = (0..count.min(page.cols())).fold(page.col(), |col, _| next(&self.tabs, col));
            self.move_to_col(col);
        }
    }

    pub(super) fn save_cursor(&mut self) {
        let Screen { page, saved_cursor: saved, .. } = &mut self.screen;
        (saved.charsets, saved.origin_mode) = (self.charsets, self.origin_mode);
        (saved.style, saved.underline_colour) = (self.pen.style, self.pen.extras.underline_colour);
        saved.take_place_from(page);
    }

    pub(super) fn restore_cursor(&mut self) {
        let saved = self.screen.saved_cursor;
        (self.charsets, self.origin_mode) = (saved.charsets, saved.origin_mode);
        self.set_style(saved.style, saved.underline_colour);
        saved.place_on(&mut self.screen.page);
        self.restate(Self::write_cursor);
    }
}
