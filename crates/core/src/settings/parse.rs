//! From the file's text to settings that make sense, or to the place of the first mistake.

use std::ops::RangeInclusive;

use berth_protocol::api::{
    AgentSettings, McpServerSettings, PriceSettings, ProviderSettings, Settings, check_machine_name,
};
use serde_json::Value;
use toml_edit::Document;

use crate::agents::Profile;
use crate::budgets::MAX_USD;

/// In dollars for a million tokens. The dearest models cost a hundredth of it.
const MAX_PRICE: f64 = 100_000.0;
const MIN_PRICE: f64 = 0.001;
const FONT_SIZES: RangeInclusive<f64> = 6.0..=72.0;
const MEND: &str = "Mend that line. Running sessions are not affected.";
const PLAIN_WORDS: [(&str, &str); 10] = [
    ("invalid type: ", "found "),
    ("invalid value: ", "found "),
    ("unknown variant", "found"),
    ("expected f64", "expected a number"),
    ("expected a nonzero u32", "expected a whole number above 0"),
    ("expected u32", "expected a whole number, 0 or more"),
    (
        "missing field `input`",
        "a price needs `input` and `output`, and a model with a dot in its name needs quotes",
    ),
    ("expected a boolean", "expected true or false"),
    ("expected a sequence", "expected a list, such as [\"a\", \"b\"]"),
    ("expected struct ", "expected a table of "),
];

pub struct Mistake {
    pub offset: usize,
    pub cause: String,
    pub remedy: String,
}

impl Mistake {
    pub fn at(text: &str, key: &[impl AsRef<str>], cause: String, remedy: &str) -> Self {
        Self { offset: offset_of(text, key).unwrap_or(0), cause, remedy: remedy.to_owned() }
    }

    /// Whether the remedy says anything about the value, and not only about the file.
    pub fn has_own_remedy(&self) -> bool {
        self.remedy != MEND
    }
}

impl From<toml::de::Error> for Mistake {
    fn from(error: toml::de::Error) -> Self {
        let offset = error.span().map_or(0, |span| span.start);
        let plain = |cause: String, &(jargon, words): &(&str, &str)| cause.replace(jargon, words);
        let cause = PLAIN_WORDS.iter().fold(error.message().to_owned(), plain);
        Self { offset, cause, remedy: MEND.to_owned() }
    }
}

/// An unknown key is refused, so that a misspelt one is never silently without effect.
pub fn parse(text: &str) -> Result<Settings, Mistake> {
    let mut unknown = Vec::new();
    let note = |path: serde_ignored::Path| unknown.push(key_of(&path));
    let settings = serde_ignored::deserialize(toml::Deserializer::parse(text)?, note)?;
    match unknown.first() {
        Some(key) => Err(unknown_key(text, key)),
        None => check(text, &settings).map(|()| settings),
    }
}

fn check(text: &str, settings: &Settings) -> Result<(), Mistake> {
    for (name, agent) in &settings.agents {
        for (key, command) in [("command", &agent.command), ("acp_command", &agent.acp_command)] {
            if command.as_ref().is_some_and(Vec::is_empty) {
                let cause = "the command names no program".to_owned();
                return Err(Mistake::at(text, &["agents", name, key], cause, MEND));
            }
        }
        if let Some(like) = agent.like.as_ref().filter(|like| !Profile::is_built_in(like)) {
            let (cause, remedy) =
                (format!("`{like}` is no built-in agent"), "`berth agents` lists them.");
            return Err(Mistake::at(text, &["agents", name, "like"], cause, remedy));
        }
    }
    for name in settings.machines.keys() {
        check_machine_name(name).map_err(|error| {
            Mistake::at(text, &["machines", name], error.message, &error.remedy)
        })?;
    }
    check_money(text, settings)?;
    super::builtin::check(text, settings)?;
    if let Some(name) = &settings.default_agent
        && let Err(error) = Profile::find(&Profile::all(settings, String::new()), name)
    {
        return Err(Mistake::at(text, &["default_agent"], error.message, &error.remedy));
    }
    if !FONT_SIZES.contains(&settings.terminal.font_size) {
        let cause = format!("a font cannot be {} pixels", settings.terminal.font_size);
        let remedy = format!("Use a size from {} to {}.", FONT_SIZES.start(), FONT_SIZES.end());
        return Err(Mistake::at(text, &["terminal", "font_size"], cause, &remedy));
    }
    Ok(())
}

