//! An agent's words, made short enough to be passed around, with the whole in a file.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::{Home, Result, clock};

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

fn spill(home: &Home, text: &str) -> Result<PathBuf> {
    Home::create_private_folder(&home.results())?;
    let path = home.results().join(format!("r-{:016x}.txt", fastrand::u64(..)));
    // It expires by this time.
    let now = UNIX_EPOCH + Duration::from_millis(clock::now());
    Home::replace_file(&path, |file| {
        file.write_all(text.as_bytes()).and_then(|()| file.set_modified(now))
    })
    .map(|_| path)
}
