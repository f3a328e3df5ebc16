//! The window's connection to the core, and telling the page what becomes of it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use berth_client::{Client, Local};
use berth_protocol::window::{Link, WindowEvent};
use berth_protocol::{ErrorKind, Home};
use tauri::ipc::Channel;
use tokio::sync::Notify;
use tokio::time::sleep;

use crate::{locked, log_failure};

/// While the core is stopped, how often to look whether someone else has started one.
const LOOK_AGAIN: Duration = Duration::from_secs(1);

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
        let transport = self.client.transport();
        loop {
            match self.client.connection().await {
                Ok(api) => {
                    transport.allow_starting_core(true);
                    self.page.set_link(Link::Connected);
                    api.closed().await;
                    self.page.set_link(Link::Connecting);
                    continue;
                }
                Err(error) if error.kind == ErrorKind::Disconnected => self.page.set_stopped(),
                Err(error) => {
                    transport.allow_starting_core(false);
                    self.page.set_link(Link::Failed { error });
                }
            }
            tokio::select! {
                () = sleep(LOOK_AGAIN) => {}
                () = self.start_requested.notified() => {
                    transport.allow_starting_core(true);
                    self.page.set_link(Link::Connecting);
                }
            }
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

    /// A core that failed to start is not running either, and the reason is the more useful.
    fn set_stopped(&self) {
        if !matches!(locked(&self.0).link, Some(Link::Failed { .. })) {
            self.set_link(Link::Stopped);
        }
    }
}
