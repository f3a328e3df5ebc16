//! The totals, grouped for people.

use std::collections::{BTreeMap, HashMap};

use berth_protocol::Result;
use berth_protocol::api::{NamedUsage, Usage, UsageFilter, UsageReport};

use super::{calendar, prices};
use crate::Core;
use crate::agents::Profile;
use crate::store::usage::query::{self, Line, Selection, Sum};

const MAX_TASKS: usize = 200;
/// By a name, or by an id, which is empty for none.
#[derive(Default)]
struct Groups {
    sums: Vec<(String, Sum)>,
    places: HashMap<String, usize>,
    /// Most lines have the same day, agent or project as the one before.
    last: usize,
}

impl Groups {
    fn add(&mut self, key: &str, sum: Sum) {
        if self.sums.get(self.last).is_none_or(|(last, _)| last != key) {
            self.last = self.places.get(key).copied().unwrap_or_else(|| {
                self.places.insert(key.to_owned(), self.sums.len());
                self.sums.push((key.to_owned(), Sum::default()));
                self.sums.len() - 1
            });
        }
        self.sums[self.last].1.add(sum);
    }

    fn by_key(self) -> BTreeMap<String, Usage> {
        self.sums.into_iter().map(|(key, sum)| (key, sum.into())).collect()
    }

    fn dearest_first(self, names: &HashMap<String, String>) -> impl Iterator<Item = NamedUsage> {
        let mut groups = self.sums;
        groups.sort_by(|(a, one), (b, other)| other.cost.cmp(&one.cost).then(a.cmp(b)));
        groups.into_iter().map(|(id, sum)| NamedUsage {
            name: names.get(&id).cloned(),
            id: Some(id).filter(|id| !id.is_empty()),
            usage: sum.into(),
        })
    }
}

/// One that has since been taken out of the settings still has its usage.
async fn refuse_unknown_agent(core: &Core, filter: &UsageFilter) -> Result<()> {
    let Some(agent) = filter.agent.clone() else { return Ok(()) };
    let known = Profile::find(&Profile::all(&core.settings.get(), String::new()), &agent).map(drop);
    if known.is_ok() || core.store.call(move |db| query::has_agent(db, &agent)).await? {
        Ok(())
    } else {
        known
    }
}

pub async fn report(core: &Core, filter: UsageFilter) -> Result<UsageReport> {
    let days = days_of(&filter)?;
    let has_own_prices = !core.settings.get().prices.is_empty();
    let since = Some(days[0].clone()).filter(|day| !day.is_empty());
    let until =
        if filter.until.is_some() { days[1].clone() } else { calendar::today().to_string() };
    refuse_unknown_agent(core, &filter).await?;
    let read = move |db: &_| {
        let selection = Selection::new(db, days, filter)?;
        let (mut totals, mut groups) = (Sum::default(), <[Groups; 5]>::default());
        query::each_line(
            db,
            &selection,
            |Line { model, agent, day, project, task, sum, .. }| {
                totals.add(sum);
                let keys = [model, agent, day, project.unwrap_or(""), task.unwrap_or("")];
                groups.iter_mut().zip(keys).for_each(|(groups, key)| groups.add(key, sum));
            },
        )?;
        let ([models, agents, days, projects, tasks], names) = (groups, query::names(db)?);
        Ok(UsageReport {
            since,
            until,
            totals: totals.into(),
            by_model: models.by_key(),
            by_agent: agents.by_key(),
            by_day: days.by_key(),
            by_project: projects.dearest_first(&names).collect(),
            by_task: tasks.dearest_first(&names).take(MAX_TASKS).collect(),
            unattributed: query::unattributed(db, &selection, has_own_prices)?,
            prices: prices::source(),
            machines: Vec::new(),
        })
    };
    core.store.call(read).await
}

pub(super) fn days_of(filter: &UsageFilter) -> Result<[String; 2]> {
    let (since, until) = calendar::days_of(filter, calendar::today())?;
    Ok([
        since.map(|day| day.to_string()).unwrap_or_default(),
        until.unwrap_or(jiff::civil::Date::MAX).to_string(),
    ])
}
