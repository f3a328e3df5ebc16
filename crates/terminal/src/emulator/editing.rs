//! Scrolling, erasing, inserting and deleting.

use super::Emulator;
use crate::ansi::push_csi;
use crate::pen::Pen;

impl Emulator {
    pub(super) fn line_feed(&mut self) {
        if self.newline_mode {
            self.carriage_return();
        }
        self.show("\n");
        let row = self.screen.page.row();
        self.advance_row(self.screen.page.col());
        if self.screen.page.row() != row {
            self.screen.page.line_mut().continues = false;
        }
    }

    /// Unlike a line feed, this does not part a wrapped line.
    pub(super) fn index(&mut self) {
        self.show("\x1bD");
        self.advance_row(self.screen.page.col());
    }

    /// Moves down, scrolling at the bottom margin. Only this feeds the scrollback.
    pub(super) fn advance_row(&mut self, col: usize) {
        let page = &mut self.screen.page;
        let row = page.row();
        if row + 1 != self.margins.end {
            return page.place_cursor(row + 1, col);
        }
        if self.margins.start == 0 && self.covered.is_none() {
            self.history.push(&page.lines[0], page.cols());
        }
        page.scroll_up(self.margins.clone(), 1, &self.pen);
        page.place_cursor(row, col);
    }

    pub(super) fn reverse_index(&mut self) {
        self.show("\x1bM");
        let page = &mut self.screen.page;
        let (row, col) = (page.row(), page.col());
        if row == self.margins.start {
            page.scroll_down(self.margins.clone(), 1, &self.pen);
            page.place_cursor(row, col);
        } else {
            page.place_cursor(row.saturating_sub(1), col);
        }
    }

    pub(super) fn erase_in_line(&mut self, part: u16) {
        if part <= 2 {
            self.erase_line_part(part);
            self.show_counted(b'K', part.into());
        }
    }

    fn erase_line_part(&mut self, part: u16) {
        let (page, pen) = (&mut self.screen.page, self.pen.erased());
        let (col, from) = (page.col(), if part == 0 { page.next_col() } else { 0 });
        let line = page.line_mut();
        if part == 1 {
            return line.erase(0..col + 1, &pen);
        }
        line.erase_from(from, &pen);
        line.continues &= from > 0;
    }

    pub(super) fn erase_in_display(&mut self, part: u16) {
        let page = &mut self.screen.page;
        let (row, rows) = (page.row(), page.rows());
        match part {
            0 => {
                page.erase_rows(row + 1..rows, &self.pen);
                self.erase_line_part(0);
            }
            1 if page.col() + 1 == page.cols() => {
                page.erase_rows(0..row + 1, &self.pen);
                // From the last column, xterm.js also unwraps some row of the scrollback.
                self.show("\x1b[2K\r\x1b[1J");
                return self.restate(Self::write_cursor);
            }
            1 => {
                page.erase_rows(0..row, &self.pen);
                page.line_mut().continues = false;
                self.erase_line_part(1);
            }
            2 => page.erase_rows(0..rows, &self.pen),
            3 if self.covered.is_none() => self.history.clear(),
            _ => return,
        }
        self.show_counted(b'J', part.into());
    }

    pub(super) fn edit_characters(&mut self, action: u8, count: usize) {
        let (page, pen) = (&mut self.screen.page, self.pen.erased());
        let (col, width) = (page.col(), page.cols());
        page.place_cursor(page.row(), col);
        let (line, cols) = (page.line_mut(), col..width.min(col + count));
        if action == b'@' && line.is_wide_tail(col) {
            // xterm.js would keep the second half of the character.
            self.effects.shown.push_str("\x1b[X");
        }
        match action {
            b'@' => line.insert(cols.clone(), width, &pen),
            b'P' => line.delete(cols.clone(), width, &pen),
            _ => line.erase(cols.clone(), &pen),
        }
        self.show_counted(action, cols.len());
    }

    pub(super) fn edit_lines(&mut self, action: u8, count: usize) {
        let page = &mut self.screen.page;
        let rows = page.row()..self.margins.end;
        if !self.margins.contains(&rows.start) {
            let col = page.col();
            return self.move_to_col(col);
        }
        match action {
            b'L' => page.scroll_down(rows.clone(), count, &self.pen),
            _ => page.scroll_up(rows.clone(), count, &self.pen),
        }
        self.show_counted(action, count.min(rows.len()));
        self.carriage_return();
    }

    /// What leaves the margins is lost. In xterm.js, only scrolling up brings in the background.
    pub(super) fn scroll(&mut self, action: u8, count: usize) {
        match action {
            b'S' => self.screen.page.scroll_up(self.margins.clone(), count, &self.pen),
            _ => self.screen.page.scroll_down(self.margins.clone(), count, &Pen::default()),
        }
        self.show_counted(action, count.min(self.margins.len()));
    }

    fn show_counted(&mut self, action: u8, count: usize) {
        push_csi(&mut self.effects.shown, "", &[count], "");
        self.effects.shown.push(action.into());
    }
}
