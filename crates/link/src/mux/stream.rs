//! One stream, and joining it to a socket.

use std::future::pending;
use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use bytes::Bytes;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::{Semaphore, mpsc};

use super::packet::{PIECE, Packet};
use super::{Mux, WINDOW, breach};

/// Credit goes back in such lots, so that a key's echo costs no packet of its own.
const CREDIT_LOT: u32 = WINDOW / 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// The end of either direction ends both.
    Whole,
    /// As in TCP.
    EachWay,
}

struct Accounts {
    may_send: Semaphore,
    may_receive: AtomicU32,
}

/// Where a stream's packets arrive. Dropping it closes the stream, after what has arrived.
pub(super) struct Port {
    /// Bounded by `may_receive`. `None` is the finish.
    inbox: mpsc::UnboundedSender<Option<Bytes>>,
    accounts: Arc<Accounts>,
    is_finished: bool,
}

impl Port {
    /// The peer is not trusted to keep within its credit.
    pub fn take(&mut self, packet: Packet) -> io::Result<()> {
        let Accounts { may_send, may_receive } = &*self.accounts;
        let piece = match packet {
            Packet::Credit(bytes)
                if bytes as usize
                    > WINDOW as usize - may_send.available_permits().min(WINDOW as usize) =>
            {
                return Err(breach("it has given credit that was never spent"));
            }
            Packet::Credit(bytes) => {
                may_send.add_permits(bytes as usize);
                return Ok(());
            }
            Packet::Data(data) if !data.is_empty() => {
                let left = may_receive.load(Relaxed).checked_sub(data.len() as u32);
                may_receive
                    .store(left.ok_or_else(|| breach("it has sent more than it may"))?, Relaxed);
                Some(data)
            }
            Packet::Finish if !std::mem::replace(&mut self.is_finished, true) => None,
            _ => return Ok(()),
        };
        self.inbox.send(piece).unwrap_or_default();
        Ok(())
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        self.accounts.may_send.close();
    }
}

#[must_use = "the peer hears of its end only from `join`"]
pub struct Stream {
    mux: Mux,
    number: u32,
    inbox: mpsc::UnboundedReceiver<Option<Bytes>>,
    accounts: Arc<Accounts>,
}

/// Which directions are over.
struct Finishes {
    ending: Ending,
    has_one: AtomicBool,
}

impl Finishes {
    /// Returns whether that ends the stream.
    fn count(&self) -> bool {
        self.ending == Ending::Whole || self.has_one.swap(true, Relaxed)
    }
}

impl Stream {
    pub(super) fn new(mux: Mux, number: u32) -> (Port, Self) {
        let may_send = Semaphore::new(WINDOW as usize);
        let accounts = Arc::new(Accounts { may_send, may_receive: WINDOW.into() });
        let (sender, inbox) = mpsc::unbounded_channel();
        let port = Port { inbox: sender, accounts: accounts.clone(), is_finished: false };
        (port, Self { mux, number, inbox, accounts })
    }

    /// Carries bytes both ways until one side has closed.
    pub async fn join(
        self,
        reader: impl AsyncRead + Unpin,
        writer: impl AsyncWrite + Unpin,
        ending: Ending,
    ) {
        let Self { mux, number, inbox, accounts } = self;
        let finishes = Finishes { ending, has_one: false.into() };
        let pump = Pump { mux: &mux, number, accounts: &accounts, finishes };
        tokio::select! {
            () = pump.send(reader) => {}
            () = pump.receive(inbox, writer) => {}
        }
        if mux.remove(number) {
            mux.send(number, Packet::Close).await;
        }
    }
}

struct Pump<'a> {
    mux: &'a Mux,
    number: u32,
    accounts: &'a Accounts,
    finishes: Finishes,
}

impl Pump<'_> {
    async fn send(&self, mut reader: impl AsyncRead + Unpin) {
        let mut buffer = vec![0; PIECE];
        loop {
            let Ok(length) = reader.read(&mut buffer).await else { return };
            if length == 0 {
                self.mux.send(self.number, Packet::Finish).await;
                return if self.finishes.count() {
                } else {
                    pending().await
                };
            }
            // The peer has closed, and what it sent before that is still to be passed on.
            let Ok(credit) = self.accounts.may_send.acquire_many(length as u32).await else {
                return pending().await;
            };
            credit.forget();
            self.mux
                .send(self.number, Packet::Data(Bytes::copy_from_slice(&buffer[..length])))
                .await;
        }
    }

    async fn receive(
        &self,
        mut inbox: mpsc::UnboundedReceiver<Option<Bytes>>,
        mut writer: impl AsyncWrite + Unpin,
    ) {
        let (mut owed, mut is_heard) = (0, true);
        while let Some(piece) = inbox.recv().await {
            let Some(data) = piece else {
                if self.finishes.count() || writer.shutdown().await.is_err() {
                    return;
                }
                continue;
            };
            // A socket that takes no more may still have its last words to be read.
            is_heard = is_heard && writer.write_all(&data).await.is_ok();
            if !is_heard && self.finishes.has_one.load(Relaxed) {
                return;
            }
            owed += data.len() as u32;
            if owed >= CREDIT_LOT {
                self.accounts.may_receive.fetch_add(owed, Relaxed);
                self.mux.send_now(self.number, Packet::Credit(std::mem::take(&mut owed)));
            }
        }
    }
}
