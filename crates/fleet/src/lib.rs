//! The cores of several machines, as one.
//!
//! A call goes to the machine that has what it names. Lists come from a copy that follows each other
//! core's events, so none waits for the network. Another core is told only what is about its own
//! things, and what it says is never acted on here.

mod calls;
mod follow;
mod kept;
mod lists;
mod machines;
mod notifications;
mod owners;
mod peer;
mod ssh_config;
mod usage;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Weak};

use berth_client::Client;
use berth_process::locked;
use berth_protocol::api::{Event, GetSettings, MachineSettings};
use berth_protocol::{Error, Home, Result};
use tokio::sync::OnceCell;

pub use self::machines::{add as add_machine, remove as remove_machine};
use self::peer::Peer;

type Listener = Arc<dyn Fn(Event) + Send + Sync>;

pub struct Fleet {
    itself: Weak<Self>,
    home: Home,
    local: Arc<Client>,
    /// Without one, no machine is followed, and each is asked only when a call needs it.
    listener: Option<Listener>,
    peers: Mutex<BTreeMap<String, Arc<Peer>>>,
    is_loaded: OnceCell<()>,
    /// So that an older reading of the settings cannot undo a newer one.
    loading: tokio::sync::Mutex<()>,
    local_ids: owners::LocalIds,
}

impl Fleet {
    /// For one command.
    pub fn new(home: Home, local: Arc<Client>) -> Arc<Self> {
        Self::with(home, local, None)
    }

    /// Stays connected to every machine, and passes on their events and notifications.
    pub fn following(
        home: Home,
        local: Arc<Client>,
        listener: impl Fn(Event) + Send + Sync + 'static,
    ) -> Arc<Self> {
        Self::with(home, local, Some(Arc::new(listener)))
    }

    fn with(home: Home, local: Arc<Client>, listener: Option<Listener>) -> Arc<Self> {
        Arc::new_cyclic(|itself| Self {
            itself: itself.clone(),
            home,
            local,
            listener,
            peers: Mutex::default(),
            is_loaded: OnceCell::new(),
            loading: Default::default(),
            local_ids: Default::default(),
        })
    }

    /// Takes up the machines that the settings name now.
    pub async fn reload(&self) -> Result<()> {
        let _turn = self.loading.lock().await;
        let wanted = self.local.call(GetSettings {}).await?.values.machines;
        let mut has_changed = false;
        for peer in
            self.peers().into_iter().filter(|it| wanted.get(it.name()) != Some(&it.settings))
        {
            locked(&self.peers).remove(peer.name());
            has_changed = true;
            peer.dismiss();
        }
        for (name, settings) in wanted {
            has_changed |= self.take_up(name, settings).await?;
        }
        if has_changed {
            [Event::MachinesChanged, Event::Lagged].into_iter().for_each(|event| self.tell(event));
        }
        Ok(())
    }

    async fn take_up(&self, name: String, settings: MachineSettings) -> Result<bool> {
        if let Ok(peer) = self.peer(&name) {
            // This machine's core may have been away, and could start no link.
            peer.try_now.notify_one();
            return Ok(false);
        }
        let peer = Peer::new(self, &name, settings).await?;
        locked(&self.peers).insert(name, peer.clone());
        if self.listener.is_some() {
            tokio::spawn(async move { peer.dismissed.run_until_cancelled(peer.follow()).await });
        }
        Ok(true)
    }

    async fn loaded(&self) -> Result<()> {
        self.is_loaded.get_or_try_init(|| self.reload()).await.copied()
    }

    fn peers(&self) -> Vec<Arc<Peer>> {
        locked(&self.peers).values().cloned().collect()
    }

    fn peer(&self, name: &str) -> Result<Arc<Peer>> {
        locked(&self.peers).get(name).cloned().ok_or_else(|| Error::no_machine(name))
    }

    fn tell(&self, event: Event) {
        self.listener.iter().for_each(|listener| listener(event));
    }
}

fn parse<T: serde::de::DeserializeOwned>(value: serde_json::Value) -> Result<T> {
    serde_json::from_value(value).map_err(Error::protocol)
}

fn to_json(value: impl serde::Serialize) -> Result<serde_json::Value> {
    serde_json::to_value(value).map_err(Error::protocol)
}
