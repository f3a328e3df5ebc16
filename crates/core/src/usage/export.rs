//! Usage, written out for a spreadsheet.

use std::collections::{BTreeMap, HashMap};

use berth_process::blocking;
use berth_protocol::api::{ExportUsage, Usage};
use berth_protocol::{Error, Result};

use super::report::days_of;
use crate::store::usage::query::{self, Line, Selection};
use crate::{Core, paths};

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

pub async fn export(
    core: &Core,
    ExportUsage { filter, file, others }: ExportUsage,
) -> Result<String> {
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
        let text = to_csv(with_others(rows, &others)?).map_err(Error::protocol)?;
        let Some(file) = file else { return Ok(text) };
        // Without the mark, Excel reads a file in the system's old code page.
        let written = std::fs::write(&file, format!("\u{feff}{text}"));
        written.map(|()| String::new()).map_err(|cause| Error::file("write", &file, cause))
    })
    .await
}

fn with_others(
    mut rows: Vec<Vec<String>>,
    others: &BTreeMap<String, String>,
) -> Result<Vec<Vec<String>>> {
    if others.is_empty() {
        return Ok(rows);
    }
    rows.iter_mut().for_each(|row| row.push(String::new()));
    rows[0][CSV_HEADER.len()].push_str("machine");
    for (machine, text) in others {
        for record in csv::Reader::from_reader(text.as_bytes()).records() {
            let record = record.map_err(Error::protocol)?;
            let cells = (0..CSV_HEADER.len()).map(|at| distrusted(record.get(at).unwrap_or("")));
            rows.push(cells.chain([as_text(machine)]).collect());
        }
    }
    Ok(rows)
}

/// Another core has made its texts harmless already, or so it says. Days and numbers stay as they are.
fn distrusted(cell: &str) -> String {
    if is_formula(cell) { format!("'{cell}") } else { cell.to_owned() }
}

fn is_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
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
    let is_numeric =
        |character: char| character.is_ascii_digit() || " .,:/-%eE".contains(character);
    let is_number =
        text.starts_with(|first: char| first.is_ascii_digit()) && text.chars().all(is_numeric);
    if is_formula(text) || is_number { format!("'{text}") } else { text.to_owned() }
}

fn to_csv(rows: Vec<Vec<String>>) -> std::io::Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.write_record(row))?;
    let bytes = writer.into_inner().map_err(csv::IntoInnerError::into_error)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
