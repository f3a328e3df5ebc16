//! The window's shell. It forwards API calls and terminal bytes, and holds no product logic.
//!
//! The main thread only draws and queues. Everything that waits runs on the async runtime.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod browser;
mod clipboard;
mod commands;
mod drops;
mod geometry;
mod instance;
mod link;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(target_os = "macos")]
mod menu_macos;
mod terminals;
mod updates;
mod window;

use std::error::Error;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use berth_process::{appimage, locked};
use berth_protocol::window::Raise;
use berth_protocol::{Home, Lock};
use tauri::Manager;

use self::clipboard::Clipboard;
use self::link::CoreLink;
use self::terminals::Terminals;

fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    if window::should_draw_plainly() {
        // SAFETY: no other thread runs yet.
        unsafe { std::env::set_var(window::NO_COMPOSITING, "1") };
    }
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("berth-desktop: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let home = Home::from_env()?;
    home.create()?;
    let raise = Raise { project: std::env::args_os().nth(1).map(appimage::absolute).transpose()? };
    match tauri::async_runtime::block_on(instance::claim(&home, &raise))? {
        Some(lock) => open(home, lock, raise),
        None => Ok(()),
    }
}

fn open(home: Home, lock: Lock, raise: Raise) -> Result<(), Box<dyn Error>> {
    let pid = std::process::id().to_string();
    log_failure(
        "recording its pid",
        Home::write_private_file(&home.window_record(), pid.as_bytes()),
    );
    // First, so that the core starts while the webview does.
    let link = CoreLink::start(home.clone());
    raise.project.into_iter().for_each(|path| link.page.open_project(path));
    let (builder, mut context) = (tauri::Builder::default(), tauri::generate_context!());
    #[cfg(target_os = "macos")]
    let builder = macos::prepare(builder);
    updates::add_to(builder, &mut context)
        .plugin(tauri_plugin_dialog::init())
        .manage(link)
        .manage(without_arguments())
        .manage(Terminals::default())
        .manage(Clipboard::default())
        .invoke_handler(tauri::generate_handler![
            commands::call,
            commands::subscribe,
            commands::start_core,
            commands::terminal_open,
            commands::terminal_ack,
            commands::terminal_input,
            commands::terminal_scrollback,
            commands::terminal_close,
            commands::clipboard_read,
            commands::clipboard_write,
            commands::open_url,
            commands::about,
            commands::update_check,
            commands::update_install,
            commands::restart_window,
        ])
        .setup(move |app| {
            let window = window::create(app, &home)?;
            let link = app.state::<std::sync::Arc<CoreLink>>().inner().clone();
            drops::forward(&window, link.page.clone());
            app.manage(instance::Claim::keep(home, lock, window, link));
            Ok(())
        })
        .run(context)?;
    Ok(())
}

/// A restart repeats these, and is to come back to where the user is, not to the folder first named.
fn without_arguments() -> tauri::Env {
    let mut env = tauri::Env::default();
    env.args_os.truncate(1);
    env
}

/// The page can hold only Unicode.
fn path_texts(paths: &[PathBuf]) -> Vec<String> {
    paths.iter().map(|path| path.to_string_lossy().into_owned()).collect()
}

/// For a failure that the window outlives, and that the page cannot be told about.
fn log_failure<T>(what: &str, result: Result<T, impl std::fmt::Display>) {
    if let Err(cause) = result {
        // Not `eprintln!`, which panics on a full disk.
        drop(writeln!(std::io::stderr(), "berth-desktop: {what}: {cause}"));
    }
}
