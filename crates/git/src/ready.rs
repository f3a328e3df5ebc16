//! What a new worktree needs beyond its checkout. It comes from the project's own folder.

use std::fs;
use std::io;
use std::path::Path;

use berth_process::blocking;

use crate::command::{Result, failure, fields, terminated};
use crate::{Place, paths};

impl Place {
    /// Checks out each submodule that `source` has checked out, cloned from there, so that it needs
    /// no network and no address that the user has not used.
    pub async fn copy_submodules(&self, source: &Path) -> Result<()> {
        if !self.path.join(".gitmodules").is_file() {
            return Ok(());
        }
        let args =
            ["config", "-z", "--file", ".gitmodules", "--get-regexp", r"^submodule\..*\.path$"];
        let listed = self.text_if_any(&args).await?.unwrap_or_default();
        for (key, path) in listed.split('\0').filter_map(|entry| entry.split_once('\n')) {
            let (original, copy) = (
                Self::new(&self.git, &source.join(path)),
                Self::new(&self.git, &self.path.join(path)),
            );
            if !original.path.join(".git").exists() || !copy.path.is_dir() {
                continue;
            }
            let url = format!("{}url={}", key.trim_end_matches("path"), original.path.display());
            let update = ["submodule", "--quiet", "update", "--checkout", "--", path];
            let cloned = self
                .run(&[&["-c", &url, "-c", "protocol.file.allow=always"], &update[..]].concat())
                .await;
            if let Some(url) = original
                .setting("remote.origin.url")
                .await?
                .filter(|_| copy.path.join(".git").exists())
            {
                copy.run(&["remote", "set-url", "--", "origin", &url]).await?;
            }
            if cloned.is_err() {
                // The commit may be one that only the submodule's own remote has.
                self.run(&update).await?;
            }
            Box::pin(copy.copy_submodules(&original.path)).await?;
        }
        Ok(())
    }

    /// Copies the ignored files that match these lines of a `.gitignore` to another worktree, and
    /// says which could not be. Where the file system can, the copies share their blocks.
    pub async fn copy_ignored(&self, patterns: &str, to: &Path) -> Result<Vec<String>> {
        let lines = patterns
            .lines()
            .map(str::trim_end)
            .filter(|line| !line.is_empty() && !line.starts_with('#'));
        let excludes: Vec<String> = lines.map(|line| format!("--exclude={line}")).collect();
        if excludes.is_empty() {
            return Ok(Vec::new());
        }
        let args = ["ls-files", "-z", "--others", "--ignored"].map(String::from);
        let matching = self.bytes(&[&args[..], &excludes].concat(), b"").await?;
        let ignored =
            self.ignored_among(fields(&matching).filter(|path| !path.ends_with(b"/"))).await?;
        let (from, to) = (self.path.clone(), to.to_owned());
        let copy = move |path: Vec<u8>| {
            let cause = copy_file(&from, &to, Path::new(&paths::native(&path))).err()?;
            Some(format!("{} ({cause})", paths::to_text(&path)))
        };
        Ok(blocking(move || ignored.into_iter().filter_map(copy).collect()).await)
    }

    /// A tracked file is never among them.
    pub(crate) async fn ignored_among<'a>(
        &self,
        paths: impl Iterator<Item = &'a [u8]>,
    ) -> Result<Vec<Vec<u8>>> {
        // So that a leading colon is not read as an instruction.
        let paths: Vec<Vec<u8>> = paths.map(|path| [b"./", path].concat()).collect();
        let args = ["check-ignore", "-z", "--stdin"];
        let finished =
            self.git.run(&self.path, &args, &terminated(paths.iter().map(Vec::as_slice))).await?;
        match finished.outcome.exit_code {
            Some(0 | 1) => Ok(fields(&finished.stdout)
                .filter_map(|path| Some(path.get(2..)?.to_vec()))
                .collect()),
            _ => Err(failure(&args, &finished)),
        }
    }

    /// Of paths as the API writes them.
    pub async fn ignored(&self, paths: &[String]) -> Result<Vec<String>> {
        let paths: Vec<Vec<u8>> = paths.iter().map(|path| paths::to_bytes(path)).collect();
        let ignored = self.ignored_among(paths.iter().map(Vec::as_slice)).await?;
        Ok(ignored.iter().map(|path| paths::to_text(path)).collect())
    }
}

/// It replaces nothing, and writes through no link that the checkout has brought.
fn copy_file(from: &Path, to: &Path, path: &Path) -> io::Result<()> {
    let (original, copy) = (from.join(path), to.join(path));
    if copy.symlink_metadata().is_ok() || paths::blocked_at(to, &copy).is_some() {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    copy.parent().map_or(Ok(()), fs::create_dir_all)?;
    #[cfg(unix)]
    if let Ok(target) = original.read_link() {
        return std::os::unix::fs::symlink(target, copy);
    }
    fs::copy(original, copy).map(drop)
}
