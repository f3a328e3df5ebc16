use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

/// In one step, so that no hook misses it. To a copy it is relative, and moves with the home.
pub fn link(link: &Path, folder: &Path) -> io::Result<()> {
    let beside = link.parent().unwrap_or(link);
    let target = folder.strip_prefix(beside.canonicalize()?).unwrap_or(folder);
    let make = |path: &Path| std::os::unix::fs::symlink(target, path);
    tempfile::Builder::new().make_in(beside, make)?.persist(link).map_err(|failure| failure.error)
}

/// Returns only if it fails. The pid stays, so a service manager sees no exit.
pub fn pass_to(mut successor: Command) -> io::Result<()> {
    Err(successor.exec())
}
