//! Tokens, what they cost, and budgets. A day is `YYYY-MM-DD`, in the core's time zone.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The four buckets are disjoint, and reasoning is part of `output`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Usage {
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    pub output: u64,
    pub calls: u64,
    /// Of the calls that have a price, at list prices. Null if there are calls and none has one.
    pub cost_usd: Option<f64>,
    /// Above 0, the cost is a lower bound.
    pub unpriced_calls: u64,
}

/// No real call comes near it, and sums of billions of such counts still fit.
const MAX_TOKENS: u64 = 1 << 30;

/// The first four are disjoint. Reasoning is part of `output`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct TokenCounts {
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    pub output: u64,
    /// The part of `cache_write` that lasts an hour.
    pub cache_write_1h: u64,
}

impl TokenCounts {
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
        self.combine(other, u64::max)
    }

    pub fn plus(self, other: Self) -> Self {
        self.combine(other, u64::saturating_add)
    }

    fn combine(self, other: Self, how: fn(u64, u64) -> u64) -> Self {
        Self {
            input: how(self.input, other.input),
            cache_read: how(self.cache_read, other.cache_read),
            cache_write: how(self.cache_write, other.cache_write),
            output: how(self.output, other.output),
            cache_write_1h: how(self.cache_write_1h, other.cache_write_1h),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct UsageFilter {
    pub period: Option<Period>,
    /// The first and the last day, in place of the period's.
    pub since: Option<String>,
    pub until: Option<String>,
    pub project: Option<String>,
    pub task: Option<String>,
    pub session: Option<String>,
    pub agent: Option<String>,
}

/// Each ends today.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Period {
    Today,
    /// From Monday.
    Week,
    /// From the 1st.
    Month,
    /// The last 365 days.
    Year,
}

/// With no period and no days, covers all time.
#[derive(Debug, Default, Serialize, Deserialize, TS)]
pub struct GetUsage {
    #[serde(default)]
    pub filter: UsageFilter,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct UsageReport {
    /// Null for all time.
    pub since: Option<String>,
    pub until: String,
    pub totals: Usage,
    #[ts(type = "Record<string, Usage>")]
    pub by_model: BTreeMap<String, Usage>,
    #[ts(type = "Record<string, Usage>")]
    pub by_agent: BTreeMap<String, Usage>,
    /// Only the days that have any.
    #[ts(type = "Record<string, Usage>")]
    pub by_day: BTreeMap<String, Usage>,
    /// The dearest first.
    pub by_project: Vec<NamedUsage>,
    /// The 200 dearest, first to last.
    pub by_task: Vec<NamedUsage>,
    /// What agents report beyond the calls in their transcripts. It is no part of the totals.
    pub unattributed: Unattributed,
    pub prices: PriceSource,
    /// Set by a client: the other machines whose usage the figures include.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<MachineUsage>>", optional)]
    pub machines: Vec<MachineUsage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct MachineUsage {
    pub machine: String,
    pub usage: Usage,
    /// Otherwise it has not answered, and its part is as last seen, or else nothing.
    pub is_current: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct NamedUsage {
    /// Both are null for usage outside any project, or any task.
    pub id: Option<String>,
    pub name: Option<String>,
    pub usage: Usage,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct Unattributed {
    pub tokens: u64,
    pub cost_usd: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct PriceSource {
    pub name: String,
    pub date: String,
}

/// CSV, with a row for each day, session, provider and model. With `file` it is written there, and
/// the answer is empty.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ExportUsage {
    #[serde(default)]
    pub filter: UsageFilter,
    #[ts(optional)]
    pub file: Option<PathBuf>,
    /// By machine, what its core has answered to this. Those rows follow, under one more column.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[ts(skip)]
    pub others: BTreeMap<String, String>,
}

/// Reads an agent's past transcripts. Nothing is counted twice.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ImportUsage {
    pub agent: String,
    /// A folder or one file. By default, where the agent keeps them.
    pub path: Option<PathBuf>,
}

#[derive(Debug, Default, Serialize, Deserialize, TS)]
pub struct Imported {
    pub path: PathBuf,
    pub files: u64,
    /// Calls that had not been counted before.
    pub new_calls: u64,
    /// At most 100.
    pub skipped: Vec<Skipped>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Skipped {
    /// The first in which it was met.
    pub file: PathBuf,
    /// Such as "a line that is not JSON".
    pub what: String,
    pub count: u64,
}

/// The day's budget, and that of each project and open task, whether or not it has a limit.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListBudgets {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Budget {
    pub scope: BudgetScope,
    /// The project or the task; null for the day.
    pub id: Option<String>,
    pub name: String,
    /// Today; by a project this month; by a task in all.
    pub spent_usd: f64,
    /// These count for nothing against the limit.
    pub unpriced_calls: u64,
    pub limit_usd: Option<f64>,
    /// The limit is this one's own, and not the default from the settings.
    pub is_own_limit: bool,
    pub state: BudgetState,
    /// Set by a client, if this is on another machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub machine: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum BudgetScope {
    Day,
    Project,
    Task,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum BudgetState {
    Within,
    Warning,
    /// Its agents are interrupted, and take no prompt.
    Spent,
}

/// The day's limit is kept in the settings, as `budgets.day_usd`.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SetBudget {
    pub scope: BudgetScope,
    /// The project or the task.
    #[ts(optional)]
    pub id: Option<String>,
    /// Null takes the limit away, so that the default from the settings applies.
    pub limit_usd: Option<f64>,
}
