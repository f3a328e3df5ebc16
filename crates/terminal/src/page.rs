//! One screenful of cells, held by `rio-vt`. The crate places, erases and reflows characters; it
//! keeps no scrollback and parses nothing.

use std::ops::Range;

use berth_protocol::Size;
use rio_vt::ansi::CursorShape;
use rio_vt::crosswords::grid::Dimensions;
use rio_vt::crosswords::pos::{Column, Line};
use rio_vt::crosswords::square::{Hyperlink, Square, Wide};
use rio_vt::crosswords::style::Style;
use rio_vt::crosswords::{Crosswords, CrosswordsSize};
use rio_vt::event::{VoidListener, WindowId};

use crate::history::{History, NEWLINE};
use crate::pen::{push_link, push_style};

pub struct Page {
    pub cells: Box<Crosswords<VoidListener>>,
}

impl Page {
    pub fn primary(size: Size) -> Self {
        let (shape, window) = (CursorShape::Block, WindowId::from(0));
        let mut cells =
            Box::new(Crosswords::new(dimensions(size), shape, VoidListener, window, 0, 0));
        // The window measures each code point alone, not each cluster.
        cells.set_grapheme_clustering(false);
        Self { cells }
    }

    /// A page that is cut, not reflowed, when its width changes.
    pub fn alternate(size: Size) -> Self {
        let mut page = Self::primary(size);
        page.cells.swap_alt();
        page
    }

    pub fn cols(&self) -> usize {
        self.cells.columns()
    }

    pub fn rows(&self) -> usize {
        self.cells.screen_lines()
    }

    pub fn row(&self) -> usize {
        self.cells.grid.cursor.pos.row.0 as usize
    }

    pub fn col(&self) -> usize {
        self.cells.grid.cursor.pos.col.0
    }

    /// The last column has been written, and the next character starts a new row.
    pub fn wrap_pending(&self) -> bool {
        self.cells.grid.cursor.should_wrap
    }

    pub fn place_cursor(&mut self, row: usize, col: usize) {
        let (row, col) = (row.min(self.rows() - 1), col.min(self.cols() - 1));
        let cursor = &mut self.cells.grid.cursor;
        (cursor.pos.row, cursor.pos.col, cursor.should_wrap) = (line(row), Column(col), false);
    }

    pub fn set_wraps(&mut self, row: usize, wraps: bool) {
        let last = Column(self.cols() - 1);
        self.cells.grid[line(row)][last].set_wrapline(wraps);
    }

    /// Fills the last column, which a wide character did not fit into.
    pub fn pad_before_wide(&mut self) {
        self.cells.write_at_cursor(' ');
        self.cells.grid.cursor_cell().set_wide(Wide::LeadingSpacer);
    }

    /// The column of the character that was written last, if the cursor stands behind one.
    pub fn previous_col(&self) -> Option<usize> {
        let col = if self.wrap_pending() { self.col() } else { self.col().checked_sub(1)? };
        Some(col.saturating_sub(usize::from(self.squares(line(self.row()))[col].is_spacer())))
    }

    /// How many combining marks the character in this column of the cursor's row has.
    pub fn marks_at(&self, col: usize) -> usize {
        self.marks(self.squares(line(self.row()))[col]).len()
    }

    pub fn erase_rows(&mut self, rows: Range<usize>) {
        if !rows.is_empty() {
            self.cells.grid.sync_template_style();
            self.cells.grid.reset_region(lines(rows));
        }
    }

    pub fn scroll_up(&mut self, rows: Range<usize>, count: usize) {
        self.cells.grid.sync_template_style();
        self.cells.grid.scroll_up(&lines(rows.clone()), count.min(rows.len()));
    }

    pub fn scroll_down(&mut self, rows: Range<usize>, count: usize) {
        self.cells.grid.sync_template_style();
        self.cells.grid.scroll_down(&lines(rows.clone()), count.min(rows.len()));
    }

