//! The Secret Service, which GNOME Keyring, KWallet and KeePassXC provide.

use std::collections::HashMap;

use secret_service::{EncryptionType, Item, SecretService};

use super::Place;

pub type Result<T> = std::result::Result<T, secret_service::Error>;

pub fn describe(error: &secret_service::Error) -> String {
    let said = error.to_string();
    match matches!(error, secret_service::Error::Unavailable) || said.contains("ServiceUnknown") {
        true => "no Secret Service, such as GNOME Keyring or KWallet, is running".to_owned(),
        false => said,
    }
}

fn attributes(place: &Place) -> HashMap<&str, &str> {
    HashMap::from([("service", place.service.as_str()), ("username", place.account.as_str())])
}

/// Asks the user to unlock the keychain only if it has this key.
async fn items<'a>(service: &'a SecretService<'_>, place: &Place) -> Result<Vec<Item<'a>>> {
    let found = service.search_items(attributes(place)).await?;
    for item in &found.locked {
        item.unlock().await?;
    }
    Ok(found.unlocked.into_iter().chain(found.locked).collect())
}

pub async fn read(place: &Place) -> Result<Option<String>> {
    let service = SecretService::connect(EncryptionType::Dh).await?;
    let Some(item) = items(&service, place).await?.pop() else { return Ok(None) };
    Ok(Some(String::from_utf8_lossy(&item.get_secret().await?).into_owned()))
}

pub async fn write(place: &Place, key: &str) -> Result<()> {
    let service = SecretService::connect(EncryptionType::Dh).await?;
    let collection = service.get_default_collection().await?;
    collection.unlock().await?;
    let label = format!("{}: {}", place.service, place.account);
    collection.create_item(&label, attributes(place), key.as_bytes(), true, "text/plain").await?;
    Ok(())
}

/// With no keychain there is nothing to delete.
pub async fn delete(place: &Place) -> Result<()> {
    let Ok(service) = SecretService::connect(EncryptionType::Dh).await else { return Ok(()) };
    for item in items(&service, place).await? {
        item.delete().await?;
    }
    Ok(())
}
