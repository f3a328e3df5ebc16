//! Opening a link from a terminal.

use std::io;
use std::process::Stdio;
use std::time::Duration;

use berth_process::appimage::AppImage;
use berth_process::detach;
use berth_protocol::{Error, ErrorKind, Result};
use tauri::Url;
use tauri::async_runtime::spawn_blocking;
use tokio::time::timeout;

/// Any other scheme can start a program of the link's choosing.
const SCHEMES: [&str; 2] = ["http", "https"];
/// A launcher that still runs by now has become the browser, or waits for it.
const FAILS_WITHIN: Duration = Duration::from_millis(500);

pub async fn open(link: &str) -> Result<()> {
    let url = Url::parse(link).ok().filter(|url| SCHEMES.contains(&url.scheme()));
    let url = url.ok_or_else(|| {
        let message = format!("Berth opens only {} links", SCHEMES.join(" and "));
        Error::new(ErrorKind::Invalid, message, "Copy the link, if you trust it.")
    })?;
    let opened = match AppImage::own() {
        Some(image) => open_outside(image, url.as_str()).await,
        None => {
            let opened = spawn_blocking(move || open::that_detached(url.as_str())).await;
            opened.map_err(io::Error::other).flatten()
        }
    };
    opened.map_err(|cause| {
        let message = format!("no browser could be started: {cause}");
        Error::new(ErrorKind::Launch, message, "Choose a default browser, or copy the link.")
    })
}

/// A browser must neither load the image's libraries nor keep it mounted.
async fn open_outside(image: &AppImage, url: &str) -> io::Result<()> {
    let mut failure = io::Error::from(io::ErrorKind::NotFound);
    for mut launcher in open::commands(url) {
        image.leave(launcher.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()));
        let Ok(mut child) = detach::spawn(&mut launcher.into()) else { continue };
        match timeout(FAILS_WITHIN, child.wait()).await.ok().transpose()? {
            Some(status) if !status.success() => failure = io::Error::other(status.to_string()),
            _ => return Ok(()),
        }
    }
    Err(failure)
}
