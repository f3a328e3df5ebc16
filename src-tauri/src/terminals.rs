//! Carrying bytes between the page's terminals and their hosts.
//!
//! When the page falls behind, its host's socket is simply not read. The host then drops the
//! backlog and sends a snapshot, so a slow or hidden page never pauses a program.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use berth_client::{Output, send_input};
use berth_protocol::frame::{CHUNK, Frame};
use berth_protocol::host::View;
use berth_protocol::window::TerminalEvent;
use berth_protocol::{Error, ErrorKind, Result};
use bytes::Bytes;
use tauri::async_runtime::{JoinHandle, spawn};
use tauri::ipc::{Channel, InvokeResponseBody};
use tokio::sync::{mpsc, watch};
use tokio::time::{Duration, Instant, timeout_at};

use crate::link::CoreLink;
use crate::{locked, log_failure};

/// Sent to the page and not yet parsed by it.
const MAX_UNACKNOWLEDGED: usize = 512 << 10;
/// The webview takes a few thousand messages a second at best, so steady output is gathered for
/// this long. Output after a pause, such as a key's echo, goes at once.
const GATHER: Duration = Duration::from_millis(4);
/// Keystrokes and pastes that wait for the host.
const INPUT_QUEUE: usize = 4096;

/// By viewer number, from `terminal_open` until `terminal_close` or the page's next load.
#[derive(Default)]
pub struct Terminals {
    open: Mutex<HashMap<u64, Terminal>>,
    last_number: AtomicU64,
}

struct Terminal {
    page: Channel,
    unacknowledged: watch::Sender<usize>,
    /// Dropping it lets what was typed reach the host, and then ends that task.
    input: mpsc::Sender<Bytes>,
    showing: JoinHandle<()>,
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.showing.abort();
    }
}

impl Terminals {
    pub fn open(&self, link: Arc<CoreLink>, session: String, page: Channel) -> u64 {
        let (input, typed) = mpsc::channel(INPUT_QUEUE);
        let unacknowledged = watch::Sender::new(0);
        let feed = Feed {
            page: page.clone(),
            unacknowledged: unacknowledged.clone(),
            gathered: Vec::new(),
            next_send: Instant::now(),
        };
        spawn(carry_input(link.clone(), session.clone(), typed, page.clone()));
        let showing = spawn(feed.run(link, session));
        let number = self.last_number.fetch_add(1, Ordering::Relaxed) + 1;
        locked(&self.open).insert(number, Terminal { page, unacknowledged, input, showing });
        number
    }

    pub fn acknowledge(&self, viewer: u64, bytes: usize) {
        if let Some(terminal) = locked(&self.open).get(&viewer) {
            terminal.unacknowledged.send_modify(|count| *count = count.saturating_sub(bytes));
        }
    }

    pub fn type_into(&self, viewer: u64, bytes: Bytes) {
        if let Some(terminal) = locked(&self.open).get(&viewer)
            && terminal.input.try_send(bytes).is_err()
        {
            let message = format!(
                "the session's host is not taking input, and {INPUT_QUEUE} keystrokes are waiting"
            );
            let error = Error::new(ErrorKind::Limit, message, "Wait for it, or close the session.");
            tell(&terminal.page, &TerminalEvent::InputRefused { error });
        }
    }

    pub fn close(&self, viewer: u64) {
        locked(&self.open).remove(&viewer);
    }

    pub fn close_all(&self) {
        locked(&self.open).clear();
    }
}

/// Connects at the first keystroke, and again at the next one after a refusal.
async fn carry_input(
    link: Arc<CoreLink>,
    session: String,
    mut typed: mpsc::Receiver<Bytes>,
    page: Channel,
) {
    while let Some(first) = typed.recv().await {
        match send_input(link.client.transport(), &session, first, &mut typed).await {
            // The page learns of the end from the output, and no key can have been meant for after it.
            Err(error) if error.kind != ErrorKind::Ended => {
                tell(&page, &TerminalEvent::InputRefused { error })
            }
            _ => {}
        }
        // What followed refused input must not arrive without it.
        while typed.try_recv().is_ok() {}
    }
}

fn tell(page: &Channel, event: &TerminalEvent) {
    let json = serde_json::to_string(event).map_err(tauri::Error::from);
    log_failure(
        "telling a terminal",
        json.and_then(|json| page.send(InvokeResponseBody::Json(json))),
    );
}

struct Feed {
    page: Channel,
    unacknowledged: watch::Sender<usize>,
    gathered: Vec<u8>,
    next_send: Instant,
}

impl Feed {
    async fn run(mut self, link: Arc<CoreLink>, session: String) {
        let output = Output::open(link.client.transport(), &session, true).await;
        if let Err(error) = self.show(output).await {
            tell(&self.page, &TerminalEvent::Failed { error });
        }
    }

    async fn show(&mut self, mut output: Output<'_>) -> Result<()> {
        loop {
            let frame = match self.gathered.is_empty() {
                true => Some(output.next().await?),
                false => timeout_at(self.next_send, output.next()).await.ok().transpose()?,
            };
            match frame {
                Some(Frame::Bytes(bytes)) => {
                    self.gathered.extend_from_slice(&bytes);
                    if self.gathered.len() >= CHUNK || Instant::now() >= self.next_send {
                        self.send_gathered().await?;
                    }
                }
                Some(Frame::Message(view)) => {
                    self.send_gathered().await?;
                    tell(&self.page, &TerminalEvent::View { view: view.clone() });
                    if view == View::Ended {
                        return Ok(());
                    }
                }
                None => self.send_gathered().await?,
            }
        }
    }

    async fn send_gathered(&mut self) -> Result<()> {
        if self.gathered.is_empty() {
            return Ok(());
        }
        let mut count = self.unacknowledged.subscribe();
        count.wait_for(|&count| count < MAX_UNACKNOWLEDGED).await.map_err(Error::disconnected)?;
        let bytes = std::mem::take(&mut self.gathered);
        self.unacknowledged.send_modify(|count| *count += bytes.len());
        self.next_send = Instant::now() + GATHER;
        self.page.send(InvokeResponseBody::Raw(bytes)).map_err(Error::disconnected)
    }
}
