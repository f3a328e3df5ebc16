//! Input on its way to the program. It waits here, so that a program that does not read blocks
//! nothing but its own input.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::time::Duration;

use berth_protocol::frame::{Connection, Frame};
use berth_protocol::host::{Flush, InputReply};
use berth_protocol::{Error, ErrorKind, Result};
use tokio::sync::Notify;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::pty::Pty;
use crate::session::Session;

/// The most that waits. A program that keeps reading can be sent any amount.
const MAX_QUEUED: usize = 4 << 20;
/// Room above that for answers to the program's own queries, past which it gets none.
const MAX_REPLIES: usize = 64 << 10;
/// How long a full queue may stand still before the sender is refused.
const STALL: Duration = Duration::from_secs(3);
/// As much as a terminal takes at once.
const WRITE_SIZE: usize = 4096;

#[derive(Default)]
pub struct Input {
    queue: RefCell<VecDeque<u8>>,
    closed: CancellationToken,
    filled: Notify,
    drained: Notify,
}

impl Input {
    pub fn reply(&self, bytes: &[u8]) {
        if !bytes.is_empty() && self.queue.borrow().len() + bytes.len() <= MAX_QUEUED + MAX_REPLIES
        {
            self.push(bytes);
        }
    }

    /// From now on every sender is told that the program has ended.
    pub fn close(&self) {
        self.closed.cancel();
        self.drained.notify_waiters();
    }

    pub async fn closed(&self) {
        self.closed.cancelled().await;
    }

    /// Feeds the program until its terminal is gone.
    pub async fn write_to(&self, pty: &Pty) {
        loop {
            let piece: Vec<u8> = self.queue.borrow().iter().take(WRITE_SIZE).copied().collect();
            if piece.is_empty() {
                self.queue.borrow_mut().shrink_to(WRITE_SIZE);
                self.filled.notified().await;
                continue;
            }
            let Ok(written) = pty.write(&piece).await else { return self.close() };
            self.queue.borrow_mut().drain(..written);
            self.drained.notify_waiters();
        }
    }

    pub async fn serve(&self, mut connection: Connection, session: &Session) -> Result<()> {
        let mut accepted = 0;
        let error = loop {
            let Some(frame) = self.closed.run_until_cancelled(connection.reader.next()).await
            else {
                // Said unasked, since the host may be gone before the sender's flush arrives.
                break Error::ended();
            };
            match frame? {
                None => return Ok(()),
                Some(Frame::Message(Flush {})) => {
                    connection.writer.message(&InputReply::Accepted { bytes: accepted }).await?
                }
                Some(Frame::Bytes(bytes)) => {
                    if let Err(error) = session.take_keys(&bytes, &mut accepted).await {
                        break error;
                    }
                }
            }
        };
        connection.writer.message(&InputReply::Refused { bytes: accepted, error }).await?;
        // Reads on until the sender hangs up, so that it hears the refusal and not a broken pipe.
        while let Some(Ok(Some(_))) =
            self.closed.run_until_cancelled(connection.reader.next::<Flush>()).await
        {}
        Ok(())
    }

    /// `accepted` counts what was taken, also when the rest is refused.
    pub async fn take(&self, bytes: &[u8], pty: &Pty, accepted: &mut u64) -> Result<()> {
        let written = self.write_at_once(bytes, pty);
        *accepted += written as u64;
        self.accept(&bytes[written..], accepted).await
    }

    /// A key need not wait for its turn in an empty queue. Returns how much the terminal took.
    fn write_at_once(&self, bytes: &[u8], pty: &Pty) -> usize {
        let is_first = self.queue.borrow().is_empty() && !self.closed.is_cancelled();
        if is_first { pty.try_write(bytes) } else { 0 }
    }

    async fn accept(&self, mut bytes: &[u8], accepted: &mut u64) -> Result<()> {
        while !bytes.is_empty() {
            if self.closed.is_cancelled() {
                return Err(Error::ended());
            }
            let room = MAX_QUEUED.saturating_sub(self.queue.borrow().len());
            if room == 0 {
                timeout(STALL, self.drained.notified()).await.map_err(|_| not_reading())?;
                continue;
            }
            let (fitting, rest) = bytes.split_at(room.min(bytes.len()));
            self.push(fitting);
            *accepted += fitting.len() as u64;
            bytes = rest;
        }
        Ok(())
    }

    fn push(&self, bytes: &[u8]) {
        self.queue.borrow_mut().extend(bytes);
        self.filled.notify_one();
    }
}

fn not_reading() -> Error {
    Error::new(
        ErrorKind::Limit,
        format!("the program is not reading its input, and {} MiB is waiting", MAX_QUEUED >> 20),
        "Send the rest once it reads again, or stop the session.",
    )
}
