//! Operating system commands: titles, links, colours, the clipboard and reports.

use berth_protocol::host::Event;
use rio_vt::crosswords::square::Hyperlink;
use rio_vt::performer::handler::Handler;

use super::Emulator;
use crate::ansi::push_osc;
use crate::colours::Slot;
use crate::pen::push_link;

const MAX_TITLE: usize = 1024;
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
        push_osc(&mut self.effects.shown, 2, title);
        // Of several titles in a row, only the last was ever seen.
        self.effects.events.pop_if(|event| matches!(event, Event::Title { .. }));
        self.effects.events.push(Event::Title { text: title.to_owned() });
    }

    fn set_link(&mut self, text: &str) {
        let (options, uri) = text.split_once(';').unwrap_or_default();
        let id = options.split(':').find_map(|option| option.strip_prefix("id=")).unwrap_or("");
        let is_link = !uri.is_empty() && text.len() <= MAX_LINK;
        self.link = is_link.then(|| Hyperlink::new(Some(id), uri));
        self.screen.page.cells.set_hyperlink(self.link.clone());
        push_link(&mut self.effects.shown, self.link.as_ref());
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
