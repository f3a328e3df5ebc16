//! A worktree's submodules have repositories of their own, which go with it.

use crate::command::{Result, fields, refused, unwritable};
use crate::snapshot::split_at_tab;
use crate::{Place, paths, record};

pub const SUBMODULE: &str = "160000";

impl Place {
    /// Gives the project's submodules the commits that going from one tree to another names.
    /// Refuses if one would be only in this worktree.
    pub async fn share_submodule_commits(
        &self,
        project: &Place,
        from: &str,
        to: &str,
    ) -> Result<()> {
        for file in self.changed_files(from, to).await? {
            let Some(new) = file.new.filter(|new| new.mode == SUBMODULE) else { continue };
            let [own, shared] = [self, project]
                .map(|top| Self::new(&self.git, &top.path.join(paths::to_native(&file.path))));
            if record::git_folder(&own.path).is_none() || own.commit(&new.id).await?.is_none() {
                continue;
            }
            if record::git_folder(&shared.path).is_some() {
                let (source, refspec) =
                    (own.path.to_string_lossy(), format!("{0}:refs/berth/landed/{0}", new.id));
                let options = [
                    "fetch",
                    "--quiet",
                    "--no-tags",
                    "--no-write-fetch-head",
                    "--no-recurse-submodules",
                ];
                shared.run(&[&options[..], &["--", &source, &refspec]].concat()).await?;
            } else if !own
                .text(&["rev-list", "-1", &new.id, "--not", "--remotes"])
                .await?
                .is_empty()
            {
                let cause = format!(
                    "the submodule {} is at a commit that only this task has",
                    paths::spelt(&file.path)
                );
                return refused(cause, "Push it first.");
            }
        }
        Ok(())
    }

    /// Git fails at a submodule whose repository has been pruned with the worktree's record. Returns
    /// those that are now plain folders.
    pub async fn unlink_lost_submodules(&self) -> Result<Vec<String>> {
        let (index, mut lost) =
            (self.bytes(&["ls-files", "-z", "--stage"], b"").await?, Vec::new());
        let entries = fields(&index).filter_map(split_at_tab);
        let submodules: Vec<_> =
            entries.filter(|(info, _)| info.starts_with(SUBMODULE.as_bytes())).collect();
        for (_, path) in submodules {
            let top = self.path.join(paths::native(path));
            let link = top.join(".git");
            if link.is_file()
                && paths::blocked_at(&self.path, &link).is_none()
                && record::git_folder(&top).is_none()
            {
                tokio::fs::remove_file(&link).await.map_err(unwritable("remove", &link))?;
                lost.push(paths::to_text(path));
            }
        }
        Ok(lost)
    }
}
