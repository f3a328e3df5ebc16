//! A file of JSON lines that holds only whole ones, whenever its writer is killed or the disk fills.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::PathBuf;

use berth_protocol::{Error, ErrorKind, Home, Result, local};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub struct Lines {
    path: PathBuf,
    file: File,
    /// Of the lines that are whole. Whatever follows is cut off before the next is written.
    length: u64,
    is_torn: bool,
}

impl Lines {
    /// Gives `take` each whole line.
    pub fn open(path: PathBuf, mut take: impl FnMut(&[u8]) -> Result<(), String>) -> Result<Self> {
        let failed = |cause| Error::file("read", &path, cause);
        let file = local::private_file().read(true).write(true).create(true).open(&path);
        let file = file.map_err(failed)?;
        let (mut reader, mut line, mut length) = (BufReader::new(&file), Vec::new(), 0);
        for number in 1.. {
            line.clear();
            length += match reader.read_until(b'\n', &mut line).map_err(failed)? {
                read if line.ends_with(b"\n") => read as u64,
                _ => break,
            };
            take(&line).map_err(|cause| {
                let message = format!("{}, line {number}: {cause}", path.display());
                let remedy = "If a later Berth wrote it, use that. Else start a new conversation.";
                Error::new(ErrorKind::Storage, message, remedy)
            })?;
        }
        Ok(Self { is_torn: !line.is_empty(), path, file, length })
    }

    pub fn append(&mut self, records: &[impl Serialize]) -> Result<()> {
        let bytes = encode(records)?;
        let mut write = || {
            if std::mem::replace(&mut self.is_torn, true) {
                self.file.set_len(self.length)?;
            }
            self.file.seek(SeekFrom::Start(self.length))?;
            self.file.write_all(&bytes)
        };
        write().map_err(|cause: io::Error| Error::file("write", &self.path, cause))?;
        (self.length, self.is_torn) = (self.length + bytes.len() as u64, false);
        Ok(())
    }

    pub fn replace(&mut self, records: &[impl Serialize]) -> Result<()> {
        let bytes = encode(records)?;
        let fill = |file: &mut File| file.write_all(&bytes).and_then(|()| file.sync_data());
        self.file = Home::replace_file(&self.path, fill)?;
        (self.length, self.is_torn) = (bytes.len() as u64, false);
        Ok(())
    }

    /// So that it outlasts a power cut too.
    pub fn sync(&self) -> Result<()> {
        self.file.sync_data().map_err(|cause| Error::file("write", &self.path, cause))
    }
}

pub fn parse<T: DeserializeOwned>(line: &[u8]) -> Result<T, String> {
    serde_json::from_slice(line).map_err(|cause| cause.to_string())
}

fn encode(records: &[impl Serialize]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for record in records {
        serde_json::to_writer(&mut bytes, record).map_err(Error::protocol)?;
        bytes.push(b'\n');
    }
    Ok(bytes)
}
