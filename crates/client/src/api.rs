//! One connection to the core, on which any number of calls can be under way.

use std::collections::HashMap;
use std::sync::Arc;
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

/// The connection closes when the last clone is dropped.
#[derive(Clone)]
pub struct Api {
    calls: mpsc::Sender<(String, Value, Reply)>,
}

impl Api {
    pub(crate) fn over(connection: Connection, on_event: Arc<dyn Fn(Event) + Send + Sync>) -> Self {
        let (calls, queue) = mpsc::channel(QUEUE);
        tokio::spawn(carry(connection, queue, on_event));
        Self { calls }
    }

    pub(crate) async fn call(&self, method: &str, params: Value) -> Result<Value> {
        let (reply, answer) = oneshot::channel();
        let went_away = || Error::disconnected("the core went away before it answered");
        self.calls.send((method.to_owned(), params, reply)).await.map_err(|_| went_away())?;
        answer.await.map_err(|_| went_away())?
    }

    pub fn is_closed(&self) -> bool {
        self.calls.is_closed()
    }

    pub async fn closed(&self) {
        self.calls.closed().await;
    }
}

/// Connects and says hello, again if the core that took the connection was on its way out.
pub(crate) async fn greet(transport: &dyn Transport, purpose: Purpose) -> Result<Connection> {
    let hello = Hello { version: VERSION, purpose };
    let attempts = async {
        let mut backoff = Backoff::new(FIRST_PAUSE, LONGEST_PAUSE);
        while backoff.failures() < MAX_DROPS {
            let mut connection = transport.open(Endpoint::Core).await?;
            match connection.ask::<Welcome>(&hello).await {
                Err(error) if error.kind == ErrorKind::Disconnected => backoff.pause().await,
                welcome => return welcome.map(|_| connection),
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

pub(crate) fn keeps_dropping(times: u32) -> Error {
    let message = format!("the core has dropped the connection {times} times in a row");
    let remedy =
        "Its log, logs/core.log in the state folder, says why. Sessions carry on meanwhile.";
    Error::new(ErrorKind::Launch, message, remedy)
}

/// Ending drops every reply channel, which tells each caller that the core went away.
async fn carry(
    Connection { reader, writer }: Connection,
    mut queue: mpsc::Receiver<(String, Value, Reply)>,
    on_event: Arc<dyn Fn(Event) + Send + Sync>,
) {
    let waiting = Mutex::new(HashMap::new());
    tokio::select! {
        () = write_calls(writer, &mut queue, &waiting) => {}
        () = read_replies(reader, &waiting, &*on_event) => {}
    }
    // First, so that a caller who tries again does not get this connection.
    queue.close();
}

async fn write_calls(
    mut writer: FrameWriter,
    queue: &mut mpsc::Receiver<(String, Value, Reply)>,
    waiting: &Mutex<HashMap<u64, Reply>>,
) {
    for id in 0.. {
        let Some((method, params, reply)) = queue.recv().await else { return };
        waiting.lock().await.insert(id, reply);
        match writer.message(&Call { id, method, params }).await {
            // The reader finds that out too, once it has read what the core last said.
            Err(error) if error.kind != ErrorKind::Disconnected => {
                answer(waiting, id, Err(error)).await
            }
            _ => {}
        }
    }
}

async fn read_replies(
    mut reader: FrameReader,
    waiting: &Mutex<HashMap<u64, Reply>>,
    on_event: &(dyn Fn(Event) + Sync),
) {
    let fault = loop {
        match reader.message().await {
            Ok(Some(Incoming::Reply { id, result })) => answer(waiting, id, result).await,
            Ok(Some(Incoming::Event { event: Event::Unknown } | Incoming::Unknown)) => {}
            Ok(Some(Incoming::Event { event })) => on_event(event),
            Ok(Some(Incoming::Fault { error })) | Err(error) => break error,
            Ok(None) => return,
        }
    };
    if fault.kind != ErrorKind::Disconnected {
        waiting.lock().await.drain().for_each(|(_, reply)| drop(reply.send(Err(fault.clone()))));
    }
}

/// A caller that has stopped waiting needs no answer.
async fn answer(waiting: &Mutex<HashMap<u64, Reply>>, id: u64, result: Result<Value>) {
    if let Some(reply) = waiting.lock().await.remove(&id) {
        drop(reply.send(result));
    }
}
