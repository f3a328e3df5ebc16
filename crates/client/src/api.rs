//! One connection to the core, on which any number of calls can be under way.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use berth_protocol::api::{Call, Event, Hello, Incoming, Purpose, VERSION, Welcome};
use berth_protocol::frame::{Connection, FrameReader, FrameWriter};
use berth_protocol::{Backoff, Error, ErrorKind, Result};
use serde_json::Value;
use tokio::sync::{Mutex, mpsc, oneshot};
use tokio::time::timeout;

use crate::transport::{Endpoint, Transport};

/// A paused core is waited for this long. It is never replaced, since it holds the lock.
const PATIENCE: Duration = Duration::from_secs(120);
const FIRST_PAUSE: Duration = Duration::from_millis(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// Connections in a row that end before the welcome, which takes about ten seconds.
const MAX_DROPS: u32 = 14;
/// Calls that wait to be written. Further callers wait their turn.
const QUEUE: usize = 64;

type Reply = oneshot::Sender<Result<Value>>;

/// The same for every connection to one core, and for no other core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CoreIdentity(u32, u64);

/// The connection closes when the last clone is dropped.
#[derive(Clone)]
pub struct Api {
    calls: mpsc::Sender<(Call, Reply)>,
    is_replaced: Arc<AtomicBool>,
    core: CoreIdentity,
}

impl Api {
    pub(crate) fn over(
        connection: Connection,
        core: &Welcome,
        on_event: Arc<dyn Fn(Event) + Send + Sync>,
    ) -> Self {
        let ((calls, queue), is_replaced) = (mpsc::channel(QUEUE), Arc::<AtomicBool>::default());
        tokio::spawn(carry(connection, queue, on_event, is_replaced.clone()));
        Self { calls, is_replaced, core: CoreIdentity(core.pid, core.started_at) }
    }

    pub fn core(&self) -> CoreIdentity {
        self.core
    }

    /// `None` if the core has made way for a newer one, to which the call is to be sent.
    pub(crate) async fn call(
        &self,
        method: &str,
        params: Value,
        token: Option<String>,
    ) -> Option<Result<Value>> {
        let (reply, answer) = oneshot::channel();
        let call = Call { id: 0, method: method.to_owned(), params, token };
        if self.calls.send((call, reply)).await.is_ok()
            && let Ok(result) = answer.await
        {
            return Some(result);
        }
        let went_away = Error::disconnected("the core went away before it answered");
        (!self.is_replaced.load(Ordering::SeqCst)).then_some(Err(went_away))
    }

    pub fn is_closed(&self) -> bool {
        self.calls.is_closed()
    }

    pub async fn closed(&self) {
        self.calls.closed().await;
    }
}

/// Connects and says hello, again if the core that took the connection was on its way out.
pub(crate) async fn greet(
    transport: &dyn Transport,
    purpose: Purpose,
) -> Result<(Connection, Welcome)> {
    let hello = Hello { version: VERSION, purpose };
    let attempts = async {
        let mut backoff = Backoff::new(FIRST_PAUSE, LONGEST_PAUSE);
        while backoff.failures() < MAX_DROPS {
            let mut connection = transport.open(Endpoint::Core).await?;
            match connection.ask::<Welcome>(&hello).await {
                Err(error) if error.kind == ErrorKind::Disconnected => backoff.pause().await,
                Ok(core) if makes_way(transport, &core).await => {}
                welcome => return welcome.map(|core| (connection, core)),
            }
        }
        Err(keeps_dropping(MAX_DROPS))
    };
    timeout(PATIENCE, attempts).await.map_err(|_| {
        let message = format!("the core has not answered for {} s", PATIENCE.as_secs());
        Error::new(
            ErrorKind::Conflict,
            message,
            "If `berth core` was paused, resume it. Killing it is safe too: sessions carry on.",
        )
    })?
}

/// Asks an older core to be replaced. One that refuses, or has work to finish, serves meanwhile.
async fn makes_way(transport: &dyn Transport, core: &Welcome) -> bool {
    let Some(build) = transport.stage_successor(core).await else { return false };
    let ask = async {
        let mut connection = transport.open(Endpoint::Core).await?;
        let purpose = Purpose::Replace { build };
        connection.ask::<Welcome>(&Hello { version: VERSION, purpose }).await?;
        connection.reader.expect_message::<Result<bool>>().await?
    };
    ask.await.unwrap_or_else(|error: Error| error.kind == ErrorKind::Disconnected)
}

pub(crate) fn keeps_dropping(times: u32) -> Error {
    let message = format!("the core has dropped the connection {times} times in a row");
    let remedy =
        "Its log, logs/core.log in the state folder, says why. Sessions carry on meanwhile.";
    Error::new(ErrorKind::Launch, message, remedy)
}

/// Ending drops every reply channel, which tells each caller that the core went away.
async fn carry(
    Connection { reader, writer }: Connection,
    mut queue: mpsc::Receiver<(Call, Reply)>,
    on_event: Arc<dyn Fn(Event) + Send + Sync>,
    is_replaced: Arc<AtomicBool>,
) {
    let waiting = Mutex::new(HashMap::new());
    tokio::select! {
        () = write_calls(writer, &mut queue, &waiting) => {}
        was_replaced = read_replies(reader, &waiting, &*on_event) => {
            is_replaced.store(was_replaced, Ordering::SeqCst);
        }
    }
    // First, so that a caller who tries again does not get this connection.
    queue.close();
}

async fn write_calls(
    mut writer: FrameWriter,
    queue: &mut mpsc::Receiver<(Call, Reply)>,
    waiting: &Mutex<HashMap<u64, Reply>>,
) {
    for id in 0.. {
        let Some((call, reply)) = queue.recv().await else { return };
        waiting.lock().await.insert(id, reply);
        match writer.message(&Call { id, ..call }).await {
            // The reader finds that out too, once it has read what the core last said.
            Err(error) if error.kind != ErrorKind::Disconnected => {
                answer(waiting, id, Err(error)).await
            }
            _ => {}
        }
    }
}

/// Returns whether the core has made way for another.
async fn read_replies(
    mut reader: FrameReader,
    waiting: &Mutex<HashMap<u64, Reply>>,
    on_event: &(dyn Fn(Event) + Sync),
) -> bool {
    let fault = loop {
        match reader.message().await {
            Ok(Some(Incoming::Reply { id, result })) => answer(waiting, id, result).await,
            Ok(Some(Incoming::Event { event: Event::Unknown } | Incoming::Unknown)) => {}
            Ok(Some(Incoming::Event { event })) => on_event(event),
            Ok(Some(Incoming::Fault { error })) | Err(error) => break error,
            Ok(Some(Incoming::Replaced)) => return true,
            Ok(None) => return false,
        }
    };
    if fault.kind != ErrorKind::Disconnected {
        waiting.lock().await.drain().for_each(|(_, reply)| drop(reply.send(Err(fault.clone()))));
    }
    false
}

/// A caller that has stopped waiting needs no answer.
async fn answer(waiting: &Mutex<HashMap<u64, Reply>>, id: u64, result: Result<Value>) {
    if let Some(reply) = waiting.lock().await.remove(&id) {
        drop(reply.send(result));
    }
}
