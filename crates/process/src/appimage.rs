//! Undoing what an AppImage does to its program.
//!
//! Its `AppRun` points search paths at the image's own libraries and changes to a folder inside it.
//! The window needs both. They break any other program, and vanish when the window closes.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, io};

/// Set to something other than a path in the image. What the user had in them is lost by now.
const OVERWRITTEN: [&str; 6] = [
    "APPIMAGE",
    "ARGV0",
    "OWD",
    "GTK_THEME",
    "PYTHONDONTWRITEBYTECODE",
    "GST_REGISTRY_REUSE_PLUGIN_SCANNER",
];
const MOUNT_PREFIX: &str = ".mount_";

pub struct AppImage {
    /// Where it is mounted or unpacked: as `APPDIR` has it, and by its true name.
    roots: [PathBuf; 2],
}

impl AppImage {
    /// The one that this program runs from. `APPDIR` alone may be a terminal's, or the user's own.
    pub fn own() -> Option<&'static Self> {
        static OWN: LazyLock<Option<AppImage>> = LazyLock::new(|| {
            let named = PathBuf::from(env::var_os("APPDIR").filter(|_| cfg!(target_os = "linux"))?);
            let real = named.canonicalize().ok()?;
            let is_inside = env::current_exe().ok()?.parent()? == real.join("usr/bin");
            (is_inside && real.join("AppRun").exists()).then_some(AppImage { roots: [named, real] })
        });
        OWN.as_ref()
    }

    /// What starts it: the image, or the script of one that is unpacked.
    pub fn launcher(&self) -> PathBuf {
        env::var_os("APPIMAGE").map_or_else(|| self.roots[1].join("AppRun"), PathBuf::from)
    }

    /// A variable's value as the user had it, or `None` if the image brought the variable.
    pub fn users_value(&self, name: &str, value: &str) -> Option<String> {
        if OVERWRITTEN.contains(&name) {
            return None;
        }
        if !value.split(':').any(|entry| self.holds(entry)) {
            return Some(value.to_owned());
        }
        // The GTK hook puts the system's folder in with its own.
        let value = value.replace("/usr/share:/usr/share:", "/usr/share:");
        // An empty entry is left where the user had no value, and would mean the working folder.
        let own = value.split(':').filter(|entry| !entry.is_empty() && !self.holds(entry));
        Some(own.collect::<Vec<_>>().join(":")).filter(|value| !value.is_empty())
    }

    /// Gives a program that is no part of Berth the user's environment and folder.
    pub fn leave(&self, command: &mut std::process::Command) {
        for (name, value) in env::vars_os() {
            let (Some(name), Some(value)) = (name.to_str(), value.to_str()) else { continue };
            match self.users_value(name, value) {
                Some(own) if own == value => continue,
                Some(own) => command.env(name, own),
                None => command.env_remove(name),
            };
        }
        command.current_dir(self.users_folder().unwrap_or_else(|| "/".into()));
    }

    /// An unpacked image has no `OWD`, but its script has left `PWD`.
    fn users_folder(&self) -> Option<PathBuf> {
        let mut named = ["OWD", "PWD"].into_iter().filter_map(env::var_os).map(PathBuf::from);
        named.find(|folder| folder.is_dir() && !self.holds(folder))
    }

    /// A window that an update has restarted also inherits the paths of its last mount.
    fn holds(&self, path: impl AsRef<Path>) -> bool {
        let path = path.as_ref();
        let is_mount = |part: &std::ffi::OsStr| part.to_string_lossy().starts_with(MOUNT_PREFIX);
        self.roots.iter().any(|root| path.starts_with(root)) || path.iter().any(is_mount)
    }
}

/// A path from the command line, which starts from the folder that the user was in.
pub fn absolute(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    let folder = AppImage::own().and_then(AppImage::users_folder).unwrap_or_default();
    std::path::absolute(folder.join(path))
}
