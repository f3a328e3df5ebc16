//! One other machine.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Weak};

use berth_client::{Client, CoreIdentity, Remote};
use berth_protocol::api::*;
use berth_protocol::frame::Connection;
use berth_protocol::link::Request;
use berth_protocol::{Error, Result};
use hashlink::LruCache;
use serde_json::Value;
use tokio::sync::{Notify, watch};
use tokio_util::sync::CancellationToken;

use crate::follow::News;
use crate::lists::Lists;
use crate::owners::KnownIds;
use crate::usage::Reports;
use crate::{Fleet, locked};

/// Past it, the one that was asked for longest ago is closed.
const MAX_FORWARDS: usize = 64;
/// These can take long to send or to answer, and have a stream of their own so that they hold up no stop.
const BULKY: [&str; 10] = [
    SaveImage::NAME,
    WriteDocument::NAME,
    ReadDocument::NAME,
    ListPaths::NAME,
    GetFileDiff::NAME,
    GetPatch::NAME,
    ReadText::NAME,
    SearchOutput::NAME,
    QueuePrompt::NAME,
    ExportUsage::NAME,
];

pub struct Peer {
    pub fleet: Weak<Fleet>,
    pub settings: MachineSettings,
    pub remote: Arc<Remote>,
    pub client: Client,
    bulk: Client,
    state: Mutex<MachineState>,
    pub core: Mutex<Option<CoreIdentity>>,
    pub ids: KnownIds,
    pub lists: Lists,
    pub reports: Reports,
    pub news: Arc<News>,
    /// By method, the calls that hold for one connection, and are made again on the next.
    pub standing: watch::Sender<BTreeMap<String, Value>>,
    /// The last notification that has been passed on.
    pub mark: Mutex<Option<u64>>,
    forwards: Mutex<LruCache<u16, (u16, Connection)>>,
    pub try_now: Notify,
    pub dismissed: CancellationToken,
}

impl Peer {
    pub async fn new(fleet: &Fleet, name: &str, settings: MachineSettings) -> Result<Arc<Self>> {
        let remote = Arc::new(Remote::new(&fleet.home, name, fleet.local.clone())?.attended());
        let (news, ids) = (Arc::<News>::default(), KnownIds::default());
        let (heard, client) = (news.clone(), remote.client());
        let is_following = fleet.listener.is_some();
        Ok(Arc::new(Self {
            fleet: fleet.itself.clone(),
            settings,
            client: if is_following {
                client.subscribed(move |event| heard.add(event))
            } else {
                client
            },
            bulk: remote.client(),
            state: Mutex::new(MachineState::Connecting),
            core: Mutex::default(),
            lists: Lists::load(&remote, &ids).await,
            reports: Reports::load(remote.folder()).await,
            ids,
            news,
            standing: Default::default(),
            mark: Mutex::default(),
            forwards: Mutex::new(LruCache::new(MAX_FORWARDS)),
            try_now: Notify::new(),
            dismissed: CancellationToken::new(),
            remote,
        }))
    }

    pub fn name(&self) -> &str {
        self.remote.name()
    }

    pub fn describe(&self) -> Machine {
        let (name, command) = (self.name().to_owned(), self.settings.command.clone());
        Machine { name, command, state: locked(&self.state).clone() }
    }

    pub fn is_connected(&self) -> bool {
        matches!(*locked(&self.state), MachineState::Connected { .. })
    }

    pub fn absence(&self) -> Error {
        locked(&self.state).absence(self.name())
    }

    pub fn set_state(&self, state: MachineState) {
        if std::mem::replace(&mut *locked(&self.state), state.clone()) != state {
            self.tell(Event::MachinesChanged);
        }
    }

    pub fn tell(&self, event: Event) {
        self.fleet.upgrade().inspect(|fleet| fleet.tell(event));
    }

    pub async fn call(&self, method: &str, params: Value) -> Result<Value> {
        if matches!(*locked(&self.state), MachineState::Stopped | MachineState::Refused { .. }) {
            return Err(self.absence());
        }
        let client = if BULKY.contains(&method) { &self.bulk } else { &self.client };
        let answer = self.dismissed.run_until_cancelled(client.call_by_name(method, params)).await;
        let mut answer =
            answer.ok_or_else(|| Error::unreachable(self.name(), "it has been removed"))??;
        self.ids.learn(self.name(), &mut answer);
        Ok(answer)
    }

    pub async fn forward(&self, port: u16) -> Result<u16> {
        if !self.is_connected() {
            return Err(self.absence());
        } else if let Some((local, _)) = locked(&self.forwards).get(&port) {
            return Ok(*local);
        }
        let (local, connection) = self.remote.ask(Request::Forward { port, local: None }).await?;
        let mut forwards = locked(&self.forwards);
        let local = forwards.get(&port).map_or(local, |(earlier, _)| *earlier);
        if !forwards.contains_key(&port) {
            forwards.insert(port, (local, connection));
        }
        Ok(local)
    }

    /// For when the link's process has gone, and its listeners with it.
    pub fn forget_forwards(&self) {
        locked(&self.forwards).clear();
    }

    /// It has left the settings, or is reached in another way now.
    pub fn dismiss(&self) {
        self.dismissed.cancel();
        self.forget_forwards();
    }
}
