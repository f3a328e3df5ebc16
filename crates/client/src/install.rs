//! The core and the hosts run from a copy of the binaries under the state folder, one copy for each
//! build. An installer can then replace or unmount the app while they carry on.

use std::env::consts::EXE_EXTENSION;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

use berth_process::LaunchError;
use berth_protocol::{Error, ErrorKind, Home, RELEASE, Result, host};

const CLI: &str = "berth";
const DESKTOP: &str = "berth-desktop";
/// In a copy, the path of the folder that it was made from.
const ORIGIN: &str = "origin";

/// Returns the copy's `berth`.
pub fn copy_binaries(home: &Home) -> Result<PathBuf> {
    let source = own_folder()?;
    if source.join(ORIGIN).exists()
        && fs::canonicalize(home.binaries()).ok().as_deref() == source.parent()
    {
        return Ok(program(&source, CLI));
    }
    Home::create_private_folder(&home.binaries())?;
    let copy = home.binaries().join(format!("{RELEASE}-{:016x}", fingerprint(&source)?));
    let installed = make_copy(&source, &copy).and_then(|()| link(&home.current_binaries(), &copy));
    installed.map_err(|cause| Error::file("copy Berth's programs to", &copy, cause))?;
    Ok(program(&copy, CLI))
}

/// The window's program, beside this one or beside the one that this is a copy of.
pub fn desktop_program() -> Result<PathBuf> {
    let own = own_folder()?;
    let folder = fs::read_to_string(own.join(ORIGIN)).map_or(own, PathBuf::from);
    Some(program(&folder, DESKTOP)).filter(|path| path.is_file()).ok_or_else(|| {
        let message = format!("the window's program, {DESKTOP}, is not in {}", folder.display());
        Error::new(
            ErrorKind::Launch,
            message,
            "Install the desktop app, or see `berth --help` for what works without it.",
        )
    })
}

fn own_folder() -> Result<PathBuf> {
    let own = std::env::current_exe()
        .map_err(|cause| LaunchError::Spawn { program: CLI.into(), cause })?;
    // Once an installer has replaced this program, only its folder still resolves.
    let own = fs::canonicalize(&own).unwrap_or(own);
    Ok(own.parent().unwrap_or(&own).to_owned())
}

fn program(folder: &Path, name: &str) -> PathBuf {
    folder.join(name).with_extension(EXE_EXTENSION)
}

/// Tells builds apart without reading them.
fn fingerprint(folder: &Path) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    for path in [program(folder, CLI), program(folder, host::PROGRAM)] {
        let metadata = fs::metadata(&path).map_err(|cause| {
            let remedy =
                format!("Install Berth again: {CLI} and {} belong in one folder.", host::PROGRAM);
            Error::new(
                ErrorKind::Launch,
                format!("could not find {}: {cause}", path.display()),
                remedy,
            )
        })?;
        (metadata.len(), metadata.modified().ok()).hash(&mut hasher);
    }
    Ok(hasher.finish())
}

/// The copy appears whole or not at all, however many clients make it at once.
fn make_copy(source: &Path, copy: &Path) -> io::Result<()> {
    if copy.exists() {
        return Ok(());
    }
    let staging = tempfile::tempdir_in(copy.parent().unwrap_or(copy))?;
    let staged = staging.path().join("copy");
    Home::create_private_folder(&staged).map_err(io::Error::other)?;
    for name in [CLI, host::PROGRAM] {
        let mut options = berth_protocol::local::private_file();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o700);
        let mut file = options.write(true).create_new(true).open(program(&staged, name))?;
        io::copy(&mut fs::File::open(program(source, name))?, &mut file)?;
        // After a power cut, a copy with the right name and no contents would never be replaced.
        file.sync_all()?;
    }
    Home::write_private_file(&staged.join(ORIGIN), source.to_string_lossy().as_bytes())
        .map_err(io::Error::other)?;
    fs::rename(&staged, copy).or_else(|cause| if copy.exists() { Ok(()) } else { Err(cause) })
}

#[cfg(unix)]
fn link(link: &Path, copy: &Path) -> io::Result<()> {
    let target = copy.file_name().unwrap_or_default();
    let make = |path: &Path| std::os::unix::fs::symlink(target, path);
    let staged = tempfile::Builder::new().make_in(link.parent().unwrap_or(link), make)?;
    staged.persist(link).map_err(|failure| failure.error)
}

/// A junction, because a symbolic link needs a privilege.
#[cfg(windows)]
fn link(link: &Path, copy: &Path) -> io::Result<()> {
    let is_current =
        || matches!((fs::canonicalize(link), fs::canonicalize(copy)), (Ok(a), Ok(b)) if a == b);
    if is_current() {
        return Ok(());
    }
    if link.symlink_metadata().is_ok() {
        fs::remove_dir(link)?;
    }
    junction::create(copy, link).or_else(|cause| if is_current() { Ok(()) } else { Err(cause) })
}
