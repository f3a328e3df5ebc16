//! Cuts a program's output into whole tokens, holding back one that is not complete yet.

pub const ESC: u8 = 0x1b;
const BEL: u8 = 0x07;
const CAN: u8 = 0x18;
const SUB: u8 = 0x1a;
const DEL: u8 = 0x7f;

/// The longest string sequence that is kept: enough for a clipboard write of 750 kB.
const MAX_STRING: usize = 1 << 20;
/// The longest control sequence. Real ones stay under 100 bytes.
const MAX_SEQUENCE: usize = 1024;
const MAX_PARAMETERS: usize = 32;

#[derive(Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// Printable ASCII.
    Ascii(&'a str),
    /// Any other character. Invalid UTF-8 arrives as U+FFFD.
    Char(char),
    Control(u8),
    /// What follows `ESC`.
    Escape(&'a [u8]),
    Csi(Csi),
    /// What stands between `ESC ]` and the terminator, and that terminator.
    Osc(&'a [u8], &'static str),
    /// What stands between `ESC P` and the terminator.
    Dcs(&'a [u8]),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Csi {
    /// One of `<=>?`, or 0.
    pub prefix: u8,
    /// The byte before the final one, such as `$`, or 0.
    pub intermediate: u8,
    pub action: u8,
    values: [u16; MAX_PARAMETERS],
    count: usize,
    /// Bit `n` is set when a colon stands before value `n`.
    colons: u32,
}

impl Csi {
    /// Never empty: an omitted value is 0.
    pub fn values(&self) -> &[u16] {
        &self.values[..self.count]
    }

    pub fn value(&self, index: usize) -> u16 {
        self.values[index]
    }

    /// A distance or position, for which 0 means 1.
    pub fn amount(&self, index: usize) -> usize {
        usize::from(self.values[index].max(1))
    }

    /// How many values after this one are attached to it by colons.
    pub fn attached_to(&self, index: usize) -> usize {
        (self.colons >> index >> 1).trailing_ones() as usize
    }

    fn parse(raw: &[u8]) -> Option<Self> {
        let (&action, mut body) = raw[2..].split_last()?;
        let mut csi = Self {
            prefix: 0,
            intermediate: 0,
            action,
            values: [0; MAX_PARAMETERS],
            count: 1,
            colons: 0,
        };
        if let [prefix @ b'<'..=b'?', rest @ ..] = body {
            (csi.prefix, body) = (*prefix, rest);
        }
        if let [rest @ .., intermediate @ b' '..=b'/'] = body {
            (csi.intermediate, body) = (*intermediate, rest);
        }
        for &byte in body {
            match byte {
                b'0'..=b'9' => {
                    let value = &mut csi.values[csi.count - 1];
                    *value = value.saturating_mul(10).saturating_add(u16::from(byte - b'0'));
                }
                b';' | b':' if csi.count < MAX_PARAMETERS => {
                    csi.colons |= u32::from(byte == b':') << csi.count;
                    csi.count += 1;
                }
                _ => return None,
            }
        }
        Some(csi)
    }
}

#[derive(Default)]
pub struct Scanner {
    /// The start of a token; at most [`MAX_STRING`] bytes.
    pending: Vec<u8>,
    /// Inside a string that has outgrown the limit, whose remainder is dropped.
    skipping: bool,
}

impl Scanner {
    pub fn scan(&mut self, mut bytes: &[u8], mut each: impl FnMut(Token)) {
        if self.skipping {
            let Some(end) = string_end(bytes, true) else { return };
            self.skipping = false;
            bytes = &bytes[end + usize::from(bytes[end] != ESC)..];
        }
        let mut pending = std::mem::take(&mut self.pending);
        if pending.is_empty() {
            pending.extend_from_slice(scan_whole_tokens(bytes, &mut each));
        } else {
            pending.extend_from_slice(bytes);
            let used = pending.len() - scan_whole_tokens(&pending, &mut each).len();
            pending.drain(..used);
        }
        self.skipping = pending.len() > MAX_STRING;
        if !self.skipping && !pending.is_empty() {
            self.pending = pending;
        }
    }
}

/// Returns the incomplete token at the end.
fn scan_whole_tokens<'a>(mut bytes: &'a [u8], each: &mut impl FnMut(Token)) -> &'a [u8] {
    while let Some(&first) = bytes.first() {
        let used = match first {
            b' '..=b'~' => Some(ascii(bytes, each)),
            ESC => sequence(bytes, each),
            0x80.. => character(bytes, each),
            control => {
                each(Token::Control(control));
                Some(1)
            }
        };
        let Some(used) = used else { break };
        bytes = &bytes[used..];
    }
    bytes
}

