//! What each token does to the model, and what viewers are told about it.
//!
//! Saved cursors, tab stops, character sets, origin mode and the keyboard stack exist only here:
//! viewers get their results, so a snapshot need not carry them.

mod csi;
mod cursor;
mod osc;
mod queries;
mod screens;
mod snapshot;
mod text;

use std::ops::Range;

use berth_protocol::host::Event;
use berth_protocol::{Palette, Size};
use rio_vt::crosswords::square::Hyperlink;
use rio_vt::crosswords::style::Style;

use self::cursor::{SavedCursor, TabStops};
use self::text::Charsets;
use crate::Effects;
use crate::colours::Colours;
use crate::history::History;
use crate::modes::{Keyboard, Modes};
use crate::page::Page;
use crate::scan::Token;

/// A page, with the state that each screen keeps for itself.
struct Screen {
    page: Page,
    saved_cursor: SavedCursor,
    keyboard: Keyboard,
}

impl From<Page> for Screen {
    fn from(page: Page) -> Self {
        Self { page, saved_cursor: SavedCursor::default(), keyboard: Keyboard::default() }
    }
}

pub struct Emulator {
    pub effects: Effects,
    size: Size,
    screen: Screen,
    /// The primary screen, while the alternate one is showing.
    covered: Option<Screen>,
    history: History,
    /// The rows that scroll.
    margins: Range<usize>,
    tabs: TabStops,
    charsets: Charsets,
    style: Style,
    link: Option<Hyperlink>,
    /// What `REP` repeats.
    last_printed: Option<char>,
    modes: Modes,
    origin_mode: bool,
    newline_mode: bool,
    synchronized: bool,
    colours: Colours,
    title: String,
}

impl Emulator {
    pub fn new(size: Size, palette: Palette) -> Self {
        Self {
            effects: Effects::default(),
            size,
            screen: Page::primary(size).into(),
            covered: None,
            history: History::default(),
            margins: 0..size.rows.into(),
            tabs: TabStops::default(),
            charsets: Charsets::default(),
            style: Style::default(),
            link: None,
            last_printed: None,
            modes: Modes::default(),
            origin_mode: false,
            newline_mode: false,
            synchronized: false,
            colours: Colours::new(palette),
            title: String::new(),
        }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn set_palette(&mut self, palette: Palette) {
        self.colours.palette = palette;
    }

    pub fn apply(&mut self, token: Token) {
        match token {
            Token::Ascii(text) => self.print_ascii(text),
            Token::Char(character) => self.print(character),
            Token::Control(control) => self.control(control),
            Token::Escape(sequence) => self.escape(sequence),
            Token::Csi(csi) => self.csi(&csi),
            Token::Osc(body, terminator) => self.osc(body, terminator),
            Token::Dcs(body) => self.answer_dcs(body),
        }
    }

    fn control(&mut self, control: u8) {
        match control {
            0x07 => self.ring(),
            0x08 => self.backspace(),
            b'\t' => self.tab_forward(1),
            b'\n' | 0x0b | 0x0c => self.line_feed(self.newline_mode),
            b'\r' => self.carriage_return(),
            0x0e => self.charsets.active = 1,
            0x0f => self.charsets.active = 0,
            _ => {}
        }
    }

    fn escape(&mut self, sequence: &[u8]) {
        match *sequence {
            [b'7'] => self.save_cursor(),
            [b'8'] => self.restore_cursor(),
            [b'='] => self.change_modes(|modes| modes.keypad = true),
            [b'>'] => self.change_modes(|modes| modes.keypad = false),
            [b'D'] => self.line_feed(false),
            [b'E'] => self.line_feed(true),
            [b'H'] => self.tabs.set(self.screen.page.col(), true),
            [b'M'] => self.reverse_line_feed(),
            [b'Z'] => self.answer_primary_attributes(),
            [b'c'] => self.full_reset(),
            [slot @ (b'(' | b')'), set] => self.charsets.designate(slot - b'(', set),
            _ => {}
        }
    }

    /// Bells in one piece of output count as one.
    fn ring(&mut self) {
        if !self.effects.events.contains(&Event::Bell) {
            self.effects.events.push(Event::Bell);
            self.show("\x07");
        }
    }

    fn show(&mut self, text: &str) {
        self.effects.shown.push_str(text);
    }
}
