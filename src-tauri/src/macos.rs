//! What macOS expects of an app beside its window: a menu, and answers to the Dock and Finder.

use std::sync::Arc;

use objc2_foundation::{NSString, NSUserDefaults};
use tauri::{AppHandle, Builder, Manager, RunEvent, Wry, plugin};

use crate::link::{CoreLink, Page};
use crate::{log_failure, menu_macos};

/// A held letter would offer its accents instead of repeating, and `--flag` in a prompt would get
/// a long dash.
const TYPING_AIDS: [&str; 3] = [
    "ApplePressAndHoldEnabled",
    "WebAutomaticDashSubstitutionEnabled",
    "WebAutomaticQuoteSubstitutionEnabled",
];

pub fn prepare(builder: Builder<Wry>) -> Builder<Wry> {
    switch_off_typing_aids();
    builder
        .menu(menu_macos::build)
        .on_menu_event(menu_macos::on_choice)
        .plugin(plugin::Builder::<Wry>::new("dock").on_event(on_event).build())
}

pub fn page(app: &AppHandle) -> Arc<Page> {
    app.state::<Arc<CoreLink>>().page.clone()
}

/// For this app alone, and only where the user has made no choice.
fn switch_off_typing_aids() {
    let defaults = NSUserDefaults::standardUserDefaults();
    for key in TYPING_AIDS.map(NSString::from_str) {
        if defaults.objectForKey(&key).is_none() {
            defaults.setBool_forKey(false, &key);
        }
    }
}

/// Finder and the Dock start no second launch, but tell the app that runs.
fn on_event(app: &AppHandle, event: &RunEvent) {
    let urls = match event {
        RunEvent::Opened { urls } => urls.as_slice(),
        RunEvent::Reopen { .. } => &[],
        _ => return,
    };
    for path in urls.iter().filter_map(|url| url.to_file_path().ok()) {
        page(app).open_project(path);
    }
    // A folder that started the app comes before the window.
    let Some(window) = app.get_webview_window("main") else { return };
    // Later, since Tauri holds a lock here that the window's own events need.
    tauri::async_runtime::spawn(async move {
        log_failure("raising the window", window.unminimize().and_then(|()| window.set_focus()));
    });
}
