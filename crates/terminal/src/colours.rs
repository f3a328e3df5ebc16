//! The window's palette, and the entries that a program has changed.

use std::collections::BTreeMap;

use berth_protocol::Palette;

use crate::ansi::push_osc;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Indexed(u8),
    Foreground,
    Background,
    Cursor,
}

impl Slot {
    /// The slot that OSC 10, 11 or 12 stands for.
    pub fn dynamic(code: usize) -> Option<Self> {
        [Self::Foreground, Self::Background, Self::Cursor].get(code.checked_sub(10)?).copied()
    }

    /// The OSC number that sets it, and the index that follows if it has one.
    fn address(self) -> (usize, Option<u8>) {
        match self {
            Self::Indexed(index) => (4, Some(index)),
            Self::Foreground => (10, None),
            Self::Background => (11, None),
            Self::Cursor => (12, None),
        }
    }
}

pub struct Colours {
    pub palette: Palette,
    /// At most one entry for each of the 259 slots.
    changed: BTreeMap<Slot, u32>,
}

impl Colours {
    pub fn new(palette: Palette) -> Self {
        Self { palette, changed: BTreeMap::new() }
    }

    /// Ignores a colour in a form that the window cannot read either.
    pub fn set(&mut self, slot: Slot, specification: &str, out: &mut String) {
        if let Some(colour) = parse(specification) {
            self.changed.insert(slot, colour);
            self.write(slot, "\x1b\\", out);
        }
    }

    pub fn reset(&mut self, wanted: impl Fn(Slot) -> bool, out: &mut String) {
        for (slot, _) in self.changed.extract_if(.., |slot, _| wanted(*slot)) {
            let (code, index) = slot.address();
            push_osc(out, code + 100, &index.map(|index| index.to_string()).unwrap_or_default());
        }
    }

    /// One sequence serves both to set a colour and to report it.
    pub fn write(&self, slot: Slot, terminator: &str, out: &mut String) {
        let [_, r, g, b] = self.get(slot).to_be_bytes().map(|part| u16::from(part) * 0x101);
        let (code, index) = slot.address();
        let index = index.map(|index| format!("{index};")).unwrap_or_default();
        out.push_str(&format!("\x1b]{code};{index}rgb:{r:04x}/{g:04x}/{b:04x}{terminator}"));
    }

    pub fn write_changed(&self, out: &mut String) {
        self.changed.keys().for_each(|&slot| self.write(slot, "\x1b\\", out));
    }

    pub fn is_dark(&self) -> bool {
        let brightness = |slot| self.get(slot).to_be_bytes().map(u32::from).iter().sum::<u32>();
        brightness(Slot::Background) < brightness(Slot::Foreground)
    }

    fn get(&self, slot: Slot) -> u32 {
        let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
        self.changed.get(&slot).copied().unwrap_or_else(|| match slot {
            Slot::Foreground => self.palette.foreground,
            Slot::Background => self.palette.background,
            Slot::Cursor => self.palette.cursor,
            Slot::Indexed(index @ 0..16) => self.palette.ansi[usize::from(index)],
            Slot::Indexed(index @ 16..232) => {
                let cube = index - 16;
                u32::from_be_bytes([0, level(cube / 36), level(cube / 6 % 6), level(cube % 6)])
            }
            Slot::Indexed(grey) => 0x010101 * u32::from(8 + 10 * (grey - 232)),
        })
    }
}

/// Reads `#rrggbb`, and `rgb:r/g/b` with one to four digits in each part.
fn parse(specification: &str) -> Option<u32> {
    if let Some(digits) = specification.strip_prefix('#').filter(|digits| digits.len() == 6) {
        return u32::from_str_radix(digits, 16).ok();
    }
    let parts: Vec<&str> = specification.strip_prefix("rgb:")?.split('/').collect();
    <[&str; 3]>::try_from(parts).ok()?.into_iter().try_fold(0, |colour, digits| {
        let value = u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() <= 4)?;
        Some(colour << 8 | (value * 255 / ((1 << (4 * digits.len())) - 1)))
    })
}
