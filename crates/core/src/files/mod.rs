//! Files that a terminal names or is given.

mod editor;
mod images;

use std::path::{Path, PathBuf};

use berth_process::{blocking, tree};
use berth_protocol::api::{Session, SessionStatus};
use berth_protocol::{Error, ErrorKind, Result};

pub use self::editor::{open, open_in_task, open_settings};
pub use self::images::save_image;
use crate::{Core, paths, sessions};

/// One line of a terminal names a handful.
const MAX_NAMES: usize = 256;

pub async fn locate(
    core: &Core,
    session: &str,
    names: Vec<String>,
) -> Result<Vec<Option<PathBuf>>> {
    if names.len() > MAX_NAMES {
        let message = format!("{} names are over the limit of {MAX_NAMES}", names.len());
        return Err(Error::new(ErrorKind::Limit, message, "Ask for fewer at once."));
    }
    let session = sessions::find(core, session).await?;
    let find_all = move || {
        let folders = Folders::of(&session);
        names.iter().map(|name| folders.find(name)).collect()
    };
    Ok(blocking(find_all).await)
}

/// Where a session's relative names may lead, the likeliest first.
struct Folders(Vec<PathBuf>);

impl Folders {
    fn of(session: &Session) -> Self {
        let running = session.pid.filter(|_| session.status == SessionStatus::Running);
        Self(
            running
                .and_then(tree::working_folder)
                .into_iter()
                .chain([session.cwd.clone()])
                .collect(),
        )
    }

    fn find(&self, name: &str) -> Option<PathBuf> {
        // Merely looking at `\\host\share` would send Windows' credentials to that host.
        if cfg!(windows) && name.chars().take(2).all(std::path::is_separator) {
            return None;
        }
        let name = paths::absolute(Path::new(name)).unwrap_or_else(|_| name.into());
        let file = self.0.iter().map(|folder| folder.join(&name)).find(|path| path.is_file())?;
        Some(file.components().collect::<PathBuf>()).filter(|file| file.to_str().is_some())
    }
}
