//! Colours and attributes: reading them from SGR sequences and writing them back.

use crate::ansi::push_number;
use crate::scan::Csi;

/// A kind above 24 bits of value. Zero is the terminal's own colour.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Colour(u32);

impl Colour {
    const BITS: u32 = 26;
    const NAMED: u32 = 1;
    const INDEXED: u32 = 2;
    const RGB: u32 = 3;

    fn new(kind: u32, [r, g, b]: [u16; 3]) -> Self {
        Self(u32::from_be_bytes([kind as u8, r as u8, g as u8, b as u8]))
    }

    fn named(index: u16) -> Self {
        Self::new(Self::NAMED, [0, 0, index])
    }

    /// `base` is 30 for text, 40 for the background and 50 for the underline.
    #[inline(always)]
    fn write(self, base: usize, out: &mut String) {
        let [kind, r, g, b] = self.0.to_be_bytes().map(usize::from);
        let mut push = |number| {
            out.push(';');
            push_number(out, number);
        };
        match kind as u32 {
            Self::NAMED => push(base + b + if b < 8 { 0 } else { 60 - 8 }),
            Self::INDEXED => [base + 8, 5, b].into_iter().for_each(push),
            Self::RGB => [base + 8, 2, r, g, b].into_iter().for_each(push),
            _ => {}
        }
    }
}

/// One word, so that runs of cells are filled and compared quickly. From the lowest bit: the
/// text's colour, the background, a bit for each of [`FLAGS`], and the kind of underline.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Style(u64);

const TEXT: u32 = 0;
const BACKGROUND: u32 = Colour::BITS;
const FIRST_FLAG: u32 = 2 * Colour::BITS;
const UNDERLINE: u32 = FIRST_FLAG + FLAGS.len() as u32;
/// The codes for bold, dim, italic, blink, inverse, hidden, strikeout and overline.
const FLAGS: [u16; 8] = [1, 2, 3, 5, 7, 8, 9, 53];

impl Style {
    /// What erasing leaves: the background alone.
    pub fn erased(self) -> Self {
        Self(u64::from(self.colour(BACKGROUND).0) << BACKGROUND)
    }

    fn field(self, shift: u32, bits: u32) -> u32 {
        (self.0 >> shift) as u32 & ((1 << bits) - 1)
    }

    fn set_field(&mut self, shift: u32, bits: u32, value: u32) {
        self.0 = self.0 & !(((1 << bits) - 1) << shift) | u64::from(value) << shift;
    }

    fn colour(self, shift: u32) -> Colour {
        Colour(self.field(shift, Colour::BITS))
    }

    fn set_colour(&mut self, shift: u32, colour: Colour) {
        self.set_field(shift, Colour::BITS, colour.0);
    }

    fn set_flag(&mut self, code: u16, on: bool) {
        if let Some(index) = FLAGS.iter().position(|&flag| flag == code) {
            self.set_field(FIRST_FLAG + index as u32, 1, on.into());
        }
    }

    /// As `SGR 4:n` numbers them.
    fn set_underline(&mut self, kind: u16) {
        self.set_field(UNDERLINE, 3, if kind <= 5 { kind.into() } else { 1 });
    }

    pub fn apply(&mut self, underline_colour: &mut Colour, csi: &Csi) {
        let values = csi.values();
        let mut index = 0;
        while let Some(&code) = values.get(index) {
            let (rest, mut used) = (&values[index + 1..], csi.attached_to(index));
            match code {
                0 => (*self, *underline_colour) = Default::default(),
                4 if used > 0 => self.set_underline(rest[0]),
                38 | 48 | 58 => {
                    let colour;
                    (colour, used) = extended_colour(rest, used);
                    match (code, colour) {
                        (_, None) => {}
                        (38, Some(colour)) => self.set_colour(TEXT, colour),
                        (48, Some(colour)) => self.set_colour(BACKGROUND, colour),
                        (_, Some(colour)) => *underline_colour = colour,
                    }
                }
                59 => *underline_colour = Colour::default(),
                _ => self.apply_code(code),
            }
            index += 1 + used;
        }
    }

    fn apply_code(&mut self, code: u16) {
        match code {
            4 => self.set_underline(1),
            21 => self.set_underline(2),
            24 => self.set_underline(0),
            22 => [1, 2].into_iter().for_each(|flag| self.set_flag(flag, false)),
            23 | 25 | 27..=29 => self.set_flag(code - 20, false),
            55 => self.set_flag(53, false),
            30..=37 => self.set_colour(TEXT, Colour::named(code - 30)),
            39 => self.set_colour(TEXT, Colour::default()),
            40..=47 => self.set_colour(BACKGROUND, Colour::named(code - 40)),
            49 => self.set_colour(BACKGROUND, Colour::default()),
            90..=97 => self.set_colour(TEXT, Colour::named(code - 90 + 8)),
            100..=107 => self.set_colour(BACKGROUND, Colour::named(code - 100 + 8)),
            _ => self.set_flag(code, true),
        }
    }

    /// Writes the sequence that gives exactly this style, whatever came before.
    pub fn write(self, underline_colour: Colour, out: &mut String) {
        if (self, underline_colour) == Default::default() {
            return out.push_str("\x1b[m");
        }
        out.push_str("\x1b[0");
        let mut flags = self.field(FIRST_FLAG, FLAGS.len() as u32);
        while flags != 0 {
            out.push(';');
            push_number(out, FLAGS[flags.trailing_zeros() as usize].into());
            flags &= flags - 1;
        }
        match self.field(UNDERLINE, 3) {
            0 => {}
            1 => out.push_str(";4"),
            kind => {
                out.push_str(";4:");
                push_number(out, kind as usize);
            }
        }
        self.colour(TEXT).write(30, out);
        self.colour(BACKGROUND).write(40, out);
        underline_colour.write(50, out);
        out.push('m');
    }
}

/// The colour after 38, 48 or 58, and how many values it took.
fn extended_colour(values: &[u16], attached: usize) -> (Option<Colour>, usize) {
    let rgb = |r, g, b| Some(Colour::new(Colour::RGB, [r, g, b]));
    let (colour, used) = match *if attached > 0 { &values[..attached] } else { values } {
        [5, index, ..] => (Some(Colour::new(Colour::INDEXED, [0, 0, index])), 2),
        // With colons, a colour space may stand first.
        [2, _, r, g, b, ..] if attached > 0 => (rgb(r, g, b), 5),
        [2, r, g, b, ..] => (rgb(r, g, b), 4),
        _ => (None, values.len()),
    };
    (colour, if attached > 0 { attached } else { used })
}
