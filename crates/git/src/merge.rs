//! Merging among objects, with no folder touched.

use crate::command::{Result, failure, fields, trimmed};
use crate::{Place, paths};

pub enum Merged {
    /// The id of a tree or a commit.
    Clean(String),
    Conflicted(Vec<String>),
}

impl Place {
    /// Gives a tree.
    pub async fn merge_commits(&self, ours: &str, theirs: &str) -> Result<Merged> {
        let args =
            ["merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours, theirs];
        let finished = self.git.run(&self.path, &args, b"").await?;
        let mut fields = fields(&finished.stdout);
        match (finished.outcome.exit_code, fields.next()) {
            (Some(0), Some(tree)) => Ok(Merged::Clean(trimmed(tree))),
            (Some(1), Some(_)) => Ok(Merged::Conflicted(fields.map(paths::to_text).collect())),
            _ => Err(failure(&args, &finished)),
        }
    }

    /// Gives `onto` with the change from `from` to `to`. Each may be a tree or a commit. Commits are
    /// made up for it, since git takes a chosen merge base only from 2.40.
    pub async fn carry_change(&self, from: &str, to: &str, onto: &str) -> Result<Merged> {
        let made_up = async |id: &str, parents: &[&str]| {
            self.private_commit(&format!("{id}^{{tree}}"), parents).await
        };
        let base = made_up(from, &[]).await?;
        self.merge_commits(&made_up(onto, &[&base]).await?, &made_up(to, &[&base]).await?).await
    }
}
