//! The model written out as the sequences that rebuild it.

use super::{Emulator, Screen};
use crate::ansi::push_csi;
use crate::lines::{LineWriter, NEWLINE};
use crate::modes::Modes;
use crate::page::Page;
use crate::saved::Change;

impl Emulator {
    pub fn snapshot(&self, scrollback: bool) -> String {
        let mut out = String::new();
        let mut writer = self.write_history(scrollback, &mut out);
        if let Some(primary) = &self.covered {
            write_screen(primary, std::mem::take(&mut writer), &mut out);
            // A viewer that leaves on its own then finds its cursor below the text.
            push_csi(&mut out, "", &[primary.page.row() + 1, primary.page.col() + 1], "H");
            out.push_str("\x1b[?1049h\x1b[H");
        }
        write_screen(&self.screen, writer, &mut out);
        self.modes.write_changes(&Modes::default(), &mut out);
        self.write_cursor_state(&mut out);
        self.colours.write_changed(&mut out);
        if !self.title.is_empty() {
            self.write_title(&mut out);
        }
        out
    }

    /// Text and colours alone. What the alternate screen covers counts as scrollback.
    pub fn picture(&self, scrollback: bool) -> String {
        let mut out = String::new();
        if scrollback {
            self.history.write_from(0, &mut out);
            self.write_below_history(&mut out);
        } else {
            write_rows(
                &self.screen.page,
                self.screen.page.used_rows(),
                LineWriter::default(),
                &mut out,
            );
        }
        out
    }

    pub fn take_change(&mut self, whole: bool) -> Change {
        let (start, end) = (self.history.start, self.history.end());
        let unchanged_until = std::mem::replace(&mut self.history.unchanged_until, end);
        let (from, mut text) =
            (if whole { start } else { unchanged_until.max(start) }, String::new());
        self.history.write_from(from, &mut text);
        self.write_below_history(&mut text);
        Change { size: self.size, start, from, end, text }
    }

    fn write_below_history(&self, out: &mut String) {
        let mut writer = self.history.writer.clone();
        let mut has_above = writer.has_started();
        if let Some(Screen { page, .. }) = &self.covered {
            write_rows(page, page.used_rows(), std::mem::take(&mut writer), out);
            has_above |= page.used_rows() > 0;
            out.push_str(if has_above { NEWLINE } else { "" });
        }
        // Below scrollback the screen needs all its rows, to push that scrollback off.
        let page = &self.screen.page;
        write_rows(page, if has_above { page.rows() } else { page.used_rows() }, writer, out);
    }

    /// Returns the writer for the rows that follow.
    fn write_history(&self, scrollback: bool, out: &mut String) -> LineWriter {
        if !scrollback {
            return LineWriter::default();
        }
        self.history.write_from(0, out);
        self.history.writer.clone()
    }

    /// Writes the margins, the pen and the cursor's place.
    pub(super) fn write_cursor_state(&self, out: &mut String) {
        if self.margins.len() == self.screen.page.rows() {
            out.push_str("\x1b[r");
        } else {
            push_csi(out, "", &[self.margins.start + 1, self.margins.end], "r");
        }
        self.pen.write_style(out);
        self.pen.write_link(out);
        self.write_cursor(out);
    }

    pub(super) fn write_cursor(&self, out: &mut String) {
        let page = &self.screen.page;
        push_csi(out, "", &[page.row() + 1, page.col() + 1], "H");
        if page.wrap_pending() {
            self.write_previous_cell(out);
        }
    }
}

fn write_screen(Screen { page, keyboard, .. }: &Screen, writer: LineWriter, out: &mut String) {
    if page.lines[0].continues && !writer.has_started() && page.rows() > 1 {
        // With no row above to wrap from: wrap into the second row, and delete the first.
        push_csi(out, "", &[page.cols()], "G  \x1b[H\x1b[M");
    }
    write_rows(page, page.rows(), writer, out);
    if keyboard.flags != 0 {
        keyboard.write(out);
    }
}

/// Writes the first `count` rows, with no newline after the last.
fn write_rows(page: &Page, count: usize, mut writer: LineWriter, out: &mut String) {
    page.lines.range(..count).for_each(|row| writer.write(row, page.cols(), out));
    writer.finish(out);
}