fn check_money(
    text: &str,
    Settings { budgets, prices, delegation, .. }: &Settings,
) -> Result<(), Mistake> {
    let check = |key: &[&str], amount: Option<f64>, most: f64| match amount {
        Some(amount) if !(0.0..=most).contains(&amount) => {
            let cause = format!("`{}` cannot be {amount}", key.join("."));
            Err(Mistake::at(text, key, cause, &format!("Use a number from 0 to {most}.")))
        }
        _ => Ok(()),
    };
    let limits = [
        ("day_usd", budgets.day_usd),
        ("project_usd", budgets.project_usd),
        ("task_usd", budgets.task_usd),
    ];
    limits.into_iter().try_for_each(|(name, limit)| check(&["budgets", name], limit, MAX_USD))?;
    check(&["delegation", "child_usd"], Some(delegation.child_usd), MAX_USD)?;
    if !(1..=100).contains(&budgets.warn_percent) {
        let cause = format!("a warning cannot come at {}%", budgets.warn_percent);
        return Err(Mistake::at(text, &["budgets", "warn_percent"], cause, "Use 1 to 100."));
    }
    for (model, &PriceSettings { input, output, cache_read, cache_write, cache_write_1h }) in prices
    {
        if input > 0.0 && input < MIN_PRICE {
            let cause = format!("{input} looks like the price of one token");
            return Err(Mistake::at(
                text,
                &["prices", model, "input"],
                cause,
                "Give dollars for a million tokens.",
            ));
        }
        let names = ["input", "output", "cache_read", "cache_write", "cache_write_1h"];
        let mut fields = names.into_iter().zip([
            Some(input),
            Some(output),
            cache_read,
            cache_write,
            cache_write_1h,
        ]);
        fields.try_for_each(|(name, price)| check(&["prices", model, name], price, MAX_PRICE))?;
    }
    Ok(())
}

fn unknown_key(text: &str, key: &[String]) -> Mistake {
    let known = match key {
        [agents, _, _] if agents == "agents" => serde_json::to_value(AgentSettings::default()),
        [prices, _, _] if prices == "prices" => serde_json::to_value(PriceSettings::default()),
        [providers, _, _] if providers == "providers" => {
            serde_json::to_value(ProviderSettings::default())
        }
        [_, mcp, _, _] if mcp == "mcp" => serde_json::to_value(McpServerSettings::default()),
        [section, _, ..] => {
            serde_json::to_value(Settings::default()).map(|mut all| all[section].take())
        }
        _ => serde_json::to_value(Settings::default()),
    };
    let known = known.as_ref().ok().and_then(Value::as_object).into_iter().flat_map(|m| m.keys());
    let remedy = match known.cloned().collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => "`berth config` lists the settings.".to_owned(),
        known => format!("The names there are {known}."),
    };
    Mistake::at(text, key, format!("there is no setting `{}`", key.join(".")), &remedy)
}

fn key_of(path: &serde_ignored::Path) -> Vec<String> {
    match path {
        serde_ignored::Path::Map { parent, key } => [key_of(parent), vec![key.clone()]].concat(),
        _ => Vec::new(),
    }
}

/// In a list, the last part is an index.
fn offset_of(text: &str, key: &[impl AsRef<str>]) -> Option<usize> {
    let document = Document::parse(text).ok()?;
    let (last, tables) = key.split_last()?;
    let table = tables.iter().try_fold(document.as_item(), |item, name| item.get(name.as_ref()))?;
    let span = match table.as_array() {
        Some(list) => list.get(last.as_ref().parse().ok()?)?.span(),
        None => table.as_table_like()?.key(last.as_ref())?.span(),
    };
    Some(span?.start)
}
