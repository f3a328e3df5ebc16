//! Tracked files that are their blobs byte for byte, and so need no copy. Neither `git status` nor
//! a filter is believed in this: each file is read, and each comes back unconverted.

use std::fs::{self, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use berth_process::blocking;
use berth_protocol::Home;
use git2::{ObjectType, Oid};
use sha2::{Digest, Sha256};

use crate::command::{Result, fields, refused, unreadable, unwritable};
use crate::snapshot::split_at_tab;
use crate::{Place, paths};

/// This much is held in memory at once. A larger file stays as it is.
const BATCH: u64 = 64 << 20;

/// In the manifest, `ID SIZE MODE`, a tab, the path and a zero byte.
struct Unchanged {
    id: String,
    size: u64,
    mode: u32,
    path: Vec<u8>,
}

impl Unchanged {
    fn line(&self) -> Vec<u8> {
        [format!("{} {} {}\t", self.id, self.size, self.mode).as_bytes(), &self.path, b"\0"]
            .concat()
    }

    fn read(line: &[u8]) -> Option<Self> {
        let (info, path) = split_at_tab(line)?;
        let [id, size, mode] = str::from_utf8(info).ok()?.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Self {
            id: id.to_owned(),
            size: size.parse().ok()?,
            mode: mode.parse().ok()?,
            path: path.to_vec(),
        })
    }

    /// From a line of the index, if the file is as that has it.
    fn check(top: &Path, line: &[u8]) -> Option<Self> {
        let (info, path) = split_at_tab(line)?;
        let (id, file) =
            (str::from_utf8(info).ok()?.split(' ').nth(1)?, top.join(paths::native(path)));
        let found = file
            .symlink_metadata()
            .ok()
            .filter(|it| it.is_file() && (1..BATCH).contains(&it.len()))?;
        let is_same =
            paths::blocked_at(top, &file).is_none() && is_blob(&fs::read(&file).ok()?, id);
        is_same.then(|| Self {
            id: id.to_owned(),
            size: found.len(),
            mode: mode_of(&found),
            path: path.to_vec(),
        })
    }

    fn at(&self, top: &Path) -> PathBuf {
        top.join(paths::native(&self.path))
    }
}

fn is_blob(contents: &[u8], id: &str) -> bool {
    if id.len() == 40 {
        return Oid::hash_object(ObjectType::Blob, contents)
            .is_ok_and(|hash| hash.to_string() == id);
    }
    let hash = Sha256::new()
        .chain_update(format!("blob {}\0", contents.len()))
        .chain_update(contents)
        .finalize();
    hash.iter().map(|byte| format!("{byte:02x}")).collect::<String>() == id
}

/// Only once the manifest that lists them is safely on disk.
pub fn delete(top: &Path, index: &[u8], manifest: &Path) -> io::Result<()> {
    let mut files: Vec<_> = fields(index).filter_map(|line| Unchanged::check(top, line)).collect();
    files.dedup_by(|one, other| one.path == other.path);
    let lines: Vec<u8> = files.iter().flat_map(Unchanged::line).collect();
    Home::replace_file(manifest, |file| file.write_all(&lines).and_then(|()| file.sync_all()))
        .map_err(io::Error::other)?;
    files.iter().try_for_each(|file| fs::remove_file(file.at(top)))
}

pub async fn write_missing(place: &Place, manifest: PathBuf) -> Result<()> {
    let top = place.path.clone();
    let mut missing = blocking(move || match fs::read(&manifest) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        lines => {
            let lines = lines.map_err(unreadable(&manifest))?;
            let files = fields(&lines).filter_map(Unchanged::read);
            Result::Ok(files.filter(|file| file.at(&top).symlink_metadata().is_err()).collect())
        }
    })
    .await?;
    while !missing.is_empty() {
        let mut room = BATCH;
        let fits =
            |file: &&Unchanged| room.checked_sub(file.size).map(|left| room = left).is_some();
        let fitting = missing.iter().rev().take_while(fits).count().max(1);
        let batch = missing.split_off(missing.len() - fitting);
        let ids: String = batch.iter().map(|file| format!("{}\n", file.id)).collect();
        let (blobs, top) = (
            place.bytes(&["cat-file", "--batch=%(objectsize)"], ids.as_bytes()).await?,
            place.path.clone(),
        );
        blocking(move || write_batch(&top, &batch, &blobs)).await?;
    }
    Ok(())
}

fn write_batch(top: &Path, batch: &[Unchanged], mut blobs: &[u8]) -> Result<()> {
    for file in batch {
        let rest = blobs.strip_prefix(format!("{}\n", file.size).as_bytes());
        let Some((contents, [_, rest @ ..])) =
            rest.and_then(|rest| rest.split_at_checked(file.size as usize))
        else {
            let cause = format!(
                "the repository no longer has the contents of {}",
                paths::to_text(&file.path)
            );
            return refused(cause, "Fetch from a remote that has them, then try again.");
        };
        let path = file.at(top);
        write_whole(&path, contents, file.mode).map_err(unwritable("write", &path))?;
        blobs = rest;
    }
    Ok(())
}

/// In one step, since after a crash a file that is there is taken to be whole.
fn write_whole(path: &Path, contents: &[u8], mode: u32) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let fill = |file: &mut fs::File| file.write_all(contents).and_then(|()| set_mode(file, mode));
    Home::replace_file(path, fill).map(drop).map_err(io::Error::other)
}

#[cfg(unix)]
fn mode_of(file: &Metadata) -> u32 {
    std::os::unix::fs::PermissionsExt::mode(&file.permissions())
}

#[cfg(unix)]
fn set_mode(file: &fs::File, mode: u32) -> io::Result<()> {
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(windows)]
fn mode_of(_: &Metadata) -> u32 {
    0
}

#[cfg(windows)]
fn set_mode(_: &fs::File, _: u32) -> io::Result<()> {
    Ok(())
}
