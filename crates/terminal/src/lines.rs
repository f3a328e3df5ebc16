//! Writing rows as the ANSI text that draws them, with wrapped lines unbroken, so that the text
//! can be shown at any width. The pen is the default one between rows.

use std::ops::Range;

use crate::pen::Pen;
use crate::row::{ERASED, Row, WIDE_TAIL};
use crate::style::Style;

pub const NEWLINE: &str = "\r\n";
/// A row whose text is this long gets no more links. Each repeats its whole address.
const MAX_LINKED_BYTES: usize = 32 << 10;

/// The erased cells that end a row.
#[derive(Clone)]
struct Gap {
    cells: usize,
    pen: Pen,
    /// Wrapping into this row has filled it with the background of its first character.
    is_stained: bool,
}

/// How a row ends depends on whether the next one continues it, so its gap is written only then.
#[derive(Clone, Default)]
pub struct LineWriter {
    /// `None` before the first row.
    gap: Option<Gap>,
}

impl LineWriter {
    pub fn has_started(&self) -> bool {
        self.gap.is_some()
    }

    pub fn write(&mut self, row: &Row, cols: usize, out: &mut String) {
        self.lead_to(row, out);
        self.write_bare(row, cols, out);
    }

    /// Writes what stands between the last row and this one.
    pub fn lead_to(&self, row: &Row, out: &mut String) {
        match &self.gap {
            None => {}
            // A wide character that does not fit leaves this gap by itself.
            Some(Gap { cells: 1, pen, .. })
                if row.continues && row.is_wide_tail(1) && *pen == row.pen_at(0) => {}
            Some(gap) if row.continues => with_pen(&gap.pen, &" ".repeat(gap.cells), out),
            Some(_) => {
                self.finish(out);
                out.push_str(NEWLINE);
            }
        }
    }

    pub fn write_bare(&mut self, row: &Row, cols: usize, out: &mut String) {
        let pen = row.pen_at(cols.saturating_sub(1));
        let is_gap = |col: &usize| {
            row.glyphs.get(*col).is_none_or(|&glyph| glyph == ERASED) && row.pen_at(*col) == pen
        };
        let used = (0..row.len()).rfind(|col| !is_gap(col)).map_or(0, |col| col + 1);
        // Only a character makes a terminal wrap, so a continued row needs at least one.
        let used = used.max(row.continues.into()).min(cols);
        write_cells(row, 0..used, out);
        let is_stained = row.continues && row.pen_at(0).style.erased() != Style::default();
        self.gap = Some(Gap { cells: cols - used, pen, is_stained });
    }

    /// Ends the last row, with no newline.
    pub fn finish(&self, out: &mut String) {
        match &self.gap {
            None | Some(Gap { cells: 0, .. }) => {}
            Some(Gap { pen, is_stained: false, .. }) if *pen == Pen::default() => {}
            Some(Gap { pen, .. }) if *pen == pen.erased() => with_pen(pen, "\x1b[K", out),
            Some(Gap { pen, cells, .. }) => with_pen(pen, &" ".repeat(*cells), out),
        }
    }
}

fn with_pen(pen: &Pen, text: &str, out: &mut String) {
    if !text.is_empty() {
        pen.write_changes(&Pen::default(), out);
        out.push_str(text);
        Pen::default().write_changes(pen, out);
    }
}

pub fn write_cells(row: &Row, cols: Range<usize>, out: &mut String) {
    let last = match row.rare.is_empty() && cols.end <= row.len() {
        true => write_runs(&row.glyphs[cols.clone()], &row.styles[cols], out).into(),
        false => write_one_by_one(row, cols, out),
    };
    Pen::default().write_changes(&last, out);
}

/// Returns the style that is left on.
fn write_runs(mut glyphs: &[char], styles: &[Style], out: &mut String) -> Style {
    let mut style = Style::default();
    for run in styles.chunk_by(PartialEq::eq) {
        if run[0] != style {
            style = run[0];
            style.write(Default::default(), out);
        }
        let text;
        (text, glyphs) = glyphs.split_at(run.len());
        write_glyphs(text, out);
    }
    style
}

/// Returns the pen that is left on.
fn write_one_by_one(row: &Row, cols: Range<usize>, out: &mut String) -> Pen {
    let (mut pen, start) = (Pen::default(), out.len());
    for col in cols.filter(|&col| !row.is_wide_tail(col)) {
        let mut wanted = row.pen_at(col);
        wanted.extras.link.take_if(|_| out.len() - start > MAX_LINKED_BYTES);
        wanted.write_changes(&pen, out);
        pen = wanted;
        write_glyphs(&[row.glyphs.get(col).copied().unwrap_or(ERASED)], out);
        out.push_str(row.marks_at(col));
    }
    pen
}

fn write_glyphs(glyphs: &[char], out: &mut String) {
    let is_odd = |glyph: char| !(' '..='~').contains(&glyph);
    // Without a branch for each character, both loops work on many at once.
    if glyphs.iter().fold(false, |any, &glyph| any | is_odd(glyph)) {
        let drawn = glyphs.iter().filter(|&&glyph| glyph != WIDE_TAIL);
        out.extend(drawn.map(|&glyph| glyph.max(' ')));
    } else {
        // SAFETY: every glyph is ASCII, so the text stays UTF-8.
        unsafe { out.as_mut_vec() }.extend(glyphs.iter().map(|&glyph| glyph as u8));
    }
}
