//! Landings that a commit has taken back. By its history the base still has that work, so git would
//! neither show it as the task's nor merge it again.

use berth_git::{Merged, Place};
use berth_protocol::Result;

use crate::store::landings::Move;
use crate::tasks::Site;

/// The reverting commits, that of the oldest landing first.
pub struct Reverts<'a> {
    repository: Place,
    commits: Vec<&'a str>,
}

impl<'a> Reverts<'a> {
    /// Those that `base` has and `head` has not, and that no later landing has made good.
    pub async fn pending(site: &'a Site, base: &str, head: &str) -> Result<Self> {
        let (repository, mut commits) = (site.repository()?, Vec::new());
        let has = async |tip: &str, commit: &str| repository.contains(tip, commit).await;
        let mut later = None;
        for Move { after, tip, revert, .. } in site.moves.iter().rev() {
            let Some(revert) = revert else {
                let has_reverts = site.moves.iter().any(|it| it.revert.is_some());
                if !has_reverts || has(base, after).await? {
                    break;
                }
                continue;
            };
            let is_made_good = match later {
                Some(later) => has(later, revert).await?,
                None => false,
            };
            let is_pending =
                !is_made_good && has(base, revert).await? && !has(head, revert).await?;
            if is_pending && (has(base, tip).await? || has(head, after).await?) {
                commits.insert(0, revert.as_str());
                later = later.or(Some(after.as_str()));
            }
        }
        Ok(Self { repository, commits })
    }

    /// A commit on top of `base` that has the work again. With no message it is only Berth's own.
    pub async fn reapply(&self, base: &str, message: Option<&str>) -> Result<Merged> {
        let mut onto = base.to_owned();
        for revert in &self.commits {
            let tree =
                match self.repository.carry_change(revert, &format!("{revert}^"), &onto).await? {
                    Merged::Clean(tree) => tree,
                    conflicted => return Ok(conflicted),
                };
            onto = match message {
                Some(message) => self.repository.user_commit(&tree, &[&onto], message).await?,
                None => self.repository.private_commit(&tree, &[&onto]).await?,
            };
        }
        Ok(Merged::Clean(onto))
    }

    /// A tree less the work, as far as that can be taken out.
    pub async fn take_from(&self, mut tree: String) -> Result<String> {
        for revert in self.commits.iter().rev() {
            if let Merged::Clean(less) =
                self.repository.carry_change(&format!("{revert}^"), revert, &tree).await?
            {
                tree = less;
            }
        }
        Ok(tree)
    }
}
