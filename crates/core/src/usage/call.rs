//! One call to a model, as any agent's transcript is reduced to.

/// No real call comes near it, and sums of billions of such counts still fit.
const MAX_TOKENS: u64 = 1 << 30;

/// The first four are disjoint. Reasoning is part of `output`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tokens {
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    pub output: u64,
    /// The part of `cache_write` that lasts an hour.
    pub cache_write_1h: u64,
}

impl Tokens {
    pub fn prompt(self) -> u64 {
        self.input + self.cache_read + self.cache_write
    }

    pub fn total(self) -> u64 {
        self.prompt() + self.output
    }

    pub fn is_plausible(self) -> bool {
        let Self { input, cache_read, cache_write, output, cache_write_1h } = self;
        [input, cache_read, cache_write, output, cache_write_1h].iter().all(|&n| n <= MAX_TOKENS)
    }

    /// A call is recorded again as it streams, and as a copy that may be zeroed.
    pub fn max(self, other: Self) -> Self {
        Self {
            input: self.input.max(other.input),
            cache_read: self.cache_read.max(other.cache_read),
            cache_write: self.cache_write.max(other.cache_write),
            output: self.output.max(other.output),
            cache_write_1h: self.cache_write_1h.max(other.cache_write_1h),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Call {
    /// Unique among all of one format's transcripts.
    pub id: String,
    /// Milliseconds since 1970.
    pub at: u64,
    /// A subagent's calls belong to the conversation that started it.
    pub conversation: String,
    pub folder: Option<String>,
    pub provider: String,
    pub model: String,
    pub tokens: Tokens,
}

/// An agent's own running total for a conversation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reported {
    pub conversation: String,
    pub tokens: u64,
    pub cost: Money,
}

/// Billionths of a US dollar.
pub type Money = i64;

pub fn to_usd(money: Money) -> f64 {
    money as f64 / 1e9
}

pub fn from_usd(usd: f64) -> Money {
    (usd * 1e9).round() as Money
}
