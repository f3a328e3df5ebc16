//! Each agent's transcripts: where they are, and how to read them.

mod acp;
mod berth;
mod claude;
mod codex;
mod gemini;
mod opencode;

use std::path::{Path, PathBuf};

use berth_protocol::{Error, ErrorKind, Result, Variables};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::batch::{Batch, Position};
use super::lines;
use crate::agents::Dialect;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Transcript {
    pub path: PathBuf,
    /// For a database that holds many: this one and its subagents', and not all.
    pub conversation: Option<String>,
}

impl Transcript {
    /// What its position is stored under. Reading it as another agent's says nothing of this one's.
    pub fn key(&self, dialect: Dialect) -> String {
        let part = self.conversation.iter().map(|conversation| format!("#{conversation}"));
        [format!("{}:{}", dialect.name(), self.path.display())].into_iter().chain(part).collect()
    }

    /// One that is missing holds nothing: it may not have been written yet, or have been deleted.
    pub fn read(&self, dialect: Dialect, position: Position) -> Result<Batch> {
        if !self.path.exists() {
            return Ok(Batch { position, ..Batch::default() });
        }
        let format = match dialect {
            Dialect::Claude => claude::read_line,
            Dialect::Codex => codex::read_line,
            Dialect::Gemini => gemini::read_line,
            Dialect::Berth => berth::read_line,
            Dialect::Acp => acp::read_line,
            Dialect::Opencode => {
                return opencode::read(self, position).map_err(|cause| self.unreadable(cause));
            }
        };
        let mut batch =
            lines::read(&self.path, position, format).map_err(|cause| self.unreadable(cause))?;
        if dialect == Dialect::Gemini {
            gemini::place(&self.path, &mut batch);
        }
        Ok(batch)
    }

    /// Itself and its subagents' files, by their real names.
    pub fn family(&self, dialect: Dialect) -> Vec<Self> {
        let path = dunce::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        let children = match (dialect, &self.conversation) {
            (Dialect::Claude, _) => Some(path.with_extension("")),
            (Dialect::Gemini, Some(conversation)) => Some(path.with_file_name(conversation)),
            _ => None,
        };
        let children = children.into_iter().flat_map(|folder| find(dialect, &folder).flatten());
        let conversation = self.conversation.clone().filter(|_| dialect == Dialect::Opencode);
        [Self { path, conversation }].into_iter().chain(children).collect()
    }

    fn unreadable(&self, cause: impl std::fmt::Display) -> Error {
        let message = format!("could not read {}: {cause}", self.path.display());
        Error::new(ErrorKind::Storage, message, "Check that it is a transcript that you may read.")
    }
}

/// Every transcript under a folder, in the order of their names.
pub fn find(
    dialect: Dialect,
    root: &Path,
) -> impl Iterator<Item = walkdir::Result<Transcript>> + use<> {
    let endings: &[&str] = match dialect {
        Dialect::Claude => &[".jsonl", ".jsonl.record"],
        Dialect::Codex | Dialect::Gemini | Dialect::Acp => &[".jsonl"],
        Dialect::Berth => &[berth_agent::Folder::USAGE],
        Dialect::Opencode => &[".db"],
    };
    let is_transcript = move |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_named_so = entry.depth() == 0 || endings.iter().any(|end| name.ends_with(end));
        is_named_so && entry.path().is_file()
    };
    let entries = WalkDir::new(root).sort_by_file_name().into_iter();
    entries
        .filter(move |entry| entry.as_ref().map_or(true, is_transcript))
        .map(|entry| Ok(Transcript { path: entry?.into_path(), conversation: None }))
}

/// Where an agent with this environment keeps its transcripts.
pub fn usual_folder(dialect: Dialect, env: &Variables) -> PathBuf {
    let (variable, in_home, inside) = match dialect {
        Dialect::Claude => ("CLAUDE_CONFIG_DIR", ".claude", "projects"),
        Dialect::Codex => ("CODEX_HOME", ".codex", "sessions"),
        Dialect::Gemini => ("GEMINI_CLI_HOME", "", ".gemini/tmp"),
        Dialect::Opencode => ("XDG_DATA_HOME", ".local/share", "opencode"),
        Dialect::Berth | Dialect::Acp => return PathBuf::new(),
    };
    let chosen = env.get(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from);
    chosen.unwrap_or_else(|| crate::paths::user_home(env).join(in_home)).join(inside)
}

/// A full path in the variable takes the folder's place.
pub fn opencode_database(env: &Variables) -> PathBuf {
    usual_folder(Dialect::Opencode, env)
        .join(env.get("OPENCODE_DB").map_or("opencode.db", String::as_str))
}

/// A call with no readable time is taken to have been made now.
fn time_of(timestamp: Option<&str>) -> u64 {
    let time = timestamp.and_then(|text| text.parse::<jiff::Timestamp>().ok());
    time.and_then(|time| time.as_millisecond().try_into().ok())
        .unwrap_or_else(berth_protocol::clock::now)
}

/// A count that may be absent or null.
type Count = Option<u64>;
