//! A prompt is plain text, wherever it was written. The files that it names as `@path` or
//! `@"a path"` go with it.

use std::path::{Path, PathBuf};

use agent_client_protocol::v1::schema::{ContentBlock, ImageContent, ResourceLink, TextContent};
use base64::prelude::{BASE64_STANDARD, Engine};

const MOST_MENTIONS: usize = 100;
/// In all. Further images go as links.
const MOST_IMAGE_BYTES: u64 = 40 << 20;
const IMAGES: [(&str, &str); 5] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
];

pub fn blocks(text: &str, takes_images: bool) -> Vec<ContentBlock> {
    let (mut paths, mut room) = (Vec::new(), if takes_images { MOST_IMAGE_BYTES } else { 0 });
    for path in names(text).filter_map(existing) {
        if paths.len() < MOST_MENTIONS && !paths.contains(&path) {
            paths.push(path);
        }
    }
    let attached = paths.iter().filter_map(|path| image(path, &mut room).or_else(|| link(path)));
    [ContentBlock::Text(TextContent::new(text))].into_iter().chain(attached).collect()
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    let begins_word =
        |at: usize| !text[..at].ends_with(|before: char| !before.is_whitespace() && before != '(');
    let starts = text.match_indices('@').filter(move |(at, _)| begins_word(*at));
    starts.filter_map(|(at, _)| match text[at + 1..].strip_prefix('"') {
        Some(quoted) => quoted.split(['"', '\n']).next(),
        None => text[at + 1..].split(char::is_whitespace).next(),
    })
}

/// A sentence's own marks may follow the name.
fn existing(name: &str) -> Option<PathBuf> {
    let names = [name, name.trim_end_matches(['.', ',', ':', ';', '!', '?', ')'])];
    names.into_iter().filter_map(|name| std::path::absolute(name).ok()).find(|path| path.exists())
}

fn image(path: &Path, room: &mut u64) -> Option<ContentBlock> {
    let extension = path.extension()?;
    let (_, mime_type) = IMAGES.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known))?;
    let size = path.metadata().ok().filter(|it| it.is_file() && it.len() > 0)?.len();
    *room = room.checked_sub(size)?;
    let data = BASE64_STANDARD.encode(std::fs::read(path).ok()?);
    Some(ContentBlock::Image(ImageContent::new(data, *mime_type)))
}

fn link(path: &Path) -> Option<ContentBlock> {
    let (name, uri) = (path.file_name()?.to_str()?, url::Url::from_file_path(path).ok()?);
    Some(ContentBlock::ResourceLink(ResourceLink::new(name, uri.as_str())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mention_begins_a_word_and_may_be_quoted() {
        let found: Vec<_> = names("@a.rs, me@example.com (@b) @\"c d.png\" é@").collect();
        assert_eq!(found, ["a.rs,", "b)", "c d.png"]);
    }
}
