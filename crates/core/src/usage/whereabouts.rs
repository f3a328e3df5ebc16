//! Finding the transcript of an agent in Agent view, which has no hook to name it.

use std::path::PathBuf;

use berth_protocol::{Home, SessionFolder, Variables};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::{opencode_database, usual_folder};
use crate::agents::Dialect;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Whereabouts {
    /// In files whose names end with this much of the conversation's id, and `.jsonl`.
    Under {
        folder: PathBuf,
        depth: usize,
        id_length: usize,
    },
    File(PathBuf),
    /// In the folder there that is named after the conversation.
    Own(PathBuf),
}

impl Whereabouts {
    /// An agent's own transcript has every call as it is made, and is what an import would read too.
    pub fn of(dialect: Dialect, env: &Variables, home: &Home, session: &SessionFolder) -> Self {
        let folder = usual_folder(dialect, env);
        match dialect {
            Dialect::Claude => Self::Under { folder, depth: 2, id_length: 36 },
            Dialect::Codex => Self::Under { folder, depth: 4, id_length: 36 },
            Dialect::Gemini => Self::Under { folder, depth: 3, id_length: 8 },
            Dialect::Opencode => Self::File(opencode_database(env)),
            Dialect::Berth => Self::Own(home.conversations()),
            Dialect::Acp => Self::File(session.usage()),
        }
    }

    pub fn find(&self, conversation: &str) -> Vec<PathBuf> {
        let (folder, depth, id_length) = match self {
            Self::Under { folder, depth, id_length } => (folder, *depth, *id_length),
            Self::File(path) => return vec![path.clone()],
            Self::Own(all) => return vec![all.join(conversation).join(berth_agent::Folder::USAGE)],
        };
        let ending =
            format!("{}.jsonl", &conversation[..conversation.floor_char_boundary(id_length)]);
        let entries =
            WalkDir::new(folder).follow_links(true).max_depth(depth).into_iter().flatten();
        let named_so = entries.filter(|it| it.file_name().to_string_lossy().ends_with(&ending));
        named_so.map(walkdir::DirEntry::into_path).collect()
    }
}
