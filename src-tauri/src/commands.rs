//! What the page can invoke. The plain functions run on the main thread, which keeps them in
//! order, and so they only queue.

#![expect(clippy::let_underscore_must_use, reason = "in what Tauri generates for an async command")]

use std::sync::Arc;

use berth_protocol::host::ViewRequest;
use berth_protocol::window::{
    About, Clipping, NewRelease, TerminalSource, UpdateProgress, WindowEvent,
};
use berth_protocol::{Error, Result};
use serde_json::Value;
use tauri::ipc::{Channel, InvokeBody, Request};
use tauri::{AppHandle, State};

use crate::clipboard::Clipboard;
use crate::instance::Claim;
use crate::link::CoreLink;
use crate::terminals::Terminals;
use crate::updates::Updates;
use crate::{browser, log_failure};

#[tauri::command]
pub async fn call(
    link: State<'_, Arc<CoreLink>>,
    method: String,
    params: Value,
    machine: Option<String>,
) -> Result<Value> {
    link.fleet.call(&method, params, machine.as_deref()).await
}

#[tauri::command]
pub fn subscribe(
    link: State<Arc<CoreLink>>,
    terminals: State<Terminals>,
    channel: Channel<WindowEvent>,
) {
    // A page that subscribes is a new one, and the old one's terminals have nobody to draw them.
    terminals.close_all();
    link.page.subscribe(channel);
}

#[tauri::command]
pub fn start_core(link: State<Arc<CoreLink>>) {
    link.start_core();
}

#[tauri::command]
pub fn terminal_open(
    link: State<Arc<CoreLink>>,
    terminals: State<Terminals>,
    session: String,
    source: TerminalSource,
    channel: Channel,
) -> u64 {
    terminals.open(link.fleet.transport_for(&session), session, source, channel)
}

#[tauri::command]
pub fn terminal_ack(terminals: State<Terminals>, viewer: u64, bytes: usize) {
    terminals.request(viewer, ViewRequest::Parsed { bytes });
}

#[tauri::command]
pub fn terminal_scrollback(terminals: State<Terminals>, viewer: u64) {
    terminals.request(viewer, ViewRequest::Scrollback);
}

#[tauri::command]
pub fn terminal_input(terminals: State<Terminals>, request: Request) -> Result<()> {
    let viewer =
        request.headers().get("viewer").and_then(|value| value.to_str().ok()?.parse().ok());
    let bytes = match request.body() {
        InvokeBody::Raw(bytes) => bytes.clone(),
        // Where the webview has no binary channel, Tauri sends an array of numbers.
        InvokeBody::Json(numbers) => {
            serde_json::from_value(numbers.clone()).map_err(Error::protocol)?
        }
    };
    terminals
        .type_into(viewer.ok_or_else(|| Error::protocol("input names no viewer"))?, bytes.into());
    Ok(())
}

#[tauri::command]
pub fn terminal_close(terminals: State<Terminals>, viewer: u64) {
    terminals.close(viewer);
}

#[tauri::command]
pub async fn clipboard_read(clipboard: State<'_, Clipboard>) -> Result<Clipping> {
    clipboard.read().await
}

#[tauri::command]
pub async fn clipboard_write(clipboard: State<'_, Clipboard>, text: String) -> Result<()> {
    clipboard.write(text).await
}

#[tauri::command]
pub async fn open_url(url: String) -> Result<()> {
    browser::open(&url).await
}

#[tauri::command]
pub fn about(updates: State<Updates>) -> About {
    updates.about()
}

#[tauri::command]
pub async fn update_check(
    app: AppHandle,
    updates: State<'_, Updates>,
) -> Result<Option<NewRelease>> {
    updates.check(&app).await
}

#[tauri::command]
pub async fn update_install(
    updates: State<'_, Updates>,
    channel: Channel<UpdateProgress>,
) -> Result<()> {
    updates.install(|progress| log_failure("telling the page", channel.send(progress))).await
}

#[tauri::command]
pub async fn restart_window(app: AppHandle, claim: State<'_, Claim>) -> Result<()> {
    claim.give_up().await;
    app.request_restart();
    Ok(())
}
