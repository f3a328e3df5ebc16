//! Printing, wrapping, scrolling and erasing.

use rio_vt::ansi::LineClearMode;
use rio_vt::codepoint_width::codepoint_width;
use rio_vt::performer::handler::Handler;

use super::Emulator;
use crate::ansi::push_csi;
use crate::history::History;
use crate::modes::AUTOWRAP;

/// Marks on one cell. The crate's cost grows with the square of their number.
const MAX_MARKS: usize = 16;

/// What the DEC line-drawing set shows for the characters from `` ` `` to `~`.
const LINE_DRAWING: &str = "◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·";

#[derive(Clone, Copy, Default)]
pub struct Charsets {
    line_drawing: [bool; 2],
    pub active: usize,
}

impl Charsets {
    pub fn designate(&mut self, slot: u8, set: u8) {
        self.line_drawing[usize::from(slot)] = set == b'0';
    }

    fn translates(&self) -> bool {
        self.line_drawing[self.active]
    }
}

fn line_drawing(character: char) -> char {
    let index = (character as usize).checked_sub(usize::from(b'`'));
    index.and_then(|index| LINE_DRAWING.chars().nth(index)).unwrap_or(character)
}

impl Emulator {
    pub(super) fn print_ascii(&mut self, mut text: &str) {
        if self.charsets.translates() {
            return text.chars().for_each(|character| self.print(line_drawing(character)));
        }
        if self.modes.insert {
            return text.chars().for_each(|character| self.print(character));
        }
        self.show(text);
        self.last_printed = text.chars().next_back();
        while !text.is_empty() {
            if self.screen.page.wrap_pending() && self.autowrap() {
                self.wrap();
            }
            let page = &mut self.screen.page;
            let (fitting, rest) = text.split_at(text.len().min(page.cols() - page.col()));
            page.cells.input_ascii_str(fitting);
            text = rest;
        }
    }

    pub(super) fn print(&mut self, character: char) {
        let page = &self.screen.page;
        let last_col = page.col() + 1 == page.cols();
        match codepoint_width(character.into()) {
            None => return,
            Some(0) if page.previous_col().is_none_or(|col| page.marks_at(col) >= MAX_MARKS) => {
                return;
            }
            Some(0) => {}
            Some(width) => {
                if page.wrap_pending() && self.autowrap() {
                    self.wrap();
                } else if width == 2 && last_col && self.autowrap() {
                    self.screen.page.pad_before_wide();
                    self.wrap();
                } else if width == 2 && last_col {
                    return;
                }
                if self.modes.insert && !self.screen.page.wrap_pending() {
                    // The crate's own insert mode splits wide characters.
                    self.screen.page.cells.insert_blank(width.into());
                }
                self.last_printed = Some(character);
            }
        }
        self.screen.page.cells.input(character);
        self.effects.shown.push(character);
    }

    /// At most one row's worth, so that a few bytes cannot stand for megabytes.
    pub(super) fn repeat(&mut self, count: usize) {
        if let Some(character) = self.last_printed {
            (0..count.min(self.screen.page.cols())).for_each(|_| self.print(character));
        }
    }

    fn autowrap(&self) -> bool {
        self.modes.private(AUTOWRAP) == Some(true)
    }

    fn wrap(&mut self) {
        let row = self.screen.page.row();
        self.screen.page.set_wraps(row, true);
        self.advance_row(0);
    }

    pub(super) fn line_feed(&mut self, to_start: bool) {
        self.show(if to_start { "\r\n" } else { "\n" });
        let page = &mut self.screen.page;
        let (row, col) = (page.row(), page.col());
        page.set_wraps(row, false);
        self.advance_row(if to_start { 0 } else { col });
    }

    /// Moves down, scrolling at the bottom margin. Only this feeds the scrollback.
    fn advance_row(&mut self, col: usize) {
        let page = &mut self.screen.page;
        let row = page.row();
        if row + 1 != self.margins.end {
            return page.place_cursor(row + 1, col);
        }
        if self.margins.start == 0 && self.covered.is_none() {
            page.save_top_row(&mut self.history);
        }
        page.scroll_up(self.margins.clone(), 1);
        page.place_cursor(row, col);
    }

    pub(super) fn reverse_line_feed(&mut self) {
        self.show("\x1bM");
        let page = &mut self.screen.page;
        let (row, col) = (page.row(), page.col());
        if row == self.margins.start {
            page.scroll_down(self.margins.clone(), 1);
            page.place_cursor(row, col);
            self.detach_from_row_above(row);
        } else {
            page.place_cursor(row.saturating_sub(1), col);
        }
    }

    pub(super) fn erase_in_line(&mut self, part: u16) {
        if part <= 2 {
            self.erase_line_part(part);
            push_csi(&mut self.effects.shown, "", &[part.into()], "K");
        }
    }

    fn erase_line_part(&mut self, part: u16) {
        let page = &mut self.screen.page;
        let (row, col) = (page.row(), page.col());
        page.cells.clear_line(match part {
            0 => LineClearMode::Right,
            1 => LineClearMode::Left,
            _ => LineClearMode::All,
        });
        if part == 2 || (part == 0 && col == 0) {
            self.detach_from_row_above(row);
        }
    }

    pub(super) fn erase_in_display(&mut self, mut part: u16) {
        let page = &self.screen.page;
        let (row, rows) = (page.row(), page.rows());
        if part == 1 && row + 1 == rows && page.col() + 1 == page.cols() {
            // The same thing, in a form that xterm.js does not throw on.
            part = 2;
        }
        match part {
            0 => {
                self.erase_line_part(0);
                self.screen.page.erase_rows(row + 1..rows);
            }
            1 => {
                self.erase_line_part(1);
                self.screen.page.erase_rows(0..row);
                self.detach_from_row_above(0);
            }
            2 => {
                self.screen.page.erase_rows(0..rows);
                self.detach_from_row_above(0);
            }
            3 if self.covered.is_none() => self.history = History::default(),
            _ => return,
        }
        push_csi(&mut self.effects.shown, "", &[part.into()], "J");
    }

    /// The row no longer continues a wrapped line.
    pub(super) fn detach_from_row_above(&mut self, row: usize) {
        match row.checked_sub(1) {
            Some(above) => self.screen.page.set_wraps(above, false),
            None if self.covered.is_none() => self.history.end_line(),
            None => {}
        }
    }
}
