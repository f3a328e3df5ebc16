//! The modes that a viewer must share with the model, most of them about input.

use crate::ansi::push_csi;

/// Private modes that are simply on or off, each with its initial state.
const SWITCHES: [(u16, bool); 6] = [
    (1, false),
    (AUTOWRAP, true),
    (12, false),
    (25, true),
    (1004, false),
    (BRACKETED_PASTE, false),
];
pub const AUTOWRAP: u16 = 7;
/// Shells switch it on while a line is being edited.
pub const BRACKETED_PASTE: u16 = 2004;
const KEYPAD: u16 = 66;
/// At most one of each of these is on.
const MOUSE_EVENTS: [u16; 4] = [9, 1000, 1002, 1003];
const MOUSE_ENCODINGS: [u16; 2] = [1006, 1016];
/// As deep as the window's own stack.
const KEYBOARD_STACK: usize = 16;

#[derive(Clone, PartialEq, Eq)]
pub struct Modes {
    switches: [bool; SWITCHES.len()],
    mouse_events: Option<u16>,
    mouse_encoding: Option<u16>,
    pub keypad: bool,
    pub insert: bool,
    /// As `DECSCUSR` numbers it; 0 is the viewer's own.
    pub cursor_shape: u16,
}

impl Default for Modes {
    fn default() -> Self {
        Self {
            switches: SWITCHES.map(|(_, on)| on),
            mouse_events: None,
            mouse_encoding: None,
            keypad: false,
            insert: false,
            cursor_shape: 0,
        }
    }
}

impl Modes {
    /// `None` for a private mode that is not one of these.
    pub fn private(&self, mode: u16) -> Option<bool> {
        match mode {
            KEYPAD => Some(self.keypad),
            _ if MOUSE_EVENTS.contains(&mode) => Some(self.mouse_events == Some(mode)),
            _ if MOUSE_ENCODINGS.contains(&mode) => Some(self.mouse_encoding == Some(mode)),
            _ => switch_index(mode).map(|index| self.switches[index]),
        }
    }

    pub fn set_private(&mut self, mode: u16, on: bool) {
        match (mode, switch_index(mode)) {
            (_, Some(index)) => self.switches[index] = on,
            (KEYPAD, _) => self.keypad = on,
            _ if MOUSE_EVENTS.contains(&mode) => self.mouse_events = on.then_some(mode),
            _ if MOUSE_ENCODINGS.contains(&mode) => self.mouse_encoding = on.then_some(mode),
            _ => {}
        }
    }

    /// A soft reset leaves the mouse as it is.
    pub fn soft_reset(&mut self) {
        let Self { mouse_events, mouse_encoding, .. } = *self;
        *self = Self { mouse_events, mouse_encoding, ..Self::default() };
    }

    /// Writes what takes a viewer from `old` to these modes.
    pub fn write_changes(&self, old: &Self, out: &mut String) {
        for (index, (mode, _)) in SWITCHES.into_iter().enumerate() {
            if self.switches[index] != old.switches[index] {
                push_private_mode(out, mode, self.switches[index]);
            }
        }
        let mouse =
            [(old.mouse_events, self.mouse_events), (old.mouse_encoding, self.mouse_encoding)];
        for (old, new) in mouse.into_iter().filter(|(old, new)| old != new) {
            old.into_iter().for_each(|mode| push_private_mode(out, mode, false));
            new.into_iter().for_each(|mode| push_private_mode(out, mode, true));
        }
        if self.keypad != old.keypad {
            out.push_str(if self.keypad { "\x1b=" } else { "\x1b>" });
        }
        if self.insert != old.insert {
            out.push_str(if self.insert { "\x1b[4h" } else { "\x1b[4l" });
        }
        if self.cursor_shape != old.cursor_shape {
            push_csi(out, "", &[self.cursor_shape.into()], " q");
        }
    }
}

fn switch_index(mode: u16) -> Option<usize> {
    SWITCHES.iter().position(|&(switch, _)| switch == mode)
}

pub fn push_private_mode(out: &mut String, mode: u16, on: bool) {
    push_csi(out, "?", &[mode.into()], if on { "h" } else { "l" });
}

/// The flags of the kitty keyboard protocol, which each screen keeps for itself.
#[derive(Default)]
pub struct Keyboard {
    pub flags: u16,
    stack: Vec<u16>,
}

impl Keyboard {
    const KNOWN_FLAGS: u16 = 0b11111;

    pub fn push(&mut self, flags: u16) {
        if self.stack.len() == KEYBOARD_STACK {
            self.stack.remove(0);
        }
        self.stack.push(self.flags);
        self.flags = flags & Self::KNOWN_FLAGS;
    }

    pub fn pop(&mut self, count: usize) {
        let kept = self.stack.len().checked_sub(count);
        self.flags = kept.and_then(|kept| self.stack.get(kept).copied()).unwrap_or(0);
        self.stack.truncate(kept.unwrap_or(0));
    }

    pub fn change(&mut self, flags: u16, how: u16) {
        self.flags = Self::KNOWN_FLAGS
            & match how {
                2 => self.flags | flags,
                3 => self.flags & !flags,
                _ => flags,
            };
    }

    /// Viewers are told the flags alone, and keep no stack.
    pub fn write(&self, out: &mut String) {
        push_csi(out, "=", &[self.flags.into(), 1], "u");
    }
}
