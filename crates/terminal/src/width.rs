//! How many cells a character takes. The window's table is generated from this one.

use unicode_width::UnicodeWidthChar;

/// Each code point counts alone, as for `wcwidth`. One of width 0 joins the cell before it.
/// `None` for what is never drawn.
pub fn width(character: char) -> Option<usize> {
    match character {
        // xterm.js drops the soft hyphen and the byte order mark unseen.
        '\u{ad}' | '\u{feff}' => None,
        _ => character.width().map(|width| width.min(2)),
    }
}
