//! Requests to one provider, each part under a deadline of its own.

use std::error::Error as _;
use std::time::Duration;

use berth_protocol::RELEASE;
use berth_protocol::api::{BuiltinSettings, ProviderFormat};
use bytes::Bytes;
use futures_util::StreamExt;
use reqwest::header::{CONTENT_TYPE, HeaderMap, RETRY_AFTER};
use reqwest::{Body, Client, RequestBuilder, Response, redirect};
use serde_json::Value;
use sse_stream::SseByteStream;
use tokio::time::{Instant, timeout, timeout_at};
use url::Url;

use super::{Answer, Decoder, Endpoint, Event, Failure};

/// The longest answer, in its many small events, has a tenth of it.
const MOST_STREAMED: usize = 256 << 20;
/// A gateway's list of all its models has a megabyte.
const MOST_READ: usize = 32 << 20;
const ANTHROPIC_VERSION: &str = "2023-06-01";

#[derive(Clone, Copy)]
pub struct Patience {
    pub connect: Duration,
    pub first_byte: Duration,
    pub idle: Duration,
}

pub struct Link {
    pub endpoint: Endpoint,
    key: Option<String>,
    patience: Patience,
    client: Client,
}

impl From<&BuiltinSettings> for Patience {
    fn from(settings: &BuiltinSettings) -> Self {
        let [connect, first_byte, idle] =
            [settings.connect_seconds, settings.first_byte_seconds, settings.idle_seconds]
                .map(|seconds| Duration::from_secs(seconds.get().into()));
        Self { connect, first_byte, idle }
    }
}

impl Link {
    pub fn new(
        endpoint: Endpoint,
        key: Option<String>,
        patience: Patience,
    ) -> Result<Self, Failure> {
        if rustls::crypto::CryptoProvider::get_default().is_none() {
            #[expect(
                deprecated,
                reason = "it lacks post-quantum exchange, but is what the updater links too"
            )]
            rustls::crypto::ring::default_provider().install_default().unwrap_or_default();
        }
        // A redirect would take the key to another host.
        let mut client = Client::builder()
            .user_agent(format!("berth/{RELEASE}"))
            .redirect(redirect::Policy::none())
            .connect_timeout(patience.connect);
        if endpoint.is_local() {
            client = client.no_proxy();
        }
        // Reading the system's certificates takes longer than all the rest of a start.
        if endpoint.is_local() && endpoint.url.scheme() == "http" {
            client = client.tls_certs_only([]);
        }
        let client = client.build().map_err(|error| Failure::Rejected(causes_of(&error)))?;
        Ok(Self { endpoint, key, patience, client })
    }

    /// `path` follows the API's version, or with a leading slash, the host.
    fn address(&self, path: &str) -> Result<Url, Failure> {
        let joined = self.endpoint.url.join(path);
        joined.map_err(|cause| Failure::Rejected(format!("{path} is no address: {cause}")))
    }

    async fn send(&self, request: RequestBuilder, deadline: Instant) -> Result<Response, Failure> {
        let request = match (self.endpoint.format, &self.key) {
            (ProviderFormat::Anthropic, key) => {
                let request = request.header("anthropic-version", ANTHROPIC_VERSION);
                key.iter().fold(request, |request, key| request.header("x-api-key", key))
            }
            (ProviderFormat::Gemini, Some(key)) => request.header("x-goog-api-key", key),
            (_, Some(key)) => request.bearer_auth(key),
            (_, None) => request,
        };
        let sent = timeout_at(deadline, request.send()).await.map_err(|_| self.too_late())?;
        let response = sent.map_err(|error| self.explain(&error))?;
        if response.status().is_success() {
            return Ok(response);
        }
        let (status, retry_after) = (response.status(), retry_after(response.headers()));
        let body = self.read(response).await.unwrap_or_default();
        Err(Failure::of_response(status.as_u16(), &body, retry_after))
    }

    fn too_late(&self) -> Failure {
        Failure::FirstByteTimeout(self.patience.first_byte.as_secs())
    }

    fn explain(&self, error: &reqwest::Error) -> Failure {
        match causes_of(error) {
            _ if error.is_connect() && error.is_timeout() => {
                Failure::ConnectTimeout(self.patience.connect.as_secs())
            }
            cause if error.is_builder() || cause.contains("certificate") => {
                Failure::Rejected(cause)
            }
            cause if error.is_connect() => {
                Failure::Unreachable(format!("{}: {cause}", self.endpoint.origin()))
            }
            _ => Failure::Cut,
        }
    }

    async fn read(&self, mut response: Response) -> Result<String, Failure> {
        let mut body = Vec::new();
        let read_all = async {
            while let Some(chunk) = response.chunk().await.map_err(|_| Failure::Cut)? {
                body.extend(chunk);
                if body.len() > MOST_READ {
                    return Err(too_much(MOST_READ));
                }
            }
            Ok(())
        };
        let idle = self.patience.idle;
        timeout(idle, read_all).await.map_err(|_| Failure::IdleTimeout(idle.as_secs()))??;
        Ok(String::from_utf8_lossy(&body).into_owned())
    }

    fn posting(&self, path: &str, body: impl Into<Body>) -> Result<RequestBuilder, Failure> {
        Ok(self
            .client
            .post(self.address(path)?)
            .header(CONTENT_TYPE, "application/json")
            .body(body))
    }

    pub(super) async fn get(&self, path: &str) -> Result<Value, Failure> {
        self.json(self.client.get(self.address(path)?)).await
    }

    pub(super) async fn post(&self, path: &str, body: &Value) -> Result<Value, Failure> {
        self.json(self.posting(path, body.to_string())?).await
    }

    async fn json(&self, request: RequestBuilder) -> Result<Value, Failure> {
        let response = self.send(request, Instant::now() + self.patience.first_byte).await?;
        let body = self.read(response).await?;
        serde_json::from_str(&body)
            .map_err(|_| Failure::Malformed(format!("something that is not JSON: {body:.200}")))
    }

    pub(super) async fn stream(
        &self,
        path: &str,
        body: Bytes,
        decoder: &mut dyn Decoder,
        hear: impl FnMut(Event),
    ) -> Result<Answer, Failure> {
        let deadline = Instant::now() + self.patience.first_byte;
        let response = self.send(self.posting(path, body)?, deadline).await?;
        let kind = response.headers().get(CONTENT_TYPE).and_then(|it| it.to_str().ok());
        if kind.is_some_and(|kind| kind.contains("json") || kind.contains("html")) {
            let body = self.read(response).await?;
            return Err(
                match serde_json::from_str::<Value>(&body).unwrap_or_default().get("error") {
                    Some(error) => Failure::within_stream(error),
                    None => Failure::Malformed(format!("no stream of events, but: {body:.200}")),
                },
            );
        }
        self.follow(response, deadline, decoder, hear).await
    }

    async fn follow(
        &self,
        response: Response,
        mut deadline: Instant,
        decoder: &mut dyn Decoder,
        mut hear: impl FnMut(Event),
    ) -> Result<Answer, Failure> {
        let (mut lateness, mut events) = (self.too_late(), Vec::new());
        let mut stream = std::pin::pin!(SseByteStream::new(bounded(response)));
        loop {
            let Ok(next) = timeout_at(deadline, stream.next()).await else { return Err(lateness) };
            let data = next.ok_or(Failure::Cut)?.map_err(failure_in)?.data.unwrap_or_default();
            let is_blank = data.trim().is_empty();
            let taken = if is_blank { Ok(None) } else { decoder.take(&data, &mut events) };
            if !events.is_empty() {
                deadline = Instant::now() + self.patience.idle;
                lateness = Failure::IdleTimeout(self.patience.idle.as_secs());
            }
            events.drain(..).for_each(&mut hear);
            if let Some(answer) = taken? {
                return Ok(answer);
            }
        }
    }
}

