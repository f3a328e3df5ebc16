//! Git's paths are bytes, and the API's are text. Each can be had back from the other.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// A byte that is not UTF-8 stands as this character, from a private use area, plus that byte.
const ESCAPE: u32 = 0xF700;
/// How many paths a message names.
const EXAMPLES: usize = 5;

fn escaped_byte(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(ESCAPE)?).ok().filter(|byte| !byte.is_ascii())
}

pub fn to_text(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| char::from_u32(ESCAPE + u32::from(byte));
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match escaped_byte(character) {
                Some(_) => text.extend(character.to_string().as_bytes().iter().filter_map(escape)),
                None => text.push(character),
            }
        }
        text.extend(chunk.invalid().iter().filter_map(escape));
    }
    text
}

pub fn to_bytes(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match escaped_byte(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes
}

pub(crate) fn native(bytes: &[u8]) -> OsString {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec(bytes.to_vec());
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

pub fn to_native(text: &str) -> PathBuf {
    native(&to_bytes(text)).into()
}

/// The path from `top`, as git writes it.
pub(crate) fn below(top: &Path, path: &Path) -> Vec<u8> {
    let parts = path.strip_prefix(top).unwrap_or(path).iter();
    parts.map(|part| part.as_encoded_bytes()).collect::<Vec<_>>().join(&b'/')
}

pub fn text_below(top: &Path, path: &Path) -> String {
    to_text(&below(top, path))
}

/// Whether a link, or anything else that is no folder, stands on the way from `top` to `path`.
pub(crate) fn blocked_at<'a>(top: &Path, path: &'a Path) -> Option<&'a Path> {
    let mut above = path.ancestors().skip(1).take_while(|above| *above != top);
    above.find(|above| above.symlink_metadata().is_ok_and(|found| !found.is_dir()))
}

/// For a message.
pub fn some_of(paths: &[String]) -> String {
    let named: Vec<_> = paths.iter().take(EXAMPLES).map(|path| spelt(path)).collect();
    match paths.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

/// For a sentence, in which a line break or a stray byte would name no file.
pub fn spelt(path: &str) -> String {
    let spell = |character: char| match escaped_byte(character) {
        Some(byte) => byte.escape_ascii().to_string(),
        None if character.is_control() => character.escape_default().to_string(),
        None => character.to_string(),
    };
    path.chars().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_come_back_and_ordinary_text_is_unchanged() {
        for bytes in [&b"caf\xe9\n-x"[..], "\u{f7e9}\u{f741}".as_bytes(), b"\xff\xc3", b"\xef\x9f"]
        {
            assert_eq!(to_bytes(&to_text(bytes)), bytes);
        }
        assert_ne!(to_text(b"\xe9"), to_text("\u{f7e9}".as_bytes()));
        assert_eq!(to_text("größe/日本語".as_bytes()), "größe/日本語");
    }

    #[test]
    fn a_sentence_spells_out_what_cannot_be_read() {
        let odd = [&b"caf\xe9"[..], b"a\nb", "größe".as_bytes(), b"4", b"5", b"6"].map(to_text);
        assert_eq!(some_of(&odd), r"caf\xe9, a\nb, größe, 4, 5 and 1 more");
    }
}
