//! An agent's words, made short enough to be passed around, with the whole in a file.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::{Error, Home, Result, clock, local};

const MAX_BRIEF: usize = 2000;
const CUT_MARK: &str = "…";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Brief {
    pub text: String,
    /// Null if the text is whole, or the file could not be written.
    pub file: Option<PathBuf>,
}

impl Brief {
    pub fn of(home: &Home, whole: &str) -> Self {
        let file = (whole.len() > MAX_BRIEF).then(|| spill(home, whole).ok()).flatten();
        Self { text: shortened(whole), file }
    }
}

pub fn shortened(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(MAX_BRIEF)];
    [kept, if kept.len() < text.len() { CUT_MARK } else { "" }].concat()
}

pub fn was_shortened(text: &str) -> bool {
    // Up to three bytes of a character have gone, and the mark has three.
    text.len() >= MAX_BRIEF && text.ends_with(CUT_MARK)
}

pub fn is_spilled(name: &str) -> bool {
    let id = name.strip_prefix("r-").and_then(|rest| rest.strip_suffix(".txt"));
    id.is_some_and(|id| id.len() == 16 && id.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

fn new_result(home: &Home) -> Result<PathBuf> {
    Home::create_private_folder(&home.results())?;
    Ok(home.results().join(format!("r-{:016x}.txt", fastrand::u64(..))))
}

/// For a text that is written as it comes.
pub fn create_result(home: &Home) -> Result<(PathBuf, File)> {
    let path = new_result(home)?;
    let file = local::private_file().write(true).create_new(true).open(&path);
    file.map_err(|cause| Error::file("create", &path, cause)).map(|file| (path, file))
}

/// It expires by this time.
pub fn date_result(file: &File) -> std::io::Result<()> {
    file.set_modified(UNIX_EPOCH + Duration::from_millis(clock::now()))
}

fn spill(home: &Home, text: &str) -> Result<PathBuf> {
    let path = new_result(home)?;
    Home::replace_file(&path, |file| {
        file.write_all(text.as_bytes()).and_then(|()| date_result(file))
    })?;
    Ok(path)
}
