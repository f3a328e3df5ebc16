//! Changing the settings file, with its comments and layout kept.

use std::path::Path;

use berth_process::blocking;
use berth_protocol::api::Event;
use berth_protocol::{Error, ErrorKind, Result};
use toml_edit::{Array, DocumentMut, Item, Table};

use super::file::SettingsFile;
use crate::Core;

pub async fn allow_variables(core: &Core, names: Vec<String>) -> Result<()> {
    let is_bad =
        |name: &&String| name.is_empty() || name.contains(|c: char| c == '=' || c.is_whitespace());
    if let Some(bad) = names.iter().find(is_bad) {
        // Only what stands before `=` is repeated: the rest may be a secret.
        let message =
            format!("`{}` must be a variable's name alone", bad.split('=').next().unwrap_or(""));
        return Err(Error::new(ErrorKind::Invalid, message, "Berth stores names, never values."));
    }
    let _turn = core.queues.turn("settings").await;
    let path = core.home.settings().to_owned();
    blocking(move || add_to_allow_list(&path, &names)).await?;
    core.announce(Event::SettingsChanged);
    Ok(())
}

fn add_to_allow_list(path: &Path, names: &[String]) -> Result<()> {
    let mut file = SettingsFile::read(path)?;
    file.parse()?;
    let unexpected =
        || file.error_at(0, "`environment.allow` cannot be edited", "Add the name by hand.");
    let mut document: DocumentMut = file.text.parse().map_err(|_| unexpected())?;
    let section = document.entry("environment").or_insert(Item::Table(Table::new()));
    let list = section.as_table_like_mut().ok_or_else(unexpected)?.entry("allow");
    let list = list.or_insert(Array::new().into()).as_array_mut().ok_or_else(unexpected)?;
    for name in names {
        if !list.iter().any(|listed| listed.as_str() == Some(name)) {
            list.push(name);
        }
    }
    file.text = document.to_string();
    file.write()
}
