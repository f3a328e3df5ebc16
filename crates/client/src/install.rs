//! The core and the hosts run from a copy of the binaries under the state folder, one copy for each
//! build. An installer can then replace or unmount the app while they carry on.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

use berth_process::appimage::AppImage;
use berth_process::{LaunchError, files};
use berth_protocol::api::Welcome;
use berth_protocol::{Error, ErrorKind, Home, RELEASE, Result, host, in_use, program_in};

const CLI: &str = "berth";
const DESKTOP: &str = "berth-desktop";
/// In a copy, the path of the window's program.
const ORIGIN: &str = "origin";

/// Returns the copy's `berth`.
pub fn copy_binaries(home: &Home) -> Result<PathBuf> {
    let source = own_folder()?;
    if source.join(ORIGIN).exists()
        && fs::canonicalize(home.binaries()).ok().as_deref() == source.parent()
    {
        return Ok(program_in(&source, CLI));
    }
    Home::create_private_folder(&home.binaries())?;
    let copy = home.binaries().join(format!("{RELEASE}-{:016x}", fingerprint(&source)?));
    let copied = make_copy(&source, &copy);
    copied.map_err(|cause| Error::file("copy Berth's programs to", &copy, cause))?;
    Ok(program_in(&copy, CLI))
}

/// Whether the programs beside this one are of a later build than that core.
pub fn is_newer_than(core: &Welcome) -> bool {
    let built_at = own_folder().ok().and_then(|it| files::modified_at(&program_in(&it, CLI)).ok());
    built_at.is_some_and(|at| is_later((RELEASE, at), (&core.release, core.built_at)))
}

/// Each build is a release, and when its program was made.
fn is_later(ours: (&str, u64), theirs: (&str, u64)) -> bool {
    let rank = |(release, built_at)| Some((semver::Version::parse(release).ok()?, built_at));
    rank(ours).zip(rank(theirs)).is_some_and(|(ours, theirs)| ours > theirs)
}

/// The window's program, beside this one or beside the one that this is a copy of.
pub fn desktop_program() -> Result<PathBuf> {
    let path = window_of(&own_folder()?);
    if path.is_file() {
        return Ok(path);
    }
    Err(Error::new(
        ErrorKind::Launch,
        format!("the window's program, {}, is not there", path.display()),
        "Install the desktop app, or see `berth --help` for what works without it.",
    ))
}

/// An AppImage's folder is there only while it runs, so the image itself stands for its window.
fn window_of(folder: &Path) -> PathBuf {
    let image = AppImage::own().map(AppImage::launcher);
    let recorded = fs::read_to_string(folder.join(ORIGIN)).ok().map(PathBuf::from);
    recorded.or(image).unwrap_or_else(|| program_in(folder, DESKTOP))
}

fn own_folder() -> Result<PathBuf> {
    let own = std::env::current_exe()
        .map_err(|cause| LaunchError::Spawn { program: CLI.into(), cause })?;
    // Once an installer has replaced this program, only its folder still resolves.
    let own = fs::canonicalize(&own).unwrap_or(own);
    Ok(own.parent().unwrap_or(&own).to_owned())
}

/// Tells builds apart without reading them.
fn fingerprint(folder: &Path) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    for path in [program_in(folder, CLI), program_in(folder, host::PROGRAM)] {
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
    let window = window_of(source).to_string_lossy().into_owned();
    let record_origin = |folder: &Path| {
        Home::write_private_file(&folder.join(ORIGIN), window.as_bytes()).map_err(io::Error::other)
    };
    if copy.exists() {
        let has_moved = fs::read_to_string(copy.join(ORIGIN)).ok().as_ref() != Some(&window);
        return if has_moved { record_origin(copy) } else { Ok(()) };
    }
    let staging = tempfile::tempdir_in(copy.parent().unwrap_or(copy))?;
    let staged = staging.path().join("copy");
    Home::create_private_folder(&staged).map_err(io::Error::other)?;
    for name in [CLI, host::PROGRAM] {
        copy_program(&program_in(source, name), &program_in(&staged, name))?;
    }
    record_origin(&staged)?;
    in_use::rename(&staged, copy).or_else(|cause| if copy.exists() { Ok(()) } else { Err(cause) })
}

/// With its time, by which builds are ordered.
fn copy_program(from: &Path, to: &Path) -> io::Result<()> {
    let mut options = berth_protocol::local::private_file();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o700);
    let (mut from, mut to) =
        (fs::File::open(from)?, options.write(true).create_new(true).open(to)?);
    io::copy(&mut from, &mut to)?;
    to.set_modified(from.metadata()?.modified()?)?;
    // After a power cut, a copy with the right name and no contents would never be replaced.
    to.sync_all()
}

#[cfg(test)]
mod tests {
    use super::is_later;

    #[test]
    fn the_release_decides_before_the_time() {
        assert!(is_later(("0.10.0", 1), ("0.9.0", 2)));
        assert!(is_later(("1.0.0", 1), ("1.0.0-rc.1", 2)));
        assert!(is_later(("1.0.0", 2), ("1.0.0", 1)));
        assert!(!is_later(("1.0.0", 1), ("1.0.0", 1)));
        assert!(!is_later(("0.9.0", 2), ("0.10.0", 1)));
        assert!(!is_later(("1.0.0", 2), ("next", 1)));
    }
}
