//! All that a character takes on when it is written: its style and its link.

use std::cell::Cell;
use std::rc::Rc;

use crate::ansi::push_osc;
use crate::style::{Colour, Style};

/// Of all the links on both screens. Past it, new ones are plain text.
const MAX_LINK_BYTES: usize = 2 << 20;

#[derive(Clone, Default, PartialEq)]
pub struct Pen {
    pub style: Style,
    pub extras: Extras,
}

/// The part of a pen that most output never uses.
#[derive(Clone, Default, PartialEq)]
pub struct Extras {
    pub underline_colour: Colour,
    pub link: Option<Rc<Link>>,
}

impl Pen {
    pub fn erased(&self) -> Self {
        self.style.erased().into()
    }

    pub fn write_style(&self, out: &mut String) {
        self.style.write(self.extras.underline_colour, out);
    }

    pub fn write_link(&self, out: &mut String) {
        push_osc(out, 8, self.extras.link.as_ref().map_or(";", |link| &link.text));
    }

    /// Writes what takes a viewer from `old` to this pen.
    pub fn write_changes(&self, old: &Self, out: &mut String) {
        if (self.style, self.extras.underline_colour) != (old.style, old.extras.underline_colour) {
            self.write_style(out);
        }
        if self.extras.link != old.extras.link {
            self.write_link(out);
        }
    }
}

impl From<Style> for Pen {
    fn from(style: Style) -> Self {
        Self { style, extras: Extras::default() }
    }
}

pub struct Link {
    /// What follows `OSC 8 ;`.
    text: String,
    budget: LinkBudget,
}

impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.budget.0.update(|used| used - self.text.len());
    }
}

/// Counts the bytes of the links that some cell still holds.
#[derive(Clone, Default)]
pub struct LinkBudget(Rc<Cell<usize>>);

impl LinkBudget {
    pub fn link(&self, id: &str, uri: &str) -> Option<Rc<Link>> {
        let text = format!("id={id};{uri}");
        self.0.set(Some(self.0.get() + text.len()).filter(|&used| used <= MAX_LINK_BYTES)?);
        Some(Rc::new(Link { text, budget: self.clone() }))
    }
}
