//! The `list` and `search` tools.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use ignore::{DirEntry, WalkBuilder};
use regex::Regex;
use serde::Deserialize;
use tokio_util::sync::CancellationToken;

use super::reading::Opened;
use super::{Capture, ToolError, shown};
use crate::conversation::Content;
use crate::permissions::Permissions;

/// Of a line, on each side of the start of its match.
const AROUND_MATCH: usize = 150;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct List {
    glob: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Search {
    pub pattern: String,
    glob: Option<String>,
}

pub struct Scope {
    pub root: PathBuf,
    /// From which paths are shown.
    pub folder: PathBuf,
    pub permissions: Permissions,
    pub cancel: CancellationToken,
}

type Runner = Box<dyn FnOnce() -> Result<Content, ToolError> + Send>;

impl List {
    pub fn runner(self, scope: Scope, capture: Capture) -> Runner {
        let glob = self.glob.filter(|it| !it.is_empty());
        Box::new(move || {
            scope.walk(glob.is_some(), glob, capture, |entry, capture| {
                let mark = if entry.file_type().is_some_and(|it| it.is_dir()) { "/" } else { "" };
                capture.push(format!("{}{mark}\n", shown(entry.path(), &scope.folder)).as_bytes());
                true
            })
        })
    }
}

impl Search {
    pub fn runner(self, scope: Scope, capture: Capture) -> Runner {
        Box::new(move || {
            let pattern =
                Regex::new(&self.pattern).map_err(|it| ToolError::Arguments(it.to_string()))?;
            scope.walk(true, self.glob.filter(|it| !it.is_empty()), capture, |entry, capture| {
                let is_file = entry.file_type().is_some_and(|it| it.is_file());
                !is_file || search_file(entry.path(), &pattern, &scope, capture).is_ok()
            })
        })
    }
}

fn search_file(
    path: &Path,
    pattern: &Regex,
    scope: &Scope,
    capture: &mut Capture,
) -> Result<(), ToolError> {
    let lines = Opened::new(path)?.lines().into_iter().flatten();
    for (number, line) in (1..).zip(lines).take_while(|_| !scope.cancel.is_cancelled()) {
        let line = line.map_err(ToolError::file(path))?;
        let Some(at) = pattern.find(&line).map(|it| it.start()) else { continue };
        let start = line.floor_char_boundary(at.saturating_sub(AROUND_MATCH));
        let end = line.floor_char_boundary(start + 2 * AROUND_MATCH);
        let [before, after] =
            [start > 0, end < line.len()].map(|is_cut| if is_cut { "…" } else { "" });
        let name = shown(path, &scope.folder);
        capture.push(format!("{name}:{number}:{before}{}{after}\n", &line[start..end]).as_bytes());
    }
    Ok(())
}

impl Scope {
    /// `visit` returns whether it could read the entry. No link is followed.
    fn walk(
        &self,
        is_deep: bool,
        glob: Option<String>,
        mut capture: Capture,
        visit: impl Fn(&DirEntry, &mut Capture) -> bool,
    ) -> Result<Content, ToolError> {
        self.root.metadata().map_err(ToolError::file(&self.root))?;
        let glob = glob.as_deref().map(matcher).transpose()?;
        let is_wanted = |entry: &DirEntry| {
            let is_folder = entry.file_type().is_some_and(|it| it.is_dir());
            let names = [&self.root, &self.folder]
                .map(|it| entry.path().strip_prefix(it).unwrap_or(entry.path()));
            !(is_folder && (is_deep || entry.depth() == 0))
                && glob.as_ref().is_none_or(|glob| names.iter().any(|name| glob.is_match(name)))
        };
        let mut walker = WalkBuilder::new(&self.root);
        walker
            .standard_filters(is_deep)
            .hidden(false)
            .require_git(false)
            .max_depth((!is_deep).then_some(1));
        walker.sort_by_file_name(Ord::cmp).filter_entry(|entry| entry.file_name() != ".git");
        // The user has already been asked about the root, if a rule calls for that.
        let may_read = |it: &DirEntry| it.depth() == 0 || self.permissions.may_read(it.path());
        let mut skipped = 0;
        for entry in walker.build().take_while(|_| !self.cancel.is_cancelled()) {
            let is_fine = entry
                .is_ok_and(|it| !is_wanted(&it) || (may_read(&it) && visit(&it, &mut capture)));
            skipped += u64::from(!is_fine);
        }
        let found = Some(capture.finish()).filter(|it| !it.is_empty());
        let note = (skipped > 0).then(|| format!("[{skipped} could not or may not be read.]"));
        Ok((found.unwrap_or_else(|| "[Nothing was found.]".to_owned()) + &note.unwrap_or_default())
            .into())
    }
}

/// With no slash in it, it applies at any depth.
fn matcher(glob: &str) -> Result<GlobMatcher, ToolError> {
    let glob = if glob.contains('/') {
        glob.trim_start_matches("./").to_owned()
    } else {
        format!("**/{glob}")
    };
    let built = GlobBuilder::new(&glob).literal_separator(true).build();
    built.map(|it| it.compile_matcher()).map_err(|cause| ToolError::Arguments(cause.to_string()))
}
