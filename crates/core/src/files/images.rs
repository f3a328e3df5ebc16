//! Pasted images, which agents take as paths.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, UNIX_EPOCH};

use base64::prelude::{BASE64_STANDARD, Engine};
use berth_process::blocking;
use berth_protocol::{Error, ErrorKind, Home, Result, clock};

use crate::{Core, ids};

/// A screenshot of an 8K display takes about half of this.
const MAX_BYTES: usize = 40 << 20;
const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

pub async fn save_image(core: &Core, png: String) -> Result<PathBuf> {
    let remedy = "Save the image as a file, and drop that on the terminal.";
    if png.len() / 4 * 3 > MAX_BYTES {
        let message = format!("the image is over the limit of {} MiB", MAX_BYTES >> 20);
        return Err(Error::new(ErrorKind::Limit, message, remedy));
    }
    let folder = core.home.pasted();
    blocking(move || {
        let bytes = BASE64_STANDARD.decode(png).ok().filter(|png| png.starts_with(PNG_SIGNATURE));
        let not_png = || Error::new(ErrorKind::Invalid, "that is not a PNG in base64", remedy);
        let path = folder.join(ids::new('i')).with_extension("png");
        Home::create_private_folder(&folder)?;
        let bytes = bytes.ok_or_else(not_png)?;
        // It expires by this time.
        let now = UNIX_EPOCH + Duration::from_millis(clock::now());
        Home::replace_file(&path, |file| {
            file.write_all(&bytes).and_then(|()| file.set_modified(now))
        })
        .map(|_| path)
    })
    .await
}
