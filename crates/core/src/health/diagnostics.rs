//! A file for a bug report. Nothing is searched for secrets: a text is left out unless it stands
//! where only Berth's own words can.

use std::path::PathBuf;

use berth_process::blocking;
use berth_protocol::{Error, Home, Result};
use serde_json::{Value, json};

use crate::{Caller, Core};

const OWN_WORDS: [&str; 12] = [
    "release", "job", "kind", "result", "resource", "verdict", "state", "title", "rule", "id",
    "task", "session",
];
const LOG_LINES: usize = 2000;

pub async fn save_diagnostics(core: &Core, caller: &Caller) -> Result<PathBuf> {
    let (health, settings, home) =
        (super::get(core, caller).await?, core.settings.get(), core.home.clone());
    let checks: Vec<_> =
        health.checks.iter().map(|it| json!({ "name": it.name, "verdict": it.verdict })).collect();
    let mut figures =
        json!({ "health": health, "upkeep": settings.upkeep, "limits": settings.limits });
    drop_texts(&mut figures, false);
    figures["health"]["checks"] = checks.into();
    figures["system"] = json!([std::env::consts::OS, std::env::consts::ARCH]);
    blocking(move || {
        figures["log"] = log_outline(&home).into();
        let (path, text) =
            (home.state().join("diagnostics.json"), serde_json::to_vec_pretty(&figures));
        Home::write_private_file(&path, &text.map_err(Error::protocol)?).map(|()| path)
    })
    .await
}

fn drop_texts(value: &mut Value, is_own: bool) {
    match value {
        Value::String(_) if !is_own => *value = Value::Null,
        Value::Array(items) => items.iter_mut().for_each(|item| drop_texts(item, false)),
        Value::Object(fields) => fields.retain(|name, field| {
            drop_texts(field, OWN_WORDS.contains(&name.as_str()));
            !field.is_null()
        }),
        _ => {}
    }
}

/// Each line's time, level and what Berth was doing. What follows the colon may quote a hook or a
/// remote's address.
fn log_outline(home: &Home) -> Vec<String> {
    let read = |name| std::fs::read(home.logs().join(name)).unwrap_or_default();
    let text = ["core.log.1", "core.log"].map(read).concat();
    let outline = |line: &str| line.split(": ").next().unwrap_or("").to_owned();
    let mut lines: Vec<String> = String::from_utf8_lossy(&text).lines().map(outline).collect();
    lines.retain(|line| {
        line.split(' ').next().is_some_and(|time| time.parse::<jiff::Timestamp>().is_ok())
    });
    lines.split_off(lines.len().saturating_sub(LOG_LINES))
}
