//! The window's connection to the core, and telling the page what becomes of it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use berth_client::{Client, Local};
use berth_protocol::Home;
use berth_protocol::window::{Link, WindowEvent};
use tauri::ipc::Channel;
use tokio::sync::Notify;

use crate::{locked, log_failure};

pub struct CoreLink {
    pub client: Client,
    pub page: Arc<Page>,
    start_requested: Notify,
}

impl CoreLink {
    pub fn start(home: Home) -> Arc<Self> {
        let page = Arc::new(Page::default());
        let listening = page.clone();
        let client = Client::new(Arc::new(Local::new(home)));
        let client = client.subscribed(move |event| listening.send(WindowEvent::Core { event }));
        let link = Arc::new(Self { client, page, start_requested: Notify::new() });
        tauri::async_runtime::spawn(link.clone().stay_connected());
        link
    }

    pub fn start_core(&self) {
        self.start_requested.notify_one();
    }

    async fn stay_connected(self: Arc<Self>) {
        self.client.stay_connected(&self.start_requested, |link| self.page.set_link(link)).await;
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
