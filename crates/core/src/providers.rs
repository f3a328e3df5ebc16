//! Adding and testing the providers of Berth's own agent. Whatever needs the network or the keychain
//! is an errand of that agent's, so the core holds no key and loads none of their libraries.

use std::path::Path;
use std::time::Duration;

use berth_agent::{Endpoint, Errand};
use berth_process::Run;
use berth_protocol::api::{
    CurrentSettings, ProviderSettings, ProviderTest, SaveProvider, TestProvider,
};
use berth_protocol::{Error, ErrorKind, Result};
use serde::de::DeserializeOwned;

use crate::agents::{BUILT_IN, Context, Profile};
use crate::{Caller, Core, builds, paths, settings};

/// Longer than the errand's own limits, which name themselves.
const ERRAND_LIMIT: Duration = Duration::from_secs(300);

pub async fn test(core: &Core, caller: &Caller, request: TestProvider) -> Result<ProviderTest> {
    let mut context = Context::new(core, caller).await?;
    context.settings.providers.insert(request.name.clone(), request.settings.clone());
    run(&context, caller, Errand::Test(request)).await
}

pub async fn save(core: &Core, caller: &Caller, request: SaveProvider) -> Result<CurrentSettings> {
    let (SaveProvider { name, settings, key }, context) =
        (request, Context::new(core, caller).await?);
    let origin = Endpoint::new(&name, &settings)?.origin();
    if let Some(key) = key {
        let errand = Errand::SaveKey { name: name.clone(), settings: settings.clone(), key };
        run::<()>(&context, caller, errand).await?;
        // Without a new key the old one stays, for an address that was only mistyped.
        let has_moved = |old: &&ProviderSettings| {
            Endpoint::new(&name, old).is_ok_and(|it| it.origin() != origin)
        };
        if let Some(old) = context.settings.providers.get(&name).filter(has_moved) {
            forget_key(&context, caller, &name, old).await?;
        }
    }
    settings::set_provider(core, name, Some(settings)).await
}

pub async fn remove(core: &Core, caller: &Caller, name: String) -> Result<CurrentSettings> {
    let context = Context::new(core, caller).await?;
    let old = context.settings.providers.get(&name).ok_or_else(|| {
        let message = format!("there is no provider `{name}`");
        Error::new(ErrorKind::NotFound, message, "`berth provider ls` lists them.")
    })?;
    forget_key(&context, caller, &name, old).await?;
    settings::set_provider(core, name, None).await
}

async fn forget_key(
    context: &Context,
    caller: &Caller,
    name: &str,
    old: &ProviderSettings,
) -> Result<()> {
    run(context, caller, Errand::ForgetKey { name: name.to_owned(), settings: old.clone() }).await
}

async fn run<T: DeserializeOwned>(context: &Context, caller: &Caller, errand: Errand) -> Result<T> {
    let env = context.for_session(Some(Profile::find(&context.profiles(), BUILT_IN)?)).passed;
    let run = Run {
        program: &paths::text(&builds::own_program("berth"))?,
        args: vec!["agent".into(), "--errand".into()],
        cwd: Path::new("/"),
        env: &env,
        input: &serde_json::to_vec(&errand).map_err(Error::protocol)?,
        timeout: ERRAND_LIMIT,
        cancel: &caller.gone,
    };
    let finished = run.finish().await?;
    serde_json::from_slice(&finished.stdout).map_err(|_| {
        let message = format!("`berth agent` {} with no answer", finished.outcome);
        Error::new(ErrorKind::Launch, message, "Try again.")
    })?
}
