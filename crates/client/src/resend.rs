//! Calls to another machine, whose replies a cut link may lose.

use std::sync::atomic::Ordering;
use std::time::Duration;

use berth_protocol::api::{Resend, TOKEN_MINUTES, resend};
use berth_protocol::{Backoff, Error, ErrorKind, Result, clock};
use serde_json::Value;
use tokio::time::timeout;

use crate::api::Api;
use crate::client::{Client, MAX_ATTEMPTS};
use crate::transport::Transport;

/// For how long a call whose reply was lost waits for the link to come back.
const PATIENCE: Duration = Duration::from_secs(120);
const _: () = assert!(PATIENCE.as_secs() * 2 < TOKEN_MINUTES * 60);

impl Client {
    pub(crate) async fn call_across(&self, method: &str, params: Value) -> Result<Value> {
        if self.is_midway.load(Ordering::SeqCst) {
            return self.call_midway(method, params).await.map_err(|error| self.cut_short(error));
        }
        let answer = self.call_until_answered(self.connection().await?, method, params).await?;
        let has_begun = resend(method) == Resend::Never && self.transport().serves_one_command();
        self.is_midway.fetch_or(has_begun, Ordering::SeqCst);
        Ok(answer)
    }

    /// The link may have been cut since the command's last call.
    async fn call_midway(&self, method: &str, params: Value) -> Result<Value> {
        let api = match resend(method) {
            Resend::Always => self.regain().await?,
            _ => self.regain_soon().await?,
        };
        self.call_until_answered(api, method, params).await
    }

    async fn call_until_answered(
        &self,
        mut api: Api,
        method: &str,
        params: Value,
    ) -> Result<Value> {
        let policy = resend(method);
        let token = (policy == Resend::Never).then(|| format!("{:032x}", fastrand::u128(..)));
        let (sent_at, mut losses) = (clock::now(), 0);
        loop {
            match api.call(method, params.clone(), token.clone()).await {
                // The newer core that takes over knows no token.
                None if token.is_some() && losses > 0 => return Err(self.in_doubt()),
                None => api = self.connection().await?,
                Some(Err(error)) if error.kind == ErrorKind::Disconnected => {
                    losses += 1;
                    api = match policy {
                        Resend::Always => self.regain().await?,
                        _ if losses >= MAX_ATTEMPTS => return Err(self.in_doubt()),
                        Resend::AFewTimes => self.regain_soon().await?,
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

    async fn regain_soon(&self) -> Result<Api> {
        timeout(PATIENCE, self.regain())
            .await
            .ok()
            .and_then(Result::ok)
            .ok_or_else(|| self.in_doubt())
    }

    /// Only that core knows the call's token, and not for ever. The wall clock counts sleep too.
    async fn regain_same_core(&self, lost: &Api, sent_at: u64) -> Result<Api> {
        let api = self.regain_soon().await?;
        let is_in_time = clock::now().abs_diff(sent_at) < TOKEN_MINUTES * 60_000 / 2;
        (api.core() == lost.core() && is_in_time).then_some(api).ok_or_else(|| self.in_doubt())
    }

    /// A bare "unreachable" would have the user run the command a second time.
    pub fn cut_short(&self, error: Error) -> Error {
        if error.kind != ErrorKind::Unreachable || !self.is_midway.load(Ordering::SeqCst) {
            return error;
        }
        let machine = self.transport().machine().unwrap_or_default();
        let message = format!("the command has begun on {machine}, but {}", error.message);
        let remedy = format!(
            "It carries on there. Run `berth machine connect {machine}`, and look before you repeat it."
        );
        Error::new(error.kind, message, remedy)
    }

    fn in_doubt(&self) -> Error {
        let machine = self.transport().machine().unwrap_or_default();
        let message =
            format!("the answer from {machine} was lost, so this may or may not have been done");
        Error::new(ErrorKind::Unreachable, message, "Look there before you try again.")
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
