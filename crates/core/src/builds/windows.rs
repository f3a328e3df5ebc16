use std::path::Path;
use std::process::Command;
use std::{fs, io};

use berth_process::files;
use berth_protocol::in_use;

/// A junction, because a symbolic link needs a privilege. FAT and network drives have neither.
pub fn link(link: &Path, folder: &Path) -> io::Result<()> {
    if link.is_symlink() {
        fs::remove_dir(link)?;
    }
    junction::create(folder, link).or_else(|_| mirror(folder, link))
}

fn mirror(folder: &Path, mirror: &Path) -> io::Result<()> {
    fs::create_dir_all(mirror)?;
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name();
        let (original, copy) = (folder.join(&name), mirror.join(&name));
        if files::modified_at(&copy).ok() != Some(files::modified_at(&original)?) {
            replace(&original, &copy, mirror.parent().unwrap_or(mirror))?;
        }
    }
    Ok(())
}

/// A program that is running can be moved, though not deleted. Upkeep clears what stays in `spare`.
fn replace(original: &Path, copy: &Path, spare: &Path) -> io::Result<()> {
    let staging = tempfile::tempdir_in(spare)?;
    let new = staging.path().join("new");
    fs::copy(original, &new)?;
    if copy.exists() {
        in_use::rename(copy, &staging.path().join("old"))?;
    }
    in_use::rename(&new, copy)
}

/// The caller is then to exit. Its hidden console passes on.
pub fn pass_to(mut successor: Command) -> io::Result<()> {
    successor.spawn().map(drop)
}
