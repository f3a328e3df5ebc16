//! `config.toml`. It is read each time it is needed, and subscribers are told when it changes.

mod builtin;
mod edit;
mod file;
mod lists;
mod parse;
mod watch;

use std::sync::{Arc, Mutex};

use berth_process::blocking;
use berth_process::tree::DEFAULT_SPARE;
use berth_protocol::api::{CurrentSettings, Event, ProviderSettings, Settings};
use berth_protocol::{Error, ErrorKind, Home, Result};
use serde_json::Value;

use self::file::SettingsFile;
pub use self::watch::announce_edits;
use crate::store::window_state;
use crate::{Core, locked, logging, usage};

const REMEMBERED: &str = "settings";

/// What goes on being used while the file has a mistake in it.
#[derive(Default)]
pub struct LastReadable(Mutex<Arc<Settings>>);

impl LastReadable {
    /// For what runs unasked. It follows the file within a moment.
    pub fn get(&self) -> Arc<Settings> {
        locked(&self.0).clone()
    }
}

/// The defaults if there is no file.
pub fn read(home: &Home) -> Result<Settings> {
    SettingsFile::read(home.settings())?.parse()
}

pub async fn load(home: &Home) -> Result<Settings> {
    let home = home.clone();
    blocking(move || read(&home)).await
}

pub async fn current(core: &Core) -> Result<CurrentSettings> {
    let (values, error) = last_readable(core).await;
    let file = core.home.settings().to_owned();
    Ok(CurrentSettings { file, values, defaults: Settings::default(), error })
}

/// With the reason, if the file cannot be read now.
pub async fn last_readable(core: &Core) -> (Settings, Option<Error>) {
    let loaded = load(&core.home).await;
    let mut values = locked(&core.settings.0);
    let error = loaded.map(|settings| *values = Arc::new(settings)).err();
    (Settings::clone(&values), error)
}

/// A core that starts on a file with a mistake in it must not lose the budgets and the prices.
pub async fn recall(core: &Core) {
    if let Ok(Some(settings)) = core.store.call(|db| window_state::get(db, REMEMBERED)).await {
        *locked(&core.settings.0) = Arc::new(settings);
    }
    last_readable(core).await;
}

pub async fn create_if_missing(core: &Core) -> Result<()> {
    let path = core.home.settings().to_owned();
    if blocking(move || path.exists()).await { Ok(()) } else { rewrite(core, |_| Ok(())).await }
}

/// The built-in patterns for what a stop leaves running, then the user's.
pub fn spare(settings: &Settings) -> Vec<String> {
    let built_in = DEFAULT_SPARE.iter().map(|&pattern| pattern.to_owned());
    built_in.chain(settings.stop.spare.clone()).collect()
}

pub async fn change(core: &Core, key: Vec<String>, value: Value) -> Result<CurrentSettings> {
    if key == ["environment", "allow"] {
        check_names(value.as_array().into_iter().flatten().filter_map(Value::as_str))?;
    }
    rewrite(core, move |file| file.change(&key, &value)).await?;
    current(core).await
}

/// `None` removes it.
pub async fn set_provider(
    core: &Core,
    name: String,
    new: Option<ProviderSettings>,
) -> Result<CurrentSettings> {
    rewrite(core, move |file| builtin::set_provider(file, &name, new)).await?;
    current(core).await
}

pub async fn allow_variables(core: &Core, names: Vec<String>) -> Result<()> {
    check_names(names.iter().map(String::as_str))?;
    let add = move |file: &mut SettingsFile| {
        let mut allowed = file.parse()?.environment.allow;
        for name in names {
            if !allowed.contains(&name) {
                allowed.push(name);
            }
        }
        file.change(&["environment".into(), "allow".into()], &allowed.into())
    };
    rewrite(core, add).await
}

fn check_names<'a>(mut names: impl Iterator<Item = &'a str>) -> Result<()> {
    let is_bad =
        |name: &&str| name.is_empty() || name.contains(|c: char| c == '=' || c.is_whitespace());
    let Some(bad) = names.find(is_bad) else { return Ok(()) };
    // Only what stands before `=` is repeated: the rest may be a secret.
    let name = bad.split('=').next().unwrap_or("");
    let message = format!("`{name}` must be a variable's name alone");
    Err(Error::new(ErrorKind::Invalid, message, "Berth stores names, never values."))
}

async fn rewrite(
    core: &Core,
    edit: impl FnOnce(&mut SettingsFile) -> Result<()> + Send + 'static,
) -> Result<()> {
    let _turn = core.queues.turn("settings").await;
    let path = core.home.settings().to_owned();
    blocking(move || {
        let mut file = SettingsFile::read(&path)?;
        edit(&mut file)?;
        file.write()
    })
    .await?;
    apply(core).await;
    Ok(())
}

/// Brings all that depends on the settings up to date with the file.
async fn apply(core: &Core) {
    let (settings, _) = last_readable(core).await;
    let remembered = core.store.call(move |db| window_state::set(db, REMEMBERED, &settings));
    logging::failure("remembering the settings", remembered.await);
    logging::failure("pricing calls that had no price", usage::price_unpriced(core).await);
    core.upkeep.look_again_soon();
    core.budgets.review_soon();
    core.attendants.wake_all();
    core.announce(Event::SettingsChanged);
}
