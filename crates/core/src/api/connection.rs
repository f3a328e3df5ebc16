//! One client's connection.

use std::collections::HashMap;
use std::sync::Arc;

use berth_protocol::api::{
    Call, Event, Hello, IncidentKind, Incoming, Purpose, Resend, VERSION, Welcome, resend,
};
use berth_protocol::frame::{Connection, FrameWriter, MAX_PAYLOAD};
use berth_protocol::{Error, ErrorKind, RELEASE, Result};
use serde_json::Value;
use tokio::sync::broadcast::error::RecvError;
use tokio::task::{self, JoinError, JoinSet};

use super::routes;
use crate::incidents::{self, Report};
use crate::{Caller, Core, authority, sessions, succession};

/// Unanswered calls on one connection. A busy window has a few dozen.
const MAX_CALLS: usize = 1024;

pub async fn serve(core: &Arc<Core>, connection: Connection) {
    match greet_and_serve(core, connection).await {
        Err(error) if matches!(error.kind, ErrorKind::Protocol | ErrorKind::Limit) => {
            let text =
                format!("A client sent what cannot be used, and was cut off: {}.", error.message);
            incidents::report(core, Report::new(IncidentKind::MessageSetAside, text)).await;
        }
        Err(error) if error.kind != ErrorKind::Disconnected => {
            tracing::info!("a client: {}", error.message)
        }
        _ => {}
    }
}

async fn greet_and_serve(core: &Arc<Core>, mut connection: Connection) -> Result<()> {
    let purpose = async {
        match connection.reader.expect_message::<Hello>().await?.purpose {
            Purpose::Replay { session } => {
                Ok(Purpose::Replay { session: sessions::find(core, &session).await?.id })
            }
            api => Ok::<_, Error>(api),
        }
    };
    let purpose = purpose.await;
    // Before the welcome, so that nothing is missed that happens after it.
    let events = core.events.subscribe();
    let (release, pid) = (RELEASE.to_owned(), std::process::id());
    let (built_at, started_at) = (core.built_at, core.started_at);
    let welcome = Welcome { version: VERSION, release, pid, built_at, started_at };
    connection.writer.message(&purpose.as_ref().map(|_| welcome)).await?;
    match purpose? {
        Purpose::Replay { session } => tokio::select! {
            sent = sessions::replay(core, &session, &mut connection.writer) => sent,
            left = connection.reader.next::<()>() => left.map(drop),
        },
        Purpose::Replace { build } => {
            connection.writer.message(&succession::request(core, build).await).await
        }
        Purpose::Api { env, subscribe, session } => {
            let agent = authority::agent_in(core, session.clone()).await?;
            let caller = Caller { env, session, agent, ..Caller::default() };
            converse(core, connection, caller, subscribe.then_some(events)).await
        }
    }
}

async fn converse(
    core: &Arc<Core>,
    Connection { mut reader, mut writer }: Connection,
    caller: Caller,
    mut events: Option<tokio::sync::broadcast::Receiver<Event>>,
) -> Result<()> {
    let mut calls = Calls::new(core, caller);
    let mut has_said_closing = false;
    loop {
        let message = tokio::select! {
            biased;
            () = core.succession.has_begun.cancelled() => return calls.hand_over(&mut writer).await,
            () = core.closing.cancelled(), if !has_said_closing => {
                has_said_closing = true;
                Incoming::Event { event: Event::ShuttingDown }
            }
            Some(reply) = calls.next_reply() => reply,
            () = core.finished.cancelled(), if calls.running.is_empty() => return Ok(()),
            Some(event) = next_event(&mut events) => Incoming::Event { event },
            call = reader.message() => match call {
                Ok(None) => return Ok(()),
                Ok(Some(call)) => match calls.start(call) {
                    Some(refusal) => refusal,
                    None => continue,
                },
                Err(error) => return writer.message(&Incoming::Fault { error: error.clone() }).await.and(Err(error)),
            },
        };
        send(&mut writer, message).await?;
    }
}

async fn send(writer: &mut FrameWriter, message: Incoming) -> Result<()> {
    match (writer.message(&message).await, message) {
        (Err(error), Incoming::Reply { id, .. }) if error.kind == ErrorKind::Limit => {
            let message = format!("the answer is over the limit of {} MiB", MAX_PAYLOAD >> 20);
            let result = Err(Error::new(ErrorKind::Limit, message, "Ask for less at once."));
            writer.message(&Incoming::Reply { id, result }).await
        }
        (sent, _) => sent,
    }
}

async fn next_event(events: &mut Option<tokio::sync::broadcast::Receiver<Event>>) -> Option<Event> {
    match events.as_mut()?.recv().await {
        Ok(event) => Some(event),
        Err(RecvError::Lagged(_)) => Some(Event::Lagged),
        Err(RecvError::Closed) => None,
    }
}

/// The calls that are under way.
struct Calls {
    core: Arc<Core>,
    caller: Arc<Caller>,
    running: JoinSet<Result<Value>>,
    ids: HashMap<task::Id, u64>,
}

impl Calls {
    fn new(core: &Arc<Core>, caller: Caller) -> Self {
        let caller = Arc::new(caller);
        Self { core: core.clone(), caller, running: JoinSet::new(), ids: HashMap::new() }
    }

    /// Returns the reply if the call is refused.
    fn start(&mut self, Call { id, method, params, token }: Call) -> Option<Incoming> {
        if self.running.len() >= MAX_CALLS {
            let message =
                format!("this connection is at the limit of {MAX_CALLS} unanswered calls");
            let result = Err(Error::new(ErrorKind::Limit, message, "Wait for some answers first."));
            return Some(Incoming::Reply { id, result });
        }
        let (core, caller) = (self.core.clone(), self.caller.clone());
        let under_way = (resend(&method) != Resend::Always).then(|| core.succession.calls.token());
        let task = self.running.spawn(async move {
            let _under_way = under_way;
            let params = authority::admit(&core, &caller, &method, params).await?;
            let call = Box::pin(routes::route(&core, &caller, &method, params));
            let reply = core.tokens.once(token, call).await?;
            authority::narrow(&core, &caller, &method, reply).await
        });
        self.ids.insert(task.id(), id);
        None
    }

    async fn next_reply(&mut self) -> Option<Incoming> {
        let joined = self.running.join_next_with_id().await?;
        self.reply(joined)
    }

    /// Any call that has not ended by now only waits, and the next core can do that.
    async fn hand_over(mut self, writer: &mut FrameWriter) -> Result<()> {
        while let Some(reply) = self.running.try_join_next_with_id().and_then(|it| self.reply(it)) {
            send(writer, reply).await?;
        }
        writer.message(&Incoming::Replaced).await
    }

    fn reply(&mut self, joined: Result<(task::Id, Result<Value>), JoinError>) -> Option<Incoming> {
        let (task, result) = match joined {
            Ok(finished) => finished,
            Err(failure) => (failure.id(), Err(self.panicked(&failure))),
        };
        Some(Incoming::Reply { id: self.ids.remove(&task)?, result })
    }

    fn panicked(&self, failure: &JoinError) -> Error {
        let remedy = format!(
            "Please report this fault, with the log in {}.",
            self.core.home.logs().display()
        );
        Error::new(ErrorKind::Other, format!("the core failed: {failure}"), remedy)
    }
}

impl Drop for Calls {
    /// A change runs to its end whether or not its caller stays. Only waits are abandoned.
    fn drop(&mut self) {
        self.caller.gone.cancel();
        crate::locked(&self.caller.watching).clear();
        crate::locked(&self.caller.looking_at).clear();
        self.running.detach_all();
    }
}
