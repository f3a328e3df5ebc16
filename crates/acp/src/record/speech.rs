//! Messages and thoughts, which arrive in chunks and are kept in items of a bounded length.

use agent_client_protocol::v1::schema::{ContentBlock, ContentChunk};
use berth_protocol::api::{Item, ItemBody, Speech};

use super::{Record, words_of};

/// An item that grows is saved and drawn whole each time.
const ITEM_BYTES: usize = 8 << 10;
const MOST_OF_LAST_MESSAGE: usize = 64 << 20;
const LONGEST_FENCE: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    User,
    Agent,
    Thought,
}

impl Record {
    pub fn speak(
        &mut self,
        speaker: Speaker,
        ContentChunk { content, message_id, .. }: ContentChunk,
    ) {
        let text = match content {
            ContentBlock::Image(it) => {
                return self.image(&it.mime_type, &it.data, speaker == Speaker::User);
            }
            other => words_of(other),
        };
        if speaker == Speaker::User {
            return self.prompt(&text);
        }
        let id = message_id.map(|id| id.to_string());
        let goes_on = |(item, last): &mut (Item, Option<String>)| {
            (id.is_none() || *last == id) && speech_of(item, speaker).is_some()
        };
        let open = self.open.take_if(goes_on).map(|(item, _)| item);
        if speaker == Speaker::Agent {
            self.note_message(&text, &id);
        }
        let item = match open {
            None if text.is_empty() => return,
            None => self.add(body(speaker, Speech::default())),
            Some(item) => item,
        };
        self.open = Some((self.append(item, speaker, &text), id));
    }

    fn note_message(&mut self, text: &str, id: &Option<String>) {
        let message = self.last_message.get_or_insert_default();
        let goes_on = self.speaking.as_ref().is_some_and(|last| id.is_none() || last == id);
        if !goes_on && !text.is_empty() {
            (*message, self.speaking) = (String::new(), Some(id.clone()));
        }
        if message.len() < MOST_OF_LAST_MESSAGE {
            message.push_str(text);
        }
    }

    /// Returns the item that is then the last.
    fn append(&mut self, mut item: Item, speaker: Speaker, mut text: &str) -> Item {
        while let Some(speech) = speech_of(&mut item, speaker) {
            let fitting;
            (fitting, text) =
                text.split_at(text.floor_char_boundary(ITEM_BYTES - speech.text.len()));
            speech.text.push_str(fitting);
            let next = (!text.is_empty()).then(|| split_off(speech));
            self.store.put(&item);
            let Some(next) = next else { break };
            item = self.add(body(speaker, next));
        }
        item
    }
}

fn body(speaker: Speaker, speech: Speech) -> ItemBody {
    if speaker == Speaker::Thought { ItemBody::Thought(speech) } else { ItemBody::Message(speech) }
}

fn speech_of(item: &mut Item, speaker: Speaker) -> Option<&mut Speech> {
    match (&mut item.body, speaker) {
        (ItemBody::Message(speech), Speaker::Agent)
        | (ItemBody::Thought(speech), Speaker::Thought) => Some(speech),
        _ => None,
    }
}

/// After a paragraph if that is near, or else after a line.
fn split_off(speech: &mut Speech) -> Speech {
    let after = |mark: &str| {
        speech.text.rfind(mark).filter(|&at| at > ITEM_BYTES / 2).map(|at| at + mark.len())
    };
    let at = after("\n\n").or_else(|| after("\n")).unwrap_or(speech.text.len());
    let text = speech.text.split_off(at);
    let fence = speech.text.lines().fold(speech.fence.as_deref(), fence_after).map(str::to_owned);
    Speech { text, continues: true, fence }
}

fn fence_after<'a>(open: Option<&'a str>, line: &'a str) -> Option<&'a str> {
    let line = line.trim();
    let marks = |line: &'a str| {
        let mark = line.chars().next().filter(|first| ['`', '~'].contains(first))?;
        Some(line.split_at(line.len() - line.trim_start_matches(mark).len()))
            .filter(|(marks, rest)| marks.len() >= 3 && !rest.contains('`'))
    };
    match (open.and_then(marks), marks(line)) {
        (Some((opening, _)), Some((closing, ""))) if closing.starts_with(opening) => None,
        (None, Some(_)) if line.len() <= LONGEST_FENCE => Some(line),
        _ => open,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_of_code_is_open_until_its_own_fence_closes_it() {
        let after = |text: &'static str| text.lines().fold(None, fence_after);
        assert_eq!(after("a\n````md\n```rust\n```\n~~~~"), Some("````md"));
        assert_eq!(after("````md\n```\n  `````"), None);
        assert_eq!(after("```inline``` code"), None);
    }
}