fn bounded(response: Response) -> impl futures_util::Stream<Item = Result<Bytes, Failure>> {
    let mut total = 0;
    response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(|_| Failure::Cut)?;
        total += chunk.len();
        if total > MOST_STREAMED { Err(too_much(MOST_STREAMED)) } else { Ok(chunk) }
    })
}

fn too_much(limit: usize) -> Failure {
    Failure::Malformed(format!("more than the limit of {} MiB", limit >> 20))
}

fn failure_in(error: sse_stream::Error) -> Failure {
    match error {
        sse_stream::Error::Body(cause) => cause.downcast().map_or(Failure::Cut, |own| *own),
        other => Failure::Malformed(format!("a stream that cannot be read: {other}")),
    }
}

/// The innermost, since the others only say that a request failed.
fn causes_of(error: &reqwest::Error) -> String {
    let causes = std::iter::successors(error.source(), |&cause| cause.source());
    causes.last().map_or_else(|| error.to_string(), ToString::to_string)
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = |name: &str| headers.get(name)?.to_str().ok();
    let number = |name| text(name)?.trim().parse::<f64>().ok();
    let until_date = || {
        let date = jiff::fmt::rfc2822::parse(text(RETRY_AFTER.as_str())?).ok()?;
        Some(date.timestamp().duration_since(jiff::Timestamp::now()).as_secs_f64().max(0.0))
    };
    let seconds = number("retry-after-ms").map(|it| it / 1000.0).or(number(RETRY_AFTER.as_str()));
    Duration::try_from_secs_f64(seconds.or_else(until_date)?).ok()
}
