//! The window's connections to the cores, and telling the page what becomes of them.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use berth_client::{Client, Local};
use berth_fleet::Fleet;
use berth_protocol::Home;
use berth_protocol::api::Event;
use berth_protocol::window::{Link, WindowEvent};
use tauri::ipc::Channel;
use tokio::sync::Notify;

use crate::{locked, log_failure};

pub struct CoreLink {
    client: Arc<Client>,
    pub fleet: Arc<Fleet>,
    pub page: Arc<Page>,
    start_requested: Notify,
    /// Or may have, unheard.
    settings_changed: Arc<Notify>,
}

impl CoreLink {
    pub fn start(home: Home) -> Arc<Self> {
        let page = Arc::new(Page::default());
        let tell = |page: Arc<Page>| move |event| page.send(WindowEvent::Core { event });
        let settings_changed = Arc::new(Notify::new());
        let (pass_on, changed) = (tell(page.clone()), settings_changed.clone());
        let client =
            Arc::new(Client::new(Arc::new(Local::new(home.clone()))).subscribed(move |event| {
                matches!(event, Event::SettingsChanged | Event::Lagged)
                    .then(|| changed.notify_one());
                pass_on(event);
            }));
        let fleet = Fleet::following(home, client.clone(), tell(page.clone()));
        let link = Arc::new(Self {
            client,
            fleet,
            page,
            start_requested: Notify::new(),
            settings_changed,
        });
        tauri::async_runtime::spawn(link.clone().stay_connected());
        link
    }

    pub fn start_core(&self) {
        self.start_requested.notify_one();
    }

    async fn stay_connected(self: Arc<Self>) {
        let tell = |link| {
            (link == Link::Connected).then(|| self.settings_changed.notify_one());
            self.page.set_link(link);
        };
        tokio::join!(
            self.client.stay_connected(&self.start_requested, tell),
            self.follow_settings()
        );
    }

    async fn follow_settings(&self) {
        loop {
            self.settings_changed.notified().await;
            log_failure("reading the machines", self.fleet.reload().await);
        }
    }
}

/// What the page is told, and what it must hear again after it has loaded.
#[derive(Default)]
pub struct Page(Mutex<PageState>);

#[derive(Default)]
struct PageState {
    channel: Option<Channel<WindowEvent>>,
    link: Option<Link>,
    /// From launches before the page was ready.
    projects: Vec<PathBuf>,
}

impl PageState {
    /// Only queues, so the lock is held across no I/O.
    fn send(&self, event: WindowEvent) {
        if let Some(channel) = &self.channel {
            log_failure("telling the page", channel.send(event));
        }
    }
}

impl Page {
    pub fn subscribe(&self, channel: Channel<WindowEvent>) {
        let mut state = locked(&self.0);
        state.channel = Some(channel);
        state.send(WindowEvent::Link { link: state.link.clone().unwrap_or(Link::Connecting) });
        for path in std::mem::take(&mut state.projects) {
            state.send(WindowEvent::OpenProject { path });
        }
    }

    pub fn open_project(&self, path: PathBuf) {
        let mut state = locked(&self.0);
        match state.channel {
            Some(_) => state.send(WindowEvent::OpenProject { path }),
            None => state.projects.push(path),
        }
    }

    pub fn send(&self, event: WindowEvent) {
        locked(&self.0).send(event);
    }

    fn set_link(&self, link: Link) {
        let mut state = locked(&self.0);
        if state.link.replace(link.clone()).as_ref() != Some(&link) {
            state.send(WindowEvent::Link { link });
        }
    }
}
