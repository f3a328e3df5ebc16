//! Fetching a headless tarball from where the release is published.

use std::time::Duration;

use berth_process::blocking;
use berth_protocol::{Error, ErrorKind, RELEASE, Result};
use reqwest::{Client, Url, redirect};

use super::programs::{CHECKSUMS, MAX_BYTES, Programs, listed_checksum, too_large};

const PATIENCE: Duration = Duration::from_secs(30);
const MAX_REDIRECTS: usize = 10;

type Cause = Box<dyn std::error::Error + Send + Sync>;

pub async fn programs(address: &str, name: &str) -> Result<Programs> {
    let expected = listed_checksum(&fetch(address, CHECKSUMS).await?, name);
    let expected =
        expected.ok_or_else(|| failure(address, name, format!("{CHECKSUMS} does not list it")))?;
    let (tarball, name) = (fetch(address, name).await?, name.to_owned());
    blocking(move || Programs::unpack(&name, &tarball, Some(expected))).await
}

async fn fetch(address: &str, name: &str) -> Result<Vec<u8>> {
    let fetched = get(&format!("{}/{name}", address.trim_end_matches('/'))).await;
    fetched.map_err(|cause| {
        let causes =
            std::iter::successors(Some(&*cause as &dyn std::error::Error), |it| it.source());
        failure(address, name, causes.last().map(ToString::to_string).unwrap_or_default())
    })
}

async fn get(url: &str) -> Result<Vec<u8>, Cause> {
    let url = Some(Url::parse(url)?)
        .filter(is_safe)
        .ok_or("the address is neither https nor on this machine")?;
    let mut response = client_for(&url)?.get(url).send().await?.error_for_status()?;
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        bytes.extend(chunk);
        if bytes.len() as u64 > MAX_BYTES {
            return Err(too_large().into());
        }
    }
    Ok(bytes)
}

fn client_for(url: &Url) -> reqwest::Result<Client> {
    #[expect(deprecated, reason = "it is the one that the rest of Berth links")]
    rustls::crypto::ring::default_provider().install_default().unwrap_or_default();
    let follow = |attempt: redirect::Attempt| match attempt.url().scheme() {
        "https" if attempt.previous().len() <= MAX_REDIRECTS => attempt.follow(),
        _ => attempt.error("it redirects away from https, or without end"),
    };
    let client = Client::builder()
        .user_agent(format!("berth/{RELEASE}"))
        .redirect(redirect::Policy::custom(follow))
        .connect_timeout(PATIENCE)
        .read_timeout(PATIENCE);
    if is_loopback(url) { client.no_proxy() } else { client }.build()
}

/// The checksums come the same way as the tarball, so the way itself must be safe.
fn is_safe(url: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url))
}

fn is_loopback(url: &Url) -> bool {
    matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
}

fn failure(address: &str, name: &str, cause: String) -> Error {
    let message = format!("could not download {name} from {address}: {cause}");
    Error::new(
        ErrorKind::NotFound,
        message,
        "Check the network and `updates.release_address`, or name a tarball.",
    )
}
