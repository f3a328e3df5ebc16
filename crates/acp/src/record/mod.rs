//! From an agent's updates to the items of its conversation.

mod speech;
mod tools;

use std::collections::{HashMap, HashSet};

use agent_client_protocol::v1::schema::{
    ContentBlock, EmbeddedResourceResource, Plan, PlanEntryStatus,
};
use berth_protocol::api::{
    Image, Item, ItemBody, NoticeLevel, PlanStep, StepStatus, TokenCounts, TurnEnd, TurnOutcome,
};
use berth_protocol::brief::shortened;

pub use self::speech::Speaker;
use crate::store::Writer;

const LONGEST_NOTICE: u64 = 1 << 20;
const MOST_STEPS: usize = 500;
/// Kinds of oddity that are each told once.
const MOST_ODDITIES: usize = 64;

pub struct Record {
    pub store: Writer,
    /// The last item, while more may be added to it, and the agent's id for its message.
    open: Option<(Item, Option<String>)>,
    /// The whole of this turn's last message.
    last_message: Option<String>,
    /// The agent's id for that, while more of it may come. A notice between its chunks does not end it.
    speaking: Option<Option<String>>,
    /// The latest, by the agent's ids.
    tools: HashMap<String, Item>,
    plan: Option<Item>,
    last_end: Option<Item>,
    oddities: HashSet<String>,
}

impl Record {
    pub fn new(store: Writer) -> Self {
        Self {
            store,
            open: None,
            last_message: None,
            speaking: None,
            tools: HashMap::new(),
            plan: None,
            last_end: None,
            oddities: HashSet::new(),
        }
    }

    fn add(&mut self, body: ItemBody) -> Item {
        self.open = None;
        self.store.add(body)
    }

    pub fn prompt(&mut self, text: &str) {
        (self.last_message, self.speaking, self.plan) = (None, None, None);
        let text = self.store.excerpt(text);
        self.add(ItemBody::Prompt { text });
    }

    pub fn image(&mut self, mime_type: &str, data: &str, is_users: bool) {
        let image = self.stored_image(mime_type, data, is_users);
        self.add(ItemBody::Image(image));
    }

    fn stored_image(&mut self, mime_type: &str, data: &str, is_users: bool) -> Image {
        Image { mime_type: shortened(mime_type), data: self.store.excerpt(data), is_users }
    }

    /// A turn has one, which changes in place.
    pub fn plan(&mut self, Plan { entries, .. }: Plan) {
        let steps = entries.iter().take(MOST_STEPS).map(|entry| PlanStep {
            text: shortened(&entry.content),
            status: match entry.status {
                PlanEntryStatus::InProgress => StepStatus::InProgress,
                PlanEntryStatus::Completed => StepStatus::Completed,
                _ => StepStatus::Pending,
            },
        });
        let body = ItemBody::Plan { steps: steps.collect() };
        let plan = match self.plan.take() {
            Some(plan) => Item { body, ..plan },
            None => self.add(body),
        };
        self.store.put(self.plan.insert(plan));
    }

    /// Several in a row with one title are one item.
    pub fn notice(&mut self, level: NoticeLevel, title: &str, text: Option<&str>) {
        let title = shortened(title);
        if let Some(((item, _), more)) = self.open.as_mut().zip(text)
            && let ItemBody::Notice { title: last, text: Some(so_far), .. } = &mut item.body
            && *last == title
            && so_far.bytes < LONGEST_NOTICE
        {
            self.store.extend(so_far, &format!("\n{more}"));
            return self.store.put(item);
        }
        let text = text.map(|text| self.store.excerpt(text));
        self.open = Some((self.add(ItemBody::Notice { level, title, text }), None));
    }

    pub fn notice_once(&mut self, title: &str, text: &str) {
        if self.oddities.len() < MOST_ODDITIES && self.oddities.insert(shortened(title)) {
            self.notice(NoticeLevel::Info, title, Some(text));
        }
    }

    pub fn take_last_message(&mut self) -> Option<String> {
        self.last_message.take()
    }

    pub fn end(&mut self, end: TurnEnd, tokens: Option<TokenCounts>) {
        self.abandon_tools();
        self.last_end = Some(self.add(ItemBody::End { end: shown_end(end), tokens }));
    }

    pub fn correct_end(&mut self, true_end: TurnEnd) {
        if let Some(mut item) = self.last_end.take()
            && let ItemBody::End { end, .. } = &mut item.body
        {
            *end = shown_end(true_end);
            self.store.put(&item);
        }
    }
}

/// Any message but an error is already in the conversation.
fn shown_end(end: TurnEnd) -> TurnEnd {
    let is_error = matches!(end.outcome, TurnOutcome::Failed | TurnOutcome::RateLimited);
    TurnEnd { message: end.message.filter(|_| is_error), message_file: None, ..end }
}

/// Of anything but an image.
fn words_of(content: ContentBlock) -> String {
    match content {
        ContentBlock::Text(text) => text.text,
        ContentBlock::ResourceLink(link) => format!("{} ({})", link.name, link.uri),
        ContentBlock::Resource(embedded) => match embedded.resource {
            EmbeddedResourceResource::TextResourceContents(it) => it.text,
            _ => "(a binary file, which Berth does not show)".to_owned(),
        },
        _ => "(sound or other content, which Berth does not show)".to_owned(),
    }
}
