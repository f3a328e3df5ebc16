//! One call to a model, as any agent's transcript is reduced to.

pub use berth_protocol::api::TokenCounts as Tokens;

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
