//! Modes, the two screens, and resetting.

use std::mem;

use super::{Emulator, Screen};
use crate::modes::{AUTOWRAP, Keyboard, Modes, push_private_mode};
use crate::page::Page;
use crate::pen::Pen;
use crate::scan::Csi;

pub const INSERT: u16 = 4;
pub const NEWLINE: u16 = 20;
pub const ORIGIN: u16 = 6;
pub const SYNCHRONIZED: u16 = 2026;
/// The program is told when the theme changes.
pub const SCHEME_REPORTS: u16 = 2031;
/// The alternate screen, with the cursor saved and restored around it.
pub const ALTERNATE: u16 = 1049;

impl Emulator {
    pub(super) fn set_modes(&mut self, csi: &Csi) {
        let on = csi.action == b'h';
        for &mode in csi.values() {
            match (csi.prefix, mode) {
                (0, INSERT) => self.change_modes(|modes| modes.insert = on),
                (0, NEWLINE) => self.newline_mode = on,
                (0, _) => {}
                _ => self.set_private_mode(mode, on),
            }
        }
    }

    fn set_private_mode(&mut self, mode: u16, on: bool) {
        match (mode, on) {
            (ORIGIN, _) => {
                self.origin_mode = on;
                self.address(0, 0);
            }
            (47 | 1047, true) => self.enter_alternate_screen(),
            (47 | 1047, false) => self.leave_alternate_screen(),
            (1048, true) => self.save_cursor(),
            (1048, false) => self.restore_cursor(),
            (ALTERNATE, true) => {
                self.save_cursor();
                self.enter_alternate_screen();
            }
            (ALTERNATE, false) => {
                self.leave_alternate_screen();
                self.restore_cursor();
            }
            (SYNCHRONIZED, _) => {
                self.synchronized = on;
                push_private_mode(&mut self.effects.shown, mode, on);
            }
            (SCHEME_REPORTS, _) => self.reports_scheme = on,
            _ => self.change_modes(|modes| modes.set_private(mode, on)),
        }
    }

    pub(super) fn change_modes(&mut self, change: impl FnOnce(&mut Modes)) {
        let old = self.modes.clone();
        change(&mut self.modes);
        self.modes.write_changes(&old, &mut self.effects.shown);
    }

    fn enter_alternate_screen(&mut self) {
        if self.covered.is_none() {
            // Terminals differ in which background the new screen gets, so leave them no choice.
            self.show("\x1b[0m\x1b[?1049h");
            self.covered = Some(self.switch_to(Page::new(self.size).into()));
        }
    }

    fn leave_alternate_screen(&mut self) {
        if let Some(primary) = self.covered.take() {
            Keyboard::default().write(&mut self.effects.shown);
            self.show("\x1b[?1049l");
            // xterm.js has just restored this too, to what it was when that viewer entered.
            let autowrap = self.autowrap();
            push_private_mode(&mut self.effects.shown, AUTOWRAP, autowrap);
            self.switch_to(primary);
        }
    }

    /// Carries the cursor, pen and margins over, and returns the screen that was showing.
    fn switch_to(&mut self, screen: Screen) -> Screen {
        let old = mem::replace(&mut self.screen, screen);
        self.screen.page.place_cursor(old.page.row(), old.page.col());
        self.screen.keyboard.write(&mut self.effects.shown);
        self.restate(Self::write_cursor_state);
        old
    }

    pub(super) fn soft_reset(&mut self) {
        self.change_modes(Modes::soft_reset);
        self.margins = 0..self.size.rows.into();
        (self.pen, self.origin_mode) = (Pen::default(), false);
        (self.charsets, self.screen.saved_cursor) = Default::default();
        let page = &mut self.screen.page;
        page.place_cursor(page.row(), page.col());
        self.restate(Self::write_cursor_state);
    }

    pub fn release_modes(&mut self) {
        self.change_modes(|modes| *modes = Modes::default());
        if mem::take(&mut self.screen.keyboard).flags != 0 {
            self.screen.keyboard.write(&mut self.effects.shown);
        }
        if self.synchronized {
            self.set_private_mode(SYNCHRONIZED, false);
        }
    }

    pub(super) fn full_reset(&mut self) {
        // Not every terminal forgets these in a reset.
        self.release_modes();
        self.colours.reset(|_| true, &mut self.effects.shown);
        self.show("\x1bc");
        self.start_afresh();
        self.history.clear();
    }

    /// Starts again with a blank screen after a panic, keeping what does not depend on the cells.
    pub fn recover(&mut self) {
        (self.modes, self.screen.keyboard) = self.start_afresh();
        self.effects.diverged = true;
    }

    /// Keeps the title and the scrollback, and returns the modes that it had.
    fn start_afresh(&mut self) -> (Modes, Keyboard) {
        let old = mem::replace(self, Self::new(self.size, self.colours.palette));
        (self.effects, self.title, self.history) = (old.effects, old.title, old.history);
        (old.modes, old.screen.keyboard)
    }
}
