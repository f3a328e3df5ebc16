//! `berth provider`.

use berth_protocol::Result;
use berth_protocol::api::{
    GetSettings, KeySource, ListProviderPresets, ProviderFormat, ProviderPreset, ProviderSettings,
    ProviderTest, RemoveProvider, SaveProvider, Settings, TestProvider,
};
use serde_json::json;

use super::Berth;
use super::prompts::given_or_input;
use super::settings::readable;
use crate::arguments::{AddProvider, Format, ProviderCommand};
use crate::print;

pub async fn run(berth: &Berth, command: ProviderCommand) -> Result<()> {
    let Berth { client, printer } = berth;
    let Settings { mut providers, .. } = readable(client.call(GetSettings {}).await?)?;
    match command {
        ProviderCommand::Ls => {
            let presets = client.call(ListProviderPresets {}).await?;
            printer.show(&json!({ "providers": providers, "presets": presets }), |_| {
                let rows = providers.iter().map(|(name, own)| row(name, own, &presets));
                let known = Vec::from_iter(presets.iter().map(|it| it.name.as_str())).join(", ");
                let table =
                    print::table(["NAME", "FORMAT", "ADDRESS", "MODELS"], rows, "No providers.");
                [table, vec![format!("Known by name: {known}.")]].concat()
            })
        }
        ProviderCommand::Add(asked) => {
            let key = asked.key_stdin.then(|| given_or_input("-".to_owned())).transpose()?;
            let (name, old) =
                (asked.name.clone(), providers.remove(&asked.name).unwrap_or_default());
            let settings = changed(old, asked);
            client
                .call(SaveProvider { name: name.clone(), settings: settings.clone(), key })
                .await?;
            printer.show(&settings, |it| match it.models.is_empty() {
                true => vec![format!(
                    "Saved. `berth provider test {name}` lists its models; add one with --model."
                )],
                false => vec![format!("Saved. `berth provider test {name}` tries it.")],
            })
        }
        ProviderCommand::Test { name } => {
            let settings = providers.remove(&name).unwrap_or_default();
            let found =
                client.call(TestProvider { name, settings: settings.clone(), key: None }).await?;
            printer.show(&found, |found| describe(found, &settings))
        }
        ProviderCommand::Rm { name } => {
            client.call(RemoveProvider { name }).await?;
            printer.show(&json!({}), |_| Vec::new())
        }
    }
}

fn changed(mut settings: ProviderSettings, asked: AddProvider) -> ProviderSettings {
    for model in asked.model {
        settings.context_windows.extend(asked.context_window.map(|window| (model.clone(), window)));
        settings.models.extend(Some(model).filter(|it| !settings.models.contains(it)));
    }
    let format = asked.format.map(|format| match format {
        Format::Anthropic => ProviderFormat::Anthropic,
        Format::Responses => ProviderFormat::Responses,
        Format::Chat => ProviderFormat::Chat,
        Format::Gemini => ProviderFormat::Gemini,
    });
    ProviderSettings {
        format: format.or(settings.format),
        url: asked.url.or(settings.url),
        key_variable: asked.key_variable.or(settings.key_variable),
        ..settings
    }
}

fn row(name: &str, own: &ProviderSettings, presets: &[ProviderPreset]) -> [String; 4] {
    let preset = presets.iter().find(|preset| preset.name == name);
    let format = own.format.or(preset.map(|it| it.format)).map(|it| print::word(&it));
    let url = own.url.clone().or(preset.map(|it| it.url.clone()));
    [name.to_owned(), format.unwrap_or_default(), url.unwrap_or_default(), own.models.join(", ")]
}

fn describe(
    ProviderTest { key_source, offered, windows }: &ProviderTest,
    own: &ProviderSettings,
) -> Vec<String> {
    let key = match key_source {
        Some(KeySource::Environment) => "the key from the environment",
        Some(_) => "the key from the keychain",
        None => "no key",
    };
    let window = |(model, said): (&String, &Option<u64>)| {
        let unlisted =
            if offered.contains(model) { "" } else { " It is not in the server's list." };
        match own.context_windows.get(model).map(|it| it.get().into()).or(*said) {
            Some(tokens) => format!("{model} has a window of {tokens} tokens.{unlisted}"),
            None => {
                format!("{model} needs --context-window, since the server does not say.{unlisted}")
            }
        }
    };
    let heading = format!("It answered, with {key}, and offers:");
    let models = offered.iter().map(|model| format!("  {model}"));
    [heading].into_iter().chain(models).chain(windows.iter().map(window)).collect()
}
