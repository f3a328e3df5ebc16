//! Where one Berth keeps its files.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::{Error, ErrorKind, Result, in_use, local};

/// The state folder and settings file of one Berth. Instances with different homes share nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home {
    state: PathBuf,
    settings: PathBuf,
    /// Holds the folders in which projects are built.
    workplace: PathBuf,
    /// Whether `BERTH_HOME` chose it, so that children must be told.
    explicit: bool,
}

impl Home {
    pub const VARIABLE: &str = "BERTH_HOME";

    /// `BERTH_HOME` if it is set, and otherwise the platform's usual folders.
    pub fn from_env() -> Result<Self> {
        if let Some(path) = std::env::var_os(Self::VARIABLE).filter(|path| !path.is_empty()) {
            let path = Path::new(&path);
            let state = std::path::absolute(path).map_err(|e| Error::file("find", path, e))?;
            return Self::at(state).with_unicode_path();
        }
        let folders = directories::BaseDirs::new().ok_or_else(|| {
            let remedy = "Set HOME, or set BERTH_HOME to a folder for Berth's state.";
            Error::new(ErrorKind::Storage, "this user has no home folder", remedy)
        })?;
        let state = folders.data_local_dir().join("berth");
        let settings = folders.config_dir().join("berth").join("config.toml");
        // The usual folder there has a space in its name, which make and node-gyp cannot take.
        let workplace = match cfg!(target_os = "macos") {
            true => folders.home_dir().join(".berth"),
            false => state.clone(),
        };
        Self { state, settings, workplace, explicit: false }.with_unicode_path()
    }

    pub fn at(state: PathBuf) -> Self {
        Self {
            settings: state.join("config.toml"),
            workplace: state.clone(),
            state,
            explicit: true,
        }
    }

    /// Paths under the home travel in JSON.
    fn with_unicode_path(self) -> Result<Self> {
        if self.state.to_str().is_some() {
            return Ok(self);
        }
        Err(Error::new(
            ErrorKind::Invalid,
            format!("the path {} is not valid Unicode", self.state.display()),
            "Set BERTH_HOME to another folder.",
        ))
    }

    /// Makes the state folder, readable by its owner alone.
    pub fn create(&self) -> Result<()> {
        for folder in [&self.state, &self.run(), &self.sessions(), &self.logs(), &self.scratch()] {
            Self::create_private_folder(folder)?;
        }
        Ok(())
    }

    pub fn create_private_folder(path: &Path) -> Result<()> {
        local::create_private_folder(path).map_err(|e| Error::file("create the folder", path, e))
    }

    pub fn write_private_file(path: &Path, contents: &[u8]) -> Result<()> {
        Self::replace_file(path, |file| file.write_all(contents)).map(drop)
    }

    /// Replaces a file in one step, by way of an owner-only temporary file with a random name,
    /// which `fill` writes. Returns it still open.
    pub fn replace_file(
        path: &Path,
        fill: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<File> {
        let replace = || {
            // On Windows, tempfile's own calls take no long path and replace no file that is open.
            let create =
                |at: &Path| local::private_file().read(true).write(true).create_new(true).open(at);
            let mut file =
                tempfile::Builder::new().make_in(path.parent().unwrap_or(path), create)?;
            fill(file.as_file_mut())?;
            in_use::rename(file.path(), path)?;
            file.disable_cleanup(true);
            Ok(file.into_file())
        };
        replace().map_err(|e: io::Error| Error::file("write", path, e))
    }

    /// The value of `BERTH_HOME` that leads a child to this same home, if it needs one.
    pub fn variable(&self) -> Option<&Path> {
        self.explicit.then_some(&self.state)
    }

    pub fn state(&self) -> &Path {
        &self.state
    }

    pub fn settings(&self) -> &Path {
        &self.settings
    }

    pub fn database(&self) -> PathBuf {
        self.state.join("berth.db")
    }

    pub fn workplace(&self) -> &Path {
        &self.workplace
    }

    pub fn worktrees(&self) -> PathBuf {
        self.workplace.join("worktrees")
    }

    /// Holds a folder for each worktree that has been removed and can be brought back.
    pub fn removed(&self) -> PathBuf {
        self.workplace.join("removed")
    }

    /// Holds a worktree for each landing that is being checked.
    pub fn checks(&self) -> PathBuf {
        self.workplace.join("checks")
    }

    /// For private indexes. A core that starts empties it.
    pub fn scratch(&self) -> PathBuf {
        self.state.join("scratch")
    }

    /// Copies of the database, and the changes to it since the latest.
    pub fn backups(&self) -> PathBuf {
        self.state.join("backups")
    }

    /// What the window and its webview print, if `berth` has opened it.
    pub fn window_log(&self) -> PathBuf {
        self.logs().join("window.log")
    }

    pub fn logs(&self) -> PathBuf {
        self.state.join("logs")
    }

    pub fn pasted(&self) -> PathBuf {
        self.state.join("pasted")
    }

    /// Agents' last messages and tools' results, where they are too long to be passed around.
    pub fn results(&self) -> PathBuf {
        self.state.join("results")
    }

    /// Holds a folder for each conversation of Berth's own agent.
    pub fn conversations(&self) -> PathBuf {
        self.state.join("conversations")
    }

    /// What agents are launched with, such as a plugin.
    pub fn agent_files(&self) -> PathBuf {
        self.state.join("agents")
    }

    /// Holds a copy of the binaries for each build that has run here.
    pub fn binaries(&self) -> PathBuf {
        self.state.join("bin")
    }

    /// A link to the copy that the running core came from.
    pub fn current_binaries(&self) -> PathBuf {
        self.binaries().join("current")
    }

    /// A path that stays the same when Berth is updated.
    pub fn current_berth(&self) -> PathBuf {
        program_in(&self.current_binaries(), "berth")
    }

    pub fn core_socket(&self) -> PathBuf {
        self.run().join("core.sock")
    }

    pub fn core_lock(&self) -> PathBuf {
        self.run().join("core.lock")
    }

    /// There while a core runs, and after one that did not exit in order.
    pub fn core_marker(&self) -> PathBuf {
        self.run().join("core.running")
    }

    /// Names the build that is taking over, and then, until its core has started, the one to go back to.
    pub fn successor(&self) -> PathBuf {
        self.run().join("successor")
    }

    /// The window's pid, which counts only while its lock is held.
    pub fn window_record(&self) -> PathBuf {
        self.run().join("window.pid")
    }

    pub fn supervisor_lock(&self) -> PathBuf {
        self.run().join("supervisor.lock")
    }

    pub fn window_socket(&self) -> PathBuf {
        self.run().join("window.sock")
    }

    pub fn window_lock(&self) -> PathBuf {
        self.run().join("window.lock")
    }

    pub fn sessions(&self) -> PathBuf {
        self.state.join("sessions")
    }

    /// Refuses an id that could name anything but a session's folder.
    pub fn session(&self, id: &str) -> Result<SessionFolder> {
        if id.is_empty() || !id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
            let message = format!("{id:?} is not a session id");
            return Err(Error::new(ErrorKind::Invalid, message, "`berth ls` lists the sessions."));
        }
        Ok(SessionFolder(self.sessions().join(id)))
    }

