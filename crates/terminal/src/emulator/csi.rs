//! Control sequences: the ones that start with `ESC [`.

use super::Emulator;
use crate::ansi::push_csi;
use crate::modes::Keyboard;
use crate::scan::Csi;
use crate::style::{Colour, Style};

impl Emulator {
    pub(super) fn csi(&mut self, csi: &Csi) {
        let (first, count) = (csi.value(0), csi.amount(0));
        match (csi.prefix, csi.intermediate, csi.action) {
            (0, 0, b'm') => self.select_style(csi),
            (0, 0, b'A'..=b'I' | b'Z' | b'`' | b'a' | b'd'..=b'f') => self.move_cursor(csi),
            (0 | b'?', 0, b'J') => self.erase_in_display(first),
            (0 | b'?', 0, b'K') => self.erase_in_line(first),
            (0, 0, b'@' | b'P' | b'X') => self.edit_characters(csi.action, count),
            (0, 0, b'L' | b'M') => self.edit_lines(csi.action, count),
            // With more values, `T` is a mouse request.
            (0, 0, b'S' | b'T') if csi.values().len() == 1 => self.scroll(csi.action, count),
            (0, 0, b'b') => self.repeat(count),
            (0, 0, b'g') if first == 0 => self.tabs.set(self.screen.page.col(), false),
            (0, 0, b'g') if first == 3 => self.tabs.clear(),
            (0 | b'?', 0, b'h' | b'l') => self.set_modes(csi),
            (0, 0, b'r') => self.set_margins(count - 1, csi.value(1).into()),
            (0, 0, b's') => self.save_cursor(),
            (0, 0, b't') if matches!((first, csi.value(1)), (22 | 23, 0 | 2)) => {
                self.stack_title(first == 22)
            }
            (0, 0, b'u') => self.restore_cursor(),
            (0, b' ', b'q') if first <= 6 => self.change_modes(|modes| modes.cursor_shape = first),
            (0, b'!', b'p') => self.soft_reset(),
            (b'>', 0, b'u') => self.change_keyboard(|keys| keys.push(first)),
            (b'<', 0, b'u') => self.change_keyboard(|keys| keys.pop(count)),
            (b'=', 0, b'u') => self.change_keyboard(|keys| keys.change(first, csi.value(1))),
            _ => self.answer_csi(csi),
        }
    }

    fn select_style(&mut self, csi: &Csi) {
        let (mut style, mut underline_colour) = (self.pen.style, self.pen.extras.underline_colour);
        style.apply(&mut underline_colour, csi);
        self.set_style(style, underline_colour);
    }

    pub(super) fn set_style(&mut self, style: Style, underline_colour: Colour) {
        if (style, underline_colour) != (self.pen.style, self.pen.extras.underline_colour) {
            (self.pen.style, self.pen.extras.underline_colour) = (style, underline_colour);
            self.pen.write_style(&mut self.effects.shown);
        }
    }

    fn move_cursor(&mut self, csi: &Csi) {
        let (count, col) = (csi.amount(0), self.screen.page.col());
        match csi.action {
            b'A' => self.move_up(count, col),
            b'B' | b'e' => self.move_down(count, col),
            b'C' | b'a' => self.move_to_col(col + count),
            b'D' => self.move_to_col(col.saturating_sub(count)),
            b'E' => self.move_down(count, 0),
            b'F' => self.move_up(count, 0),
            b'G' | b'`' => self.move_to_col(count - 1),
            b'I' => self.tab_forward(count),
            b'Z' => self.tab_backward(count),
            b'd' => self.address(count - 1, col),
            _ => self.address(count - 1, csi.amount(1) - 1),
        }
    }

    fn set_margins(&mut self, top: usize, bottom: usize) {
        let rows = self.screen.page.rows();
        let bottom = if bottom == 0 { rows } else { bottom.min(rows) };
        if top + 1 < bottom {
            self.margins = top..bottom;
            push_csi(&mut self.effects.shown, "", &[top + 1, bottom], "r");
            self.address(0, 0);
        }
    }

    fn change_keyboard(&mut self, change: impl FnOnce(&mut Keyboard)) {
        change(&mut self.screen.keyboard);
        self.screen.keyboard.write(&mut self.effects.shown);
    }
}
