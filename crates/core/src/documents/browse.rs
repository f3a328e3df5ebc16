//! Listing and searching a worktree's files.

use std::fs;
use std::path::{Path, PathBuf};

use berth_git::paths;
use berth_process::blocking;
use berth_protocol::api::{FileMatch, FileMatches, FolderEntry, ListFolder, SearchFiles};
use berth_protocol::{Error, ErrorKind, Result};
use berth_text::Text;
use ignore::WalkBuilder;

use super::resolve;
use crate::review::MAX_TEXT;
use crate::search::Pattern;
use crate::tasks::Site;
use crate::{Caller, Core, locked};

const MAX_MATCHES: usize = 2000;
/// Their paths still fit in one reply.
const MAX_PATHS: usize = 500_000;

pub async fn list_folder(
    core: &Core,
    caller: &Caller,
    ListFolder { task, path }: ListFolder,
) -> Result<Vec<FolderEntry>> {
    let site = Site::of(core, caller, &task).await?;
    let folder = resolve(&site, &path).await?;
    let mut entries =
        blocking(move || entries_of(&folder).map_err(|cause| Error::file("list", &folder, cause)))
            .await?;
    if let Ok(place) = site.place().await {
        let path_of = |entry: &FolderEntry| {
            format!("{path}/{}", entry.name).trim_start_matches('/').to_owned()
        };
        // Git will not answer for what lies in a submodule or behind a link.
        let ignored = place
            .ignored(&entries.iter().map(path_of).collect::<Vec<_>>())
            .await
            .unwrap_or_default();
        let ignored: std::collections::HashSet<_> = ignored.into_iter().collect();
        entries.iter_mut().for_each(|entry| entry.is_ignored = ignored.contains(&path_of(entry)));
    }
    Ok(entries)
}

fn entries_of(folder: &Path) -> std::io::Result<Vec<FolderEntry>> {
    let entry = |path: PathBuf| FolderEntry {
        name: paths::text_below(folder, &path),
        is_folder: path.is_dir(),
        is_ignored: false,
    };
    let mut entries = fs::read_dir(folder)?
        .map(|it| Ok(entry(it?.path())))
        .collect::<std::io::Result<Vec<_>>>()?;
    entries.retain(|entry| entry.name != ".git");
    entries.sort_by_cached_key(|entry| {
        (!entry.is_folder, entry.name.to_lowercase(), entry.name.clone())
    });
    Ok(entries)
}

/// Those that git would not ignore, in order. It follows no link.
fn files_in(top: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut walk = WalkBuilder::new(top);
    walk.hidden(false)
        .ignore(false)
        .parents(top.join(".git").exists())
        .require_git(top.join(".git").exists());
    walk.filter_entry(|entry| entry.file_name() != ".git").sort_by_file_name(Ord::cmp);
    let files =
        walk.build().flatten().filter(|it| it.file_type().is_some_and(|kind| !kind.is_dir()));
    files.map(ignore::DirEntry::into_path)
}

pub async fn list_paths(core: &Core, caller: &Caller, task: &str) -> Result<Vec<String>> {
    let top = Site::of(core, caller, task).await?.folder().await?.to_owned();
    let found: Vec<_> = blocking(move || {
        files_in(&top).take(MAX_PATHS + 1).map(|it| paths::text_below(&top, &it)).collect()
    })
    .await;
    if found.len() > MAX_PATHS {
        let message = format!("the folder is over the limit of {MAX_PATHS} files");
        return Err(Error::new(
            ErrorKind::Limit,
            message,
            "Ignore what is generated, or use the tree.",
        ));
    }
    Ok(found)
}

pub async fn search(core: &Core, caller: &Caller, request: SearchFiles) -> Result<FileMatches> {
    let superseded = caller.gone.child_token();
    std::mem::replace(&mut *locked(&caller.search), superseded.clone()).cancel();
    let pattern = Pattern::new(&request.text, request.regex, Some(request.match_case))?;
    let top = Site::of(core, caller, &request.task).await?.folder().await?.to_owned();
    blocking(move || {
        let mut found = FileMatches::default();
        for file in files_in(&top) {
            if superseded.is_cancelled() {
                return Err(Error::new(
                    ErrorKind::Conflict,
                    "another search has begun",
                    "Wait for that one.",
                ));
            }
            search_file(&top, &file, &pattern, &mut found);
            if found.matches.len() > MAX_MATCHES {
                found.matches.truncate(MAX_MATCHES);
                return Ok(FileMatches { has_more: true, ..found });
            }
        }
        Ok(found)
    })
    .await
}

fn search_file(top: &Path, file: &Path, pattern: &Pattern, found: &mut FileMatches) {
    let bytes = match file.symlink_metadata() {
        Ok(it) if !it.is_file() => return,
        Ok(it) if it.len() <= MAX_TEXT => fs::read(file).ok(),
        _ => None,
    };
    let Some(bytes) = bytes else { return found.skipped += 1 };
    let Some(text) = Text::decode(&bytes).map(|text| text.plain()) else { return };
    let describe = |(line, text): (u32, &str)| {
        let column = pattern.before_match(text)?.encode_utf16().count() as u32 + 1;
        let [before, matched, after] = pattern.excerpt(text).map(str::to_owned);
        Some(FileMatch { path: paths::text_below(top, file), line, column, before, matched, after })
    };
    found.matches.extend((1..).zip(text.lines()).filter_map(describe).take(MAX_MATCHES + 1));
}
