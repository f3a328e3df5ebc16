//! Which machine has what. Ids are random and no core is told another's, so none can claim one.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use hashlink::LruCache;
use serde_json::Value;

use crate::peer::Peer;
use crate::{Fleet, locked};

/// For each machine. Those in its lists are seen again at each change.
const MAX_IDS: usize = 50_000;
const ID_LENGTH: usize = 14;
/// The parameters and fields that name something by its id.
const NAMING: [&str; 11] = [
    "task", "session", "project", "landing", "comment", "child", "subject", "parent", "request",
    "prompt", "id",
];

/// Those that a machine has named in its answers.
pub struct KnownIds(Mutex<LruCache<String, ()>>);

impl Default for KnownIds {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(MAX_IDS)))
    }
}

impl KnownIds {
    /// Also marks each project, task and session in it as that machine's.
    pub fn learn(&self, machine: &str, answer: &mut Value) {
        match answer {
            Value::String(id) if is_id(id) => _ = locked(&self.0).insert(id.clone(), ()),
            Value::Array(items) => items.iter_mut().for_each(|item| self.learn(machine, item)),
            Value::Object(fields) => {
                let naming = |(key, value): &(&String, &mut Value)| {
                    !value.is_string() || NAMING.contains(&key.as_str())
                };
                fields.iter_mut().filter(naming).for_each(|(_, value)| self.learn(machine, value));
                let id = fields.get("id").and_then(Value::as_str);
                if id.is_some_and(|id| is_id(id) && id.starts_with(['p', 't', 's'])) {
                    fields.insert("machine".into(), machine.into());
                }
            }
            _ => {}
        }
    }

    fn has(&self, id: &str) -> bool {
        locked(&self.0).get(id).is_some()
    }
}

/// Such as `t-0123456789ab`. No name or prompt is then taken for one.
fn is_id(text: &str) -> bool {
    text.len() == ID_LENGTH
        && text
            .bytes()
            .enumerate()
            .all(|(at, it)| if at == 1 { it == b'-' } else { it.is_ascii_alphanumeric() })
}

/// By list, those that it last had here. They are this machine's, whatever another says.
#[derive(Default)]
pub struct LocalIds(Mutex<HashMap<&'static str, HashSet<String>>>);

impl LocalIds {
    pub fn note(&self, list: &'static str, entries: &[Value]) {
        let ids = entries.iter().filter_map(|entry| Some(entry["id"].as_str()?.to_owned()));
        locked(&self.0).insert(list, ids.collect());
    }

    fn has(&self, id: &str) -> bool {
        locked(&self.0).values().any(|ids| ids.contains(id))
    }
}

impl Fleet {
    /// `None` for this machine.
    pub(crate) fn owner(&self, id: &str) -> Option<Arc<Peer>> {
        self.peers().into_iter().find(|peer| peer.ids.has(id)).filter(|_| !self.local_ids.has(id))
    }
}

/// The id of what a call is about.
pub fn subject_of(params: &Value) -> Option<&str> {
    let named = NAMING.iter().flat_map(|key| [&params[key], &params["filter"][key]]);
    let texts = named.chain([&params["tasks"][0]]).filter_map(Value::as_str);
    // A request's id is its session's and a number.
    texts.filter_map(|text| text.split('.').next()).find(|text| is_id(text))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const TASK: &str = "t-0123456789ab";
    const SESSION: &str = "s-0123456789ab";

    #[test]
    fn a_call_is_about_the_first_id_that_it_names() {
        for (params, subject) in [
            (json!({ "session": SESSION, "task": TASK }), Some(TASK)),
            (json!({ "request": format!("{SESSION}.7") }), Some(SESSION)),
            (json!({ "filter": { "task": TASK } }), Some(TASK)),
            (json!({ "tasks": [TASK] }), Some(TASK)),
            (json!({ "prompt": "fix the login", "name": TASK }), None),
            (json!(null), None),
        ] {
            assert_eq!(subject_of(&params), subject, "{params}");
        }
    }

    #[test]
    fn an_answer_is_marked_as_its_machines_whatever_it_says() {
        let ids = KnownIds::default();
        let mut answer = json!({ "task": { "id": TASK, "machine": null, "name": SESSION } });
        ids.learn("box", &mut answer);
        assert_eq!(answer["task"]["machine"], "box");
        assert_eq!([TASK, SESSION].map(|id| ids.has(id)), [true, false]);
    }
}
