//! What a call costs. All arithmetic is in integers.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use berth_protocol::api::{PriceSettings, PriceSource};
use regex::Regex;
use serde::Deserialize;

use super::call::{Money, Tokens};

const TABLE: &str = include_str!("prices.csv");

/// In millionths of a dollar for a million tokens.
#[derive(Clone, Debug, Default, Deserialize)]
struct Tier {
    model: String,
    /// The first day on which it holds, or empty.
    since: String,
    /// It prices the whole of a call whose prompt is longer than this.
    above_tokens: u64,
    input: u64,
    output: Option<u64>,
    cache_read: Option<u64>,
    cache_write: Option<u64>,
    cache_write_1h: Option<u64>,
}

static BUILT_IN: LazyLock<HashMap<String, Vec<Tier>>> = LazyLock::new(|| {
    let mut table = csv::ReaderBuilder::new().comment(Some(b'#')).from_reader(TABLE.as_bytes());
    let mut models = HashMap::<_, Vec<_>>::new();
    for tier in table.deserialize::<Tier>() {
        let tier = tier.expect("a test reads it too");
        models.entry(tier.model.clone()).or_default().push(tier);
    }
    models
});

/// What clouds and gateways put around a model's own name, and then its date.
static WRAPPINGS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [r"^.*/|^(\w+\.)?(anthropic|openai)\.|-v\d+(:\d+)?$|\[1m\]$", r"[-@](\d{8}|\d{4}-\d\d-\d\d)$"]
        .map(|pattern| Regex::new(pattern).expect("a test uses it too"))
});

pub fn source() -> PriceSource {
    let mut comments = TABLE.lines().map(|line| line.trim_start_matches("# ").to_owned());
    let [name, date] = [(); 2].map(|()| comments.next().unwrap_or_default());
    PriceSource { name, date }
}

/// The built-in table under the user's own prices.
pub struct Prices {
    own: BTreeMap<String, PriceSettings>,
    /// By each name that has been asked for.
    found: HashMap<String, Vec<Tier>>,
}

impl Prices {
    pub fn new(own: BTreeMap<String, PriceSettings>) -> Self {
        Self { own, found: HashMap::new() }
    }

    /// `None` for a model without a price.
    pub fn cost(&mut self, model: &str, day: &str, tokens: Tokens) -> Option<Money> {
        if !self.found.contains_key(model) {
            self.found.insert(model.to_owned(), self.find(model).unwrap_or_default());
        }
        let is_reached =
            |tier: &Tier| tier.above_tokens == 0 || tokens.prompt() > tier.above_tokens;
        let tiers =
            self.found.get(model)?.iter().filter(|tier| *tier.since <= *day && is_reached(tier));
        let tier = tiers.max_by_key(|tier| (&tier.since, tier.above_tokens))?;
        tier.cost(tokens)
    }

    /// Never by a part of the name: a newer model would get an older one's price.
    fn find(&self, model: &str) -> Option<Vec<Tier>> {
        let bare = bare_name(model);
        let undated = WRAPPINGS[1].replace(&bare, "").into_owned();
        let names = [model, &bare, &undated];
        let is_like = |name: &str| {
            self.own.iter().find(|(own, _)| bare_name(own) == name).map(|(_, price)| price)
        };
        let own = names.iter().find_map(|name| self.own.get(*name).or_else(|| is_like(name)));
        let own = own.map(|own| vec![own.into()]);
        own.or_else(|| names.iter().find_map(|name| BUILT_IN.get(*name)).cloned())
    }
}

fn bare_name(model: &str) -> String {
    WRAPPINGS[0].replace_all(&model.to_lowercase(), "").into_owned()
}

impl Tier {
    fn cost(&self, tokens: Tokens) -> Option<Money> {
        let write = self.cache_write.unwrap_or(self.input);
        let long_writes = tokens.cache_write_1h.min(tokens.cache_write);
        let parts = [
            (tokens.input, self.input),
            (tokens.cache_read, self.cache_read.unwrap_or(self.input)),
            (tokens.cache_write - long_writes, write),
            (long_writes, self.cache_write_1h.unwrap_or(write)),
            (tokens.output, self.output?),
        ];
        let trillionths: u128 = parts.iter().map(|&(n, price)| n as u128 * price as u128).sum();
        Money::try_from((trillionths + 500) / 1000).ok()
    }
}

impl From<&PriceSettings> for Tier {
    fn from(own: &PriceSettings) -> Self {
        let millionths = |usd: f64| (usd * 1e6).round() as u64;
        Self {
            input: millionths(own.input),
            output: Some(millionths(own.output)),
            cache_read: own.cache_read.map(millionths),
            cache_write: own.cache_write.map(millionths),
            cache_write_1h: own.cache_write_1h.map(millionths),
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cost_of_input(model: &str, input: u64) -> Option<Money> {
        Prices::new(BTreeMap::new()).cost(
            model,
            "2026-01-01",
            Tokens { input, ..Tokens::default() },
        )
    }

    #[test]
    fn a_model_is_found_under_a_clouds_name_and_never_by_a_part_of_its_own() {
        for name in [
            "anthropic/claude-sonnet-4-5",
            "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
            "claude-sonnet-4-5@20990101",
            "claude-sonnet-4-5[1m]",
        ] {
            assert_eq!(cost_of_input(name, 1000), Some(3_000_000), "{name}");
        }
        assert_eq!(cost_of_input("claude-sonnet-4-5-next", 1000), None);
    }

    #[test]
    fn an_own_price_applies_however_its_model_is_written() {
        let own = PriceSettings { input: 1.0, ..PriceSettings::default() };
        let mut prices = Prices::new([("Anthropic/Claude-Sonnet-4-5".to_owned(), own)].into());
        let tokens = Tokens { input: 1, ..Tokens::default() };
        assert_eq!(prices.cost("claude-sonnet-4-5-20250929", "2026-01-01", tokens), Some(1000));
    }

    #[test]
    fn a_call_has_the_price_of_its_own_day() {
        let (mut prices, tokens) =
            (Prices::new(BTreeMap::new()), Tokens { input: 1, ..Tokens::default() });
        let costs = ["2025-06-09", "2025-06-10"].map(|day| prices.cost("o3", day, tokens));
        assert_eq!(costs, [Some(10_000), Some(2000)]);
    }

    #[test]
    fn a_long_prompt_is_priced_at_its_tier_throughout() {
        assert_eq!(cost_of_input("gemini-2.5-pro", 200_000), Some(200_000 * 1250));
        assert_eq!(cost_of_input("gemini-2.5-pro", 200_001), Some(200_001 * 2500));
    }
}
