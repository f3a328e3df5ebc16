//! The totals, grouped for people or written out for a spreadsheet.

use std::collections::{BTreeMap, HashMap};

use berth_process::blocking;
use berth_protocol::api::{ExportUsage, NamedUsage, Usage, UsageFilter, UsageReport};
use berth_protocol::{Error, Result};

use super::{calendar, prices};
use crate::agents::Profile;
use crate::store::usage::query::{self, Line, Selection, Sum};
use crate::{Core, paths};

const MAX_TASKS: usize = 200;
const CSV_HEADER: [&str; 14] = [
    "day",
    "project",
    "task",
    "session",
    "agent",
    "provider",
    "model",
    "input",
    "cache_read",
    "cache_write",
    "output",
    "calls",
    "unpriced_calls",
    "cost_usd",
];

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
        })
    };
    core.store.call(read).await
}

pub async fn export(core: &Core, ExportUsage { filter, file }: ExportUsage) -> Result<String> {
    let (days, file) = (days_of(&filter)?, file.as_deref().map(paths::absolute).transpose()?);
    let read = move |db: &_| {
        let (names, mut rows) = (query::names(db)?, vec![CSV_HEADER.map(str::to_owned).to_vec()]);
        query::each_line(db, &Selection::new(db, days, filter)?, |line| {
            rows.push(cells(line, &names))
        })?;
        Ok(rows)
    };
    let rows = core.store.call(read).await?;
    blocking(move || {
        let text = to_csv(rows).map_err(Error::protocol)?;
        let Some(file) = file else { return Ok(text) };
        // Without the mark, Excel reads a file in the system's old code page.
        let written = std::fs::write(&file, format!("\u{feff}{text}"));
        written.map(|()| String::new()).map_err(|cause| Error::file("write", &file, cause))
    })
    .await
}

fn days_of(filter: &UsageFilter) -> Result<[String; 2]> {
    let (since, until) = calendar::days_of(filter, calendar::today())?;
    Ok([
        since.map(|day| day.to_string()).unwrap_or_default(),
        until.unwrap_or(jiff::civil::Date::MAX).to_string(),
    ])
}

fn cells(line: Line, names: &HashMap<String, String>) -> Vec<String> {
    let name = |id: Option<&str>| id.and_then(|id| names.get(id)).map_or("", String::as_str);
    let texts =
        [name(line.project), name(line.task), line.session, line.agent, line.provider, line.model];
    let Usage { input, cache_read, cache_write, output, calls, cost_usd, unpriced_calls } =
        line.sum.into();
    let counts = [input, cache_read, cache_write, output, calls, unpriced_calls];
    let mut cells = vec![line.day.to_owned()];
    cells.extend(texts.map(as_text));
    cells.extend(counts.map(|count| count.to_string()));
    cells.push(cost_usd.map(|usd| format!("{usd:.9}")).unwrap_or_default());
    cells
}

/// An apostrophe keeps a spreadsheet from running it as a formula, or turning it into a number.
fn as_text(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_numeric =
        |character: char| character.is_ascii_digit() || " .,:/-%eE".contains(character);
    let is_number =
        text.starts_with(|first: char| first.is_ascii_digit()) && text.chars().all(is_numeric);
    if is_formula || is_number { format!("'{text}") } else { text.to_owned() }
}

fn to_csv(rows: Vec<Vec<String>>) -> std::io::Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.write_record(row))?;
    let bytes = writer.into_inner().map_err(csv::IntoInnerError::into_error)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
