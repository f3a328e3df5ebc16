//! Making the one window.

use berth_protocol::Home;
use tauri::utils::config::BackgroundThrottlingPolicy;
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
        // macOS would suspend a hidden page, and with it the count on the Dock's icon.
        .background_throttling(BackgroundThrottlingPolicy::Disabled)
        .on_navigation(move |url| is_own_page(url, dev_server.as_ref()));
    if let Some((x, y)) = geometry.position_on(&app.available_monitors()?) {
        builder = builder.position(x, y);
    }
    #[cfg(target_os = "linux")]
    keep_carets_steady();
    let window = builder.build()?;
    #[cfg(target_os = "linux")]
    window.with_webview(|webview| reload_after_a_crash(&webview.inner()))?;
    geometry.keep_saved(&window, home);
    Ok(window)
}

/// As when the system has killed the page for its memory. The core has all that it showed.
#[cfg(target_os = "linux")]
fn reload_after_a_crash(webview: &webkit2gtk::WebView) {
    use webkit2gtk::WebViewExt;
    // So that a page which always crashes does not take a whole core for it.
    const PAUSE: std::time::Duration = std::time::Duration::from_secs(1);
    webview.connect_web_process_terminated(|webview, reason| {
        crate::log_failure("the page's process ended", Err::<(), _>(format!("{reason:?}")));
        let webview = webview.clone();
        gtk::glib::timeout_add_local_once(PAUSE, move || webview.reload());
    });
}

/// WebKitGTK wakes for each blink of a caret, even of a terminal's hidden one, and at every frame
/// if blinking is switched off. A blink that lasts for weeks costs nothing.
#[cfg(target_os = "linux")]
fn keep_carets_steady() {
    use gtk::prelude::GtkSettingsExt;
    if let Some(settings) = gtk::Settings::default() {
        settings.set_gtk_cursor_blink(true);
        settings.set_gtk_cursor_blink_time(i32::MAX);
    }
}

/// WebKitGTK's setting for the same comes too late: changed on a live page, it loses the wheel.
#[cfg(target_os = "linux")]
pub const NO_COMPOSITING: &str = "WEBKIT_DISABLE_COMPOSITING_MODE";

/// With no GPU, WebKitGTK composites through OpenGL in software, which halves the frame rate of
/// scrolling.
#[cfg(target_os = "linux")]
pub fn should_draw_plainly() -> bool {
    let exists = |device: &&str| std::path::Path::new(device).exists();
    let has_gpu = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"].iter().any(exists);
    !has_gpu && std::env::var_os(NO_COMPOSITING).is_none()
}

/// No link in an agent's output may take the window, and its permissions, to another page.
fn is_own_page(url: &Url, dev_server: Option<&Url>) -> bool {
    match dev_server {
        Some(server) => url.origin() == server.origin(),
        None if cfg!(windows) => url.host_str() == Some("tauri.localhost"),
        None => url.scheme() == "tauri",
    }
}
