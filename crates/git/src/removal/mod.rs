//! Removing a worktree so that it can be brought back.
//!
//! The folder and git's record of it are each moved aside in one step, so whatever they hold is
//! saved, seen by git or not. Only then is anything deleted, and only what can be had again. Every
//! step can be repeated after a crash, and none follows a link.

mod pins;
mod slimming;
mod unchanged;
mod unseen;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use berth_process::{blocking, files};
use berth_protocol::api::Damage;
use berth_protocol::{Home, in_use};

use self::slimming::Slimming;
use crate::command::{GitError, Result, refused, unreadable, unwritable};
use crate::{Worktree, record};

pub struct Removal<'a> {
    pub worktree: Worktree<'a>,
    /// Where its files go. It must be on the same file system.
    pub folder: &'a Path,
    /// Tells it from the repository's other removals.
    pub name: &'a str,
}

impl Worktree<'_> {
    /// The folders that [`Removal::set_aside`] would drop.
    pub async fn rebuildable(&self) -> Result<Vec<String>> {
        Ok(Slimming::plan(&self.place()).await?.folders())
    }
}

impl Removal<'_> {
    fn files(&self) -> PathBuf {
        self.folder.join("files")
    }

    /// Lists the tracked files that were deleted from `files`.
    fn manifest(&self) -> PathBuf {
        self.folder.join("unchanged")
    }

    async fn record_folder(&self) -> Result<PathBuf> {
        Ok(self.worktree.main().common_folder().await?.join("berth").join(self.name))
    }

    fn pin(&self, what: &str) -> String {
        format!("{}/removed/{what}", self.name)
    }

    async fn slimming(&self) -> Result<Slimming> {
        match record::damage(self.worktree.path, self.worktree.repository) {
            None if !self.has_begun() => Slimming::plan(&self.worktree.place()).await,
            _ => Ok(Slimming::default()),
        }
    }

    /// Returns the folders that it dropped. A failure before the move leaves all as it was.
    pub async fn set_aside(&self) -> Result<Vec<String>> {
        // A damaged index is no reason to refuse: without a plan, everything is kept.
        let slimming = self.slimming().await.unwrap_or_default();
        if self.has_repository() {
            self.pin_objects().await?;
        }
        self.take_out().await?;
        let (files, manifest) = (self.files(), self.manifest());
        Ok(blocking(move || slimming.carry_out(&files, &manifest)).await)
    }

    fn has_repository(&self) -> bool {
        self.worktree.repository.is_dir()
    }

    async fn pin_objects(&self) -> Result<()> {
        let main = self.worktree.main();
        if let Some(tip) = self.worktree.branch_tip().await? {
            main.pin(&self.pin("branch"), &tip).await?;
        }
        match self.worktree.record().await? {
            Some(record) => {
                main.pin(
                    &self.pin("objects"),
                    &pins::gather(&main, &record, self.worktree.branch).await?,
                )
                .await
            }
            None => Ok(()),
        }
    }

    /// The one place where a worktree leaves its path.
    async fn take_out(&self) -> Result<()> {
        let record = if self.has_repository() { self.worktree.record().await? } else { None };
        if !self.has_begun() && self.worktree.exists().await? {
            move_into_place(self.worktree.path.to_owned(), self.files()).await?;
        }
        let Some(record) = record else { return Ok(()) };
        let saved = self.record_folder().await?.join(record.file_name().unwrap_or_default());
        let common = record.parent().and_then(Path::parent).unwrap_or(&record).to_owned();
        let above = saved.parent().unwrap_or(&saved).to_owned();
        blocking(move || make_within(&common, &above)).await?;
        blocking(move || in_use::rename(&record, &saved).map_err(unwritable("move", &record))).await
    }

    /// Whether its files have left their path.
    pub fn has_begun(&self) -> bool {
        self.files().symlink_metadata().is_ok()
    }

    /// For a worktree in which nothing is anybody's work.
    pub async fn discard(&self) -> Result<()> {
        self.purge().await?;
        self.take_out().await?;
        self.purge().await
    }

    /// Deletes what was set aside, for good.
    pub async fn purge(&self) -> Result<()> {
        let record = if self.has_repository() { Some(self.record_folder().await?) } else { None };
        for folder in [self.folder.to_owned()].into_iter().chain(record) {
            blocking(move || files::delete(&folder).map_err(unwritable("remove", &folder))).await?;
        }
        Ok(())
    }

    /// Lets git collect the commits and staged files that only this removal kept.
    pub async fn unpin(&self) -> Result<()> {
        self.worktree.main().unpin(&format!("{}/removed", self.name), |_| true).await
    }

    /// Whether the files have left, and git still lists a worktree at their path.
    pub async fn is_half_done(&self) -> Result<bool> {
        Ok(self.has_begun()
            && !self.worktree.exists().await?
            && self.worktree.is_on_record().await?)
    }

    /// Deletes the branch, whose tip [`Self::set_aside`] has saved.
    pub async fn delete_branch(&self) -> Result<()> {
        match self.saved_tip().await? {
            Some(tip) => self.worktree.delete_branch_at(&tip).await,
            None => Ok(()),
        }
    }

    async fn saved_tip(&self) -> Result<Option<String>> {
        self.worktree.main().commit(&format!("refs/berth/{}", self.pin("branch"))).await
    }

    /// Returns the branch that it is on now, if its own had moved on or was checked out elsewhere.
    /// Afterwards, [`Self::purge`] clears up.
    pub async fn bring_back(&self) -> Result<Option<String>> {
        let Worktree { path, .. } = self.worktree;
        if self.has_begun() && self.worktree.exists().await? {
            return refused(
                format!("something else is now at {}", path.display()),
                "Move it aside, then try again.",
            );
        }
        let new_branch = self.branch_to_return_to().await?;
        if self.has_begun() {
            move_into_place(self.files(), path.to_owned()).await?;
        }
        let (saved, worktree) = (self.record_folder().await?, path.to_owned());
        let worktrees = self.worktree.main().common_folder().await?.join("worktrees");
        blocking(move || return_record(&saved, &worktrees, &worktree)).await?;
        match record::damage(path, self.worktree.repository) {
            Some(Damage::RepositoryMissing) => return Err(gone(self.worktree.repository)),
            Some(_) => return Ok(None),
            None => {}
        }
        let place = self.worktree.place();
        let is_on_branch = place.head().await?.branch.as_deref() == Some(self.worktree.branch);
        if let Some(branch) = new_branch.as_ref().filter(|_| is_on_branch) {
            place.run(&["symbolic-ref", "HEAD", &format!("refs/heads/{branch}")]).await?;
        }
        unchanged::write_missing(&place, self.manifest()).await?;
        Ok(new_branch.filter(|_| is_on_branch))
    }

    /// The saved index fits only the saved tip, so a branch that has gone is made again, and one
    /// that has moved on or is in use is left alone.
    async fn branch_to_return_to(&self) -> Result<Option<String>> {
        let Some(saved) = self.saved_tip().await? else { return Ok(None) };
        let (main, own) = (self.worktree.main(), self.worktree.branch);
        let others = (1..).map(|number| format!("{own}-restored-{number}"));
        for branch in [own.to_owned()].into_iter().chain(others) {
            let is_in_use = async || {
                main.checkout_of(&branch)
                    .await
                    .map_or(true, |top| top.is_some_and(|top| top != self.worktree.path))
            };
            match main.branch_tip(&branch).await? {
                None => main.run(&["branch", "--no-track", "--", &branch, &saved]).await?,
                Some(tip) if tip == saved && (!self.has_begun() || !is_in_use().await) => {}
                Some(_) => continue,
            }
            return Ok(Some(branch).filter(|branch| branch != own));
        }
        Ok(None)
    }
}

