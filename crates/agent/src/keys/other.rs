//! The keychain of macOS, and the Credential Manager of Windows.

use berth_process::blocking;
pub use keyring::Result;
use keyring::{Entry, Error};

use super::Place;

pub fn describe(error: &Error) -> String {
    error.to_string()
}

/// `None` if it has no such entry.
async fn with_entry<T: Send + 'static>(
    place: &Place,
    work: impl FnOnce(Entry) -> Result<T> + Send + 'static,
) -> Result<Option<T>> {
    let Place { service, account, .. } = place.clone();
    match blocking(move || Entry::new(&service, &account).and_then(work)).await {
        Err(Error::NoEntry) => Ok(None),
        done => done.map(Some),
    }
}

pub async fn read(place: &Place) -> Result<Option<String>> {
    with_entry(place, |entry| entry.get_password()).await
}

pub async fn write(place: &Place, key: &str) -> Result<()> {
    let key = key.to_owned();
    with_entry(place, move |entry| entry.set_password(&key)).await?.ok_or(Error::NoEntry)
}

pub async fn delete(place: &Place) -> Result<()> {
    with_entry(place, |entry| entry.delete_credential()).await.map(drop)
}
