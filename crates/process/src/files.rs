//! Measuring and deleting what programs have left on disk. Nothing here follows a link.

use std::path::Path;
use std::{fs, io};

use walkdir::WalkDir;

/// The bytes of each file at or under a path. What cannot be read counts for nothing.
pub fn sizes(path: &Path) -> impl Iterator<Item = u64> {
    let entries = WalkDir::new(path).follow_root_links(false).into_iter().flatten();
    entries.filter(|it| it.file_type().is_file()).filter_map(|it| Some(it.metadata().ok()?.len()))
}

pub fn size(path: &Path) -> u64 {
    sizes(path).sum()
}

/// In milliseconds since 1970.
pub fn modified_at(path: &Path) -> io::Result<u64> {
    let since = path.metadata()?.modified()?.duration_since(std::time::UNIX_EPOCH);
    Ok(since.map_or(0, |since| since.as_millis() as u64))
}

/// A file or a whole folder. That it is not there is no failure.
pub fn delete(path: &Path) -> io::Result<()> {
    let attempt = || match path.symlink_metadata()?.is_file() {
        true => fs::remove_file(path),
        false => fs::remove_dir_all(path),
    };
    let deleted = match attempt() {
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
            unlock_folders(path).and_then(|()| attempt())
        }
        deleted => deleted,
    };
    deleted
        .or_else(|cause| if cause.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(cause) })
}

/// Go and Bazel make their caches' folders read-only.
#[cfg(unix)]
fn unlock_folders(path: &Path) -> io::Result<()> {
    let entries = WalkDir::new(path).follow_root_links(false).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_dir()).try_for_each(|folder| {
        fs::set_permissions(folder.path(), std::os::unix::fs::PermissionsExt::from_mode(0o700))
    })
}

#[cfg(windows)]
fn unlock_folders(_: &Path) -> io::Result<()> {
    Ok(())
}
