//! What each token does to the model, and what viewers are told about it.
//!
//! Saved cursors, tab stops, character sets, origin mode and the keyboard stack exist only here:
//! viewers get their results, so a snapshot need not carry them.

mod csi;
mod cursor;
mod editing;
mod osc;
mod queries;
mod resize;
mod screens;
mod snapshot;
mod text;

use std::mem;
use std::ops::Range;

use berth_protocol::host::Event;
use berth_protocol::{Palette, Size};

use self::cursor::{SavedCursor, TabStops};
use self::text::Charsets;
use crate::Effects;
use crate::colours::Colours;
use crate::history::History;
use crate::modes::{Keyboard, Modes};
use crate::page::Page;
use crate::pen::{LinkBudget, Pen};
use crate::scan::Token;

/// For one piece of output. Two bytes can restate a whole link, so past this a snapshot is sent.
const MAX_SHOWN: usize = 2 << 20;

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
    pub history: History,
    /// The rows that scroll.
    margins: Range<usize>,
    tabs: TabStops,
    charsets: Charsets,
    pen: Pen,
    links: LinkBudget,
    /// What `REP` repeats.
    last_printed: Option<char>,
    /// The length of what is shown, if that ends in a character. Only then does xterm.js join a mark.
    joins_at: Option<usize>,
    modes: Modes,
    origin_mode: bool,
    newline_mode: bool,
    synchronized: bool,
    colours: Colours,
    title: String,
    /// Titles that the program has put aside.
    titles: Vec<String>,
    reports_scheme: bool,
}

impl Emulator {
    pub fn new(size: Size, palette: Palette) -> Self {
        Self {
            effects: Effects::default(),
            size,
            screen: Page::new(size).into(),
            covered: None,
            history: History::default(),
            margins: 0..size.rows.into(),
            tabs: TabStops::default(),
            charsets: Charsets::default(),
            pen: Pen::default(),
            links: LinkBudget::default(),
            last_printed: None,
            joins_at: None,
            modes: Modes::default(),
            origin_mode: false,
            newline_mode: false,
            synchronized: false,
            colours: Colours::new(palette),
            title: String::new(),
            titles: Vec::new(),
            reports_scheme: false,
        }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn before_cursor(&self) -> String {
        let page = &self.screen.page;
        page.lines[page.row()].glyphs.iter().take(page.col()).collect()
    }

    pub fn brackets_pastes(&self) -> bool {
        self.modes.private(crate::modes::BRACKETED_PASTE) == Some(true)
    }

    pub fn set_palette(&mut self, palette: Palette) {
        if mem::replace(&mut self.colours.palette, palette) != palette && self.reports_scheme {
            self.answer_scheme();
        }
    }

    /// A viewer may start from a snapshot between two of these, so each stands on its own.
    pub fn take_effects(&mut self) -> Effects {
        self.joins_at = None;
        mem::take(&mut self.effects)
    }

    pub fn apply(&mut self, token: Token) {
        match token {
            Token::Ascii(text) => self.print_ascii(text),
            Token::Char(character) => self.print(character),
            Token::Control(control) => self.control(control),
            Token::Escape(sequence) => self.escape(sequence),
            Token::Csi(csi) => self.csi(csi),
            Token::Osc(body, terminator) => self.osc(body, terminator),
            Token::Dcs(body) => self.answer_dcs(body),
        }
        if self.effects.shown.len() > MAX_SHOWN {
            self.effects.shown.clear();
            self.effects.diverged = true;
        }
    }

    fn control(&mut self, control: u8) {
        match control {
            0x07 => self.ring(),
            0x08 => self.backspace(),
            b'\t' => self.tab_forward(1),
            b'\n' | 0x0b | 0x0c => self.line_feed(),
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
            [b'D'] => self.index(),
            [b'E'] => {
                self.carriage_return();
                self.index();
            }
            [b'H'] => self.tabs.set(self.screen.page.col(), true),
            [b'M'] => self.reverse_index(),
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

    /// Shows some part of the model as it is now.
    fn restate(&mut self, write: impl FnOnce(&Self, &mut String)) {
        let mut shown = mem::take(&mut self.effects.shown);
        write(self, &mut shown);
        self.effects.shown = shown;
    }
}