fn ascii(bytes: &[u8], each: &mut impl FnMut(Token)) -> usize {
    let length = bytes.iter().position(|byte| !matches!(byte, b' '..=b'~')).unwrap_or(bytes.len());
    if let Ok(text) = str::from_utf8(&bytes[..length]) {
        each(Token::Ascii(text));
    }
    length
}

fn character(bytes: &[u8], each: &mut impl FnMut(Token)) -> Option<usize> {
    let head = &bytes[..bytes.len().min(4)];
    let (character, used) = match head.utf8_chunks().next()?.valid().chars().next() {
        Some(character) => (character, character.len_utf8()),
        None => (char::REPLACEMENT_CHARACTER, str::from_utf8(head).err()?.error_len()?),
    };
    each(Token::Char(character));
    Some(used)
}

fn sequence(bytes: &[u8], each: &mut impl FnMut(Token)) -> Option<usize> {
    match *bytes.get(1)? {
        b'[' => control_sequence(bytes, 2, b'@', each),
        kind @ (b']' | b'P' | b'X' | b'^' | b'_') => string(bytes, kind, each),
        _ => control_sequence(bytes, 1, b'0', each),
    }
}

/// A sequence that runs from `start` to its first byte at or above `first_final`.
fn control_sequence(
    bytes: &[u8],
    start: usize,
    first_final: u8,
    each: &mut impl FnMut(Token),
) -> Option<usize> {
    let is_control = |byte: &u8| (*byte < b' ' && *byte != ESC) || *byte == DEL;
    let mut has_controls = false;
    for (index, &byte) in bytes.iter().enumerate().skip(start) {
        if index >= MAX_SEQUENCE || matches!(byte, ESC | CAN | SUB | 0x80..) {
            return Some(index);
        }
        has_controls |= is_control(&byte);
        if byte < first_final || byte == DEL {
            continue;
        }
        let raw = &bytes[..=index];
        if has_controls {
            // A control character inside a sequence acts at once, and the sequence goes on.
            let (controls, rest): (Vec<u8>, Vec<u8>) = raw.iter().copied().partition(is_control);
            controls.into_iter().for_each(|control| each(Token::Control(control)));
            deliver(&rest, start, each);
        } else {
            deliver(raw, start, each);
        }
        return Some(index + 1);
    }
    None
}

fn deliver(raw: &[u8], start: usize, each: &mut impl FnMut(Token)) {
    if start == 1 {
        each(Token::Escape(&raw[1..]));
    } else if let Some(csi) = Csi::parse(raw) {
        each(Token::Csi(csi));
    }
}

/// The `ESC \` that ends a string is left to be read as a sequence of its own, which does nothing.
fn string(bytes: &[u8], kind: u8, each: &mut impl FnMut(Token)) -> Option<usize> {
    let end = 2 + string_end(&bytes[2..], kind == b']')?;
    let body = &bytes[2..end];
    match (kind, bytes[end]) {
        (_, CAN | SUB) => {}
        _ if body.len() > MAX_STRING => {}
        (b']', BEL) => each(Token::Osc(body, "\x07")),
        (b']', _) => each(Token::Osc(body, "\x1b\\")),
        (b'P', _) => each(Token::Dcs(body)),
        _ => {}
    }
    Some(end + usize::from(bytes[end] != ESC))
}

fn string_end(bytes: &[u8], bell_ends_it: bool) -> Option<usize> {
    let cut = memchr::memchr3(ESC, CAN, SUB, bytes);
    let before = &bytes[..cut.unwrap_or(bytes.len())];
    bell_ends_it.then(|| memchr::memchr(BEL, before)).flatten().or(cut)
}
