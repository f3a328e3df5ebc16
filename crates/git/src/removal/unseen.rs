//! What a worktree can hold that neither its status nor its commits show.

use std::path::Path;

use berth_process::blocking;
use walkdir::WalkDir;

use super::slimming::REPOSITORIES;
use crate::command::{Result, fields};
use crate::{Worktree, paths};

pub struct Unseen {
    /// A submodule's or a nested one, which may have commits and stashes of its own.
    pub has_repository: bool,
    /// Git has been told not to look at a file that is there.
    pub has_hidden_file: bool,
    /// Outside the folders that can be built again.
    pub has_ignored_file: bool,
}

impl Worktree<'_> {
    pub async fn unseen(&self) -> Result<Unseen> {
        let (place, top, rebuildable) =
            (self.place(), self.path.to_owned(), self.rebuildable().await?);
        let index = place.bytes(&["ls-files", "-z", "-v"], b"").await?;
        let args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
        let ignored = place.bytes(&args, b"").await?;
        Ok(blocking(move || {
            let is_hidden = |line: &[u8]| match line {
                [tag, _, path @ ..] if *tag != b'H' => {
                    top.join(paths::native(path)).symlink_metadata().is_ok()
                }
                _ => false,
            };
            let is_rebuildable = |path: &[u8]| {
                rebuildable.contains(&paths::to_text(path.strip_suffix(b"/").unwrap_or(path)))
            };
            Unseen {
                has_repository: has_repository(&top, &rebuildable),
                has_hidden_file: fields(&index).any(is_hidden),
                has_ignored_file: !fields(&ignored).all(is_rebuildable),
            }
        })
        .await)
    }
}

fn has_repository(top: &Path, rebuildable: &[String]) -> bool {
    let skipped: Vec<_> =
        rebuildable.iter().map(|folder| top.join(paths::to_native(folder))).collect();
    let entries = WalkDir::new(top)
        .into_iter()
        .filter_entry(|it| !skipped.iter().any(|folder| folder == it.path()));
    entries
        .flatten()
        .any(|it| it.depth() > 1 && REPOSITORIES.iter().any(|name| it.file_name() == *name))
}
