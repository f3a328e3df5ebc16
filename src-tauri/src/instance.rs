//! One window for each home. A second launch hands its folder to the first and exits.
//!
//! Tauri's own plugin goes by the app's identifier, which would join windows of different homes.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use berth_protocol::frame::Connection;
use berth_protocol::local::{self, Listener};
use berth_protocol::window::Raise;
use berth_protocol::{Error, ErrorKind, Home, Lock, Result};
use tauri::WebviewWindow;
use tauri::async_runtime::JoinHandle;
use tokio::time::{sleep, timeout};

use crate::link::CoreLink;
use crate::log_failure;

/// The other window may be only starting, or on its way out.
const PATIENCE: Duration = Duration::from_secs(20);
const PAUSE: Duration = Duration::from_millis(25);

/// The lock if this is to be the home's window, and `None` if the open one has been raised.
pub async fn claim(home: &Home, raise: &Raise) -> Result<Option<Lock>> {
    let attempts = async {
        loop {
            if let Some(lock) = Lock::acquire(&home.window_lock())? {
                return Ok(Some(lock));
            }
            if let Ok(mut connection) = local::connect(&home.window_socket()).await
                && connection.ask::<()>(raise).await.is_ok()
            {
                return Ok(None);
            }
            sleep(PAUSE).await;
        }
    };
    timeout(PATIENCE, attempts).await.map_err(|_| {
        let remedy = "Close it, or end `berth-desktop`. Sessions carry on without it.";
        Error::new(ErrorKind::Conflict, "Berth's window is open, but does not answer", remedy)
    })?
}

/// This window's hold on its home.
pub struct Claim(Mutex<Option<JoinHandle<()>>>);

impl Claim {
    pub fn keep(home: Home, lock: Lock, window: WebviewWindow, link: Arc<CoreLink>) -> Self {
        Self(Mutex::new(Some(tauri::async_runtime::spawn(serve(home, lock, window, link)))))
    }

    /// Before a restart, or the new window would only raise this one and exit.
    pub async fn give_up(&self) {
        let Some(serving) = crate::locked(&self.0).take() else { return };
        serving.abort();
        // It never ends by itself, so this is the abort.
        serving.await.unwrap_or_default();
    }
}

async fn serve(home: Home, lock: Lock, window: WebviewWindow, link: Arc<CoreLink>) {
    let listen = async {
        let listener = Listener::bind(&home.window_socket(), &lock)?;
        loop {
            let report = |cause| log_failure("accepting a second launch", Err::<(), _>(cause));
            let connection = listener.accept(report).await;
            let (window, link) = (window.clone(), link.clone());
            tokio::spawn(async move {
                log_failure("a second launch", answer(connection, &window, &link).await)
            });
        }
    };
    let failed: Result<()> = listen.await;
    log_failure("listening for a second launch", failed);
    // The lock is still needed, for as long as the window is open.
    std::future::pending().await
}

async fn answer(mut connection: Connection, window: &WebviewWindow, link: &CoreLink) -> Result<()> {
    // `berth` connects and says nothing, to see whether a window is open.
    let Some(Raise { project }) = connection.reader.message().await? else { return Ok(()) };
    link.start_core();
    project.into_iter().for_each(|path| link.page.open_project(path));
    log_failure("raising the window", window.unminimize().and_then(|()| window.set_focus()));
    connection.writer.message(&Ok::<_, Error>(())).await
}
