//! Calls to another machine, whose replies a cut link may lose.

use std::time::Duration;

use berth_protocol::api::{Resend, TOKEN_MINUTES, resend};
use berth_protocol::{Backoff, Error, ErrorKind, Result, clock};
use serde_json::Value;
use tokio::time::timeout;

use crate::api::Api;
use crate::client::{Client, MAX_ATTEMPTS};
use crate::transport::Transport;

/// For how long a call that must not happen twice waits for the link to come back.
const PATIENCE: Duration = Duration::from_secs(120);
const _: () = assert!(PATIENCE.as_secs() * 2 < TOKEN_MINUTES * 60);

impl Client {
    pub(crate) async fn call_across(&self, method: &str, params: Value) -> Result<Value> {
        let policy = resend(method);
        let token = (policy == Resend::Never).then(|| format!("{:032x}", fastrand::u128(..)));
        let (mut api, sent_at, mut losses) = (self.connection().await?, clock::now(), 0);
        loop {
            match api.call(method, params.clone(), token.clone()).await {
                None => api = self.connection().await?,
                Some(Err(error)) if error.kind == ErrorKind::Disconnected => {
                    losses += 1;
                    api = match policy {
                        Resend::Always => self.regain().await?,
                        _ if losses >= MAX_ATTEMPTS => return Err(error),
                        Resend::AFewTimes => self.connection().await?,
                        Resend::Never => self.regain_same_core(&api, sent_at).await?,
                    }
                }
                Some(answer) => return answer,
            }
        }
    }

    async fn regain(&self) -> Result<Api> {
        let mut retries = Retries::default();
        loop {
            match self.connection().await {
                Err(error) if error.kind == ErrorKind::Unreachable => {
                    retries.wait(self.transport()).await?
                }
                connected => return connected,
            }
        }
    }

    /// Only that core knows the call's token, and not for ever. The wall clock counts sleep too.
    async fn regain_same_core(&self, lost: &Api, sent_at: u64) -> Result<Api> {
        let is_in_time = || clock::now().abs_diff(sent_at) < TOKEN_MINUTES * 60_000 / 2;
        let regained = timeout(PATIENCE, self.regain()).await.ok().and_then(Result::ok);
        regained.filter(|api| api.core() == lost.core() && is_in_time()).ok_or_else(|| {
            let machine = self.transport().machine().unwrap_or_default();
            Error::new(
                ErrorKind::Unreachable,
                format!(
                    "the answer from {machine} was lost, so this may or may not have been done"
                ),
                "Look there before you try again.",
            )
        })
    }
}

/// Of one thing that waits for another machine.
pub(crate) struct Retries(Backoff);

impl Default for Retries {
    fn default() -> Self {
        Self(Backoff::new(Duration::from_millis(10), Duration::from_secs(2)))
    }
}

impl Retries {
    pub async fn wait(&mut self, transport: &dyn Transport) -> Result<()> {
        self.0.pause().await;
        transport.reachable().await
    }
}
