//! Reading the totals.

use std::collections::HashMap;

use berth_protocol::api::{Unattributed, Usage, UsageFilter};
use rusqlite::{Connection, ToSql};

use crate::store::{Stored, all, projects, sessions, tasks};
use crate::usage::{Money, to_usd};

const MATCHES: &str =
    "day BETWEEN ?1 AND ?2 AND (?3 IS NULL OR project = ?3) AND (?4 IS NULL OR task = ?4)
                       AND (?5 IS NULL OR usage.session = ?5) AND (?6 IS NULL OR agent = ?6)";

/// Days, both included, and exact ids.
pub struct Selection {
    days: [String; 2],
    subjects: [Option<String>; 4],
}

impl Selection {
    pub fn new(db: &Connection, days: [String; 2], filter: UsageFilter) -> Stored<Self> {
        let project = filter.project.map(|name| projects::find(db, &name)).transpose()?;
        let task = filter.task.map(|name| tasks::find(db, &name)).transpose()?;
        // Usage outlasts a session's own row.
        let find = |name: String| match db
            .prepare_cached("SELECT 1 FROM usage WHERE session = ?1")?
            .exists([&name])?
        {
            true => Ok(name),
            false => sessions::find(db, &name).map(|session| session.id),
        };
        let session = filter.session.map(find).transpose()?;
        let subjects = [project.map(|p| p.id), task.map(|t| t.id), session, filter.agent];
        Ok(Self { days, subjects })
    }

    fn params(&self) -> [&dyn ToSql; 6] {
        let ([since, until], [project, task, session, agent]) = (&self.days, &self.subjects);
        [since, until, project, task, session, agent]
    }
}

pub fn has_agent(db: &Connection, agent: &str) -> Stored<bool> {
    Ok(db.prepare_cached("SELECT 1 FROM usage WHERE agent = ?1")?.exists([agent])?)
}

pub struct Line<'a> {
    pub day: &'a str,
    pub session: &'a str,
    pub agent: &'a str,
    pub provider: &'a str,
    pub model: &'a str,
    pub project: Option<&'a str>,
    pub task: Option<&'a str>,
    pub sum: Sum,
}

#[derive(Clone, Copy, Default)]
pub struct Sum {
    /// The four buckets, calls, and unpriced calls.
    counts: [u64; 6],
    pub cost: Money,
}

impl Sum {
    pub fn add(&mut self, other: Self) {
        self.counts.iter_mut().zip(other.counts).for_each(|(sum, more)| *sum += more);
        self.cost = self.cost.saturating_add(other.cost);
    }
}

impl From<Sum> for Usage {
    fn from(Sum { counts, cost }: Sum) -> Self {
        let [input, cache_read, cache_write, output, calls, unpriced_calls] = counts;
        let cost_usd = (calls == 0 || unpriced_calls < calls).then(|| to_usd(cost));
        Self { input, cache_read, cache_write, output, calls, cost_usd, unpriced_calls }
    }
}

/// In the order of the days.
pub fn each_line(
    db: &Connection,
    selection: &Selection,
    mut visit: impl FnMut(Line),
) -> Stored<()> {
    let mut statement = db.prepare_cached(&format!(
        "SELECT day, session, agent, provider, model, project, task,
                input, cache_read, cache_write, output, calls, unpriced_calls, cost
         FROM usage WHERE {MATCHES} ORDER BY day"
    ))?;
    let mut rows = statement.query(selection.params())?;
    while let Some(row) = rows.next()? {
        let text = |index| row.get_ref_unwrap(index).as_str().ok();
        let [day, session, agent, provider, model] = [0, 1, 2, 3, 4].map(|i| text(i).unwrap_or(""));
        let count = |i: usize| row.get_ref_unwrap(7 + i).as_i64().unwrap_or(0).cast_unsigned();
        let sum = Sum { counts: std::array::from_fn(count), cost: row.get(13)? };
        visit(Line { day, session, agent, provider, model, project: text(5), task: text(6), sum });
    }
    Ok(())
}

/// Of projects and tasks, by id.
pub fn names(db: &Connection) -> Stored<HashMap<String, String>> {
    let sql = "SELECT id, name FROM projects UNION ALL SELECT id, name FROM tasks";
    Ok(all(db, sql, [], |row| Ok((row.get(0)?, row.get(1)?)))?.into_iter().collect())
}

/// An agent's total is at list prices. Where ours is not, the difference would be one of prices, so
/// the extra tokens are priced at the agent's own average.
pub fn unattributed(
    db: &Connection,
    selection: &Selection,
    has_own_prices: bool,
) -> Stored<Unattributed> {
    let sql = format!(
        "SELECT total(reported_tokens - counted_tokens),
                total(iif(unpriced_calls = 0 AND NOT {has_own_prices}, max(0, reported_cost - counted_cost),
                    reported_cost * (1 - 1.0 * counted_tokens / reported_tokens)))
         FROM conversations CROSS JOIN usage ON usage.id = conversations.usage
         WHERE reported_tokens > counted_tokens AND NOT is_fork AND {MATCHES}"
    );
    let (tokens, cost): (f64, f64) = db
        .prepare_cached(&sql)?
        .query_one(selection.params(), |row| Ok((row.get(0)?, row.get(1)?)))?;
    Ok(Unattributed { tokens: tokens as u64, cost_usd: to_usd(cost as Money) })
}
