//! The menu bar. Text fields get Cmd+C, Cmd+V and their kin only through its Edit menu.
//!
//! The page sees a key first, and the menu gets those that it lets pass. So an item that runs a
//! command has no key of its own, which would go on working after the user had changed it.

use berth_protocol::window::WindowEvent;
use tauri::menu::{
    HELP_SUBMENU_ID, Menu, MenuEvent, MenuItem, Submenu, SubmenuBuilder, WINDOW_SUBMENU_ID,
};
use tauri::{AppHandle, Wry};

type Items<'a> = SubmenuBuilder<'a, Wry, AppHandle>;

/// Starts the id of each item that runs a command of the page's.
const COMMAND: &str = "command:";

pub fn build(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let help = Items::with_id(app, HELP_SUBMENU_ID, "Help")
        .text("command:app.shortcuts", "Keyboard Shortcuts")
        .text("command:health.save_diagnostics", "Save Diagnostics")
        .build()?;
    Menu::with_items(
        app,
        &[&own(app)?, &file(app)?, &edit(app)?, &view(app)?, &window(app)?, &help],
    )
}

pub fn on_choice(app: &AppHandle, event: MenuEvent) {
    if let Some(id) = event.id().0.strip_prefix(COMMAND) {
        crate::macos::page(app).send(WindowEvent::Command { id: id.to_owned() });
    }
}

fn own(app: &AppHandle) -> tauri::Result<Submenu<Wry>> {
    // Every app has this key for it.
    let settings =
        MenuItem::with_id(app, "command:app.settings", "Settings…", true, Some("Cmd+,"))?;
    Items::new(app, "Berth")
        .about(None)
        .text("command:updates.check", "Check for Updates…")
        .separator()
        .item(&settings)
        .separator()
        .services()
        .separator()
        .hide()
        .hide_others()
        .show_all()
        .separator()
        .quit()
        .build()
}

/// Without the system's Close Window, whose Cmd+W would quit whenever a dialog had the keys.
fn file(app: &AppHandle) -> tauri::Result<Submenu<Wry>> {
    Items::new(app, "File")
        .text("command:task.new", "New Task…")
        .text("command:session.new_shell", "New Shell")
        .text("command:project.add", "Add Project…")
        .separator()
        .text("command:file.go", "Go to File…")
        .separator()
        .text("command:session.close", "Close Session")
        .text("command:task.close", "Close Task…")
        .build()
}

fn edit(app: &AppHandle) -> tauri::Result<Submenu<Wry>> {
    Items::new(app, "Edit")
        .undo()
        .redo()
        .separator()
        .cut()
        .copy()
        .paste()
        .select_all()
        .separator()
        .text("command:app.search", "Search All Sessions…")
        .text("command:file.search", "Search in Files…")
        .build()
}

fn view(app: &AppHandle) -> tauri::Result<Submenu<Wry>> {
    Items::new(app, "View")
        .text("command:app.palette", "Command Palette…")
        .separator()
        .text("command:grid.toggle", "All Agents")
        .text("command:side.toggle", "Side Panel")
        .text("command:usage.show", "Cost and Usage")
        .text("command:health.show", "Health")
        .separator()
        .fullscreen()
        .build()
}

fn window(app: &AppHandle) -> tauri::Result<Submenu<Wry>> {
    Items::with_id(app, WINDOW_SUBMENU_ID, "Window")
        .minimize()
        .maximize()
        .separator()
        .text("command:pane.split_right", "Split Right")
        .text("command:pane.split_down", "Split Down")
        .separator()
        .bring_all_to_front()
        .build()
}