    /// Rows that no longer fit go to `history`, if there is one.
    pub fn resize(&mut self, size: Size, history: Option<&mut History>) {
        let Some(history) = history else { return self.cells.resize(dimensions(size)) };
        // The crate's own history catches them, for the length of this call.
        let most_rows = self.rows() * (1 + self.cols() / usize::from(size.cols - 1));
        self.cells.grid.update_history(most_rows);
        self.cells.resize(dimensions(size));
        for row in self.cells.grid.topmost_line().0..0 {
            history.push(|out, continues| self.write_line(Line(row), continues, out));
        }
        self.cells.grid.update_history(0);
        self.cells.grid.truncate();
    }

    pub fn save_top_row(&self, history: &mut History) {
        history.push(|out, continues| self.write_line(Line(0), continues, out));
    }

    /// The number of rows down to the last one that holds anything.
    pub fn used_rows(&self) -> usize {
        let is_used = |row: &usize| self.squares(line(*row)).iter().any(|cell| cell.c() > ' ');
        (0..self.rows()).rfind(is_used).map_or(0, |row| row + 1)
    }

    /// Writes the first `count` rows, with no newline after the last.
    pub fn write_rows(&self, count: usize, mut continues: bool, out: &mut String) {
        for row in 0..count {
            if row > 0 && !continues {
                out.push_str(NEWLINE);
            }
            continues = self.write_line(line(row), continues, out);
        }
    }

    /// Writes the cursor's row from this column on.
    pub fn write_rest_of_row(&self, col: usize, out: &mut String) {
        self.write_cells(&self.squares(line(self.row()))[col..], out);
    }

    /// Starts and ends with the default pen. Returns whether the row wraps.
    fn write_line(&self, row: Line, continues: bool, out: &mut String) -> bool {
        let squares = self.squares(row);
        let Some(&last) = squares.last() else { return false };
        if last.wrapline() {
            self.write_cells(squares, out);
            return true;
        }
        let is_tail = |cell: &&Square| cell.raw() == last.raw() && is_erased(last);
        // Only a character makes a terminal wrap, so a continued row needs at least one.
        let used = squares.len() - squares.iter().rev().take_while(is_tail).count();
        let used = used.max(usize::from(continues));
        self.write_cells(&squares[..used], out);
        let tail = Style { bg: self.cells.grid.style_of(&last).bg, ..Style::default() };
        if used < squares.len() && tail != Style::default() {
            push_style(out, &tail);
            out.push_str("\x1b[K\x1b[0m");
        } else if used < squares.len() && continues {
            // Wrapping fills the new row with the background of its first character.
            out.push_str("\x1b[K");
        }
        false
    }

    fn write_cells(&self, squares: &[Square], out: &mut String) {
        let (mut style, mut link) = (Style::default(), None);
        let mut style_id = Square::default().style_id_checked();
        for &square in squares {
            if matches!(square.wide(), Wide::Spacer | Wide::LeadingSpacer) {
                continue;
            }
            if style_id.is_none() || square.style_id_checked() != style_id {
                style_id = square.style_id_checked();
                let wanted = self.cells.grid.style_of(&square);
                if wanted != style {
                    style = wanted;
                    push_style(out, &style);
                }
            }
            if self.link(square) != link {
                link = self.link(square);
                push_link(out, link);
            }
            out.push(if is_erased(square) { ' ' } else { square.c() });
            out.extend(self.marks(square));
        }
        if link.is_some() {
            push_link(out, None);
        }
        if style != Style::default() {
            out.push_str("\x1b[0m");
        }
    }

    fn squares(&self, row: Line) -> &[Square] {
        &self.cells.grid[row].inner
    }

    fn marks(&self, square: Square) -> &[char] {
        let extras = square.extras_id_checked().and_then(|id| self.cells.grid.extras_table.get(id));
        extras.map_or(&[], |extras| &extras.zerowidth)
    }

    fn link(&self, square: Square) -> Option<&Hyperlink> {
        self.cells.grid.extras_table.get(square.extras_id_checked()?)?.hyperlink.as_ref()
    }
}

fn is_erased(square: Square) -> bool {
    square.is_bg_only() || square.c() == '\0'
}

fn dimensions(size: Size) -> CrosswordsSize {
    CrosswordsSize::new(size.cols.into(), size.rows.into())
}

fn line(row: usize) -> Line {
    Line(row as i32)
}

fn lines(rows: Range<usize>) -> Range<Line> {
    line(rows.start)..line(rows.end)
}
