//! The `read` tool, and the lines of a file of any size and encoding.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read as _};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;

use super::{Capture, ToolError};
use crate::conversation::{Content, Image};

/// From which the encoding is told.
const SAMPLE: u64 = 1 << 20;
/// A longer line is taken as several.
const LONGEST_LINE: u64 = 16 << 20;
/// In base64 that is 5 MB, the most that every provider takes.
const LARGEST_IMAGE: u64 = 3_750_000;
const SIGNATURES: [(usize, &[u8], &str); 4] = [
    (0, b"\x89PNG\r\n", "image/png"),
    (0, b"\xff\xd8\xff", "image/jpeg"),
    (0, b"GIF8", "image/gif"),
    (8, b"WEBPVP8", "image/webp"),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Read {
    offset: Option<u64>,
    limit: Option<u64>,
}

/// A regular file, and its first bytes. Opening a pipe or a device could wait for ever.
pub struct Opened {
    sample: Vec<u8>,
    rest: File,
}

impl Opened {
    pub fn new(path: &Path) -> Result<Self, ToolError> {
        match path.metadata().map_err(ToolError::file(path))? {
            found if found.is_dir() => {
                return Err(ToolError::unsuitable(path, "it is a folder; list it"));
            }
            found if !found.is_file() => {
                return Err(ToolError::unsuitable(path, "it is no regular file"));
            }
            _ => {}
        }
        let (rest, mut sample) = (File::open(path).map_err(ToolError::file(path))?, Vec::new());
        (&rest).take(SAMPLE).read_to_end(&mut sample).map_err(ToolError::file(path))?;
        Ok(Self { sample, rest })
    }

    /// Without their endings. `None` if it is not text.
    pub fn lines(self) -> Option<impl Iterator<Item = io::Result<String>>> {
        let encoding = berth_text::encoding_of_start(&self.sample)?;
        let ending = if self.sample.contains(&b'\r') && !self.sample.contains(&b'\n') {
            b'\r'
        } else {
            b'\n'
        };
        let bytes = io::Cursor::new(self.sample).chain(self.rest);
        let mut text =
            BufReader::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(bytes));
        Some(std::iter::from_fn(move || {
            let mut line = Vec::new();
            let read = (&mut text).take(LONGEST_LINE).read_until(ending, &mut line);
            let line = String::from_utf8_lossy(&line).trim_end_matches(['\r', '\n']).to_owned();
            read.map(|length| (length > 0).then_some(line)).transpose()
        }))
    }

    fn image_type(&self) -> Option<&'static str> {
        let has = |&&(at, mark, _): &&(usize, &[u8], _)| {
            self.sample.get(at..).is_some_and(|it| it.starts_with(mark))
        };
        SIGNATURES.iter().find(has).map(|&(.., mime_type)| mime_type)
    }

    fn image(self, mime_type: &str, path: &Path) -> Result<Content, ToolError> {
        let mut bytes = self.sample;
        self.rest.take(LARGEST_IMAGE).read_to_end(&mut bytes).map_err(ToolError::file(path))?;
        if bytes.len() as u64 > LARGEST_IMAGE {
            let why = format!(
                "the image is over the limit of {LARGEST_IMAGE} bytes; read a smaller copy"
            );
            return Err(ToolError::unsuitable(path, why));
        }
        let image = Image { mime_type: mime_type.to_owned(), data: BASE64_STANDARD.encode(bytes) };
        Ok(Content { text: "[An image.]".to_owned(), images: vec![image] })
    }
}

impl Read {
    pub fn run(
        self,
        path: &Path,
        most_bytes: usize,
        capture: Capture,
    ) -> Result<Content, ToolError> {
        let file = Opened::new(path)?;
        if let Some(mime_type) = file.image_type() {
            return file.image(mime_type, path);
        }
        let lines = file.lines().ok_or_else(|| ToolError::unsuitable(path, "it is not text"))?;
        let first = self.offset.unwrap_or(1).max(1);
        let end = first.saturating_add(self.limit.filter(|&it| it > 0).unwrap_or(u64::MAX));
        let (mut page, mut last, mut footer) = (String::new(), 0, String::new());
        for (number, line) in (1..).zip(lines) {
            let line = line.map_err(ToolError::file(path))?;
            if number >= end || (number > first && page.len() + line.len() >= most_bytes) {
                footer = format!("[Lines {first} to {last}. There is more from offset {number}.]");
                break;
            }
            page.extend((number >= first).then(|| line + "\n"));
            last = number;
        }
        if page.is_empty() {
            footer = format!("[The file has {last} lines.]");
        }
        Ok((capture.whole(&page) + &footer).into())
    }
}
