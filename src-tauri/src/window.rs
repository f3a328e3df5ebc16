//! Making the one window.

use berth_protocol::Home;
use tauri::{App, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder};

use crate::geometry::Geometry;

const MIN_SIZE: (f64, f64) = (640.0, 420.0);

pub fn create(app: &App, home: &Home) -> tauri::Result<WebviewWindow> {
    let geometry = Geometry::load(home);
    let storage = home.state().join("webview");
    crate::log_failure("making the webview's folder", Home::create_private_folder(&storage));
    let dev_server = app.config().build.dev_url.clone().filter(|_| tauri::is_dev());
    let mut builder = WebviewWindowBuilder::new(app, "main", WebviewUrl::default())
        .title("Berth")
        .min_inner_size(MIN_SIZE.0, MIN_SIZE.1)
        .inner_size(geometry.width.max(MIN_SIZE.0), geometry.height.max(MIN_SIZE.1))
        .prevent_overflow()
        .maximized(geometry.maximized)
        .data_directory(storage)
        .on_navigation(move |url| is_own_page(url, dev_server.as_ref()));
    if let Some((x, y)) = geometry.position_on(&app.available_monitors()?) {
        builder = builder.position(x, y);
    }
    let window = builder.build()?;
    geometry.keep_saved(&window, home);
    Ok(window)
}

/// No link in an agent's output may take the window, and its permissions, to another page.
fn is_own_page(url: &Url, dev_server: Option<&Url>) -> bool {
    match dev_server {
        Some(server) => url.origin() == server.origin(),
        None if cfg!(windows) => url.host_str() == Some("tauri.localhost"),
        None => url.scheme() == "tauri",
    }
}
