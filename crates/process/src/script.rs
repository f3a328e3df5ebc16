//! The shell that runs a script, which on Windows is Git's.

use std::path::{Path, PathBuf};

use berth_protocol::Variables;

use crate::find_program;

const SCRIPT_VARIABLE: &str = "BERTH_SCRIPT";

/// A program with its arguments, and the variable that it needs, if any.
pub type Invocation = (Vec<String>, Option<(&'static str, String)>);

/// A repository has one script for all who work on it, so it is `sh` that runs it everywhere.
pub fn command(script: String, env: &Variables) -> Invocation {
    invoke("sh", "-ec", script, env)
}

/// Models write for bash, which Git's `sh` is too.
pub fn bash_command(script: String, env: &Variables) -> Invocation {
    let has_bash = cfg!(unix) && find_program("bash", env, Path::new("/")).is_ok();
    invoke(if has_bash { "bash" } else { "sh" }, "-c", script, env)
}

fn invoke(unix_shell: &str, flags: &str, script: String, env: &Variables) -> Invocation {
    if !cfg!(windows) {
        return (vec![unix_shell.to_owned(), flags.to_owned(), script], None);
    }
    let git = find_program("git", env, Path::new("/")).ok();
    let shell = git.and_then(|git| shell_of(&git)?.to_str().map(str::to_owned));
    // That shell splits a command line by rules of its own, which lose backslashes.
    let evaluate = format!("eval \"${SCRIPT_VARIABLE}\"");
    let argv = vec![shell.unwrap_or_else(|| "sh".to_owned()), flags.to_owned(), evaluate];
    (argv, Some((SCRIPT_VARIABLE, script)))
}

/// The one in `bin`, which puts the Unix tools on `PATH`. Git is in `cmd`, `bin` or `mingw64\bin`.
fn shell_of(git: &Path) -> Option<PathBuf> {
    let tops = git.ancestors().skip(2).take(2);
    tops.map(|top| top.join("bin").join("sh.exe")).find(|shell| shell.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shell_is_found_from_each_of_gits_places() {
        let top = tempfile::tempdir().unwrap();
        let (top, shell) = (top.path(), top.path().join("bin/sh.exe"));
        std::fs::create_dir(top.join("bin")).unwrap();
        std::fs::write(&shell, "").unwrap();
        for git in ["cmd/git.exe", "bin/git.exe", "mingw64/bin/git.exe"] {
            assert_eq!(shell_of(&top.join(git)).as_ref(), Some(&shell));
        }
        assert_eq!(shell_of(&top.join("some/other/bin/git.exe")), None);
    }
}
