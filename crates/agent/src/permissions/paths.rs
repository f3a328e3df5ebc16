//! Where a path really leads, and patterns of paths.

use std::path::{Component, Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

/// As many as Linux follows. Past that nothing can be opened.
const MOST_LINKS: u32 = 40;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// In full, as it was named.
    pub named: PathBuf,
    /// With every link followed, also one that leads to nothing yet.
    pub real: PathBuf,
}

impl Target {
    pub fn named(name: &str, folder: &Path) -> Self {
        Self::at(&with_home(name), folder)
    }

    pub fn at(path: &Path, folder: &Path) -> Self {
        let named: PathBuf = folder.join(path).components().collect();
        Self { real: resolved(&named, &mut 0), named }
    }

    /// Git runs what its own folder names, so a write there is a command in waiting.
    pub(super) fn is_ordinary_file_in(&self, folder: &Path) -> bool {
        let is_gits = |name: &std::ffi::OsStr| name.eq_ignore_ascii_case(".git");
        self.real.strip_prefix(folder).is_ok_and(|within| !within.iter().any(is_gits))
    }
}

fn with_home(name: &str) -> PathBuf {
    match (Path::new(name).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => name.into(),
    }
}

/// One part at a time, since `..` leaves the folder that a link leads to.
fn resolved(path: &Path, links: &mut u32) -> PathBuf {
    let mut real = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(real.pop()),
            Component::Prefix(_) | Component::RootDir => real.push(part),
            Component::Normal(name) => {
                let next = real.join(name);
                real = match (dunce::canonicalize(&next), next.read_link()) {
                    (Ok(existing), _) => existing,
                    (_, Ok(onward)) if *links < MOST_LINKS => {
                        *links += 1;
                        resolved(&real.join(onward), links)
                    }
                    _ => next,
                };
            }
        }
    }
    real
}

/// It covers what it names, and all below that. With no slash in it, it applies at any depth.
#[derive(Clone)]
pub struct PathPattern {
    /// The parts before the first that has a wildcard.
    start: PathBuf,
    rest: Option<GlobMatcher>,
}

impl PathPattern {
    pub fn parse(pattern: &str) -> Result<Self, String> {
        let pattern = if cfg!(windows) { pattern.replace('\\', "/") } else { pattern.to_owned() };
        if pattern.starts_with(['"', '\'', '!', '$']) || pattern.split('/').any(|it| it == "..") {
            return Err("must be a plain path or glob, with no quotes, `!`, `$` or `..`".to_owned());
        }
        let bare = pattern.strip_suffix('/').filter(|it| !it.is_empty()).unwrap_or(&pattern);
        let is_name = !bare.contains('/') && ![".", "~"].contains(&bare);
        let whole = if is_name { format!("**/{bare}") } else { bare.to_owned() };
        let Some(wildcard) = whole.find(['*', '?', '[', '{']) else {
            return Ok(Self { start: with_home(&whole), rest: None });
        };
        let (start, rest) =
            whole.split_at(whole[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
        let glob = GlobBuilder::new(rest)
            .literal_separator(true)
            .case_insensitive(cfg!(not(target_os = "linux")))
            .build()
            .map_err(|cause| format!("is no glob: {}", cause.kind()))?;
        Ok(Self { start: with_home(start), rest: Some(glob.compile_matcher()) })
    }

    /// A rule that restricts covers a path by any of its names, and a bare name anywhere. One that
    /// allows covers only where the path really leads, and follows no link that the agent could make.
    pub fn covers(&self, target: &Target, folder: &Path, is_strict: bool) -> bool {
        let start = Target::at(&self.start, folder);
        if !is_strict {
            return self.is_below(
                &target.real,
                if self.start.has_root() { &start.real } else { &start.named },
            );
        }
        let is_name = self.rest.as_ref().is_some_and(|it| it.glob().glob().starts_with("**/"));
        let is_anywhere = is_name && self.start.as_os_str().is_empty();
        [&target.named, &target.real].into_iter().any(|path| {
            match is_anywhere && !path.starts_with(folder) {
                true => self.is_below(path, Path::new("")),
                false => self.is_below(path, &start.named) || self.is_below(path, &start.real),
            }
        })
    }

    fn is_below(&self, path: &Path, start: &Path) -> bool {
        let Ok(within) = path.strip_prefix(start) else { return false };
        self.rest.as_ref().is_none_or(|glob| within.ancestors().any(|it| glob.is_match(it)))
    }
}
