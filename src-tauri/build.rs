use tauri_build::{AppManifest, Attributes};

/// Listing the commands puts each behind a permission, which a capability must then grant.
const COMMANDS: &[&str] = &[
    "call",
    "subscribe",
    "start_core",
    "terminal_open",
    "terminal_ack",
    "terminal_input",
    "terminal_scrollback",
    "terminal_close",
    "clipboard_read",
    "clipboard_write",
    "open_url",
    "about",
    "update_check",
    "update_install",
    "restart_window",
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Ok(tauri_build::try_build(
        Attributes::new().app_manifest(AppManifest::new().commands(COMMANDS)),
    )?)
}
