//! Which ignored files a change to a `.gitignore` would lay bare.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use crate::command::{Result, fields, refused, terminated, unwritable};
use crate::snapshot::PrivateIndex;
use crate::{Place, paths, record};

fn is_rules(path: &&[u8]) -> bool {
    path.rsplit(|&byte| byte == b'/').next() == Some(b".gitignore")
}

impl Place {
    /// Refuses if a file that is ignored now would not be in the other tree. The next snapshot
    /// would store it, and the next landing commit it.
    pub async fn refuse_to_expose(&self, from: &str, to: &str) -> Result<()> {
        let changed = self.changed_paths(from, to).await?;
        if !changed.iter().any(|(_, path)| is_rules(&path.as_slice())) {
            return Ok(());
        }
        let status =
            ["status", "--porcelain", "-z", "--no-renames", "-unormal", "--ignored=matching"];
        let status = self.bytes(&status, b"").await?;
        let ignored: Vec<_> = fields(&status).filter_map(|it| it.strip_prefix(b"!! ")).collect();
        let folder = self.git.scratch_folder()?;
        let trial = self.with_rules_of(to, &ignored, folder.path()).await?;
        let still: HashSet<_> =
            trial.ignored_among(ignored.iter().copied()).await?.into_iter().collect();
        let exposed: Vec<_> = ignored
            .iter()
            .filter(|path| !still.contains(**path))
            .map(|path| paths::to_text(path))
            .collect();
        if exposed.is_empty() {
            return Ok(());
        }
        refused(
            format!("git would no longer ignore {}", paths::some_of(&exposed)),
            "Delete them, move them aside or name them in `.git/info/exclude`, then try again.",
        )
    }

    /// Makes an empty folder a worktree with a tree's rules, and those that are themselves ignored.
    async fn with_rules_of(&self, tree: &str, ignored: &[&[u8]], folder: &Path) -> Result<Self> {
        let git_folder = record::git_folder(&self.path).unwrap_or_default();
        let trial =
            Self::new(&self.git, folder).with("GIT_DIR", git_folder).with("GIT_WORK_TREE", folder);
        let index = PrivateIndex::new(&trial, None).await?;
        index.run(&["read-tree", tree], b"").await?;
        let listed = index.run(&["ls-files", "-z"], b"").await?;
        index
            .run(
                &["checkout-index", "-z", "--stdin"],
                &terminated(fields(&listed).filter(is_rules)),
            )
            .await?;
        for path in ignored.iter().copied().filter(is_rules).map(paths::native) {
            let copy = folder.join(&path);
            fs::create_dir_all(copy.parent().unwrap_or(folder))
                .and_then(|()| fs::copy(self.path.join(&path), &copy))
                .map_err(unwritable("write", &copy))?;
        }
        Ok(trial)
    }
}
