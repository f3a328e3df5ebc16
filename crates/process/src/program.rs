//! Finding a program and its folder before anything is started.

use std::io;
use std::path::{Path, PathBuf};

use berth_protocol::{Error, ErrorKind, Variables};

use crate::environment;

#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    #[error("the folder {} does not exist", .0.display())]
    NoFolder(PathBuf),
    #[error("{} is not a folder", .0.display())]
    NotAFolder(PathBuf),
    #[error("the program `{0}` was not found")]
    NoProgram(String),
    #[error("{} is not an executable file", .0.display())]
    NotExecutable(PathBuf),
    #[error("{} is a batch file, and cannot be given a line break", .0.display())]
    LineBreakForBatch(PathBuf),
    #[error("could not start {}: {cause}", program.display())]
    Spawn { program: PathBuf, cause: io::Error },
}

impl From<LaunchError> for Error {
    fn from(error: LaunchError) -> Self {
        let remedy = match &error {
            LaunchError::NoFolder(_) | LaunchError::NotAFolder(_) => "Name a folder that exists.",
            LaunchError::NoProgram(_) => "Install it, put it on your PATH, or give its full path.",
            LaunchError::NotExecutable(_) => {
                "Make it executable, or run it through its interpreter."
            }
            LaunchError::LineBreakForBatch(_) => {
                "Write the prompt on one line, or type it once the agent has started."
            }
            // The program itself was found, so it is something that it needs.
            LaunchError::Spawn { cause, .. } if cause.kind() == io::ErrorKind::NotFound => {
                "Install the interpreter that its first line names."
            }
            LaunchError::Spawn { cause, .. }
                if cause.kind() == io::ErrorKind::ArgumentListTooLong =>
            {
                "Shorten the prompt or arguments, for example by putting them in a file."
            }
            LaunchError::Spawn { .. } => "Check that it runs in a terminal on this machine.",
        };
        Self::new(ErrorKind::Launch, error.to_string(), remedy)
    }
}

pub fn check_folder(folder: &Path) -> Result<(), LaunchError> {
    match folder.metadata() {
        Ok(metadata) if metadata.is_dir() => Ok(()),
        Ok(_) => Err(LaunchError::NotAFolder(folder.to_owned())),
        Err(_) => Err(LaunchError::NoFolder(folder.to_owned())),
    }
}

/// Looks a name up as a shell with this environment would, in this folder.
pub fn find_program(name: &str, env: &Variables, cwd: &Path) -> Result<PathBuf, LaunchError> {
    which::which_in(name, environment::get(env, "PATH"), cwd).map_err(|_| {
        let as_path = cwd.join(name);
        if name.contains(std::path::is_separator) && as_path.exists() {
            LaunchError::NotExecutable(as_path)
        } else {
            LaunchError::NoProgram(name.to_owned())
        }
    })
}
