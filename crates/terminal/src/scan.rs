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
    Csi(&'a Csi),
    /// What stands between `ESC ]` and the terminator, and that terminator.
    Osc(&'a [u8], &'static str),
    /// What stands between `ESC P` and the terminator.
    Dcs(&'a [u8]),
}

#[derive(Debug, Default, PartialEq, Eq)]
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

    /// Reads one from the front of `raw`, and returns its length. `None` if it is cut short, is
    /// malformed, or has a control character in it.
    fn parse(&mut self, raw: &[u8]) -> Option<usize> {
        let mut index = 2;
        if let prefix @ b'<'..=b'?' = *raw.get(index)? {
            (self.prefix, index) = (prefix, index + 1);
        }
        let mut value = 0u32;
        loop {
            match *raw.get(index)? {
                digit @ b'0'..=b'9' => {
                    value = (value * 10 + u32::from(digit - b'0')).min(u16::MAX.into());
                }
                separator @ (b';' | b':') if self.count + 1 < MAX_PARAMETERS => {
                    self.push(std::mem::take(&mut value));
                    self.colons |= u32::from(separator == b':') << self.count;
                }
                _ => break,
            }
            index += 1;
        }
        self.push(value);
        if let intermediate @ b' '..=b'/' = raw[index] {
            (self.intermediate, index) = (intermediate, index + 1);
        }
        self.action = *raw.get(index).filter(|action| matches!(action, b'@'..=b'~'))?;
        Some(index + 1)
    }

    fn push(&mut self, value: u32) {
        self.values[self.count] = value as u16;
        self.count += 1;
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
    let length = printable_length(bytes);
    // SAFETY: these bytes are all ASCII.
    each(Token::Ascii(unsafe { str::from_utf8_unchecked(&bytes[..length]) }));
    length
}

/// Looks at eight bytes at a time.
fn printable_length(bytes: &[u8]) -> usize {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let (words, rest) = bytes.as_chunks();
    for (index, &word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(word);
        // The top bit is set in the first byte below a space or above a tilde, and in none before.
        let odd = (word.wrapping_sub(EACH * 0x20) | word.wrapping_add(EACH) | word) & (EACH * 0x80);
        if odd != 0 {
            return index * 8 + odd.trailing_zeros() as usize / 8;
        }
    }
    words.len() * 8 + rest.iter().take_while(|byte| matches!(byte, b' '..=b'~')).count()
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
        b'[' => csi(&bytes[..bytes.len().min(MAX_SEQUENCE)], each)
            .or_else(|| control_sequence(bytes, 2, b'@', each)),
        kind @ (b']' | b'P' | b'X' | b'^' | b'_') => string(bytes, kind, each),
        _ => control_sequence(bytes, 1, b'0', each),
    }
}

fn csi(bytes: &[u8], each: &mut impl FnMut(Token)) -> Option<usize> {
    let mut csi = Csi::default();
    csi.parse(bytes).inspect(|_| each(Token::Csi(&csi)))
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
    } else {
        csi(raw, each);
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
