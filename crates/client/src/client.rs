//! Calls that outlast a restart of the core.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use berth_process::environment;
use berth_protocol::api::{Event, Method, Purpose, Resend, resend};
use berth_protocol::{Error, ErrorKind, Result, Variables};
use serde_json::Value;
use tokio::sync::Mutex;

use crate::api::{Api, greet};
use crate::transport::Transport;

/// A call that a core died under this often may be what kills it. A wait is not counted against it.
pub(crate) const MAX_ATTEMPTS: usize = 5;

type Listener = Arc<dyn Fn(Event) + Send + Sync>;

pub struct Client {
    transport: Arc<dyn Transport>,
    listener: Option<Listener>,
    env: Variables,
    session: Option<String>,
    /// Held while connecting, so that callers share one connection.
    api: Mutex<Option<Api>>,
    /// Its command has done something on another machine that must not be done twice.
    pub(crate) is_midway: AtomicBool,
}

impl Client {
    /// Sessions that it starts take their variables from this process's environment.
    pub fn new(transport: Arc<dyn Transport>) -> Self {
        Self {
            transport,
            listener: None,
            env: environment::current(),
            session: None,
            api: Mutex::new(None),
            is_midway: false.into(),
        }
    }

    pub fn with_environment(self, env: Variables) -> Self {
        Self { env, ..self }
    }

    /// If that is an agent's session, the client acts as the agent.
    pub fn in_session(self, session: Option<String>) -> Self {
        Self { session, ..self }
    }

    pub fn subscribed(self, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    pub fn transport(&self) -> &dyn Transport {
        &*self.transport
    }

    pub fn shared_transport(&self) -> Arc<dyn Transport> {
        self.transport.clone()
    }

    pub async fn call<M: Method>(&self, params: M) -> Result<M::Reply> {
        let params = serde_json::to_value(params).map_err(|cause| {
            Error::new(
                ErrorKind::Invalid,
                format!("the request cannot be sent: {cause}"),
                "Paths must be valid Unicode.",
            )
        })?;
        serde_json::from_value(self.call_by_name(M::NAME, params).await?).map_err(Error::protocol)
    }

    pub async fn call_by_name(&self, method: &str, params: Value) -> Result<Value> {
        if self.transport.machine().is_some() {
            return self.call_across(method, params).await;
        }
        let mut attempts = 1;
        loop {
            let Some(answer) = self.connection().await?.call(method, params.clone(), None).await
            else {
                continue;
            };
            match answer {
                Err(error)
                    if error.kind == ErrorKind::Disconnected
                        && resend(method) != Resend::Never
                        && attempts < MAX_ATTEMPTS =>
                {
                    attempts += usize::from(resend(method) == Resend::AFewTimes);
                }
                answer => return answer,
            }
        }
    }

    /// The open connection, or a new one.
    pub async fn connection(&self) -> Result<Api> {
        let mut current = self.api.lock().await;
        if let Some(api) = current.as_ref().filter(|api| !api.is_closed()) {
            return Ok(api.clone());
        }
        let (env, session) = (self.env.clone(), self.session.clone());
        let purpose = Purpose::Api { env, session, subscribe: self.listener.is_some() };
        let (connection, core) = greet(self.transport(), purpose).await?;
        let (transport, listener) = (self.transport.clone(), self.listener.clone());
        let on_event = move |event| {
            if event == Event::ShuttingDown {
                transport.allow_starting_core(false);
            }
            listener.iter().for_each(|listener| listener(event));
        };
        Ok(current.insert(Api::over(connection, &core, Arc::new(on_event))).clone())
    }
}
