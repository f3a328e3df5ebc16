//! Files that are dragged onto the window. The page's own drag events would have no paths.

use std::sync::Arc;

use berth_protocol::window::{Point, WindowEvent};
use tauri::{DragDropEvent, PhysicalPosition, WebviewWindow};

use crate::link::Page;

pub fn forward(window: &WebviewWindow, page: Arc<Page>) {
    let scaled = window.clone();
    window.on_window_event(move |event| {
        let tauri::WindowEvent::DragDrop(event) = event else { return };
        // Only on Windows are these positions really in physical pixels.
        let scale = if cfg!(windows) { scaled.scale_factor().unwrap_or(1.0) } else { 1.0 };
        let point = |at: &PhysicalPosition<f64>| Point { x: at.x / scale, y: at.y / scale };
        page.send(match event {
            DragDropEvent::Enter { position, .. } | DragDropEvent::Over { position } => {
                WindowEvent::Dragging { at: Some(point(position)) }
            }
            DragDropEvent::Drop { paths, position } => {
                WindowEvent::Dropped { at: point(position), paths: crate::path_texts(paths) }
            }
            _ => WindowEvent::Dragging { at: None },
        });
    });
}