    /// Holds a folder for each other machine.
    pub fn machines(&self) -> PathBuf {
        self.state.join("machines")
    }

    pub fn machine(&self, name: &str) -> Result<MachineFolder> {
        crate::api::check_machine_name(name).map(|()| MachineFolder(self.machines().join(name)))
    }

    fn run(&self) -> PathBuf {
        self.state.join("run")
    }
}

pub fn program_in(folder: &Path, name: &str) -> PathBuf {
    folder.join(name).with_extension(std::env::consts::EXE_EXTENSION)
}

/// What is kept here of another machine.
#[derive(Clone, Debug)]
pub struct MachineFolder(pub PathBuf);

impl MachineFolder {
    pub fn socket(&self) -> PathBuf {
        self.0.join("link.sock")
    }

    pub fn lock(&self) -> PathBuf {
        self.0.join("link.lock")
    }

    /// A [`crate::link::Record`], as JSON.
    pub fn record(&self) -> PathBuf {
        self.0.join("link.json")
    }

    /// As last seen, for while it cannot be reached.
    pub fn lists(&self) -> PathBuf {
        self.0.join("lists.json")
    }

    /// Likewise.
    pub fn usage(&self) -> PathBuf {
        self.0.join("usage.json")
    }
}

/// The files of one session. Its host writes them; others read them once the host is gone.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct SessionFolder(pub PathBuf);

impl SessionFolder {
    pub fn socket(&self) -> PathBuf {
        self.0.join("host.sock")
    }

    /// Held for as long as the host lives, which tells a silent host from a dead one.
    pub fn lock(&self) -> PathBuf {
        self.0.join("host.lock")
    }

    /// A [`crate::host::Started`], as JSON.
    pub fn record(&self) -> PathBuf {
        self.0.join("host.json")
    }

    /// Whether it has all that a live host is found by.
    pub fn is_whole(&self) -> bool {
        [self.socket(), self.lock(), self.record()]
            .iter()
            .all(|path| path.symlink_metadata().is_ok())
    }

    /// One [`crate::host::Entry`] a line, as JSON.
    pub fn journal(&self) -> PathBuf {
        self.0.join("journal.jsonl")
    }

    /// The saved screen and scrollback.
    pub fn output(&self) -> PathBuf {
        self.0.join("output.lz4")
    }

    /// What Agent view shows.
    pub fn conversation(&self) -> PathBuf {
        self.0.join("conversation.db")
    }

    /// What an agent that keeps no transcript of a known kind has said that it used.
    pub fn usage(&self) -> PathBuf {
        self.0.join("usage.jsonl")
    }

    /// While it exists, hooks refuse prompts and tools with its text.
    pub fn hold(&self) -> PathBuf {
        self.0.join("hold")
    }

    pub fn log(&self) -> PathBuf {
        self.0.join("host.log")
    }
}
