//! The model written out as the sequences that rebuild it.

use super::{Emulator, Screen};
use crate::ansi::{push_csi, push_osc};
use crate::history::NEWLINE;
use crate::modes::Modes;
use crate::pen::{push_link, push_style};

impl Emulator {
    pub fn snapshot(&self, scrollback: bool) -> String {
        let mut out = String::new();
        let continues = scrollback && self.write_history(&mut out);
        if let Some(primary) = &self.covered {
            write_screen(primary, continues, &mut out);
            // A viewer that leaves on its own then finds its cursor below the text.
            push_csi(&mut out, "", &[primary.page.row() + 1, primary.page.col() + 1], "H");
            out.push_str("\x1b[?1049h\x1b[H");
        }
        write_screen(&self.screen, continues && self.covered.is_none(), &mut out);
        self.write_cursor_state(&mut out);
        self.modes.write_changes(&Modes::default(), &mut out);
        self.colours.write_changed(&mut out);
        if !self.title.is_empty() {
            push_osc(&mut out, 2, &self.title);
        }
        out
    }

    /// Text and colours alone. What the alternate screen covers counts as scrollback.
    pub fn picture(&self, scrollback: bool) -> String {
        let mut out = String::new();
        let mut continues = scrollback && self.write_history(&mut out);
        if let Some(primary) = self.covered.as_ref().filter(|_| scrollback) {
            primary.page.write_rows(primary.page.used_rows(), continues, &mut out);
            if !out.is_empty() && !out.ends_with(NEWLINE) {
                out.push_str(NEWLINE);
            }
            continues = false;
        }
        let page = &self.screen.page;
        // Below scrollback the screen needs all its rows, to push that scrollback off.
        let rows = if out.is_empty() { page.used_rows() } else { page.rows() };
        page.write_rows(rows, continues, &mut out);
        out
    }

    /// Returns whether the screen's first row continues it.
    fn write_history(&self, out: &mut String) -> bool {
        self.history.write(out);
        self.history.ends_wrapped()
    }

    /// Writes the margins, the cursor's place and the pen.
    pub(super) fn write_cursor_state(&self, out: &mut String) {
        let page = &self.screen.page;
        if self.margins.len() == page.rows() {
            out.push_str("\x1b[r");
        } else {
            push_csi(out, "", &[self.margins.start + 1, self.margins.end], "r");
        }
        // No sequence asks for a pending wrap; writing the last character again leaves one.
        let rewritten = page.previous_col().filter(|_| page.wrap_pending());
        push_csi(out, "", &[page.row() + 1, rewritten.unwrap_or(page.col()) + 1], "H");
        if let Some(col) = rewritten {
            page.write_rest_of_row(col, out);
        }
        push_style(out, &self.style);
        push_link(out, self.link.as_ref());
    }
}

fn write_screen(screen: &Screen, continues: bool, out: &mut String) {
    screen.page.write_rows(screen.page.rows(), continues, out);
    if screen.keyboard.flags != 0 {
        screen.keyboard.write(out);
    }
}
