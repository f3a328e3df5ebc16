//! What a worktree that has been set aside can do without.

use std::fs;
use std::path::{Path, PathBuf};

use berth_process::blocking;
use walkdir::{DirEntry, WalkDir};

use super::unchanged;
use crate::command::{Result, fields};
use crate::snapshot::split_at_tab;
use crate::{Place, paths};
use berth_process::files::delete;

/// Not `build`, `dist`, `out` or `vendor`, where people also keep things by hand.
#[rustfmt::skip]
const REBUILDABLE: [&str; 20] = [
    "node_modules", "target", ".venv", "venv", "__pycache__", ".tox", ".mypy_cache", ".pytest_cache",
    ".ruff_cache", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".angular", ".gradle",
    ".dart_tool", ".zig-cache", ".stack-work", "dist-newstyle",
];
pub(super) const REPOSITORIES: [&str; 4] = [".git", ".hg", ".jj", ".svn"];

#[derive(Default)]
pub struct Slimming {
    folders: Vec<Vec<u8>>,
    /// As `git ls-files --stage -z` lists it.
    index: Vec<u8>,
}

impl Slimming {
    pub async fn plan(place: &Place) -> Result<Self> {
        let (index, top) =
            (place.bytes(&["ls-files", "-z", "--stage"], b"").await?, place.path.clone());
        let (named, index) = blocking(move || (candidates(&top, &index), index)).await;
        Ok(Self { folders: place.ignored_among(named.iter().map(Vec::as_slice)).await?, index })
    }

    pub fn folders(&self) -> Vec<String> {
        self.folders.iter().map(|folder| paths::to_text(folder)).collect()
    }

    /// Returns the folders that it dropped. What cannot be deleted only takes up room.
    pub fn carry_out(self, top: &Path, manifest: &Path) -> Vec<String> {
        if !top.symlink_metadata().is_ok_and(|found| found.is_dir())
            || self.index.is_empty() && self.folders.is_empty()
        {
            return Vec::new();
        }
        for folder in &self.folders {
            let path = top.join(paths::native(folder));
            if paths::blocked_at(top, &path).is_none() {
                delete(&path)
                    .unwrap_or_else(|cause| tracing::warn!("{} stays: {cause}", path.display()));
            }
        }
        unchanged::delete(top, &self.index, manifest)
            .unwrap_or_else(|cause| tracing::warn!("unchanged files stay: {cause}"));
        self.folders()
    }
}

/// Folders of a known kind that hold no tracked file and no repository.
fn candidates(top: &Path, index: &[u8]) -> Vec<Vec<u8>> {
    let tracked: Vec<&[u8]> =
        fields(index).filter_map(split_at_tab).map(|(_, path)| path).collect();
    let holds_tracked = |folder: &[u8]| {
        let prefix = [folder, b"/"].concat();
        if !cfg!(target_os = "linux") {
            return may_hold(&prefix, &tracked);
        }
        tracked
            .get(tracked.partition_point(|path| **path < *prefix))
            .is_some_and(|path| path.starts_with(&prefix))
    };
    let is_ours = |entry: &DirEntry| entry.file_type().is_dir() && !is_repository(entry.path());
    let (mut folders, mut found) = (
        WalkDir::new(top).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_ours),
        Vec::new(),
    );
    while let Some(entry) = folders.next() {
        let Some(entry) =
            entry.ok().filter(|it| REBUILDABLE.iter().any(|name| it.file_name() == *name))
        else {
            continue;
        };
        let path = paths::below(top, entry.path());
        if !holds_tracked(&path) {
            folders.skip_current_dir();
            found.extend(is_plain_throughout(entry.into_path()).then_some(path));
        }
    }
    found
}

/// For a disk on which git may spell a folder's name otherwise: in another case, or with its
/// accents composed.
fn may_hold(prefix: &[u8], tracked: &[&[u8]]) -> bool {
    let is_below =
        |path: &&[u8]| path.get(..prefix.len()).is_some_and(|it| it.eq_ignore_ascii_case(prefix));
    !prefix.is_ascii() || tracked.iter().any(is_below)
}

/// What cannot be looked into may hold anything.
fn is_plain_throughout(folder: PathBuf) -> bool {
    let has_sign = |entry: &DirEntry| match entry.file_name().to_str() {
        Some("HEAD") => entry.path().with_file_name("objects").is_dir(),
        name => name.is_some_and(|name| REPOSITORIES.contains(&name)),
    };
    WalkDir::new(folder).into_iter().all(|entry| entry.is_ok_and(|entry| !has_sign(&entry)))
}

fn is_repository(folder: &Path) -> bool {
    let is_itself =
        folder.file_name().is_some_and(|own| REPOSITORIES.iter().any(|name| own == *name));
    is_itself || fs::symlink_metadata(folder.join(".git")).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_git_spells_otherwise_may_hold_tracked_files() {
        let tracked = ["App/target/x".as_bytes(), "caf\u{e9}/target/x".as_bytes()];
        assert!(may_hold(b"app/target/", &tracked));
        assert!(may_hold("cafe\u{301}/target/".as_bytes(), &tracked));
        assert!(!may_hold(b"app/node_modules/", &tracked));
    }
}
