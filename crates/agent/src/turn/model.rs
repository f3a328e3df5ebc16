//! The model for one turn, by the settings and the keychain as they are now.

use berth_protocol::api::Settings;
use berth_protocol::{Error, ErrorKind};

use super::Halt;
use super::asking::Retries;
use crate::keys::Place;
use crate::provider::{Abilities, Endpoint, Failure, Link, Model, key_variables};
use crate::session::{Choices, Session};

pub async fn prepare(session: &Session) -> Result<(Settings, Model), Halt> {
    let settings = session.setup.settings()?;
    let Choices { model, effort, .. } = session.choices.borrow().clone();
    let full_name = model.or_else(|| settings.default_model()).ok_or_else(|| {
        let remedy = "Add one under Providers in the settings, or with `berth provider add`.";
        Halt::NotSetUp(Error::new(ErrorKind::Settings, "Berth's agent has no provider yet", remedy))
    })?;
    session.choose_model(&full_name, &settings);
    let (endpoint, name) = Endpoint::of_model(&full_name, &settings)?;
    let own = own_window(&endpoint, name, &settings);
    let key = key_for(session, &endpoint, &settings).await?;
    let link = Link::new(endpoint, key, (&settings.builtin).into())?;
    let abilities = abilities_of(session, &link, name, &settings).await?;
    // A local server may cut a longer prompt without a word.
    let loaded = abilities.window.filter(|_| link.endpoint.is_local());
    let window = own.into_iter().chain(loaded).min().or(abilities.window).ok_or_else(|| {
        let provider = &link.endpoint.name;
        let message = format!(
            "{provider} does not know {name}, or does not say how large its context window is"
        );
        let remedy = format!(
            "Check its name. Give its window under Providers in the settings, or with \
             `berth provider add {provider} --model {name} --context-window TOKENS`."
        );
        Error::new(ErrorKind::Settings, message, remedy)
    })?;
    Ok((settings, Model { link, name: name.to_owned(), effort, window, abilities }))
}

/// A provider with no variable for a key may need none.
async fn key_for(
    session: &Session,
    endpoint: &Endpoint,
    settings: &Settings,
) -> Result<Option<String>, Halt> {
    let found = Place::of(&session.setup.home, endpoint).find().await;
    let key = found.clone().unwrap_or_default().map(|(key, _)| key);
    let others = key_variables(settings).into_iter().filter_map(|name| std::env::var(name).ok());
    others.chain(key.clone()).for_each(|key| session.view.secrets().add(&key));
    let Some(variable) = endpoint.key_variable.as_ref().filter(|_| key.is_none()) else {
        return Ok(key);
    };
    let keychain = found.err().map_or("the keychain has none".to_owned(), |error| error.message);
    let message =
        format!("there is no key for {}: {variable} is not set, and {keychain}", endpoint.name);
    let remedy = "Give it one under Providers in the settings, or set that variable and start a new session.";
    Err(Halt::NotSetUp(Error::new(ErrorKind::Settings, message, remedy)))
}

/// A local server is asked at every turn, since it may have been started again with another window.
async fn abilities_of(
    session: &Session,
    link: &Link,
    name: &str,
    settings: &Settings,
) -> Result<Abilities, Halt> {
    let subject = format!("{} {name}", link.endpoint.url);
    let known = session.abilities.borrow().clone().filter(|(of, _)| *of == subject);
    if let Some((_, known)) =
        known.filter(|(_, it)| it.window.is_some() && !link.endpoint.is_local())
    {
        return Ok(known);
    }
    let mut retries = Retries::new(settings);
    let abilities = loop {
        match link.abilities(name).await {
            Ok(abilities) => break abilities,
            // A key may be good for answers and not for lists. The request itself will tell.
            Err(Failure::Unauthorised(_))
                if own_window(&link.endpoint, name, settings).is_some() =>
            {
                break Abilities::default();
            }
            Err(failure) => retries.pause_after(failure, &session.view).await?,
        }
    };
    session.abilities.replace(Some((subject, abilities)));
    Ok(abilities)
}

fn own_window(endpoint: &Endpoint, name: &str, settings: &Settings) -> Option<u64> {
    Some(settings.providers.get(&endpoint.name)?.context_windows.get(name)?.get().into())
}
