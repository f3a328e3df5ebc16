//! The files of a task's worktree, for the tree, the search and the editor.

mod browse;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use berth_process::blocking;
use berth_protocol::api::{Document, OpenDocument, ReadDocument, Session, WriteDocument};
use berth_protocol::{Error, ErrorKind, Home, Result};
use berth_text::Text;
use sha2::{Digest, Sha256};

pub use self::browse::{list_folder, list_paths, search};
use crate::review::{MAX_TEXT, image_url};
use crate::tasks::Site;
use crate::{Caller, Core, files};

/// Where a path leads, links resolved. That must be within the worktree.
async fn resolve(site: &Site, path: &str) -> Result<PathBuf> {
    let (top, relative) = (site.folder().await?.to_owned(), berth_git::paths::to_native(path));
    let is_plain = relative.components().all(|part| matches!(part, Component::Normal(_)));
    let outside = Error::new(
        ErrorKind::Invalid,
        format!("{path} leads out of the worktree"),
        "Open it in your own editor.",
    );
    blocking(move || {
        let file = top.join(relative);
        let real = |above: &Path| {
            Some(
                dunce::canonicalize(above)
                    .ok()?
                    .join(file.strip_prefix(above).ok()?)
                    .components()
                    .collect::<PathBuf>(),
            )
        };
        file.ancestors()
            .find_map(real)
            .filter(|real| is_plain && real.starts_with(&top))
            .ok_or(outside)
    })
    .await
}

fn version_of(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().take(16).map(|byte| format!("{byte:02x}")).collect()
}

pub async fn read(
    core: &Core,
    caller: &Caller,
    ReadDocument { task, path }: ReadDocument,
) -> Result<Document> {
    let file = resolve(&Site::of(core, caller, &task).await?, &path).await?;
    blocking(move || read_file(&file).map_err(|cause| Error::file("read", &file, cause))).await
}

fn read_file(file: &Path) -> io::Result<Document> {
    let found = match file.metadata() {
        Err(cause)
            if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            return Ok(Document::Missing);
        }
        found => found?,
    };
    let size = found.len();
    let bytes = match size {
        // Opening a named pipe would wait for ever.
        _ if !found.is_file() => return Ok(Document::Binary { size }),
        0..=MAX_TEXT => fs::read(file)?,
        _ => return Ok(Document::TooLarge { size, limit: MAX_TEXT }),
    };
    if let Some(url) = image_url(&bytes) {
        return Ok(Document::Image { url, size });
    }
    Ok(Text::decode(&bytes).map_or(Document::Binary { size }, |text| Document::Text {
        text: text.plain(),
        version: version_of(&bytes),
        encoding: text.encoding(),
        line_ending: text.line_ending().to_owned(),
        is_read_only: found.permissions().readonly(),
    }))
}

pub async fn write(core: &Core, caller: &Caller, request: WriteDocument) -> Result<String> {
    let site = Site::of(core, caller, &request.task).await?;
    let file = resolve(&site, &request.path).await?;
    let _turn = core.queues.turn(&format!("write {}", file.display())).await;
    let version = blocking(move || write_file(&file, &request)).await?;
    core.lookers.wake(&site.task.id);
    Ok(version)
}

fn write_file(
    file: &Path,
    WriteDocument { path, text, version, .. }: &WriteDocument,
) -> Result<String> {
    let current =
        || {
            file.metadata()
                .ok()
                .map(|it| {
                    if it.is_file() && it.len() <= MAX_TEXT { fs::read(file) } else { Ok(vec![0]) }
                })
                .transpose()
        };
    let is_expected = |bytes: &Option<Vec<u8>>| bytes.as_deref().map(version_of) == *version;
    let changed = || {
        Error::new(
            ErrorKind::Conflict,
            format!("{path} has changed on disk"),
            "Compare the two, then choose.",
        )
    };
    let old = Some(current().map_err(|cause| Error::file("read", file, cause))?)
        .filter(is_expected)
        .ok_or_else(changed)?;
    let format = old.as_deref().map_or(Some(Text::empty()), Text::decode).ok_or_else(changed)?;
    let bytes = format.with(text).map_err(|character| {
        let message = format!("{path} is in {}, which has no `{character}`", format.encoding());
        Error::new(
            ErrorKind::Invalid,
            message,
            "Take it out, or convert the file in another editor.",
        )
    })?;
    let permissions = match file.metadata() {
        Ok(found) if found.permissions().readonly() => {
            return Err(Error::file("write", file, "it is read-only"));
        }
        Ok(found) => found.permissions(),
        Err(_) => {
            return create(file, &bytes)
                .map(|()| version_of(&bytes))
                .map_err(|cause| Error::file("write", file, cause));
        }
    };
    // An agent may have written while this was being flushed.
    let mut is_still_expected = true;
    let written = Home::replace_file(file, |new| {
        new.write_all(&bytes)
            .and_then(|()| new.set_permissions(permissions))
            .and_then(|()| new.sync_data())?;
        is_still_expected = is_expected(&current()?);
        if is_still_expected { Ok(()) } else { Err(io::ErrorKind::Interrupted.into()) }
    });
    if is_still_expected { written.map(|_| version_of(&bytes)) } else { Err(changed()) }
}

fn create(file: &Path, bytes: &[u8]) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(file)?.write_all(bytes)
}

pub async fn open(
    core: &Arc<Core>,
    caller: &Caller,
    OpenDocument { task, path, line }: OpenDocument,
) -> Result<Option<Session>> {
    let site = Site::of(core, caller, &task).await?;
    let file = site.folder().await?.join(berth_git::paths::to_native(&path)).components().collect();
    files::open_in_task(core, caller, site.task, file, line).await
}