async fn move_into_place(from: PathBuf, to: PathBuf) -> Result<()> {
    blocking(move || {
        if let Some(above) = to.parent().filter(|above| !above.exists()) {
            Home::create_private_folder(above)
                .map_err(io::Error::other)
                .map_err(unwritable("move", &from))?;
        }
        in_use::rename(&from, &to).map_err(unwritable("move", &from))
    })
    .await
}

/// One level at a time, so that a repository which has just been moved away is not made again, in
/// the way of its return.
fn make_within(common: &Path, folder: &Path) -> Result<()> {
    let levels: Vec<&Path> = folder.ancestors().take_while(|level| *level != common).collect();
    levels.into_iter().rev().try_for_each(|level| match fs::create_dir(level) {
        Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => {
            Err(unwritable("make", level)(cause))
        }
        _ => Ok(()),
    })
}

fn gone(repository: &Path) -> GitError {
    unreadable(repository)(io::ErrorKind::NotFound.into())
}

/// Under its own name, unless another worktree has taken that.
fn return_record(saved: &Path, worktrees: &Path, worktree: &Path) -> Result<()> {
    let common = worktrees.parent().unwrap_or(worktrees);
    let Some(record) = fs::read_dir(saved).into_iter().flatten().flatten().next() else {
        return if common.is_dir() { Ok(()) } else { Err(gone(common)) };
    };
    let mut name = record.file_name();
    while worktrees.join(&name).exists() {
        name.push("1");
    }
    let place = worktrees.join(name);
    make_within(common, worktrees)?;
    in_use::rename(&record.path(), &place).map_err(unwritable("move", &record.path()))?;
    let is_folder = worktree.symlink_metadata().is_ok_and(|found| found.is_dir());
    // One that was unlinked comes back so, for a repair to judge.
    if is_folder && worktree.join(".git").exists() {
        record::link(worktree, &place)
    } else {
        Ok(())
    }
}
