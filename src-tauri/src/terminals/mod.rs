//! Carrying bytes between the page's terminals and their hosts.

mod feed;

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use berth_client::{Output, Transport, send_input};
use berth_protocol::host::{ViewRequest, Viewer};
use berth_protocol::window::{TerminalEvent, TerminalSource};
use berth_protocol::{Error, ErrorKind};
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use tauri::async_runtime::{JoinHandle, spawn};
use tauri::ipc::{Channel, InvokeResponseBody};
use tokio::sync::mpsc;

use self::feed::Feed;
use crate::{locked, log_failure};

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
    /// Each answers output that the host has sent, which bounds them.
    requests: mpsc::UnboundedSender<ViewRequest>,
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
    pub fn open(
        &self,
        transport: Arc<dyn Transport>,
        session: String,
        source: TerminalSource,
        page: Channel,
    ) -> u64 {
        let (input, typed) = mpsc::channel(INPUT_QUEUE);
        let (requests, requested) = mpsc::unbounded_channel();
        let feed = Feed::new(page.clone(), requested);
        spawn(carry_input(transport.clone(), session.clone(), typed, page.clone()));
        let showing = spawn(async move {
            let transport = &*transport;
            let output = match source {
                TerminalSource::Live => Output::follow(transport, &session, Viewer::Pane).await,
                TerminalSource::Transcript => Output::transcript(transport, &session),
            };
            feed.run(output).await;
        });
        let number = self.last_number.fetch_add(1, Ordering::Relaxed) + 1;
        locked(&self.open).insert(number, Terminal { page, requests, input, showing });
        number
    }

    /// Once the output has ended, there is nobody to ask and nothing more to ask for.
    pub fn request(&self, viewer: u64, request: ViewRequest) {
        if let Some(terminal) = locked(&self.open).get(&viewer) {
            drop(terminal.requests.send(request));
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
    transport: Arc<dyn Transport>,
    session: String,
    mut typed: mpsc::Receiver<Bytes>,
    page: Channel,
) {
    while let Some(first) = typed.recv().await {
        let keys = stream::iter([first]).chain(stream::poll_fn(|context| typed.poll_recv(context)));
        match send_input(&*transport, &session, keys).await {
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
