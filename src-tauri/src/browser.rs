//! Opening a link from a terminal.

use berth_protocol::{Error, ErrorKind, Result};
use tauri::Url;
use tauri::async_runtime::spawn_blocking;

/// Any other scheme can start a program of the link's choosing.
const SCHEMES: [&str; 2] = ["http", "https"];

pub async fn open(link: &str) -> Result<()> {
    let url = Url::parse(link).ok().filter(|url| SCHEMES.contains(&url.scheme()));
    let url = url.ok_or_else(|| {
        let message = format!("Berth opens only {} links", SCHEMES.join(" and "));
        Error::new(ErrorKind::Invalid, message, "Copy the link, if you trust it.")
    })?;
    let opened = spawn_blocking(move || open::that_detached(url.as_str())).await;
    opened.map_err(std::io::Error::other).flatten().map_err(|cause| {
        let message = format!("no browser could be started: {cause}");
        Error::new(ErrorKind::Launch, message, "Choose a default browser, or copy the link.")
    })
}
