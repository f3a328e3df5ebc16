//! The copy of another machine's lists, and joining them to this machine's.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use berth_client::Remote;
use berth_protocol::api::{
    Budget, Event, Incident, ListBudgets, ListIncidents, ListLaunches, ListProjects, ListSessions,
    ListTasks, Method, Project, QueuedLaunch, Session, Task,
};
use berth_protocol::{ErrorKind, Result};
use futures_util::future::{join_all, try_join_all};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::timeout;

use crate::kept::Kept;
use crate::owners::KnownIds;
use crate::peer::Peer;
use crate::{Fleet, parse};

/// For a list that is not copied, such as that of closed tasks. After it, the copy stands in.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct List {
    method: &'static str,
    /// As the window asks for it.
    params: fn() -> Value,
    stale_after: &'static [Event],
    is_entry: fn(&Value) -> bool,
}

impl List {
    /// Leaves out what this release cannot read, which could break the page.
    fn sift(&self, machine: &str, ids: &KnownIds, entries: &mut Vec<Value>) {
        entries.retain(|entry| entry.is_object() && (self.is_entry)(entry));
        for entry in entries {
            ids.learn(machine, entry);
            entry["machine"] = machine.into();
        }
    }
}

const fn list<T: DeserializeOwned>(
    method: &'static str,
    params: fn() -> Value,
    stale_after: &'static [Event],
) -> List {
    List { method, params, stale_after, is_entry: |entry| T::deserialize(entry).is_ok() }
}

const ALL: [List; 6] = [
    list::<Project>(ListProjects::NAME, || json!({}), &[Event::ProjectsChanged]),
    list::<Task>(ListTasks::NAME, || json!({ "closed": "kept" }), &[Event::TasksChanged]),
    list::<Session>(ListSessions::NAME, || json!({ "scope": "open" }), &[Event::SessionsChanged]),
    list::<QueuedLaunch>(ListLaunches::NAME, || json!({}), &[Event::LaunchesChanged]),
    list::<Incident>(ListIncidents::NAME, || json!({}), &[Event::IncidentsChanged]),
    list::<Budget>(ListBudgets::NAME, || json!({}), &crate::usage::STALE_AFTER),
];

pub fn named(method: &str) -> Option<&'static List> {
    ALL.iter().find(|list| list.method == method)
}

pub fn is_renewed_by(event: Event) -> bool {
    event == Event::Lagged || ALL.iter().any(|list| list.stale_after.contains(&event))
}

#[derive(Default, Serialize, Deserialize)]
pub struct Copy {
    entries: Vec<Value>,
    /// Of the question that it answers, so that a slow answer cannot replace a newer one.
    #[serde(skip)]
    ticket: u64,
}

pub struct Lists {
    /// By method.
    pub copies: Kept<BTreeMap<String, Copy>>,
    last_ticket: AtomicU64,
}

impl Lists {
    pub async fn load(remote: &Remote, ids: &KnownIds) -> Self {
        let copies: Kept<BTreeMap<String, Copy>> = Kept::load(remote.folder().lists()).await;
        copies.get().retain(|method, copy| {
            named(method).inspect(|list| list.sift(remote.name(), ids, &mut copy.entries)).is_some()
        });
        Self { copies, last_ticket: AtomicU64::new(0) }
    }
}

impl Peer {
    /// Asks again for those that these events have made stale.
    pub async fn renew(&self, events: &[Event]) -> Result<()> {
        let is_stale = |list: &&List| {
            events.iter().any(|it| *it == Event::Lagged || list.stale_after.contains(it))
        };
        try_join_all(ALL.iter().filter(is_stale).map(|list| self.renew_one(list))).await.map(drop)
    }

    async fn renew_one(&self, list: &List) -> Result<()> {
        let ticket = self.lists.last_ticket.fetch_add(1, Ordering::Relaxed) + 1;
        let entries = match self.fetch(list, (list.params)()).await {
            Ok(entries) => entries,
            Err(error) if error.kind == ErrorKind::Unreachable => return Err(error),
            // One list that fails there must not keep the user from stopping an agent.
            Err(_) => return Ok(()),
        };
        let mut copies = self.lists.copies.change();
        let copy = copies.entry(list.method.to_owned()).or_default();
        if ticket > copy.ticket {
            *copy = Copy { entries, ticket };
        }
        Ok(())
    }

    async fn fetch(&self, list: &List, params: Value) -> Result<Vec<Value>> {
        let mut entries = parse(self.client.call_by_name(list.method, params).await?)?;
        list.sift(self.name(), &self.ids, &mut entries);
        Ok(entries)
    }

    async fn entries(&self, list: &List, params: &Value) -> Vec<Value> {
        let is_asked = *params != (list.params)() && self.is_connected();
        let fetched = match is_asked {
            true => {
                timeout(PATIENCE, self.fetch(list, params.clone())).await.ok().and_then(Result::ok)
            }
            false => None,
        };
        let copied = || Some(self.lists.copies.get().get(list.method)?.entries.clone());
        fetched.or_else(copied).unwrap_or_default()
    }
}

impl Fleet {
    /// This machine's entries come first, and an id stands only once.
    pub(crate) async fn join_lists(
        &self,
        list: &'static List,
        params: Value,
        peers: &[Arc<Peer>],
    ) -> Result<Value> {
        let mut all: Vec<Value> =
            parse(self.local.call_by_name(list.method, params.clone()).await?)?;
        self.local_ids.note(list.method, &all);
        all.extend(join_all(peers.iter().map(|peer| peer.entries(list, &params))).await.concat());
        let mut ids = HashSet::new();
        all.retain(|entry| entry["id"].as_str().is_none_or(|id| ids.insert(id.to_owned())));
        if list.method == ListIncidents::NAME {
            all.sort_by_key(|incident| std::cmp::Reverse(incident["at"].as_u64()));
        }
        Ok(all.into())
    }
}
