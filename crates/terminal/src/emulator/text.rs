//! Printing and wrapping.

use super::Emulator;
use crate::ansi::push_csi;
use crate::lines::write_cells;
use crate::modes::AUTOWRAP;
use crate::pen::Pen;
use crate::row::WIDE_TAIL;
use crate::width::width;

/// On one cell. The longest that Unicode recommends, the flags of regions, have six.
const MAX_MARKS: usize = 16;

/// By one `REP` in insert mode, where each character moves the whole row.
const MAX_INSERTED: usize = 128;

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
    pub(super) fn print_ascii(&mut self, text: &str) {
        if self.charsets.translates() {
            return text.chars().for_each(|character| self.print(line_drawing(character)));
        }
        if self.modes.insert || !self.autowrap() {
            return text.chars().for_each(|character| self.print(character));
        }
        let mut rest = text.as_bytes();
        while !rest.is_empty() {
            if self.screen.page.wrap_pending() {
                self.wrap();
            }
            let page = &mut self.screen.page;
            let fitting;
            (fitting, rest) = rest.split_at(rest.len().min(page.cols() - page.next_col()));
            page.put(fitting.iter().map(|&byte| byte.into()), &self.pen);
        }
        self.show(text);
        self.note_printed(text.as_bytes().last().map(|&byte| byte.into()));
    }

    pub(super) fn print(&mut self, character: char) {
        match width(character) {
            None => {}
            Some(0) => self.add_mark(character),
            Some(width) if self.make_room(width) => {
                let page = &mut self.screen.page;
                if self.modes.insert {
                    let (col, cols) = (page.next_col(), page.cols());
                    page.line_mut().insert(col..col + width, cols, &self.pen);
                }
                page.put([character, WIDE_TAIL].into_iter().take(width), &self.pen);
                self.effects.shown.push(character);
                self.note_printed(Some(character));
            }
            Some(_) => {}
        }
    }

    /// False for a wide character that neither fits nor may wrap.
    fn make_room(&mut self, width: usize) -> bool {
        let (col, cols) = (self.screen.page.next_col(), self.screen.page.cols());
        match (col + width <= cols, self.autowrap()) {
            (true, _) => {}
            (false, true) => {
                self.screen.page.line_mut().erase(col..cols, &self.pen);
                self.wrap();
                if self.covered.is_some() && self.size.rows == 1 {
                    // xterm.js pads the row only now, when it has already reused it.
                    self.screen.page.line_mut().erase(col..cols, &self.pen);
                }
            }
            (false, false) if width == 1 => self.move_to_col(cols - 1),
            (false, false) => return false,
        }
        true
    }

    fn note_printed(&mut self, character: Option<char>) {
        (self.last_printed, self.joins_at) = (character, Some(self.effects.shown.len()));
    }

    fn add_mark(&mut self, mark: char) {
        let page = &mut self.screen.page;
        let has_room = |col: &usize| page.line().marks_at(*col).chars().count() < MAX_MARKS;
        let Some(col) = page.previous_col().filter(has_room) else { return };
        page.line_mut().add_mark(col, mark);
        if self.joins_at == Some(self.effects.shown.len()) {
            self.effects.shown.push(mark);
            self.joins_at = Some(self.effects.shown.len());
        } else {
            self.restate(Self::write_previous_cell);
        }
    }

    /// Writes the character before the cursor again, which brings the cursor back to its place.
    /// Nothing else can add a mark to it, or leave a wrap pending.
    pub(super) fn write_previous_cell(&self, out: &mut String) {
        let page = &self.screen.page;
        let Some(col) = page.previous_col() else { return };
        let [leave_insert, enter_insert] =
            if self.modes.insert { ["\x1b[4l", "\x1b[4h"] } else { ["", ""] };
        out.push_str(leave_insert);
        Pen::default().write_changes(&self.pen, out);
        push_csi(out, "", &[col + 1], "G");
        let end = col + 1 + usize::from(page.line().is_wide_tail(col + 1));
        write_cells(page.line(), col..end, out);
        if end > page.next_col() {
            push_csi(out, "", &[page.next_col() + 1], "G");
        }
        self.pen.write_changes(&Pen::default(), out);
        out.push_str(enter_insert);
    }

    /// At most one row's worth, so that a few bytes cannot stand for megabytes.
    pub(super) fn repeat(&mut self, count: usize) {
        if let Some(character) = self.last_printed {
            let most = if self.modes.insert { MAX_INSERTED } else { self.screen.page.cols() };
            (0..count.min(most)).for_each(|_| self.print(character));
        }
    }

    pub(super) fn autowrap(&self) -> bool {
        self.modes.private(AUTOWRAP) == Some(true)
    }

    fn wrap(&mut self) {
        self.advance_row(0);
        self.screen.page.line_mut().continues = true;
    }
}
