//! A worktree's files as a tree, made in a private copy of its index.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use berth_process::blocking;
use berth_protocol::api::LeftOut;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::command::{Result, fields, refused, terminated, trimmed, unreadable};
use crate::status::Entry;
use crate::{Place, paths, record};

/// No source file comes near, and a data file would be stored again at each turn.
const MAX_FILE: u64 = 64 << 20;

/// A split index would leave its shared part in the repository, and nothing checks this one's hash.
#[rustfmt::skip]
const PRIVATELY: [&str; 12] = [
    "-c", "core.splitIndex=false", "-c", "index.skipHash=true", "-c", "core.safecrlf=false",
    "-c", "core.hooksPath=/dev/null", "-c", "core.ignoreStat=false", "-c", "core.sparseCheckout=false",
];

pub struct Snapshot {
    pub tree: String,
    /// Null before the first commit.
    pub head: Option<String>,
    pub left_out: Vec<LeftOut>,
    index: PrivateIndex,
}

pub(crate) struct PrivateIndex {
    place: Place,
    _folder: TempDir,
}

/// How the index must change to be as the folder is.
#[derive(Default)]
struct Updates {
    removed: Vec<Vec<u8>>,
    added: Vec<Vec<u8>>,
    left_out: Vec<LeftOut>,
}

impl PrivateIndex {
    /// With no source it is empty.
    pub async fn new(place: &Place, source: Option<PathBuf>) -> Result<Self> {
        let place = place.clone();
        blocking(move || {
            let folder = place.git.scratch_folder()?;
            let copy = folder.path().join("index");
            if let Some(source) = source.filter(|source| source.exists()) {
                copy_with_time(&source, &copy).map_err(unreadable(&source))?;
            }
            Ok(Self { place: place.with("GIT_INDEX_FILE", copy), _folder: folder })
        })
        .await
    }

    async fn copy_of(place: &Place) -> Result<Self> {
        let top = place.path.clone();
        match blocking(move || record::git_folder(&top)).await {
            Some(folder) => Self::new(place, Some(folder.join("index"))).await,
            None => {
                refused(format!("{} is not a worktree", place.path.display()), "Repair the task.")
            }
        }
    }

    pub async fn run(&self, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        self.place.bytes(&[&PRIVATELY, args].concat(), input).await
    }

    async fn update(&self, options: &[&str], paths: &[Vec<u8>]) -> Result<()> {
        if !paths.is_empty() {
            let args = [&["update-index"], options, &["-z", "--stdin"]].concat();
            self.run(&args, &terminated(paths.iter().map(Vec::as_slice))).await?;
        }
        Ok(())
    }

    pub async fn tree(&self) -> Result<String> {
        Ok(trimmed(&self.run(&["write-tree"], b"").await?))
    }
}

/// Git tells from an index's time which of its entries it cannot trust.
fn copy_with_time(source: &Path, copy: &Path) -> io::Result<()> {
    let (mut source, mut copy) = (File::open(source)?, File::create_new(copy)?);
    io::copy(&mut source, &mut copy)?;
    copy.set_modified(source.metadata()?.modified()?)
}

impl Place {
    /// Of every file that is not ignored, staged or not.
    pub async fn snapshot(&self) -> Result<Snapshot> {
        let index = PrivateIndex::copy_of(self).await?;
        let listing = index.place.bytes(&["ls-files", "-z", "-v", "--sparse"], b"");
        let (walk, listing) = tokio::try_join!(index.place.walk(false), listing)?;
        let top = self.path.clone();
        let Updates { removed, added, left_out } =
            blocking(move || Updates::find(&top, walk.entries, &listing)).await;
        index.update(&["--force-remove"], &removed).await?;
        index.update(&["--add", "--remove", "--replace"], &added).await?;
        Ok(Snapshot { tree: index.tree().await?, head: walk.summary.head, left_out, index })
    }

    /// What a commit would hold now. Of a file in conflict, our side.
    pub async fn staged_tree(&self) -> Result<String> {
        let index = PrivateIndex::copy_of(self).await?;
        let unmerged = index.run(&["ls-files", "-z", "--unmerged"], b"").await?;
        let (mut paths, mut ours) = (Vec::new(), Vec::new());
        for (mut info, path) in fields(&unmerged).filter_map(split_at_tab) {
            paths.push(path.to_vec());
            if info.split_off_last() == Some(&b'2') {
                ours.extend([info, b"0\t", path, b"\0"].concat());
            }
        }
        index.update(&["--force-remove"], &paths).await?;
        if !ours.is_empty() {
            index.run(&["update-index", "-z", "--index-info"], &ours).await?;
        }
        index.tree().await
    }

