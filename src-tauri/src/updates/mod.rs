//! Fetching and installing a newer release. That replaces only the installed files: the core and
//! the hosts run from copies, and the next window has the core make way.

mod failure;
mod source;

use std::time::Duration;

use berth_process::files;
use berth_protocol::window::{About, NewRelease, UpdateProgress};
use berth_protocol::{Error, ErrorKind, RELEASE, Result};
use tauri::async_runtime::spawn_blocking;
use tauri::process::current_binary;
use tauri::{AppHandle, Builder, Context, Env, Wry};
use tauri_plugin_updater::{Update, UpdaterExt};
use tokio::sync::{Mutex, watch};

use self::failure::explain;
use self::source::Source;
use crate::log_failure;

/// For the list of releases, and for each piece of a download.
const SILENCE_LIMIT: Duration = Duration::from_secs(30);
/// A download is held in memory until its signature is checked. The largest has about 100 MB.
const MAX_DOWNLOAD: u64 = 1 << 30;
/// The page hears of a download in steps of this many bytes.
const PROGRESS_STEP: u64 = 128 << 10;

pub struct Updates {
    source: Option<Source>,
    /// By the last check. It is held for as long as a check or an installation lasts.
    found: Mutex<Option<Update>>,
    /// Of the window's program, as it was started.
    built_at: Option<u64>,
}

/// Of the program that a restart would run.
fn installed_build_time() -> Option<u64> {
    files::modified_at(&current_binary(&Env::default()).ok()?).ok()
}

/// With no source, the updater is no part of the app.
pub fn add_to(app: Builder<Wry>, context: &mut Context<Wry>) -> Builder<Wry> {
    let source = Source::of(context.package_info());
    log_failure("updates are off", source.as_ref());
    let source = source.ok().flatten();
    let app = match &source {
        Some(source) => {
            context.config_mut().plugins.0.insert("updater".into(), source.plugin_settings());
            app.plugin(tauri_plugin_updater::Builder::new().build())
        }
        None => app,
    };
    app.manage(Updates { source, found: Mutex::default(), built_at: installed_build_time() })
}

impl Updates {
    pub fn about(&self) -> About {
        let updates_from = self.source.as_ref().map(|source| source.host().to_owned());
        let is_replaced = installed_build_time().is_some_and(|at| Some(at) != self.built_at);
        About { release: RELEASE.to_owned(), updates_from, is_replaced }
    }

    pub async fn check(&self, app: &AppHandle) -> Result<Option<NewRelease>> {
        if self.source.is_none() {
            let remedy = "Update it in the way that you installed it.";
            return Err(Error::new(
                ErrorKind::Invalid,
                "this build has no source of updates",
                remedy,
            ));
        }
        let mut found = self.found.lock().await;
        let updater = app.updater_builder().timeout(SILENCE_LIMIT);
        let updater = updater
            .configure_client(|it| it.connect_timeout(SILENCE_LIMIT).read_timeout(SILENCE_LIMIT));
        let asked = async { updater.build()?.check().await }.await;
        *found = asked.map_err(|failure| explain("look for a newer release", failure))?;
        Ok(found
            .as_ref()
            .map(|it| NewRelease { release: it.version.clone(), notes: it.body.clone() }))
    }

    pub async fn install(&self, tell: impl Fn(UpdateProgress)) -> Result<()> {
        let mut found = self.found.lock().await;
        let update = found.clone().ok_or_else(|| {
            Error::new(ErrorKind::NotFound, "no newer release is known", "Check for updates first.")
        })?;
        let package = download(&update, &tell).await?;
        tell(UpdateProgress::Installing);
        let installed = spawn_blocking(move || update.install(package)).await;
        installed.map_err(Into::into).flatten().map_err(|it| explain("install the update", it))?;
        *found = None;
        Ok(())
    }
}

async fn download(update: &Update, tell: impl Fn(UpdateProgress)) -> Result<Vec<u8>> {
    let (received, mut watched) = watch::channel(0);
    let on_piece = move |length: usize, total| {
        let before = *received.borrow();
        let bytes = before + length as u64;
        received.send_replace(bytes);
        if before == 0 || bytes / PROGRESS_STEP > before / PROGRESS_STEP {
            tell(UpdateProgress::Downloading { bytes, total });
        }
    };
    tokio::select! {
        package = update.download(on_piece, || ()) => {
            package.map_err(|failure| explain("download the update", failure))
        }
        true = async { watched.wait_for(|&bytes| bytes > MAX_DOWNLOAD).await.is_ok() } => {
            let message = format!("the update is over the limit of {} GiB", MAX_DOWNLOAD >> 30);
            Err(Error::new(ErrorKind::Limit, message, "Nothing was installed. Please report this."))
        }
    }
}
