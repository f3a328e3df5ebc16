//! A text file, and how it was saved.

use std::time::{Duration, Instant};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

const ENDINGS: [(&str, &str); 3] = [("\r\n", "CRLF"), ("\n", "LF"), ("\r", "CR")];
/// After it, some lines that have stayed are taken for new ones.
const DIFF_LIMIT: Duration = Duration::from_secs(1);

pub struct Text {
    /// With its own line endings, and no byte order mark.
    pub raw: String,
    encoding: &'static Encoding,
    has_mark: bool,
}

impl Text {
    /// `None` if it is not text. Whatever is decoded gives the same bytes when it is encoded again.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let attempt = |encoding: &'static Encoding, mark: usize| {
            let raw =
                encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..])?;
            let text = Self { raw: raw.into_owned(), encoding, has_mark: mark > 0 };
            (!text.raw.contains('\0') && text.encode(&text.raw).ok()? == bytes).then_some(text)
        };
        let guessed = || attempt(guess(bytes, true), 0);
        match Encoding::for_bom(bytes) {
            Some((encoding, mark)) => attempt(encoding, mark),
            None if bytes.contains(&0) => None,
            None => attempt(UTF_8, 0).or_else(guessed).or_else(|| attempt(WINDOWS_1252, 0)),
        }
    }

    pub fn empty() -> Self {
        Self { raw: String::new(), encoding: UTF_8, has_mark: false }
    }

    pub fn encoding(&self) -> String {
        let mark = if self.has_mark && self.encoding == UTF_8 { " with BOM" } else { "" };
        format!("{}{mark}", self.encoding.name())
    }

    /// With `\n` for every line ending.
    pub fn plain(&self) -> String {
        self.raw.replace("\r\n", "\n").replace('\r', "\n")
    }

    fn endings(&self) -> Vec<&str> {
        let bytes = self.raw.as_bytes();
        let ending_at = |at: usize| match (bytes[at], bytes.get(at + 1)) {
            (b'\r', Some(b'\n')) => None,
            (b'\n', _) if bytes[..at].ends_with(b"\r") => Some("\r\n"),
            _ => self.raw.get(at..=at),
        };
        memchr::memchr2_iter(b'\r', b'\n', bytes).filter_map(ending_at).collect()
    }

    pub fn line_ending(&self) -> &'static str {
        let endings = self.endings();
        let is_only = |(ending, _): &(&str, &str)| endings.iter().all(|it| it == ending);
        if endings.is_empty() {
            "LF"
        } else {
            ENDINGS.into_iter().find(is_only).map_or("mixed", |it| it.1)
        }
    }

    /// The bytes of this file with another plain text in it. A line that stays keeps its ending, and
    /// a new one gets the commonest. The error is a character that the encoding lacks.
    pub fn with(&self, plain: &str) -> Result<Vec<u8>, char> {
        let endings = self.endings();
        let uses = |ending: &&str| endings.iter().filter(|it| *it == ending).count();
        let usual = ["\r", "\r\n", "\n"].into_iter().max_by_key(uses).unwrap_or("\n");
        let before = self.plain();
        let [old, new] = [&*before, plain].map(|text| Vec::from_iter(text.split_inclusive('\n')));
        let steps = capture_diff_slices_deadline(
            Algorithm::Myers,
            &old,
            &new,
            Some(Instant::now() + DIFF_LIMIT),
        );
        let all = steps.iter().flat_map(|step| {
            let kept =
                endings.get(step.old_range().start..).filter(|_| step.tag() == DiffTag::Equal);
            let kept = kept.into_iter().flatten().copied();
            kept.chain(std::iter::repeat(usual)).take(step.new_range().len())
        });
        let mut raw = String::with_capacity(plain.len());
        for (line, ending) in plain.split_inclusive('\n').zip(all) {
            raw.extend(line.strip_suffix('\n').map_or([line, ""], |line| [line, ending]));
        }
        self.encode(&raw)
    }

    fn encode(&self, raw: &str) -> Result<Vec<u8>, char> {
        let text = if self.has_mark { format!("\u{feff}{raw}") } else { raw.to_owned() };
        match self.encoding {
            encoding if encoding == UTF_16LE => {
                Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect())
            }
            encoding if encoding == UTF_16BE => {
                Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect())
            }
            encoding => match encoding.encode(&text) {
                (bytes, _, false) => Ok(bytes.into_owned()),
                _ => Err(text.chars().find(|it| encoding.encode(&it.to_string()).2).unwrap_or('?')),
            },
        }
    }
}

/// Of a file that begins with these bytes. `None` if it is not text.
pub fn encoding_of_start(bytes: &[u8]) -> Option<&'static Encoding> {
    match (Encoding::for_bom(bytes), std::str::from_utf8(bytes)) {
        (Some((encoding, _)), _) => Some(encoding),
        _ if bytes.contains(&0) => None,
        // Unless it is only the last character that is cut.
        (_, Err(error)) if error.error_len().is_some() => Some(guess(bytes, false)),
        _ => Some(UTF_8),
    }
}

fn guess(bytes: &[u8], is_whole: bool) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, is_whole);
    detector.guess(None, Utf8Detection::Deny)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_changes_only_its_own_bytes() {
        let utf_16 =
            |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        for (before, after) in [
            (&b"caf\xe9 cr\xe8me\r\nold\r\n"[..], &b"caf\xe9 cr\xe8me\r\nnew\r\nline\r\n"[..]),
            (b"\xef\xbb\xbfa\rold", b"\xef\xbb\xbfa\rnew\rline"),
            (b"a\r\nb\nold\nc\r\nd\n", b"a\r\nb\nnew\nline\nc\r\nd\n"),
            (&utf_16("\u{feff}日本\r\nold\r\n"), &utf_16("\u{feff}日本\r\nnew\r\nline\r\n")),
        ] {
            let text = Text::decode(before).unwrap();
            assert_eq!(text.with(&text.plain()).unwrap(), before);
            assert_eq!(text.with(&text.plain().replace("old", "new\nline")).unwrap(), after);
        }
    }

    #[test]
    fn a_character_that_the_encoding_lacks_is_named() {
        assert_eq!(Text::decode(b"caf\xe9 cr\xe8me").unwrap().with("café 日"), Err('日'));
        assert!(Text::decode(b"a\0b").is_none());
    }
}
