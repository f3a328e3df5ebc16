//! Operating system commands: titles, links, colours, the clipboard and reports.

use berth_protocol::host::Event;

use super::Emulator;
use crate::ansi::push_osc;
use crate::colours::Slot;

const MAX_TITLE: usize = 1024;
/// As many as xterm keeps.
const MAX_TITLES: usize = 10;
const MAX_LINK: usize = 4096;
const MAX_REPORT: usize = 16 << 10;
/// Agents report their state with this number, once the terminal has answered their probe.
const AGENT_STATUS: usize = 7501;

impl Emulator {
    pub(super) fn osc(&mut self, body: &[u8], terminator: &str) {
        let body: String = String::from_utf8_lossy(body).replace(char::is_control, "");
        let (code, text) = body.split_once(';').unwrap_or((&body, ""));
        let Ok(code) = code.parse() else { return };
        match code {
            0 | 2 => self.set_title(&text[..text.floor_char_boundary(MAX_TITLE)]),
            4 => self.indexed_colours(text, terminator),
            8 => self.set_link(text),
            10..=12 => self.dynamic_colours(code, text, terminator),
            // A program may write the clipboard, and never read it.
            52 if !text.ends_with('?') => push_osc(&mut self.effects.shown, code, text),
            104 | 110..=112 => self.reset_colours(code, text),
            AGENT_STATUS if text == "?" => push_osc(&mut self.effects.replies, code, text),
            9 | 99 | 777 | AGENT_STATUS if text.len() <= MAX_REPORT => {
                self.effects
                    .events
                    .push(Event::Report { code: code as u32, text: text.to_owned() });
            }
            _ => {}
        }
    }

    fn set_title(&mut self, title: &str) {
        if title == self.title {
            return;
        }
        self.title = title.to_owned();
        self.restate(Self::write_title);
        // Of several titles in a row, only the last was ever seen.
        self.effects.events.pop_if(|event| matches!(event, Event::Title { .. }));
        self.effects.events.push(Event::Title { text: title.to_owned() });
    }

    pub(super) fn write_title(&self, out: &mut String) {
        out.extend(["\x1b]2;", &self.title, "\x1b\\"]);
    }

    pub(super) fn stack_title(&mut self, push: bool) {
        if push {
            self.titles.drain(..self.titles.len().saturating_sub(MAX_TITLES - 1));
            self.titles.push(self.title.clone());
        } else if let Some(title) = self.titles.pop() {
            self.set_title(&title);
        }
    }

    fn set_link(&mut self, text: &str) {
        let (options, uri) = text.split_once(';').unwrap_or_default();
        // xterm.js keeps each link that has no id until its row scrolls away, so one that is
        // redrawn in place would pile up for as long as the pane is shown.
        let stretch = (self.history.pushed / 256).to_string();
        let id =
            options.split(':').find_map(|option| option.strip_prefix("id=")).unwrap_or(&stretch);
        let is_link = !uri.is_empty() && text.len() <= MAX_LINK;
        self.pen.extras.link = is_link.then(|| self.links.link(id, uri)).flatten();
        self.pen.write_link(&mut self.effects.shown);
    }

    fn indexed_colours(&mut self, text: &str, terminator: &str) {
        let mut parts = text.split(';');
        while let (Some(Ok(index)), Some(value)) = (parts.next().map(str::parse), parts.next()) {
            self.set_or_report_colour(Slot::Indexed(index), value, terminator);
        }
    }

    /// Each further value belongs to the next number.
    fn dynamic_colours(&mut self, code: usize, text: &str, terminator: &str) {
        for (slot, value) in (code..).map_while(Slot::dynamic).zip(text.split(';')) {
            self.set_or_report_colour(slot, value, terminator);
        }
    }

    fn set_or_report_colour(&mut self, slot: Slot, value: &str, terminator: &str) {
        if value == "?" {
            self.colours.write(slot, terminator, &mut self.effects.replies);
        } else {
            self.colours.set(slot, value, &mut self.effects.shown);
        }
    }

    fn reset_colours(&mut self, code: usize, indexes: &str) {
        let is_listed = |index: u8| indexes.split(';').any(|listed| listed.parse() == Ok(index));
        let wanted = |slot| match slot {
            Slot::Indexed(index) => code == 104 && (indexes.is_empty() || is_listed(index)),
            dynamic => Slot::dynamic(code - 100) == Some(dynamic),
        };
        self.colours.reset(wanted, &mut self.effects.shown);
    }
}
