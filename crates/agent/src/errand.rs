//! What the settings page needs done with a provider. Each runs in a process of its own, with the
//! environment that the agent would have.

use std::time::Duration;

use berth_protocol::api::{KeySource, ProviderSettings, ProviderTest, TestProvider};
use berth_protocol::{Error, ErrorKind, Home, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::keys::{self, Place, Secrets};
use crate::provider::{Endpoint, Failure, Link, Patience};

/// Someone is watching, and no model has to think.
const PATIENCE: Duration = Duration::from_secs(15);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Errand {
    Test(TestProvider),
    SaveKey { name: String, settings: ProviderSettings, key: String },
    ForgetKey { name: String, settings: ProviderSettings },
}

impl Errand {
    pub async fn run(self, home: &Home) -> Result<Value> {
        match self {
            Self::Test(request) => {
                serde_json::to_value(test(home, request).await?).map_err(Error::protocol)
            }
            Self::SaveKey { name, settings, key } => {
                Place::of(home, &Endpoint::new(&name, &settings)?).save(&key).await.map(Value::from)
            }
            Self::ForgetKey { name, settings } => {
                Place::of(home, &Endpoint::new(&name, &settings)?).forget().await.map(Value::from)
            }
        }
    }
}

async fn test(home: &Home, request: TestProvider) -> Result<ProviderTest> {
    let endpoint = Endpoint::new(&request.name, &request.settings)?;
    let found = match &request.key {
        Some(key) => Ok(Some((keys::checked(key)?.to_owned(), KeySource::Given))),
        None => Place::of(home, &endpoint).find().await,
    };
    let (key, key_source) = found.clone().unwrap_or_default().unzip();
    let secrets = Secrets::default();
    key.iter().for_each(|key| secrets.add(key));
    let explain = |failure: Failure| match (&failure, &found) {
        (Failure::Unauthorised(_), Err(of_keychain)) => of_keychain.clone(),
        (Failure::Unauthorised(_), Ok(None)) => {
            Error::new(ErrorKind::Forbidden, "the provider needs a key", "Give it one.")
        }
        _ => Error::new(ErrorKind::Other, secrets.hide(&failure.to_string()), failure.remedy()),
    };
    let patience = Patience { connect: PATIENCE, first_byte: PATIENCE * 2, idle: PATIENCE };
    let link = Link::new(endpoint, key, patience).map_err(explain)?;
    let offered = link.models().await.map_err(explain)?;
    let mut windows = std::collections::BTreeMap::new();
    for model in request.settings.models {
        let window = link.abilities(&model).await.map_err(explain)?.window;
        windows.insert(model, window);
    }
    Ok(ProviderTest { key_source, offered, windows })
}
