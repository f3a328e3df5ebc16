//! Paths as callers write them.

use std::path::{Path, PathBuf};

use berth_process::{blocking, check_folder, files};
use berth_protocol::{Error, ErrorKind, Result};

/// Expands a leading `~`. Anything else must be absolute: the core's own folder is not the caller's.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => Ok(home.join(rest)),
        _ if path.is_absolute() => Ok(path.to_owned()),
        _ => Err(Error::new(
            ErrorKind::Invalid,
            format!("`{}` is not a full path", path.display()),
            "Start it from the root, or with ~ for your home folder.",
        )),
    }
}

/// A folder that exists, by its one true name.
pub async fn real_folder(path: &Path) -> Result<PathBuf> {
    let path = absolute(path)?;
    blocking(move || {
        check_folder(&path).map_err(|error| Error { kind: ErrorKind::NotFound, ..error.into() })?;
        dunce::canonicalize(&path).map_err(|cause| Error::file("open", &path, cause))
    })
    .await
}

/// A file or a whole folder. That it is not there is no failure.
pub async fn delete(path: PathBuf) -> Result<()> {
    blocking(move || files::delete(&path).map_err(|cause| Error::file("remove", &path, cause)))
        .await
}

/// The home folder of a program that has this environment.
pub fn user_home(env: &berth_protocol::Variables) -> PathBuf {
    let named = env.get(if cfg!(windows) { "USERPROFILE" } else { "HOME" }).map(PathBuf::from);
    named.or_else(std::env::home_dir).unwrap_or_default()
}

/// Paths are stored and sent as text.
pub fn text(path: &Path) -> Result<String> {
    path.to_str().map(str::to_owned).ok_or_else(|| {
        let message = format!("the path {} is not valid Unicode", path.display());
        Error::new(ErrorKind::Invalid, message, "Rename the folder.")
    })
}

/// What a kill has left half written in this folder. It blocks.
pub fn delete_temporaries(folder: &Path) -> Result<()> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries
        .filter(|it| crate::ids::is_temporary(&it.file_name().to_string_lossy()))
        .try_for_each(|it| files::delete(&it.path()))
        .map_err(|cause| Error::file("empty", folder, cause))
}
