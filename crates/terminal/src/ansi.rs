//! Writing control sequences, and taking them out again.

use crate::scan::{Scanner, Token};

#[inline]
pub fn push_number(out: &mut String, number: usize) {
    let digit = |place: usize| char::from(b'0' + (number / place % 10) as u8);
    match number {
        0..10 => {}
        10..100 => out.push(digit(10)),
        100..1000 => out.extend([digit(100), digit(10)]),
        _ => return out.push_str(&number.to_string()),
    }
    out.push(digit(1));
}

/// Writes `ESC [`, the prefix, the numbers and the action.
pub fn push_csi(out: &mut String, prefix: &str, numbers: &[usize], action: &str) {
    out.push_str("\x1b[");
    out.push_str(prefix);
    for (index, &number) in numbers.iter().enumerate() {
        if index > 0 {
            out.push(';');
        }
        push_number(out, number);
    }
    out.push_str(action);
}

/// The text must hold no control character.
pub fn push_osc(out: &mut String, code: usize, text: &str) {
    out.push_str("\x1b]");
    push_number(out, code);
    out.extend([if text.is_empty() { "" } else { ";" }, text, "\x1b\\"]);
}

/// The text of rows that this crate has encoded, without blanks at the ends of lines.
pub fn plain_text(rows: &str) -> String {
    let mut text = String::with_capacity(rows.len());
    Scanner::default().scan(rows.as_bytes(), |token| match token {
        Token::Ascii(ascii) => text.push_str(ascii),
        Token::Char(character) => text.push(character),
        Token::Control(b'\n') => {
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        _ => {}
    });
    text.truncate(text.trim_end_matches([' ', '\n']).len());
    if !text.is_empty() {
        text.push('\n');
    }
    text
}
