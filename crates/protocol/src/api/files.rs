//! Files that a terminal refers to, or is given.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Answers with the full path of each name that is a file, and null for each that is not. A
/// relative name is tried from the folder that the program is in now, then from the one it began in.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct LocateFiles {
    pub session: String,
    /// At most 256.
    pub names: Vec<String>,
}

/// Opens a file in the user's editor. One that needs a terminal runs as a new session in the same
/// task, which is the answer.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct OpenFile {
    pub session: String,
    /// As for `file.locate`.
    pub name: String,
    pub line: Option<u32>,
    pub column: Option<u32>,
}

/// Saves a pasted image where only the user can read it, and answers with its path.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SaveImage {
    /// A PNG file of at most 40 MiB, in base64.
    pub png: String,
}
