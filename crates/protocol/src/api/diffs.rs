//! Diffs, and the review of them. A `tree` or a `blob` is an id of git's.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::PromptState;

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetDiff {
    pub task: String,
    pub scope: DiffScope,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum DiffScope {
    /// All that the task has changed and not landed, committed or not.
    Base,
    /// Since `review.finish`. Before the first, as `base`.
    Reviewed,
    /// For a turn that is under way, up to now.
    Turn {
        number: u32,
    },
    Staged,
    /// With the untracked files.
    Unstaged,
    Between {
        from: String,
        to: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Diff {
    pub from: String,
    pub to: String,
    /// In order of path.
    pub files: Vec<ChangedFile>,
    pub left_out: Vec<LeftOut>,
    /// When the last review was finished.
    pub reviewed_at: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ChangedFile {
    pub path: String,
    /// If it was renamed.
    pub old_path: Option<String>,
    /// Null for a file that was added.
    pub old: Option<Blob>,
    /// Null for a file that was deleted.
    pub new: Option<Blob>,
    pub is_binary: bool,
    /// Lines.
    pub added: u32,
    pub removed: u32,
    /// It was marked as viewed with this very content.
    pub viewed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Blob {
    pub id: String,
    /// As git writes it: `100644`, `100755`, `120000` for a link, `160000` for a submodule.
    pub mode: String,
}

/// A change that no snapshot holds. Ignored files are never held, and are not listed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct LeftOut {
    pub path: String,
    /// Completes "it was left out because ...".
    pub reason: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ChangeCount {
    pub files: u32,
    pub added: u32,
    pub removed: u32,
}

/// What one file of a diff holds. The answer for the same blobs never changes.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetFileDiff {
    pub task: String,
    pub file: ChangedFile,
}

/// A side on which there is no file is null.
#[derive(Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum FileDiff {
    /// Both sides whole. Lines end at `\n`, and keep a `\r` before it.
    Text { old: Option<String>, new: Option<String>, hunks: Vec<Hunk> },
    /// As `data:` URLs.
    Image { old: Option<String>, new: Option<String> },
    /// Sizes in bytes.
    Binary { old: Option<u64>, new: Option<u64> },
    /// Sizes in bytes, one of which is over `limit`.
    TooLarge { old: Option<u64>, new: Option<u64>, limit: u64 },
    /// Commits.
    Submodule { old: Option<String>, new: Option<String> },
}

/// Lines that were replaced, with no context. Starts count from 0, so the hunk covers
/// `lines[start..start + count]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Hunk {
    pub old_start: u32,
    pub old_count: u32,
    pub new_start: u32,
    pub new_count: u32,
}

/// The diff as `git diff` prints it.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetPatch {
    pub task: String,
    pub scope: DiffScope,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct MarkViewed {
    pub task: String,
    pub path: String,
    /// The id of the file's `new` blob; null for a deleted file.
    pub blob: Option<String>,
    pub viewed: bool,
}

/// From now on the `reviewed` diff starts here.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct FinishReview {
    pub task: String,
    /// The `to` of the diff that was reviewed, so that a later change is not taken as seen.
    pub tree: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Comment {
    pub id: String,
    /// Where its lines are in the diff that was asked about. They count from 1.
    pub path: String,
    pub side: Side,
    pub line: u32,
    pub last_line: u32,
    /// Its lines have been changed or removed, and `line` is where they were.
    pub is_outdated: bool,
    /// Its lines when it was written.
    pub excerpt: String,
    pub text: String,
    /// Null for a draft. A comment whose prompt is cancelled is a draft again.
    pub receipt: Option<Receipt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Old,
    New,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Receipt {
    pub prompt: String,
    pub state: PromptState,
    pub accepted_at: Option<u64>,
}

/// Oldest first, placed in the diff between these trees.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListComments {
    pub task: String,
    pub from: String,
    pub to: String,
}

/// Answers with its id.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct AddComment {
    pub task: String,
    /// The diff's `from` for the old side, and its `to` for the new.
    pub tree: String,
    /// The file's path in that tree.
    pub path: String,
    pub side: Side,
    pub line: u32,
    pub last_line: u32,
    pub text: String,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct EditComment {
    pub comment: String,
    /// Null deletes it.
    pub text: Option<String>,
}

/// Queues every draft as one prompt.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SendComments {
    pub task: String,
    /// By default, the task's agent that last had a turn.
    pub session: Option<String>,
}
