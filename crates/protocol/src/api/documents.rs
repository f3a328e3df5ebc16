//! Browsing, searching and editing the files of a task's worktree.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Folders first, each in order of name, without `.git`.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListFolder {
    pub task: String,
    /// Empty for the top.
    pub path: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct FolderEntry {
    pub name: String,
    pub is_folder: bool,
    pub is_ignored: bool,
}

/// The path of every file that is not ignored.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListPaths {
    pub task: String,
}

/// In the text files that are not ignored. This client's next search ends this one.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SearchFiles {
    pub task: String,
    pub text: String,
    pub regex: bool,
    pub match_case: bool,
}

#[derive(Debug, Default, Serialize, Deserialize, TS)]
pub struct FileMatches {
    /// In order of path and line.
    pub matches: Vec<FileMatch>,
    /// It stopped at the limit of 2,000 lines.
    pub has_more: bool,
    /// Files that could not be read, or are too large.
    pub skipped: u32,
}

/// A line, cut to about 200 characters around its first match.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct FileMatch {
    pub path: String,
    /// From 1, as is the column, which counts UTF-16 units.
    pub line: u32,
    pub column: u32,
    pub before: String,
    pub matched: String,
    pub after: String,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ReadDocument {
    pub task: String,
    pub path: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Document {
    Text {
        /// With `\n` for every line ending.
        text: String,
        /// Stands for the file's bytes.
        version: String,
        /// Such as `UTF-8`, `UTF-8 with BOM` or `windows-1252`.
        encoding: String,
        /// `LF`, `CRLF`, `CR` or `mixed`.
        line_ending: String,
        is_read_only: bool,
    },
    Image {
        url: String,
        size: u64,
    },
    Binary {
        size: u64,
    },
    TooLarge {
        size: u64,
        limit: u64,
    },
    Missing,
}

/// Saves in the file's own encoding, and each line that is unchanged keeps its ending. Answers with
/// the new version. An error of the kind `conflict` means that the file is no longer `version`.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct WriteDocument {
    pub task: String,
    pub path: String,
    pub text: String,
    /// Null to make a file that is not there.
    pub version: Option<String>,
}

/// In the user's own editor. Answers as `file.open`.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct OpenDocument {
    pub task: String,
    /// Empty for the worktree itself.
    pub path: String,
    pub line: Option<u32>,
}
