//! What the user's keys suggest about the line that they are typing. Nothing typed is kept.

use std::collections::VecDeque;

/// Past this many characters, erasing them one by one is no longer followed.
const MAX_TRACKED: usize = 1024;
const ESCAPE: u8 = 0x1b;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Key {
    Character,
    LineFeed,
    Backspace,
    /// Enter, or a key that erases an unknown amount. Only the screen can say what is left.
    Clear,
    /// Such as an arrow, or a click.
    Other,
    /// The terminal's own doing, such as a change of focus, or a key's release.
    None,
}

#[derive(Default)]
pub struct Typing {
    /// For each character, the number of the journal's last entry when it was typed.
    characters: VecDeque<u64>,
    /// How many of them follow the last line feed, which a shell takes for Enter.
    on_last_line: usize,
    is_pasting: bool,
}

impl Typing {
    /// Returns whether the user pressed anything.
    pub fn note(&mut self, mut input: &[u8], entry: u64) -> bool {
        let mut has_pressed = false;
        while !input.is_empty() {
            let (key, length) = self.next_key(input);
            self.press(key, entry);
            has_pressed |= key != Key::None;
            input = &input[length..];
        }
        has_pressed
    }

    /// Whether text that was typed after this entry has been neither sent nor erased.
    pub fn has_text(&self, since: u64, is_multiline: bool) -> bool {
        (is_multiline || self.on_last_line > 0)
            && self.characters.back().is_some_and(|&entry| entry >= since)
    }

    pub fn forget(&mut self) {
        self.press(Key::Clear, 0);
    }

    fn press(&mut self, key: Key, entry: u64) {
        match key {
            Key::Character | Key::LineFeed => {
                if self.characters.len() == MAX_TRACKED {
                    self.characters.pop_front();
                }
                self.characters.push_back(entry);
                self.on_last_line = if key == Key::LineFeed { 0 } else { self.on_last_line + 1 };
            }
            Key::Backspace => {
                self.characters.pop_back();
                self.on_last_line = self.on_last_line.saturating_sub(1);
            }
            Key::Clear => (self.characters, self.on_last_line) = (VecDeque::new(), 0),
            Key::Other | Key::None => {}
        }
    }

    fn next_key(&mut self, input: &[u8]) -> (Key, usize) {
        match input {
            [ESCAPE, b'[', rest @ ..] => {
                let Some(end) = rest.iter().position(|byte| (0x40..=0x7e).contains(byte)) else {
                    return (Key::Other, input.len());
                };
                (self.sequence(str::from_utf8(&rest[..end]).unwrap_or(""), rest[end]), end + 3)
            }
            [0x80..=0xbf, ..] => (Key::None, 1),
            _ if self.is_pasting => (Key::Character, 1),
            [ESCAPE, b'O', _, ..] => (Key::Other, 3),
            [ESCAPE, b'\r', ..] => (Key::Character, 2),
            [ESCAPE, 0x7f, ..] => (Key::Clear, 2),
            [ESCAPE, 0x20..0x7f, ..] => (Key::Other, 2),
            _ => (plain_key(input.first().copied().unwrap_or(0).into()), 1),
        }
    }

    fn sequence(&mut self, parameters: &str, last: u8) -> Key {
        let mut fields = parameters.trim_start_matches('<').split(';');
        let mut numbers = || {
            let mut parts = fields.next().unwrap_or("").split(':').map(|part| part.parse().ok());
            [(); 2].map(|()| parts.next().flatten().unwrap_or(1_u32))
        };
        let ([code, _], [modifiers, event]) = (numbers(), numbers());
        match last {
            b'~' if code == 200 || code == 201 => {
                self.is_pasting = code == 200;
                Key::Other
            }
            b'I' | b'O' | b'm' => Key::None,
            // From 32 up, the mouse moved or its wheel turned.
            b'M' if code >= 32 => Key::None,
            _ if event == 3 => Key::None,
            b'u' => kitty_key(code, modifiers.saturating_sub(1)),
            _ => Key::Other,
        }
    }
}

fn plain_key(code: u32) -> Key {
    match code {
        0x0a => Key::LineFeed,
        0x08 | 0x7f => Key::Backspace,
        // Ctrl+C, Enter, Ctrl+U, Ctrl+W and Esc.
        0x03 | 0x0d | 0x15 | 0x17 | 0x1b => Key::Clear,
        ..0x20 => Key::Other,
        _ => Key::Character,
    }
}

fn kitty_key(code: u32, modifiers: u32) -> Key {
    const SHIFT_OR_ALT: u32 = 0b11;
    const CONTROL: u32 = 0b100;
    match code {
        0x0d if modifiers & SHIFT_OR_ALT != 0 => Key::Character,
        0x61..=0x7a if modifiers & CONTROL != 0 => plain_key(code & 0x1f),
        // Shift, Ctrl and the like, on their own.
        0xe000.. => Key::None,
        _ => plain_key(code),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_held_until_it_is_sent_or_erased() {
        for (keys, is_held) in [
            ("ab\x7f", true),
            ("é\x7f", false),
            ("ab\r", false),
            ("ab\x1b[13;2u", true),
            ("ab\x1b[99;5u", false),
            ("a\x1b[97;1:3u\x7f", false),
            ("\x1b[200~a\r\x1b[201~", true),
            ("\x1b[200~a\x1b[201~\r", false),
            ("\x1b[I\x1b[<35;3;4M\x1b[A\x1bOB", false),
        ] {
            let mut typing = Typing::default();
            typing.note(keys.as_bytes(), 5);
            assert_eq!(typing.has_text(5, true), is_held, "{keys:?}");
            assert!(!typing.has_text(6, true));
        }
    }

    #[test]
    fn a_line_feed_ends_a_shells_line_and_not_an_agents() {
        let mut typing = Typing::default();
        typing.note(b"ls\n", 0);
        assert!(typing.has_text(0, true) && !typing.has_text(0, false));
    }

    #[test]
    fn focus_and_movement_are_no_keys() {
        assert!(!Typing::default().note(b"\x1b[I\x1b[<35;3;4M\x1b[<64;1;1M\x1b[13;1:3u", 0));
        assert!(Typing::default().note(b"\x1b[<0;3;4M", 0));
    }
}
