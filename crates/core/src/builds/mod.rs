//! The copies of Berth's programs in the state folder, one for each build.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;

use std::path::{Path, PathBuf};
use std::{fs, io};

use berth_process::files;
use berth_protocol::{Error, Home, Result, program_in};

pub use self::os::pass_to;

/// The name of the folder that this program runs from, and starts hosts from.
pub fn own() -> Option<String> {
    Some(own_folder().ok()?.file_name()?.to_str()?.to_owned())
}

/// On macOS, the program's path is the one that it was started by, which may be a link.
pub fn own_folder() -> io::Result<PathBuf> {
    let program = std::env::current_exe()?;
    Ok(dunce::canonicalize(&program).unwrap_or(program).with_file_name(""))
}

pub fn own_program(name: &str) -> PathBuf {
    program_in(&own_folder().unwrap_or_default(), name)
}

pub fn own_time() -> u64 {
    std::env::current_exe().and_then(|program| files::modified_at(&program)).unwrap_or(0)
}

/// A release, and a fingerprint of its build.
pub fn is_name(name: &str) -> bool {
    let is_release =
        |text: &str| text.bytes().all(|it| it.is_ascii_alphanumeric() || b".+-".contains(&it));
    let is_fingerprint =
        |text: &str| text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    name.rsplit_once('-').is_some_and(|(start, end)| is_release(start) && is_fingerprint(end))
}

/// Hooks reach `berth` through this one link, whichever build has launched their agent.
pub fn make_own_current(home: &Home) -> Result<()> {
    let link = home.current_binaries();
    Home::create_private_folder(&home.binaries())?;
    let point =
        |folder: PathBuf| if leads_to(&link, &folder) { Ok(()) } else { os::link(&link, &folder) };
    own_folder().and_then(point).map_err(|cause| Error::file("make the link", &link, cause))
}

fn leads_to(link: &Path, folder: &Path) -> bool {
    matches!((fs::canonicalize(link), fs::canonicalize(folder)), (Ok(a), Ok(b)) if a == b)
}
