//! One file of a diff.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_git::{Contents, Place, SUBMODULE, hunks};
use berth_process::blocking;
use berth_protocol::Result;
use berth_protocol::api::{Blob, FileDiff, GetFileDiff};
use berth_text::Text;

use super::checked_id;
use crate::tasks::Site;
use crate::{Caller, Core};

/// For a side of a diff, and for the editor. Two of them fit in one reply.
pub const MAX_TEXT: u64 = 10 << 20;

/// By how each begins. SVG is text, and is shown as that.
const IMAGES: [(usize, &[u8], &str); 6] = [
    (0, b"\x89PNG", "png"),
    (0, b"\xff\xd8\xff", "jpeg"),
    (0, b"GIF87a", "gif"),
    (0, b"GIF89a", "gif"),
    (8, b"WEBPVP8", "webp"),
    (0, b"\0\0\x01\0", "x-icon"),
];

pub fn image_url(bytes: &[u8]) -> Option<String> {
    let has_sign = |(at, sign, _): &(usize, &[u8], &str)| {
        bytes.get(*at..).is_some_and(|it| it.starts_with(sign))
    };
    IMAGES
        .into_iter()
        .find(has_sign)
        .map(|(.., kind)| format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(bytes)))
}

pub async fn file_diff(
    core: &Core,
    caller: &Caller,
    GetFileDiff { task, file }: GetFileDiff,
) -> Result<FileDiff> {
    let repository = Site::of(core, caller, &task).await?.repository()?;
    let commit =
        |side: &Option<Blob>| side.clone().filter(|it| it.mode == SUBMODULE).map(|it| it.id);
    let (old, new) = (commit(&file.old), commit(&file.new));
    if old.is_some() || new.is_some() {
        return Ok(FileDiff::Submodule { old, new });
    }
    let sides =
        [read(&repository, file.old.as_ref()).await?, read(&repository, file.new.as_ref()).await?];
    Ok(blocking(move || compare(sides)).await)
}

pub(super) async fn read(repository: &Place, blob: Option<&Blob>) -> Result<Option<Contents>> {
    let Some(blob) = blob else { return Ok(None) };
    Ok(Some(repository.contents(checked_id(&blob.id)?, MAX_TEXT).await?))
}

fn compare(sides: [Option<Contents>; 2]) -> FileDiff {
    let [old, new] = sides.each_ref().map(|side| side.as_ref().map(Contents::size));
    let bytes = match &sides {
        [Some(Contents::TooLarge(_)), _] | [_, Some(Contents::TooLarge(_))] => {
            return FileDiff::TooLarge { old, new, limit: MAX_TEXT };
        }
        sides => sides.each_ref().map(|side| side.as_ref().map(Contents::bytes)),
    };
    let both = |convert: fn(&[u8]) -> Option<String>| {
        let [old, new] =
            bytes.map(|side| side.map_or(Some(None), |bytes| convert(bytes).map(Some)));
        old.zip(new)
    };
    if let Some((old, new)) = both(image_url) {
        return FileDiff::Image { old, new };
    }
    let Some((old, new)) = both(|bytes| Some(Text::decode(bytes)?.raw)) else {
        return FileDiff::Binary { old, new };
    };
    // Staging goes by the bytes, so the hunks must too, wherever a line break is one byte.
    let [from, to] = match bytes.iter().flatten().any(|bytes| bytes.contains(&0)) {
        true => [&old, &new].map(|text| text.as_deref().unwrap_or("").as_bytes()),
        false => bytes.map(Option::unwrap_or_default),
    };
    FileDiff::Text { hunks: hunks::between(from, to), old, new }
}
