//! A session's output as it is kept on disk: a magic line, then records that each say what has
//! changed. A record that a crash cut short is ignored, so the one before it stands.
//!
//! A record is its length and its CRC-32, then one LZ4 block with its own length in front. That
//! holds five `u64`s (columns, rows, and the offsets at which the scrollback starts, changes and
//! ends), the changed scrollback, and the screen. Numbers are little-endian.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use berth_protocol::{Error, Home, Palette, Result, Size};

use crate::Terminal;

const MAGIC: &[u8] = b"berth-output 1\n";
/// The file is written afresh once it has doubled, but not before this much has been added.
const MIN_GROWTH: usize = 256 << 10;

/// What a terminal's picture has gained or lost since it was last saved.
#[derive(PartialEq, Eq)]
pub struct Change {
    pub(crate) size: Size,
    pub(crate) start: usize,
    /// The scrollback from here to `end` is replaced.
    pub(crate) from: usize,
    pub(crate) end: usize,
    /// That scrollback, and then the screen.
    pub(crate) text: String,
}

impl Change {
    fn record(&self) -> Vec<u8> {
        let Self { size, start, from, end, text } = self;
        let numbers = [size.cols.into(), size.rows.into(), *start, *from, *end];
        let header = numbers.map(|number| (number as u64).to_le_bytes());
        let block =
            lz4_flex::compress_prepend_size(&[header.as_flattened(), text.as_bytes()].concat());
        let (length, sum) = (block.len() as u32, crc32fast::hash(&block));
        [&length.to_le_bytes()[..], &sum.to_le_bytes(), &block].concat()
    }

    /// Takes one record off the front of `bytes`.
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let (&[length, sum], _) = bytes.as_chunks().0.split_first_chunk()?;
        let block;
        (block, *bytes) = bytes[8..].split_at_checked(u32::from_le_bytes(length) as usize)?;
        let block =
            Some(block).filter(|block| crc32fast::hash(block) == u32::from_le_bytes(sum))?;
        // LZ4 expands at most 255 times, so a greater claim is damage and gets no memory.
        let (length, block) = lz4_flex::block::uncompressed_size(block).ok()?;
        let plain = lz4_flex::decompress(block, length.min(block.len() * 255)).ok()?;
        let header = plain.as_chunks().0.first_chunk()?;
        let [cols, rows, start, from, end] =
            header.map(|number| u64::from_le_bytes(number) as usize);
        let size = Size { cols: cols as u16, rows: rows as u16 }.clamped();
        let text = str::from_utf8(&plain[size_of_val(header)..]).ok()?.to_owned();
        Some(Self { size, start, from, end, text })
    }
}

/// The file that a host saves to.
pub struct OutputFile {
    path: PathBuf,
    /// `None` until it has been written whole, and again after a failure.
    file: Option<File>,
    /// How much more may be added.
    room: usize,
}

impl OutputFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, file: None, room: 0 }
    }

    /// Whether the next change must hold the whole picture.
    pub fn starts_afresh(&self) -> bool {
        self.file.is_none() || self.room == 0
    }

    /// Blocks on the disk.
    pub fn add(&mut self, change: &Change) -> Result<()> {
        let record = change.record();
        let written = match self.file.take().filter(|_| self.room > 0) {
            Some(mut file) => {
                self.room = self.room.saturating_sub(record.len());
                file.write_all(&record).map_err(|cause| Error::file("write", &self.path, cause))?;
                file
            }
            None => {
                self.room = record.len().max(MIN_GROWTH);
                replace(&self.path, &record)?
            }
        };
        self.file = Some(written);
        Ok(())
    }
}

/// The new file is on the disk before the old one goes, so a power cut never costs both.
fn replace(path: &Path, record: &[u8]) -> Result<File> {
    Home::replace_file(path, |file| {
        file.write_all(MAGIC)?;
        file.write_all(record)?;
        if path.exists() { file.sync_data() } else { Ok(()) }
    })
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct SavedOutput {
    pub size: Size,
    /// The scrollback and the last screen, as ANSI text that switches on no mode.
    pub picture: String,
}

impl SavedOutput {
    /// `None` if the host never saved anything.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        match fs::read(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Error::file("read", path, cause)),
            Ok(bytes) => Self::decode(&bytes).map(Some).ok_or_else(|| {
                let remedy = "Nothing can be read from it. Other sessions are not affected.".into();
                Error { remedy, ..Error::file("read", path, "it is damaged") }
            }),
        }
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let mut records = bytes.strip_prefix(MAGIC)?;
        let mut whole = Change::read(&mut records)?;
        while Change::read(&mut records).and_then(|change| apply(change, &mut whole)).is_some() {}
        Some(Self { size: whole.size, picture: whole.text })
    }

    pub fn text(&self, scrollback: bool) -> String {
        if scrollback {
            return crate::ansi::plain_text(&self.picture);
        }
        let mut terminal = Terminal::new(self.size, Palette::default());
        terminal.feed(self.picture.as_bytes());
        terminal.text(false)
    }
}

/// `None`, with nothing changed, if the change does not fit.
fn apply(change: Change, whole: &mut Change) -> Option<()> {
    let kept = match change.from == change.start {
        true => 0..0,
        false => change.start.checked_sub(whole.start)?..change.from.checked_sub(whole.start)?,
    };
    whole.text.get(kept.clone())?;
    whole.text.truncate(kept.end);
    whole.text.drain(..kept.start);
    whole.text += &change.text;
    (whole.size, whole.start) = (change.size, change.start);
    Some(())
}
