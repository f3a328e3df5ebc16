//! Providers' keys, from the environment or the system's keychain.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "other.rs")]
mod keychain;

use std::borrow::Cow;
use std::cell::RefCell;
use std::time::Duration;

use berth_protocol::api::KeySource;
use berth_protocol::{Error, ErrorKind, Home, Result};

use crate::provider::Endpoint;

/// Time to type the password that unlocks it.
const KEYCHAIN_LIMIT: Duration = Duration::from_secs(120);
/// A shorter one is a placeholder such as `none`, which ordinary text has too.
const SHORTEST_SECRET: usize = 12;
pub const HIDDEN: &str = "[a key, hidden by Berth]";

/// Where the keychain has one provider's key. The host is part of it, so that changing a provider's
/// address never sends its key somewhere new.
#[derive(Clone)]
pub struct Place {
    service: String,
    account: String,
    variable: Option<String>,
}

impl Place {
    pub fn of(home: &Home, endpoint: &Endpoint) -> Self {
        let own_home = home.variable().map(|path| format!(" in {}", path.display()));
        Self {
            service: format!("Berth{}", own_home.unwrap_or_default()),
            account: format!("{} at {}", endpoint.name, endpoint.origin()),
            variable: endpoint.key_variable.clone(),
        }
    }

    /// The environment comes first. An error is the keychain's, which a server that needs no key
    /// can do without.
    pub async fn find(&self) -> Result<Option<(String, KeySource)>> {
        let set = self.variable.as_ref().and_then(|name| std::env::var(name).ok());
        if let Some(key) = set.filter(|key| !key.trim().is_empty()) {
            return Ok(Some((key.trim().to_owned(), KeySource::Environment)));
        }
        Ok(self.within_limit(keychain::read(self)).await?.map(|key| (key, KeySource::Keychain)))
    }

    pub async fn save(&self, key: &str) -> Result<()> {
        self.within_limit(keychain::write(self, checked(key)?)).await
    }

    pub async fn forget(&self) -> Result<()> {
        self.within_limit(keychain::delete(self)).await
    }

    async fn within_limit<T>(&self, work: impl Future<Output = keychain::Result<T>>) -> Result<T> {
        let cause = match tokio::time::timeout(KEYCHAIN_LIMIT, work).await {
            Ok(Ok(value)) => return Ok(value),
            Ok(Err(cause)) => keychain::describe(&cause),
            Err(_) => format!("it did not answer within {} s", KEYCHAIN_LIMIT.as_secs()),
        };
        let variable = self
            .variable
            .as_deref()
            .unwrap_or("a variable, and name that as the provider's key variable");
        let remedy = format!("Unlock or install one, or put the key in {variable}.");
        Err(Error::new(ErrorKind::Storage, format!("the keychain cannot be used: {cause}"), remedy))
    }
}

/// Without the blanks that come with a paste.
pub fn checked(key: &str) -> Result<&str> {
    let key = key.trim_matches(|it: char| it.is_whitespace() || "\u{feff}\u{200b}".contains(it));
    if (1..=4096).contains(&key.len()) && key.bytes().all(|it| it.is_ascii_graphic()) {
        return Ok(key);
    }
    let message = "that is no key: it is empty, or has a space or an unusual character in it";
    Err(Error::new(ErrorKind::Invalid, message, "Copy it again from the provider."))
}

/// The keys that this process has had. A provider's error or a command's output may repeat one.
#[derive(Default)]
pub struct Secrets(RefCell<Vec<String>>);

impl Secrets {
    pub fn add(&self, key: &str) {
        let (mut known, key) = (self.0.borrow_mut(), key.trim());
        if key.len() >= SHORTEST_SECRET && !known.iter().any(|it| it == key) {
            known.push(key.to_owned());
        }
    }

    pub fn hide<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let known = self.0.borrow();
        let present = known.iter().filter(|key| text.contains(*key));
        present.fold(text.into(), |text, key| text.replace(key, HIDDEN).into())
    }
}
