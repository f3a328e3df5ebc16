//! The user's index, and commits from it.

use berth_protocol::api::Blob;

use crate::command::{Result, refused, trimmed};
use crate::snapshot::PrivateIndex;
use crate::{Place, paths};

/// What a path is expected to hold, and what it is to hold instead.
pub struct Edit {
    pub path: String,
    pub from: Option<Blob>,
    pub to: Option<Blob>,
}

/// As `update-index --index-info` takes them. Removals come first, to make way for folders.
fn index_info(edits: &[Edit]) -> Vec<u8> {
    let line = |edit: &Edit| {
        let info = match (&edit.to, &edit.from) {
            (Some(Blob { id, mode }), _) => format!("{mode} {id}\t"),
            (None, from) => format!("0 {}\t", from.as_ref()?.id),
        };
        Some([info.as_bytes(), &paths::to_bytes(&edit.path), b"\0"].concat())
    };
    let (removed, set): (Vec<_>, Vec<_>) = edits.iter().partition(|edit| edit.to.is_none());
    removed.into_iter().chain(set).filter_map(line).flatten().collect()
}

impl Place {
    pub async fn store(&self, contents: &[u8]) -> Result<String> {
        Ok(trimmed(&self.bytes(&["hash-object", "-w", "--no-filters", "--stdin"], contents).await?))
    }

    /// Gives the tree with these edits. Refuses if it does not hold what they expect.
    pub async fn edited_tree(&self, tree: &str, edits: &[Edit]) -> Result<String> {
        let index = PrivateIndex::new(self, None).await?;
        index.run(&["read-tree", tree], b"").await?;
        let swapped = |edit: &Edit| Edit {
            path: edit.path.clone(),
            from: edit.to.clone(),
            to: edit.from.clone(),
        };
        let expected: Vec<Edit> = edits.iter().map(swapped).collect();
        index.run(&["update-index", "-z", "--index-info"], &index_info(&expected)).await?;
        let changed = self.paths_between(tree, &index.tree().await?).await?;
        if !changed.is_empty() {
            let cause = format!("{} changed after that diff was made", paths::some_of(&changed));
            return refused(cause, "Look at the diff again.");
        }
        index.run(&["update-index", "-z", "--index-info"], &index_info(edits)).await?;
        index.tree().await
    }

    pub async fn edit_index(&self, edits: &[Edit]) -> Result<()> {
        self.edited_tree(&self.staged_tree().await?, edits).await?;
        self.bytes(&["update-index", "-z", "--index-info"], &index_info(edits)).await.map(drop)
    }

    /// With the user's hooks and signing. With `all`, a failure leaves the index as it was.
    pub async fn commit_index(&self, message: &str, all: bool) -> Result<()> {
        let args = ["commit", "--quiet", "--cleanup=whitespace", "--file=-"];
        if !all {
            return self.bytes(&args, message.as_bytes()).await.map(drop);
        }
        let staged = self.staged_tree().await?;
        self.run(&["add", "--all", "--sparse"]).await?;
        let committed = self.bytes(&args, message.as_bytes()).await;
        if committed.is_err() {
            self.run(&["read-tree", "--reset", &staged]).await?;
        }
        committed.map(drop)
    }
}
