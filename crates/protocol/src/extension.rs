//! What a bridge and Berth's own agent add to ACP. Either may meet a peer that knows none of it.

use serde::{Deserialize, Serialize};

use crate::api::TokenCounts;

/// In `_meta`: of a client's capabilities if it speaks this, and of a prompt's answer for a [`Report`].
/// A failed turn has that in its error's `data`.
pub const KEY: &str = "berth";
/// The agent's request before each call to a model, answered with [`Spending`].
pub const MAY_SPEND: &str = "_berth/may_spend";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Spending {
    /// Why no call may be made.
    pub refusal: Option<String>,
    /// Some budget with a limit covers the session.
    pub is_limited: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    pub tokens: TokenCounts,
    /// Of a failure.
    pub cause: Option<Cause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// It has no provider, or no key.
    NotSetUp,
    SignIn,
    RateLimit,
    Provider,
    #[serde(other)]
    Agent,
}
