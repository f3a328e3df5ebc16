use std::path::Path;
use std::process::Command;
use std::{fs, io};

/// A junction, because a symbolic link needs a privilege.
pub fn link(link: &Path, folder: &Path) -> io::Result<()> {
    if link.symlink_metadata().is_ok() {
        fs::remove_dir(link)?;
    }
    junction::create(folder, link)
}

/// The caller is then to exit. Its hidden console passes on.
pub fn pass_to(mut successor: Command) -> io::Result<()> {
    successor.spawn().map(drop)
}
