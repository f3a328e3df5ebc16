//! The system's clipboard. The webview's own needs a key press for each use, and has no images.

use std::sync::{Arc, Mutex};

use arboard::ImageData;
use base64::prelude::{BASE64_STANDARD, Engine};
use berth_protocol::window::Clipping;
use berth_protocol::{Error, ErrorKind, Result};
use tauri::async_runtime::spawn_blocking;

use crate::locked;

/// Opened at its first use and then kept, since on Linux what was copied lasts only that long.
#[derive(Default)]
pub struct Clipboard(Arc<Mutex<Option<arboard::Clipboard>>>);

impl Clipboard {
    pub async fn write(&self, text: String) -> Result<()> {
        self.with(|clipboard| clipboard.set_text(text).map_err(failure)).await
    }

    /// Copied files also come as text, and copied text sometimes as a picture of it.
    pub async fn read(&self) -> Result<Clipping> {
        self.with(|clipboard| {
            if let Some(files) = clipboard.get().file_list().ok().filter(|files| !files.is_empty())
            {
                return Ok(Clipping::Files { paths: crate::path_texts(&files) });
            }
            // xclip answers a request for text with the image that it holds, which is an error.
            let text = match offered(clipboard.get_text()) {
                Ok(Some(text)) if !text.is_empty() => return Ok(Clipping::Text { text }),
                no_text => no_text,
            };
            match offered(clipboard.get_image())? {
                None => text.map(|_| Clipping::Empty),
                Some(image) => {
                    let png = BASE64_STANDARD.encode(encode(&image).map_err(failure)?);
                    Ok(Clipping::Image { png })
                }
            }
        })
        .await
    }

    /// Off the main thread, which may itself have to answer as the clipboard's owner.
    async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut arboard::Clipboard) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let shared = self.0.clone();
        let run = move || match &mut *locked(&shared) {
            Some(clipboard) => work(clipboard),
            unopened => work(unopened.insert(arboard::Clipboard::new().map_err(failure)?)),
        };
        spawn_blocking(run).await.map_err(failure)?
    }
}

fn offered<T>(read: Result<T, arboard::Error>) -> Result<Option<T>> {
    match read {
        Err(arboard::Error::ContentNotAvailable) => Ok(None),
        read => read.map(Some).map_err(failure),
    }
}

fn encode(image: &ImageData) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, image.width as u32, image.height as u32);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&image.bytes)?;
    writer.finish()?;
    Ok(file)
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Other, format!("the clipboard failed: {cause}"), "Copy it again.")
}
