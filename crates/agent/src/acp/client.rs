//! JSON-RPC with the client, over the standard streams.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::io::{BufRead, Read, Write};

use agent_client_protocol::Error as RpcError;
use berth_protocol::extension;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use super::Reply;
use crate::keys::Secrets;

/// A prompt's images take the most.
const LONGEST_MESSAGE: u64 = 128 << 20;

#[derive(Default)]
pub struct Client {
    pub secrets: Secrets,
    /// It speaks Berth's extension.
    pub is_berth: Cell<bool>,
    pub takes_notices: Cell<bool>,
    waiting: RefCell<HashMap<u64, oneshot::Sender<Value>>>,
    last_id: Cell<u64>,
}

/// Each is an object. They end with the input.
pub fn listen() -> mpsc::Receiver<Result<Value, RpcError>> {
    let (sender, messages) = mpsc::channel(1);
    std::thread::spawn(move || {
        let mut input = std::io::stdin().lock();
        let lines = std::iter::from_fn(|| next_line(&mut input));
        let mut lines =
            lines.filter(|line| !line.as_ref().is_ok_and(|it| it.trim_ascii().is_empty()));
        lines.all(|line| sender.blocking_send(line.and_then(|it| parse(&it))).is_ok())
    });
    messages
}

fn next_line(input: &mut impl BufRead) -> Option<Result<Vec<u8>, RpcError>> {
    let mut line = Vec::new();
    let length =
        input.take(LONGEST_MESSAGE).read_until(b'\n', &mut line).ok().filter(|&it| it > 0)?;
    if length as u64 == LONGEST_MESSAGE && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
        let why = format!("the message is over the limit of {} MiB", LONGEST_MESSAGE >> 20);
        return Some(Err(RpcError::invalid_request().data(why)));
    }
    Some(Ok(line))
}

fn parse(line: &[u8]) -> Result<Value, RpcError> {
    match serde_json::from_slice(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)) {
        Ok(message @ Value::Object(_)) => Ok(message),
        Ok(_) => Err(RpcError::invalid_request()),
        Err(cause) => Err(RpcError::parse_error().data(cause.to_string())),
    }
}

impl Client {
    pub fn note_abilities(&self, abilities: &Value) {
        self.is_berth.set(abilities["_meta"][extension::KEY].is_object());
        self.takes_notices.set(self.is_berth.get() || abilities["session"]["notices"].is_object());
    }

    /// It blocks, so a client that reads slowly slows the agent and fills no queue. One that has gone
    /// shows as the end of the input.
    fn send(&self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let line = format!("{message}\n");
        std::io::stdout().write_all(self.secrets.hide(&line).as_bytes()).unwrap_or_default();
    }

    pub fn reply(&self, id: Value, reply: Reply) {
        self.send(match reply {
            Ok(result) => json!({ "id": id, "result": result }),
            Err(error) => json!({ "id": id, "error": error }),
        });
    }

    pub fn tell(&self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// Null if the client answers with an error.
    pub async fn ask(&self, method: &str, params: Value) -> Value {
        let (id, (sender, reply)) = (self.last_id.get() + 1, oneshot::channel());
        self.last_id.set(id);
        self.waiting.borrow_mut().retain(|_, asker| !asker.is_closed());
        self.waiting.borrow_mut().insert(id, sender);
        self.send(json!({ "id": id, "method": method, "params": params }));
        reply.await.unwrap_or_default()
    }

    /// Whoever asked may have been cancelled since.
    pub fn take_reply(&self, id: &Value, result: Value) {
        let asker = id.as_u64().and_then(|id| self.waiting.borrow_mut().remove(&id));
        asker.into_iter().for_each(|asker| asker.send(result.clone()).unwrap_or_default());
    }
}
