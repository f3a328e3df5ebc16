//! A session's output on its way to the page, and the page's requests on theirs to the host.
//!
//! The host sends only as much as the page has acknowledged, so nothing piles up here.

use berth_client::Output;
use berth_protocol::frame::{CHUNK, Frame};
use berth_protocol::host::{View, ViewRequest};
use berth_protocol::window::TerminalEvent;
use berth_protocol::{Error, Result};
use tauri::ipc::{Channel, InvokeResponseBody};
use tokio::sync::mpsc;
use tokio::time::{Duration, Instant, sleep_until};

use super::tell;

/// The webview takes a few thousand messages a second at best, so steady output is gathered for
/// this long. Output after a pause, such as a key's echo, goes at once.
const GATHER: Duration = Duration::from_millis(4);
/// Tauri hands the page a message under 1 KiB at once, and a longer one only after its next frame.
const PROMPT_PIECE: usize = 1000;
/// An ordinary screen. Small pieces cost too much for more.
const PROMPT_BYTES: usize = 16 << 10;

pub struct Feed {
    page: Channel,
    requests: mpsc::UnboundedReceiver<ViewRequest>,
    gathered: Vec<u8>,
    next_send: Instant,
    has_sent: bool,
}

impl Feed {
    pub fn new(page: Channel, requests: mpsc::UnboundedReceiver<ViewRequest>) -> Self {
        Self { page, requests, gathered: Vec::new(), next_send: Instant::now(), has_sent: false }
    }

    pub async fn run(mut self, output: Output<'_>) {
        if let Err(error) = self.show(output).await {
            tell(&self.page, &TerminalEvent::Failed { error });
        }
    }

    async fn show(&mut self, mut output: Output<'_>) -> Result<()> {
        loop {
            let frame = tokio::select! {
                frame = output.next() => frame?,
                Some(request) = self.requests.recv() => {
                    output.request(&request).await;
                    continue;
                }
                () = sleep_until(self.next_send), if !self.gathered.is_empty() => {
                    self.send_gathered()?;
                    continue;
                }
            };
            match frame {
                Frame::Bytes(bytes) => self.gather(&bytes)?,
                Frame::Message(view) => {
                    self.send_gathered()?;
                    tell(&self.page, &TerminalEvent::View { view: view.clone() });
                    if view == View::Ended {
                        return Ok(());
                    }
                }
            }
        }
    }

    fn gather(&mut self, bytes: &[u8]) -> Result<()> {
        self.gathered.extend_from_slice(bytes);
        if self.gathered.len() >= CHUNK || Instant::now() >= self.next_send {
            self.send_gathered()?;
        }
        Ok(())
    }

    fn send_gathered(&mut self) -> Result<()> {
        if self.gathered.is_empty() {
            return Ok(());
        }
        self.next_send = Instant::now() + GATHER;
        let bytes = std::mem::take(&mut self.gathered);
        let is_first_screen =
            !std::mem::replace(&mut self.has_sent, true) && bytes.len() <= PROMPT_BYTES;
        let mut pieces = bytes.chunks(if is_first_screen { PROMPT_PIECE } else { bytes.len() });
        let sent =
            pieces.try_for_each(|piece| self.page.send(InvokeResponseBody::Raw(piece.into())));
        sent.map_err(Error::disconnected)
    }
}
