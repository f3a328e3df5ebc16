//! Where updates come from. A package names that in a file beside its other resources, which only
//! whoever could replace the program itself can change.

use std::io;

use berth_protocol::{Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use tauri::utils::platform::resource_dir;
use tauri::{Env, PackageInfo, Url};

const FILE: &str = "updates.json";

#[derive(Deserialize)]
pub struct Source {
    endpoint: Url,
    key: String,
}

impl Source {
    pub fn of(package: &PackageInfo) -> Result<Option<Self>> {
        let Ok(path) = resource_dir(package, &Env::default()).map(|it| it.join(FILE)) else {
            return Ok(None);
        };
        let source = std::fs::read(&path).and_then(|bytes| Self::parse(&bytes));
        match source {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            source => source.map(Some).map_err(|cause| Error::file("use", &path, cause)),
        }
    }

    fn parse(bytes: &[u8]) -> io::Result<Self> {
        let source: Self =
            serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes))?;
        match source.endpoint.scheme() {
            "https" => Ok(source),
            "http" if source.is_loopback() => Ok(source),
            _ => Err(io::Error::other("its endpoint is neither https nor on this machine")),
        }
    }

    fn is_loopback(&self) -> bool {
        ["localhost", "127.0.0.1", "[::1]"].contains(&self.host())
    }

    pub fn host(&self) -> &str {
        self.endpoint.host_str().unwrap_or_default()
    }

    /// The manifest is not signed, so each signature must name its release. Otherwise whoever held
    /// the server could pass an old package off as a new one.
    pub fn plugin_settings(&self) -> Value {
        json!({
            "endpoints": [self.endpoint],
            "pubkey": self.key.trim(),
            "requireSignedVersion": true,
            "dangerousInsecureTransportProtocol": self.is_loopback(),
            "windows": { "installMode": "passive" },
        })
    }
}
