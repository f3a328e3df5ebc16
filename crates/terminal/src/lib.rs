//! The terminal that a session's program writes to.
//!
//! Viewers are not sent the program's bytes but a plain restatement of them: whole sequences
//! only, no queries, and none that the model does not follow. So a viewer never answers a
//! question, a snapshot is never cut inside a sequence, and a viewer rebuilt from a snapshot
//! carries on exactly as one that watched all along.

mod ansi;
mod colours;
mod emulator;
mod history;
mod lines;
mod modes;
mod page;
mod pen;
mod row;
mod saved;
mod scan;
mod style;
mod width;

use std::panic::{AssertUnwindSafe, catch_unwind};

use berth_protocol::host::Event;
use berth_protocol::{Palette, Size};

use self::emulator::Emulator;
pub use self::history::{MAX_SCROLLBACK_ROWS, SCROLLBACK_ROWS};
pub use self::saved::{Change, OutputFile, SavedOutput};
use self::scan::Scanner;
pub use self::width::width;

/// What a piece of output causes outside the model.
#[derive(Debug, Default)]
pub struct Effects {
    /// For viewers.
    pub shown: String,
    /// For the program: the answers to its queries.
    pub replies: String,
    pub events: Vec<Event>,
    /// Viewers cannot follow from `shown`, and need a snapshot.
    pub diverged: bool,
}

pub struct Terminal {
    scanner: Scanner,
    emulator: Emulator,
}

impl Terminal {
    pub fn new(size: Size, palette: Palette) -> Self {
        Self { scanner: Scanner::default(), emulator: Emulator::new(size.clamped(), palette) }
    }

    pub fn feed(&mut self, bytes: &[u8]) -> Effects {
        self.emulator.effects.shown.reserve(bytes.len());
        self.survive(|Self { scanner, emulator }| {
            scanner.scan(bytes, |token| emulator.apply(token))
        });
        self.emulator.take_effects()
    }

    /// Viewers wrap lines again in their own way, so they need a snapshot afterwards.
    pub fn resize(&mut self, size: Size) {
        self.survive(|terminal| terminal.emulator.resize(size.clamped()));
    }

    /// Switches off the input modes, for when no program is left to read what they send.
    pub fn release_modes(&mut self) -> Effects {
        self.emulator.release_modes();
        self.emulator.take_effects()
    }

    pub fn size(&self) -> Size {
        self.emulator.size()
    }

    pub fn set_palette(&mut self, palette: Palette) -> Effects {
        self.emulator.set_palette(palette);
        self.emulator.take_effects()
    }

    /// What turns a freshly reset terminal of this size into this one.
    pub fn snapshot(&self, scrollback: bool) -> String {
        self.emulator.snapshot(scrollback)
    }

    /// Plain text, with wrapped lines joined.
    pub fn text(&self, scrollback: bool) -> String {
        ansi::plain_text(&self.emulator.picture(scrollback))
    }

    /// The text on the cursor's row, to its left.
    pub fn before_cursor(&self) -> String {
        self.emulator.before_cursor()
    }

    pub fn brackets_pastes(&self) -> bool {
        self.emulator.brackets_pastes()
    }

    /// What there is to save: all of the picture if `whole`, or else what is new since the last call.
    pub fn take_change(&mut self, whole: bool) -> Change {
        self.emulator.take_change(whole)
    }

    /// Compresses the scrollback. Returns whether that freed any memory.
    pub fn compress(&mut self) -> bool {
        self.emulator.history.compress()
    }

    /// A fault in the model costs the screen's contents, never the program that is writing to it.
    fn survive(&mut self, work: impl FnOnce(&mut Self)) {
        if catch_unwind(AssertUnwindSafe(|| work(self))).is_err() {
            self.scanner = Scanner::default();
            self.emulator.recover();
        }
    }
}
