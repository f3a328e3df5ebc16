//! Reading a file of JSON lines on from a position, while its agent may be writing to it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytes;
use serde::de::IgnoredAny;

use super::batch::{Batch, Position};

/// A line is held whole, so this bounds the memory. Real ones reach a few megabytes.
const MAX_LINE: usize = 64 << 20;
/// This much is read for one transaction.
const BATCH_BYTES: u64 = 8 << 20;
const BUFFER: usize = 256 << 10;
/// From each end of what has been read.
const FINGERPRINT_BYTES: u64 = 256;
const UTF_8_MARK: &[u8] = b"\xef\xbb\xbf";

/// Adds what one line holds. An error means that the line has not the expected shape.
pub type LineFormat = fn(&str, &mut Batch) -> serde_json::Result<()>;

/// A file that has been truncated or replaced is read again from its start.
pub fn read(path: &Path, mut position: Position, format: LineFormat) -> io::Result<Batch> {
    let mut file = File::open(path)?;
    if fingerprint(&mut file, position.offset)? != position.fingerprint {
        position = Position::default();
    }
    let mut batch = Batch { position, ..Batch::default() };
    if is_utf_16(&mut file)? {
        // No agent appends to one of these, and offsets in it are not those of its text.
        batch.position = Position::default();
        file.rewind()?;
        read_lines(DecodeReaderBytes::new(&file), u64::MAX, format, &mut batch)?;
        return Ok(batch);
    }
    file.seek(SeekFrom::Start(batch.position.offset))?;
    batch.position.offset += read_lines(&file, BATCH_BYTES, format, &mut batch)?;
    batch.position.fingerprint = fingerprint(&mut file, batch.position.offset)?;
    Ok(batch)
}

/// Returns the number of bytes in finished lines.
fn read_lines(
    from: impl Read,
    most: u64,
    format: LineFormat,
    batch: &mut Batch,
) -> io::Result<u64> {
    let (mut reader, mut line, mut done) = (BufReader::with_capacity(BUFFER, from), Vec::new(), 0);
    while done < most {
        let (length, is_finished) = next_line(&mut reader, &mut line)?;
        if !is_finished {
            // A last line may only lack its line break. Counting it again later does no harm.
            let is_whole = serde_json::from_slice::<IgnoredAny>(without_mark(&line)).is_ok();
            let skipped = batch.position.skipped.clone();
            take_line(&line, format, batch);
            batch.position.skipped = skipped;
            batch.is_cut = !is_whole && !without_mark(&line).is_empty();
            return Ok(done);
        }
        match length > MAX_LINE {
            true => batch.skip(&format!("a line over the limit of {} MiB", MAX_LINE >> 20)),
            false => take_line(&line, format, batch),
        }
        done += length as u64;
    }
    batch.has_more = true;
    Ok(done)
}

/// Returns the line's length with its break, and whether it has one. JSON holds no bare CR, so
/// that ends a line too.
fn next_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<(usize, bool)> {
    line.clear();
    let mut length = 0;
    loop {
        let available = reader.fill_buf()?;
        let end = memchr::memchr2(b'\n', b'\r', available);
        let piece = &available[..end.map_or(available.len(), |end| end + 1)];
        length += piece.len();
        if length <= MAX_LINE {
            line.extend_from_slice(piece);
        }
        let taken = piece.len();
        reader.consume(taken);
        if end.is_some() || taken == 0 {
            return Ok((length, end.is_some()));
        }
    }
}

fn take_line(line: &[u8], format: LineFormat, batch: &mut Batch) {
    let line = without_mark(line);
    if line.is_empty() {
        return;
    }
    // A byte that is not UTF-8 can only be in a text, and no count depends on one.
    let Err(cause) = format(&UTF_8.decode_without_bom_handling(line).0, batch) else { return };
    let is_json = cause.is_data();
    batch.skip(if is_json { "a record of an unexpected shape" } else { "a line that is not JSON" });
}

fn without_mark(line: &[u8]) -> &[u8] {
    line.strip_prefix(UTF_8_MARK).unwrap_or(line).trim_ascii()
}

fn is_utf_16(file: &mut File) -> io::Result<bool> {
    Ok(Encoding::for_bom(&bytes_at(file, 0, 2)?).is_some())
}

fn fingerprint(file: &mut File, offset: u64) -> io::Result<u32> {
    let length = offset.min(FINGERPRINT_BYTES);
    let ends = [bytes_at(file, 0, length)?, bytes_at(file, offset - length, length)?];
    Ok(crc32fast::hash(&ends.concat()))
}

fn bytes_at(file: &mut File, offset: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
