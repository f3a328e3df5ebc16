//! Changing size. Lines are wrapped again by writing them to a blank terminal of the new size, as
//! a viewer's are by a snapshot.

use std::mem;

use berth_protocol::Size;

use super::Emulator;
use crate::lines::write_cells;
use crate::modes::BRACKETED_PASTE;
use crate::page::Page;
use crate::row::ERASED;
use crate::scan::Scanner;

/// ConPTY repaints from a screen of its own, which has no scrollback to bring down.
const BRINGS_SCROLLBACK_DOWN: bool = !cfg!(windows);

impl Emulator {
    pub fn resize(&mut self, size: Size) {
        let mut blank = Self::new(size, self.colours.palette);
        (blank.history, blank.links) = (mem::take(&mut self.history), self.links.clone());
        match &mut self.covered {
            None => {
                let is_editing = self.modes.private(BRACKETED_PASTE) == Some(true);
                self.screen.page = blank.rewrap(&self.screen.page, is_editing)
            }
            Some(primary) => {
                self.screen.page.crop(size);
                // The cursor that leaving the alternate screen restores moves with its text.
                primary.saved_cursor.place_on(&mut primary.page);
                primary.page = blank.rewrap(&primary.page, false);
                primary.saved_cursor.take_place_from(&primary.page);
            }
        }
        (self.size, self.margins, self.history) = (size, blank.margins, blank.history);
    }

    fn rewrap(&mut self, old: &Page, is_editing: bool) -> Page {
        let rows = old.used_rows().max(old.row() + 1);
        let [above, before_cursor, after_cursor] = self.text_in_parts(old, rows);
        self.history.is_rewrapping = true;
        let (top, _) = self.replay(&above);
        let mut cursor = self.replay(&before_cursor);
        self.replay(&after_cursor);
        let is_on_text =
            old.line().glyphs.get(old.next_col()).is_some_and(|&glyph| glyph != ERASED);
        if (is_on_text || old.next_col() == 0) && cursor.1 == self.screen.page.cols() {
            cursor = (cursor.0 + 1, 0);
        }
        // A screen that was not full keeps its top row, as after `clear`.
        while (rows < old.rows() || !BRINGS_SCROLLBACK_DOWN) && self.history.pushed < top {
            self.advance_row(0);
        }
        self.screen.page.place_next(cursor.0.saturating_sub(self.history.pushed), cursor.1);
        if is_editing {
            self.keep_row_within_line(old.rows_into_line());
        }
        self.history.is_rewrapping = false;
        mem::replace(&mut self.screen.page, Page::new(Size::MIN))
    }

    /// A line editor is about to go up this many rows, take that for the line's start, and redraw.
    fn keep_row_within_line(&mut self, rows: usize) {
        let page = &mut self.screen.page;
        let (now, col) = (page.rows_into_line(), page.col());
        if now != rows {
            page.place_cursor(page.row() - now, col);
            (0..rows).for_each(|_| self.advance_row(col));
        }
    }

    /// The end of the scrollback, the screen up to the cursor, and the rest of these rows.
    fn text_in_parts(&mut self, old: &Page, rows: usize) -> [String; 3] {
        let (mut above, mut writer) = self.history.take_tail(self.size.rows.into());
        let (mut before, mut after) = (String::new(), String::new());
        writer.lead_to(&old.lines[0], &mut above);
        writer = Default::default();
        old.lines.range(..old.row()).for_each(|row| writer.write(row, old.cols(), &mut before));

        let (mut left, col) = (old.line().clone(), old.line().start_of(old.next_col()));
        let right = left.split_off(col);
        writer.lead_to(old.line(), &mut before);
        write_cells(&left, 0..col, &mut before);
        writer.write_bare(&right, old.cols() - col, &mut after);
        old.lines
            .range(old.row() + 1..rows)
            .for_each(|row| writer.write(row, old.cols(), &mut after));
        writer.finish(&mut after);
        [above, before, after]
    }

    /// Returns the cursor's place, with rows counted from the first that ever scrolled off.
    fn replay(&mut self, text: &str) -> (usize, usize) {
        Scanner::default().scan(text.as_bytes(), |token| self.apply(token));
        (self.history.pushed + self.screen.page.row(), self.screen.page.next_col())
    }
}
