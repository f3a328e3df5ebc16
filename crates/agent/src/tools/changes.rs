//! The `edit` and `write` tools. A file keeps its encoding, its line endings and its permissions.

use std::io::{self, Write as _};
use std::path::Path;

use berth_protocol::in_use;
use berth_text::Text;
use serde::Deserialize;

use super::ToolError;
use crate::keys::HIDDEN;
use crate::permissions::Target;

const LARGEST_FILE: u64 = 10 << 20;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    old: String,
    new: String,
    #[serde(default)]
    all: bool,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Write {
    content: String,
    #[serde(default)]
    append: bool,
}

pub struct Change {
    pub target: Target,
    /// With `\n` for every line ending. `None` for a new file.
    pub old: Option<String>,
    pub new: String,
    before: Option<Vec<u8>>,
    after: Vec<u8>,
}

type Planner = Box<dyn FnOnce() -> Result<Change, ToolError> + Send>;

impl Edit {
    pub fn planner(&self, target: &Target) -> Planner {
        let (Self { old, new, all }, target) = (self.clone(), target.clone());
        let (old, new) = (plain(&old).replace('\r', "\n"), plain(&new));
        let edit = move |text: Option<&str>| {
            let text = text.ok_or("there is no such file; make it with write")?;
            match text.matches(&old).count() {
                _ if old.is_empty() || old == new => {
                    Err("`old` is empty, or the same as `new`".into())
                }
                0 => Err("`old` is not in it; read it, and copy the text exactly".into()),
                count if count > 1 && !all => {
                    Err(format!("`old` is in it {count} times; give more of it, or set `all`"))
                }
                _ => Ok(text.replace(&old, &new)),
            }
        };
        Box::new(|| Change::plan(target, edit))
    }
}

impl Write {
    pub fn planner(&self, target: &Target) -> Planner {
        let (Self { content, append }, target) = (self.clone(), target.clone());
        let write = move |text: Option<&str>| match text {
            Some(text) if append => Ok(text.to_owned() + &plain(&content)),
            Some(_) => Ok(plain(&content)),
            None => Ok(content),
        };
        Box::new(|| Change::plan(target, write))
    }
}

fn plain(text: &str) -> String {
    text.replace("\r\n", "\n")
}

impl Change {
    fn plan(
        target: Target,
        rewrite: impl FnOnce(Option<&str>) -> Result<String, String>,
    ) -> Result<Self, ToolError> {
        let unsuitable = |why: String| ToolError::unsuitable(&target.real, why);
        let before = contents(&target.real)?;
        let text = before
            .as_deref()
            .map(|it| Text::decode(it).ok_or_else(|| unsuitable("it is not text".into())));
        let text = text.transpose()?;
        let old = text.as_ref().map(Text::plain);
        let new = rewrite(old.as_deref()).map_err(unsuitable)?;
        if new.matches(HIDDEN).count() > old.as_ref().map_or(0, |old| old.matches(HIDDEN).count()) {
            return Err(unsuitable(format!(
                "{HIDDEN} would take the place of a real key; edit around it"
            )));
        }
        let after = match text {
            Some(text) => text
                .with(&new)
                .map_err(|it| unsuitable(format!("its {} has no {it:?}", text.encoding())))?,
            None => new.clone().into_bytes(),
        };
        Ok(Self { target, old, new, before, after })
    }

    /// Only if all is as it was when this was planned and allowed.
    pub fn apply(self) -> Result<String, ToolError> {
        let path = &self.target.real;
        if Target::at(&self.target.named, Path::new("")) != self.target
            || contents(path)? != self.before
        {
            return Err(ToolError::unsuitable(
                path,
                "it has changed meanwhile, and was left so; read it again",
            ));
        }
        replace(path, &self.after).map_err(ToolError::file(path))?;
        Ok(if self.old.is_some() { "Changed." } else { "Created." }.to_owned())
    }
}

fn contents(path: &Path) -> Result<Option<Vec<u8>>, ToolError> {
    let why = match path.metadata() {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(cause) => return Err(ToolError::file(path)(cause)),
        Ok(found) if !found.is_file() => "it is no regular file".to_owned(),
        Ok(found) if found.permissions().readonly() => "it is read-only".to_owned(),
        Ok(found) if found.len() > LARGEST_FILE => {
            format!("it is over the limit of {} MiB; change it with a command", LARGEST_FILE >> 20)
        }
        Ok(_) => return std::fs::read(path).map(Some).map_err(ToolError::file(path)),
    };
    Err(ToolError::unsuitable(path, why))
}

/// In one step, so that a kill leaves the old file or the new. A hard link to it keeps the old.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |at| std::fs::File::create_new(at))?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    in_use::rename(file.path(), path)?;
    file.disable_cleanup(true);
    Ok(())
}
