//! What differs between two trees, and what a file holds.

use std::ffi::OsString;

use berth_protocol::api::{Blob, ChangedFile};

use crate::command::{Result, fields};
use crate::snapshot::split_at_tab;
use crate::{Place, paths};

pub enum Contents {
    Bytes(Vec<u8>),
    /// Its size.
    TooLarge(u64),
}

impl Contents {
    /// None of one that is too large.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::TooLarge(_) => &[],
        }
    }

    pub fn size(&self) -> u64 {
        match self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::TooLarge(size) => *size,
        }
    }
}

impl Place {
    /// With renames found, and lines counted.
    pub async fn changed_files(&self, from: &str, to: &str) -> Result<Vec<ChangedFile>> {
        let args = [
            "diff-tree",
            "-r",
            "-z",
            "-M",
            "--raw",
            "--numstat",
            "--ignore-submodules=none",
            from,
            to,
            "--",
        ];
        let output = self.bytes(&args, b"").await?;
        let (mut fields, mut files) = (fields(&output).peekable(), Vec::new());
        while let Some(record) = fields.next_if(|field| field.starts_with(b":")) {
            files.extend(read_file(record, &mut fields));
        }
        for file in &mut files {
            let counts = String::from_utf8_lossy(fields.next().unwrap_or_default());
            let mut counts = counts.split('\t').map(|count| count.parse().ok());
            let (added, removed) = (counts.next().flatten(), counts.next().flatten());
            (file.is_binary, file.added, file.removed) =
                (added.is_none(), added.unwrap_or(0), removed.unwrap_or(0));
            // A rename's two paths follow its counts.
            fields.by_ref().take(if file.old_path.is_some() { 2 } else { 0 }).for_each(drop);
        }
        files.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(files)
    }

    /// Each with git's letter for its change. It reads no file.
    pub(crate) async fn changed_paths(&self, from: &str, to: &str) -> Result<Vec<(u8, Vec<u8>)>> {
        let output =
            self.bytes(&["diff-tree", "-r", "-z", "--name-status", from, to, "--"], b"").await?;
        let fields: Vec<_> = fields(&output).collect();
        Ok(fields.as_chunks().0.iter().map(|[letter, path]| (letter[0], path.to_vec())).collect())
    }

    pub async fn paths_between(&self, from: &str, to: &str) -> Result<Vec<String>> {
        Ok(self
            .changed_paths(from, to)
            .await?
            .iter()
            .map(|(_, path)| paths::to_text(path))
            .collect())
    }

    pub async fn patch(&self, from: &str, to: &str) -> Result<String> {
        let output = self.bytes(&["diff-tree", "-r", "-p", "-M", from, to, "--"], b"").await?;
        Ok(String::from_utf8_lossy(&output).into_owned())
    }

    pub async fn contents(&self, blob: &str, limit: u64) -> Result<Contents> {
        let wanted = blob.to_owned();
        let by_library = self.read(move |repository| {
            let (objects, id) = (repository.odb()?, wanted.parse()?);
            Ok(match objects.read_header(id)?.0 as u64 {
                size if size > limit => Contents::TooLarge(size),
                _ => Contents::Bytes(objects.read(id)?.data().to_vec()),
            })
        });
        if let Some(contents) = by_library.await {
            return Ok(contents);
        }
        Ok(match self.text(&["cat-file", "-s", blob]).await?.parse().unwrap_or(u64::MAX) {
            size if size > limit => Contents::TooLarge(size),
            _ => Contents::Bytes(self.bytes(&["cat-file", "blob", blob], b"").await?),
        })
    }

    pub async fn blob_at(&self, tree: &str, path: &str) -> Result<Option<String>> {
        let args = ["ls-tree", "-z", tree, "--"].map(OsString::from);
        let args = [&args[..], &[paths::to_native(path).into()]].concat();
        let output = self.with("GIT_LITERAL_PATHSPECS", "1").bytes(&args, b"").await?;
        let info = split_at_tab(&output).map(|(info, _)| String::from_utf8_lossy(info));
        Ok(info.and_then(|info| Some(info.split_once(" blob ")?.1.to_owned())))
    }
}

/// From `:MODE MODE ID ID LETTER`, and the one or two paths that follow.
fn read_file<'a>(record: &[u8], rest: &mut impl Iterator<Item = &'a [u8]>) -> Option<ChangedFile> {
    let record = String::from_utf8_lossy(&record[1..]);
    let [old_mode, new_mode, old, new, letter] = record.split(' ').collect::<Vec<_>>()[..] else {
        return None;
    };
    let blob = |mode: &str, id: &str| {
        (mode != "000000").then(|| Blob { id: id.into(), mode: mode.into() })
    };
    let old_path = if letter.starts_with('R') { rest.next().map(paths::to_text) } else { None };
    Some(ChangedFile {
        path: paths::to_text(rest.next()?),
        old_path,
        old: blob(old_mode, old),
        new: blob(new_mode, new),
        is_binary: false,
        added: 0,
        removed: 0,
        viewed: false,
    })
}
