//! The window's size and place. They are in a file of their own, not in the database, because the
//! window opens before the core has answered. They are saved as they change, so a kill loses nothing.

use std::path::PathBuf;
use std::time::Duration;

use berth_protocol::{Error, Home};
use serde::{Deserialize, Serialize};
use tauri::{Monitor, WebviewWindow, WindowEvent};
use tokio::sync::watch;

use crate::log_failure;

/// A drag is saved a few times a second at most.
const SAVE_PAUSE: Duration = Duration::from_millis(200);

/// In logical pixels. While maximised, the size and place are those to go back to.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Geometry {
    pub width: f64,
    pub height: f64,
    pub maximized: bool,
    position: Option<(f64, f64)>,
}

impl Default for Geometry {
    fn default() -> Self {
        Self { width: 1240.0, height: 780.0, maximized: false, position: None }
    }
}

impl Geometry {
    /// A missing or damaged file costs only the window's size.
    pub fn load(home: &Home) -> Self {
        let saved = std::fs::read(path(home)).ok();
        saved.and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
    }

    /// The saved place, unless its display has been unplugged.
    pub fn position_on(&self, monitors: &[Monitor]) -> Option<(f64, f64)> {
        let is_on = |monitor: &Monitor, (x, y): (f64, f64)| {
            let corner = monitor.position().to_logical::<f64>(monitor.scale_factor());
            let size = monitor.size().to_logical::<f64>(monitor.scale_factor());
            (corner.x..corner.x + size.width).contains(&x)
                && (corner.y..corner.y + size.height).contains(&y)
        };
        self.position.filter(|&place| monitors.iter().any(|monitor| is_on(monitor, place)))
    }

    pub fn keep_saved(self, window: &WebviewWindow, home: &Home) {
        let (latest, mut changes) = watch::channel(self);
        let (observed, path) = (window.clone(), path(home));
        let closing_path = path.clone();
        window.on_window_event(move |event| match event {
            WindowEvent::Resized(_) | WindowEvent::Moved(_) => {
                let now = latest.borrow().updated_from(&observed);
                log_failure("measuring the window", now.map(|now| latest.send_replace(now)));
            }
            // The process is about to end, before the pause below would.
            WindowEvent::CloseRequested { .. } => latest.borrow().save(&closing_path),
            _ => {}
        });
        tauri::async_runtime::spawn(async move {
            while changes.changed().await.is_ok() {
                let (geometry, path) = (*changes.borrow_and_update(), path.clone());
                log_failure(
                    "saving the window's size",
                    tokio::task::spawn_blocking(move || geometry.save(&path)).await,
                );
                tokio::time::sleep(SAVE_PAUSE).await;
            }
        });
    }

    fn updated_from(self, window: &WebviewWindow) -> tauri::Result<Self> {
        if window.is_minimized()? || window.is_fullscreen()? {
            return Ok(self);
        }
        if window.is_maximized()? {
            return Ok(Self { maximized: true, ..self });
        }
        let scale = window.scale_factor()?;
        let (size, corner) =
            (window.inner_size()?.to_logical(scale), window.outer_position()?.to_logical(scale));
        Ok(Self {
            width: size.width,
            height: size.height,
            maximized: false,
            position: Some((corner.x, corner.y)),
        })
    }

    fn save(self, path: &std::path::Path) {
        let json = serde_json::to_vec(&self).map_err(Error::protocol);
        log_failure(
            "saving the window's size",
            json.and_then(|json| Home::write_private_file(path, &json)),
        );
    }
}

fn path(home: &Home) -> PathBuf {
    home.state().join("window.json")
}
