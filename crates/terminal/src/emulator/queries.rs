//! Answers to a program's questions. They claim only what the window can draw.

use berth_protocol::RELEASE;

use super::Emulator;
use super::screens::{ALTERNATE, INSERT, NEWLINE, ORIGIN, SCHEME_REPORTS, SYNCHRONIZED};
use crate::ansi::push_csi;
use crate::scan::Csi;

impl Emulator {
    pub(super) fn answer_csi(&mut self, csi: &Csi) {
        let (rows, cols) = (self.size.rows.into(), self.size.cols.into());
        match (csi.prefix, csi.intermediate, csi.action, csi.value(0)) {
            (0, 0, b'c', 0) => self.answer_primary_attributes(),
            (b'>', 0, b'c', 0) => self.answer(">", &[0, 276, 0], "c"),
            (0, 0, b'n', 5) => self.answer("", &[0], "n"),
            (0, 0, b'n', 6) => self.answer_position(""),
            (b'?', 0, b'n', 6) => self.answer_position("?"),
            (b'?', 0, b'n', 996) => self.answer_scheme(),
            (0, b'$', b'p', mode) => self.answer_mode("", mode, self.standard_mode(mode)),
            (b'?', b'$', b'p', mode) => self.answer_mode("?", mode, self.private_mode(mode)),
            (b'>', 0, b'q', 0) => self.answer_string(&format!(">|Berth {RELEASE}")),
            (0, 0, b't', 18) => self.answer("", &[8, rows, cols], "t"),
            (b'?', 0, b'u', _) => self.answer("?", &[self.screen.keyboard.flags.into()], "u"),
            _ => {}
        }
    }

    /// A VT100 with attributes, as xterm.js calls itself: no sixel.
    pub(super) fn answer_primary_attributes(&mut self) {
        self.answer("?", &[1, 2], "c");
    }

    pub(super) fn answer_scheme(&mut self) {
        self.answer("?", &[997, if self.colours.is_dark() { 1 } else { 2 }], "n");
    }

    pub(super) fn answer_dcs(&mut self, body: &[u8]) {
        let answer = match body {
            b"$qm" => {
                let mut sequence = String::new();
                self.pen.write_style(&mut sequence);
                sequence.replace("\x1b[m", "\x1b[0m").replace("\x1b[", "1$r")
            }
            b"$qr" => format!("1$r{};{}r", self.margins.start + 1, self.margins.end),
            b"$q q" => format!("1$r{} q", self.modes.cursor_shape),
            [b'$', b'q', ..] => "0$r".to_owned(),
            // Capabilities come from the terminfo entry that `TERM` names.
            [b'+', b'q', ..] => "0+r".to_owned(),
            _ => return,
        };
        self.answer_string(&answer);
    }

    fn answer_position(&mut self, prefix: &str) {
        let top = if self.origin_mode { self.margins.start } else { 0 };
        let page = &self.screen.page;
        self.answer(prefix, &[page.row().saturating_sub(top) + 1, page.col() + 1], "R");
    }

    fn standard_mode(&self, mode: u16) -> Option<bool> {
        match mode {
            INSERT => Some(self.modes.insert),
            NEWLINE => Some(self.newline_mode),
            _ => None,
        }
    }

    fn private_mode(&self, mode: u16) -> Option<bool> {
        match mode {
            ORIGIN => Some(self.origin_mode),
            47 | 1047 | ALTERNATE => Some(self.covered.is_some()),
            SYNCHRONIZED => Some(self.synchronized),
            SCHEME_REPORTS => Some(self.reports_scheme),
            _ => self.modes.private(mode),
        }
    }

    fn answer_mode(&mut self, prefix: &str, mode: u16, state: Option<bool>) {
        let state = state.map_or(0, |on| if on { 1 } else { 2 });
        self.answer(prefix, &[mode.into(), state], "$y");
    }

    fn answer(&mut self, prefix: &str, numbers: &[usize], action: &str) {
        push_csi(&mut self.effects.replies, prefix, numbers, action);
    }

    fn answer_string(&mut self, body: &str) {
        self.effects.replies.extend(["\x1bP", body, "\x1b\\"]);
    }
}
