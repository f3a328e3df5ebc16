//! The settings file as editors save it: UTF-8 or UTF-16, with or without a byte order mark, and
//! with any line ending.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use berth_protocol::api::Settings;
use berth_protocol::{Error, ErrorKind, Home, Result};
use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use serde_json::Value;

use super::edit;
use super::parse::{Mistake, parse};

/// A thorough one is a few kilobytes.
const MAX_BYTES: u64 = 1 << 20;

pub struct SettingsFile {
    path: PathBuf,
    /// With `\n` for every line ending.
    text: String,
    /// The encoding, if a byte order mark named it.
    marked: Option<&'static Encoding>,
    newline: &'static str,
}

impl SettingsFile {
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        match File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                let message = format!("could not read {}: {cause}", path.display());
                Err(Error::new(ErrorKind::Settings, message, "Make it a file that you may read."))
            }
            // The defaults would let go of what the missing file's rules keep.
            Err(_) if path.is_symlink() => {
                let message = format!("{} is a link to a file that is missing", path.display());
                Err(Error::new(
                    ErrorKind::Settings,
                    message,
                    "Put that file back, or remove the link.",
                ))
            }
            Ok(length) if length as u64 > MAX_BYTES => {
                let message =
                    format!("{} is over the limit of {} MiB", path.display(), MAX_BYTES >> 20);
                Err(Error::new(ErrorKind::Settings, message, "Check that it is the right file."))
            }
            _ => Self::decode(path, &bytes),
        }
    }

    fn decode(path: &Path, bytes: &[u8]) -> Result<Self> {
        let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        let (text, _, is_damaged) = UTF_8.decode(bytes);
        let newline =
            ["\r\n", "\r"].into_iter().find(|ending| text.contains(ending)).unwrap_or("\n");
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let file = Self { path: path.to_owned(), text, marked, newline };
        match file.text.find(['\0', if is_damaged { char::REPLACEMENT_CHARACTER } else { '\0' }]) {
            Some(offset) => {
                Err(file.error_at(offset, "this is not UTF-8 text", "Save the file as UTF-8."))
            }
            None => Ok(file),
        }
    }

    pub fn parse(&self) -> Result<Settings> {
        parse(&self.text)
            .map_err(|Mistake { offset, cause, remedy }| self.error_at(offset, &cause, &remedy))
    }

    /// Changes the text only if the result can be read, so a change can also mend a mistake.
    pub fn change(&mut self, key: &[String], value: &Value) -> Result<()> {
        self.change_together(&key.join("."), &[(key.to_vec(), value.clone())])
    }

    /// For settings that are valid only together, under one name.
    pub fn change_together(&mut self, name: &str, changes: &[(Vec<String>, Value)]) -> Result<()> {
        let refusal = |cause: &str, remedy: &str| {
            Error::new(ErrorKind::Invalid, format!("`{name}` was not changed: {cause}"), remedy)
        };
        let change = |text: String, (key, value): &(Vec<_>, _)| edit::changed(&text, key, value);
        let Some(text) = changes.iter().try_fold(self.text.clone(), change) else {
            self.parse()?;
            return Err(refusal("it cannot hold that", "Change one setting at a time."));
        };
        if let Err(mistake) = parse(&text) {
            self.parse()?;
            let remedy =
                if mistake.has_own_remedy() { &mistake.remedy } else { "Give another value." };
            return Err(refusal(&mistake.cause, remedy));
        }
        self.text = text;
        Ok(())
    }

    /// Writes the text back as the file was saved. A link, as dotfile managers make, stays a link.
    pub fn write(&self) -> Result<()> {
        let path = target_of(&self.path);
        let (folder, old) = (path.parent().unwrap_or(&path), path.metadata().ok());
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            let message = format!("{} is read-only", path.display());
            return Err(Error::new(ErrorKind::Settings, message, "Change it where it comes from."));
        }
        if !folder.exists() {
            Home::create_private_folder(folder)?;
        }
        let fill = |file: &mut File| {
            file.write_all(&self.encode())?;
            old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
            file.sync_data()
        };
        Home::replace_file(&path, fill).map(drop)
    }

    fn encode(&self) -> Vec<u8> {
        let mark = if self.marked.is_some() { "\u{feff}" } else { "" };
        let text = mark.to_owned() + &self.text.replace('\n', self.newline);
        match self.marked.filter(|&encoding| encoding != UTF_8) {
            None => text.into_bytes(),
            Some(encoding) if encoding == UTF_16BE => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            Some(_) => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        }
    }

    fn error_at(&self, offset: usize, cause: &str, remedy: &str) -> Error {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line = before.matches('\n').count() + 1;
        Error::new(
            ErrorKind::Settings,
            format!("{}, line {line}: {cause}", self.path.display()),
            remedy,
        )
    }
}

/// Where a link leads, even if nothing is there at the moment.
pub fn target_of(path: &Path) -> PathBuf {
    let dangling = |_| path.read_link().map(|target| path.with_file_name("").join(target));
    path.canonicalize().or_else(dangling).unwrap_or_else(|_| path.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "# Café\n[environment]\nallow = [\"A\"]\n";

    fn decode(bytes: &[u8]) -> Result<SettingsFile> {
        SettingsFile::decode(Path::new("config.toml"), bytes)
    }

    #[test]
    fn every_way_of_saving_reads_alike_and_is_written_back_the_same() {
        let windows = format!("\u{feff}{}", TEXT.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in
            [TEXT.as_bytes(), windows.as_bytes(), &utf16, TEXT.replace('\n', "\r").as_bytes()]
        {
            let file = decode(bytes).unwrap();
            assert_eq!(file.parse().unwrap().environment.allow, ["A"]);
            assert_eq!(file.encode(), bytes);
        }
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        for (bytes, expected) in [
            (&b"\n\n[environment\n"[..], "line 3"),
            (b"[tasks]\nbranch_prefx = 'a'", "line 2: there is no setting `tasks.branch_prefx`"),
            (b"\n[termnal]\nfont_size = 3", "line 2: there is no setting `termnal`"),
            (b"[terminal]\nfont_size = nan", "line 2: a font cannot be NaN pixels"),
            (b"[keys]\ntask.new = 1", "a shortcut is a text"),
            (b"\ndefault_agent = 'Claude'", "line 2: there is no agent `Claude`"),
            (b"[agents.mine]\ncommand = []", "line 2: the command names no program"),
            (b"[git]\r\n\r\ntimeout_seconds = 0", "line 3"),
            (b"\ndefault_agent = 'caf\xe9'", "line 2: this is not UTF-8"),
        ] {
            let error = decode(bytes).and_then(|file| file.parse()).unwrap_err();
            assert!(error.message.contains(expected), "{}", error.message);
        }
    }
}
