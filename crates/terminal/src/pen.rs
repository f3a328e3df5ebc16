//! Colours, attributes and links: reading them from SGR sequences and writing them back.

use rio_vt::config::colors::{AnsiColor, ColorRgb, NamedColor};
use rio_vt::crosswords::square::Hyperlink;
use rio_vt::crosswords::style::{Style, StyleFlags};

use crate::ansi::{push_number, push_osc};
use crate::scan::Csi;

const NAMED: [NamedColor; 16] = {
    use NamedColor::*;
    [
        Black,
        Red,
        Green,
        Yellow,
        Blue,
        Magenta,
        Cyan,
        White,
        LightBlack,
        LightRed,
        LightGreen,
        LightYellow,
        LightBlue,
        LightMagenta,
        LightCyan,
        LightWhite,
    ]
};

/// In the order of the styles of `SGR 4:n`, from 1.
const UNDERLINES: [StyleFlags; 5] = [
    StyleFlags::UNDERLINE,
    StyleFlags::DOUBLE_UNDERLINE,
    StyleFlags::UNDERCURL,
    StyleFlags::DOTTED_UNDERLINE,
    StyleFlags::DASHED_UNDERLINE,
];

const FLAG_CODES: [(StyleFlags, &str); 12] = [
    (StyleFlags::BOLD, ";1"),
    (StyleFlags::DIM, ";2"),
    (StyleFlags::ITALIC, ";3"),
    (StyleFlags::UNDERLINE, ";4"),
    (StyleFlags::DOUBLE_UNDERLINE, ";4:2"),
    (StyleFlags::UNDERCURL, ";4:3"),
    (StyleFlags::DOTTED_UNDERLINE, ";4:4"),
    (StyleFlags::DASHED_UNDERLINE, ";4:5"),
    (StyleFlags::SLOW_BLINK, ";5"),
    (StyleFlags::INVERSE, ";7"),
    (StyleFlags::HIDDEN, ";8"),
    (StyleFlags::STRIKEOUT, ";9"),
];

pub fn apply_sgr(style: &mut Style, csi: &Csi) {
    let values = csi.values();
    let mut index = 0;
    while let Some(&code) = values.get(index) {
        let attached = csi.attached_to(index);
        let rest = &values[index + 1..];
        let mut used = attached;
        match code {
            38 | 48 | 58 => {
                let colour;
                (colour, used) = extended_colour(rest, attached);
                match (code, colour) {
                    (_, None) => {}
                    (38, Some(colour)) => style.fg = colour,
                    (48, Some(colour)) => style.bg = colour,
                    _ => style.underline_color = colour,
                }
            }
            4 if attached > 0 => set_underline(style, rest[0]),
            _ => apply_code(style, code),
        }
        index += 1 + used;
    }
}

/// The colour after 38, 48 or 58, and how many values it took.
fn extended_colour(values: &[u16], attached: usize) -> (Option<AnsiColor>, usize) {
    let rgb = |r, g, b| Some(AnsiColor::Spec(ColorRgb { r: r as u8, g: g as u8, b: b as u8 }));
    let (colour, used) = match *if attached > 0 { &values[..attached] } else { values } {
        [5, index, ..] => (Some(AnsiColor::Indexed(index as u8)), 2),
        // With colons, a colour space may stand first.
        [2, _, r, g, b, ..] if attached > 0 => (rgb(r, g, b), 5),
        [2, r, g, b, ..] => (rgb(r, g, b), 4),
        _ => (None, values.len()),
    };
    (colour, if attached > 0 { attached } else { used })
}

fn set_underline(style: &mut Style, kind: u16) {
    style.flags.remove(StyleFlags::ALL_UNDERLINES);
    if let Some(index) = usize::from(kind).checked_sub(1) {
        style.flags.insert(*UNDERLINES.get(index).unwrap_or(&StyleFlags::UNDERLINE));
    }
}

fn apply_code(style: &mut Style, code: u16) {
    let named = |index: u16| AnsiColor::Named(NAMED[usize::from(index)]);
    match code {
        0 => *style = Style::default(),
        1 => style.flags.insert(StyleFlags::BOLD),
        2 => style.flags.insert(StyleFlags::DIM),
        3 => style.flags.insert(StyleFlags::ITALIC),
        4 => set_underline(style, 1),
        5 | 6 => style.flags.insert(StyleFlags::SLOW_BLINK),
        7 => style.flags.insert(StyleFlags::INVERSE),
        8 => style.flags.insert(StyleFlags::HIDDEN),
        9 => style.flags.insert(StyleFlags::STRIKEOUT),
        21 => set_underline(style, 2),
        22 => style.flags.remove(StyleFlags::DIM_BOLD),
        23 => style.flags.remove(StyleFlags::ITALIC),
        24 => set_underline(style, 0),
        25 => style.flags.remove(StyleFlags::SLOW_BLINK),
        27 => style.flags.remove(StyleFlags::INVERSE),
        28 => style.flags.remove(StyleFlags::HIDDEN),
        29 => style.flags.remove(StyleFlags::STRIKEOUT),
        30..=37 => style.fg = named(code - 30),
        39 => style.fg = Style::default().fg,
        40..=47 => style.bg = named(code - 40),
        49 => style.bg = Style::default().bg,
        59 => style.underline_color = None,
        90..=97 => style.fg = named(code - 90 + 8),
        100..=107 => style.bg = named(code - 100 + 8),
        _ => {}
    }
}

/// Writes the sequence that gives exactly this style, whatever came before.
pub fn push_style(out: &mut String, style: &Style) {
    out.push_str("\x1b[0");
    if !style.flags.is_empty() {
        let set = FLAG_CODES.iter().filter(|(flag, _)| style.flags.contains(*flag));
        out.extend(set.map(|(_, code)| *code));
    }
    push_colour(out, 30, style.fg);
    push_colour(out, 40, style.bg);
    if let Some(colour) = style.underline_color {
        push_colour(out, 50, colour);
    }
    out.push('m');
}

fn push_colour(out: &mut String, base: usize, colour: AnsiColor) {
    let numbers: &[usize] = match colour {
        AnsiColor::Named(named) => match named as usize {
            index @ 0..8 => &[base + index],
            index @ 8..16 => &[base + 60 + index - 8],
            _ => &[],
        },
        AnsiColor::Indexed(index) => &[base + 8, 5, index.into()],
        AnsiColor::Spec(ColorRgb { r, g, b }) => &[base + 8, 2, r.into(), g.into(), b.into()],
    };
    for &number in numbers {
        out.push(';');
        push_number(out, number);
    }
}

pub fn push_link(out: &mut String, link: Option<&Hyperlink>) {
    let text = match link {
        None => ";".to_owned(),
        Some(link) if link.id().is_empty() => format!(";{}", link.uri()),
        Some(link) => format!("id={};{}", link.id(), link.uri()),
    };
    push_osc(out, 8, &text);
}