    /// Refuses if going from one tree to another would replace a file that the first does not hold,
    /// as git does without a word to an ignored one.
    pub async fn refuse_to_overwrite(&self, from: &str, to: &str) -> Result<()> {
        let (files, top) = (self.changed_paths(from, to).await?, self.path.clone());
        let in_the_way = blocking(move || in_the_way(&top, &files)).await;
        if in_the_way.is_empty() {
            return Ok(());
        }
        let cause = format!(
            "it would overwrite files that git does not track: {}",
            paths::some_of(&in_the_way)
        );
        refused(cause, "Move them aside, then try again.")
    }
}

pub(crate) fn split_at_tab(record: &[u8]) -> Option<(&[u8], &[u8])> {
    let tab = record.iter().position(|&byte| byte == b'\t')?;
    Some((&record[..tab], &record[tab + 1..]))
}

impl Snapshot {
    /// Makes the files as they are in another tree. Git refuses if one that is to change has been
    /// edited since this snapshot.
    pub async fn switch_to(&self, tree: &str) -> Result<()> {
        self.index.place.refuse_to_overwrite(&self.tree, tree).await?;
        self.index.run(&["update-index", "-q", "--ignore-submodules", "--refresh"], b"").await?;
        let args = [
            "read-tree",
            "-m",
            "-u",
            "--no-sparse-checkout",
            "--no-recurse-submodules",
            &self.tree,
            tree,
        ];
        self.index.run(&args, b"").await.map(drop)
    }
}

impl Updates {
    fn find(top: &Path, entries: Vec<Entry>, listing: &[u8]) -> Self {
        let mut updates = Self::default();
        for Entry { path, is_dirty_inside, .. } in entries.into_iter().filter(|it| it.is_unstaged) {
            if is_dirty_inside {
                updates.leave_out(&path, "it is a submodule with uncommitted changes".to_owned());
            }
            updates.take(top, path, false);
        }
        // The index can tell `git status` to overlook a file, and a sparse checkout lacks some.
        for line in fields(listing) {
            let [tag, _, path @ ..] = line else { continue };
            let is_there =
                || top.join(paths::native(path)).symlink_metadata().is_ok_and(|it| !it.is_dir());
            if *tag == b'h' || (tag.eq_ignore_ascii_case(&b's') && is_there()) {
                updates.take(top, path.to_vec(), true);
            }
        }
        updates
    }

    fn take(&mut self, top: &Path, path: Vec<u8>, is_overlooked: bool) {
        if let Some(folder) = path.strip_suffix(b"/") {
            return self.leave_out(folder, "it is a repository of its own".to_owned());
        }
        let file = top.join(paths::native(&path));
        let found =
            fs::symlink_metadata(&file).ok().filter(|_| paths::blocked_at(top, &file).is_none());
        let is_held =
            |it: &fs::Metadata| it.is_file() || it.is_symlink() || file.join(".git").exists();
        let Some(found) = found.filter(is_held) else { return self.removed.push(path) };
        if found.len() > MAX_FILE {
            return self
                .leave_out(&path, format!("it is over the limit of {} MiB", MAX_FILE >> 20));
        }
        if let Some(Err(cause)) = found.is_file().then(|| File::open(&file)) {
            return self.leave_out(&path, format!("it cannot be read: {cause}"));
        }
        self.removed.extend(is_overlooked.then(|| path.clone()));
        self.added.push(path);
    }

    fn leave_out(&mut self, path: &[u8], reason: String) {
        self.left_out.push(LeftOut { path: paths::to_text(path), reason });
    }
}

/// `files` has each path with git's letter for its change.
fn in_the_way(top: &Path, files: &[(u8, Vec<u8>)]) -> Vec<String> {
    // Where case is ignored, a file that is renamed by case alone is in its own way.
    let key = |path: &[u8]| {
        if cfg!(target_os = "linux") { path.to_vec() } else { path.to_ascii_lowercase() }
    };
    let with = |letter| files.iter().filter(move |(its, _)| *its == letter).map(|(_, path)| path);
    let going: HashSet<_> = with(b'D').map(|path| key(path)).collect();
    let mut found = Vec::new();
    for path in with(b'A').map(|path| top.join(paths::native(path))) {
        let start = paths::blocked_at(top, &path).unwrap_or(&path);
        let there = WalkDir::new(start).follow_root_links(false).into_iter().flatten();
        let files =
            there.filter(|it| !it.file_type().is_dir()).map(|it| paths::below(top, it.path()));
        found.extend(
            files.filter(|file| !going.contains(&key(file))).map(|file| paths::to_text(&file)),
        );
    }
    found.dedup();
    found
}
