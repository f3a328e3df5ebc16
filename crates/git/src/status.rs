//! One walk of a worktree.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use berth_process::blocking;
use berth_protocol::api::{Distance, GitStatus};

use crate::command::{Result, fields};
use crate::{Place, locks, paths, record};

pub struct Status {
    /// All but its base.
    pub summary: GitStatus,
    /// How many are changed or untracked.
    pub files: u32,
    /// Differs when `HEAD`, the index or a file that is not ignored has changed.
    pub fingerprint: u64,
    /// Of each of those files, its size and when it was last written.
    pub written: Vec<(u64, Option<std::time::SystemTime>)>,
}

/// A path that differs between `HEAD`, the index and the folder.
pub(crate) struct Entry {
    pub path: Vec<u8>,
    is_staged: bool,
    pub is_unstaged: bool,
    is_conflicted: bool,
    /// A submodule with changes of its own.
    pub is_dirty_inside: bool,
}

#[derive(Default)]
pub(crate) struct Walk {
    pub summary: GitStatus,
    pub entries: Vec<Entry>,
    output: Vec<u8>,
}

impl Place {
    pub async fn status(&self) -> Result<Status> {
        let (walk, top) = (self.walk(true).await?, self.path.clone());
        Ok(blocking(move || summarise(walk, &top)).await)
    }

    pub(crate) async fn walk(&self, counts_commits: bool) -> Result<Walk> {
        let counting = if counts_commits { "--ahead-behind" } else { "--no-ahead-behind" };
        #[rustfmt::skip]
        let args = [
            "status", "--porcelain=v2", "-z", "--branch", counting, "--untracked-files=all",
            "--no-renames", "--ignore-submodules=none",
        ];
        let (output, mut walk) = (self.bytes(&args, b"").await?, Walk::default());
        for record in fields(&output) {
            match record.strip_prefix(b"# branch.") {
                Some(header) => read_header(&String::from_utf8_lossy(header), &mut walk.summary),
                None => walk.entries.extend(read_entry(record)),
            }
        }
        Ok(Walk { output, ..walk })
    }
}

fn read_header(header: &str, summary: &mut GitStatus) {
    let Some((key, value)) = header.split_once(' ') else { return };
    let known = Some(value.to_owned()).filter(|_| !["(initial)", "(detached)"].contains(&value));
    match (key, &mut summary.upstream) {
        ("oid", _) => summary.head = known,
        ("head", _) => summary.branch = known,
        ("upstream", slot) => *slot = known.map(|name| Distance { name, ..Distance::default() }),
        ("ab", Some(upstream)) => {
            let count = |sign| value.split(' ').find_map(|it| it.strip_prefix(sign)?.parse().ok());
            (upstream.ahead, upstream.behind) = (count('+').unwrap_or(0), count('-').unwrap_or(0));
        }
        _ => {}
    }
}

fn read_entry(record: &[u8]) -> Option<Entry> {
    let (kind, before_path) = match record.first()? {
        b'?' => (b'?', 1),
        b'1' => (b'1', 8),
        b'u' => (b'u', 10),
        _ => return None,
    };
    let path = record.splitn(before_path + 1, |&byte| byte == b' ').nth(before_path)?.to_vec();
    let flags = if kind == b'?' { b"? .? N..." } else { record.first_chunk()? };
    Some(Entry {
        path,
        is_staged: kind == b'1' && flags[2] != b'.',
        is_unstaged: flags[3] != b'.',
        is_conflicted: kind == b'u',
        is_dirty_inside: flags[7..] != *b"..",
    })
}

fn summarise(Walk { mut summary, entries, output }: Walk, top: &Path) -> Status {
    let mut hasher = DefaultHasher::new();
    output.hash(&mut hasher);
    let mut written = Vec::new();
    for entry in &entries {
        summary.staged += u32::from(entry.is_staged);
        summary.unstaged += u32::from(entry.is_unstaged);
        summary.conflicted.extend(entry.is_conflicted.then(|| paths::to_text(&entry.path)));
        // A second edit of a file leaves its line of the status as it was.
        let found = top.join(paths::native(&entry.path)).symlink_metadata().ok();
        written.extend(found.map(|file| (file.len(), file.modified().ok())));
    }
    written.hash(&mut hasher);
    if let Some(folder) = record::git_folder(top) {
        summary.operation = record::operation(&folder).map(str::to_owned);
        summary.locked_since = locks::locked_since(&folder);
    }
    Status { summary, files: entries.len() as u32, fingerprint: hasher.finish(), written }
}
