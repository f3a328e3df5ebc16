//! Reading a repository's `.berth/config.toml`.

use std::fs;
use std::io;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use berth_protocol::api::ScriptKind;
use berth_protocol::{Error, ErrorKind, Result};
use berth_text::Text;
use serde::Deserialize;

const FILE: &str = ".berth/config.toml";
const MAX_BYTES: u64 = 1 << 20;
const USUAL_TIMEOUT_SECONDS: u32 = 3600;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    scripts: Table,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    setup: Option<String>,
    run: Option<String>,
    check: Option<String>,
    teardown: Option<String>,
    timeout_seconds: Option<NonZeroU32>,
}

pub struct Config {
    pub file: PathBuf,
    pub commands: Vec<(ScriptKind, String)>,
    pub timeout_seconds: u32,
}

impl Config {
    /// A script that the worktree's file lacks is the project's, so that no task can drop a check.
    pub fn read(worktree: &Path, project: &Path) -> Result<Self> {
        let (own, shared) = (read_table(&worktree.join(FILE))?, read_table(&project.join(FILE))?);
        let file = if own.is_some() { worktree } else { project }.join(FILE);
        let (own, shared) = (own.unwrap_or_default(), shared.unwrap_or_default());
        let commands = [
            (ScriptKind::Setup, [own.setup, shared.setup]),
            (ScriptKind::Run, [own.run, shared.run]),
            (ScriptKind::Check, [own.check, shared.check]),
            (ScriptKind::Teardown, [own.teardown, shared.teardown]),
        ];
        let chosen = |(kind, both): (_, [Option<String>; 2])| {
            Some((kind, both.into_iter().flatten().find(|it| !it.trim().is_empty())?))
        };
        let timeout_seconds = own
            .timeout_seconds
            .or(shared.timeout_seconds)
            .map_or(USUAL_TIMEOUT_SECONDS, NonZeroU32::get);
        Ok(Self {
            file,
            commands: commands.into_iter().filter_map(chosen).collect(),
            timeout_seconds,
        })
    }
}

fn read_table(path: &Path) -> Result<Option<Table>> {
    let Some(text) = read_text(path)? else { return Ok(None) };
    let file: File = toml::from_str(&text).map_err(|cause| {
        let line = text[..text.floor_char_boundary(cause.span().map_or(0, |span| span.start))]
            .matches('\n')
            .count()
            + 1;
        let message = format!("{}, line {line}: {}", path.display(), cause.message());
        Error::new(
            ErrorKind::Settings,
            message,
            "Under `[scripts]` it takes `setup`, `run`, `check` and `teardown`, each a text.",
        )
    })?;
    Ok(Some(file.scripts))
}

/// A small file of a repository's, however it was saved. `None` if there is none.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    let refusal = |cause: &dyn std::fmt::Display| {
        Error::new(
            ErrorKind::Settings,
            format!("could not read {}: {cause}", path.display()),
            "Make it a text file that you may read.",
        )
    };
    let bytes = match path.metadata() {
        Err(cause)
            if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            return Ok(None);
        }
        Ok(found) if !found.is_file() => return Err(refusal(&"it is not a file")),
        Ok(found) if found.len() > MAX_BYTES => {
            return Err(refusal(&format!("it is over the limit of {} MiB", MAX_BYTES >> 20)));
        }
        _ => fs::read(path).map_err(|cause| refusal(&cause))?,
    };
    Ok(Some(Text::decode(&bytes).ok_or_else(|| refusal(&"it is not text"))?.plain()))
}
