//! The objects that only a worktree's record leads to, and that git would collect without it.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use berth_process::blocking;
use walkdir::WalkDir;

use crate::command::{GitError, Result, trimmed};
use crate::{Place, is_object_id};

/// Gives a commit that leads to them all: staged files, earlier commits, an operation's state.
pub async fn gather(main: &Place, record: &Path, branch: &str) -> Result<String> {
    let (own, folder) = (main.with("GIT_DIR", record), record.to_owned());
    let mut ids = blocking(move || ids_in_files(&folder)).await;
    let head = own.text(&["rev-parse", "--quiet", "--verify", "HEAD"]).await.ok();
    let compared = match head {
        Some(head) => head,
        None => main.empty_tree().await?,
    };
    let branch = format!("refs/heads/{branch}");
    let listings: [&[&str]; 5] = [
        &["diff-index", "--cached", "--no-renames", &compared, "--"],
        &["ls-files", "--unmerged"],
        &["rev-list", "--walk-reflogs", "--ignore-missing", "HEAD", "--"],
        &["rev-list", "--walk-reflogs", "--ignore-missing", &branch, "--"],
        &["for-each-ref", "refs/worktree", "refs/bisect", "refs/rewritten"],
    ];
    for args in listings {
        match own.text(args).await {
            // What git cannot read there leads to nothing, and is moved aside as it is.
            Err(GitError::Failed { .. }) => {}
            listed => ids.extend(ids_in(&listed?)),
        }
    }
    ids.insert(compared);
    hold(main, &ids).await
}

async fn hold(main: &Place, ids: &BTreeSet<String>) -> Result<String> {
    let asked: String = ids.iter().map(|id| format!("{id}\n")).collect();
    // In a partial clone, an id that is not here must not be fetched.
    let local = main.with("GIT_NO_LAZY_FETCH", "1");
    let found = trimmed(
        &local
            .bytes(&["cat-file", "--batch-check=%(objectname) %(objecttype)"], asked.as_bytes())
            .await?,
    );
    let (mut commits, mut entries) = (Vec::new(), String::new());
    for (id, kind) in found.lines().filter_map(|line| line.split_once(' ')) {
        match kind {
            "commit" => commits.push(id),
            "blob" => entries += &format!("100644 blob {id}\t{id}\n"),
            "tree" => entries += &format!("040000 tree {id}\t{id}\n"),
            _ => {}
        }
    }
    let tree = trimmed(&main.bytes(&["mktree"], entries.as_bytes()).await?);
    main.private_commit(&tree, &commits).await
}

/// A submodule's repository has its own objects, and moves with the record.
fn ids_in_files(record: &Path) -> BTreeSet<String> {
    let entries = WalkDir::new(record).into_iter().filter_entry(|it| it.file_name() != "modules");
    let files = entries.flatten().filter(|it| it.file_type().is_file());
    let texts = files.filter_map(|file| fs::read_to_string(file.path()).ok());
    texts.flat_map(|text| ids_in(&text)).collect()
}

fn ids_in(text: &str) -> Vec<String> {
    let words = text.split(|character: char| !character.is_ascii_hexdigit());
    words.filter(|word| is_object_id(word)).map(str::to_owned).collect()
}
