//! Measuring and deleting what programs have left on disk. Nothing here follows a link.

use std::path::Path;
use std::{fs, io};

use berth_protocol::in_use::patiently;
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
    let attempt = || match is_like_a_file(path.symlink_metadata()?.file_type()) {
        true => fs::remove_file(path),
        false => fs::remove_dir_all(path),
    };
    let deleted = match attempt() {
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
            unlock(path).and_then(|()| patiently(attempt))
        }
        Err(_) if cfg!(windows) => patiently(attempt),
        deleted => deleted,
    };
    deleted
        .or_else(|cause| if cause.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(cause) })
}

#[cfg(unix)]
fn is_like_a_file(kind: fs::FileType) -> bool {
    kind.is_file()
}

/// A junction is removed as a folder is, and what it leads to stays.
#[cfg(windows)]
fn is_like_a_file(kind: fs::FileType) -> bool {
    kind.is_file() || std::os::windows::fs::FileTypeExt::is_symlink_file(&kind)
}

/// Go and Bazel make their caches' folders read-only.
#[cfg(unix)]
fn unlock(path: &Path) -> io::Result<()> {
    let entries = WalkDir::new(path).follow_root_links(false).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_dir()).try_for_each(|folder| {
        fs::set_permissions(folder.path(), std::os::unix::fs::PermissionsExt::from_mode(0o700))
    })
}

/// Git makes its objects read-only, which on some file systems keeps them from being deleted.
#[cfg(windows)]
#[expect(clippy::permissions_set_readonly_false, reason = "here it grants nobody anything")]
fn unlock(path: &Path) -> io::Result<()> {
    let entries = WalkDir::new(path).follow_root_links(false).into_iter().flatten();
    entries.filter(|entry| !entry.path_is_symlink()).try_for_each(|entry| {
        let mut permissions = entry.metadata()?.permissions();
        if !permissions.readonly() {
            return Ok(());
        }
        permissions.set_readonly(false);
        fs::set_permissions(entry.path(), permissions)
    })
}
