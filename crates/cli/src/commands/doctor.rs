//! `berth doctor`.

use berth_protocol::api::{
    Check, DiskUse, Gauge, GetHealth, Health, Incident, Job, JobRun, ListLaunches, MeasureDisk,
    QueuedLaunch, RunUpkeep, SaveDiagnostics, TaskLoad, Verdict,
};
use berth_protocol::{Error, ErrorKind, Result};
use serde::Serialize;

use super::{Berth, gc};
use crate::print;

const INCIDENTS: usize = 10;
const TREND_WIDTH: usize = 24;
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    health: Health,
    queued: Vec<QueuedLaunch>,
    disk: Option<DiskUse>,
    reclaimable: Option<Vec<JobRun>>,
}

pub async fn bundle(Berth { client, printer }: &Berth) -> Result<()> {
    let path = client.call(SaveDiagnostics {}).await?;
    let what =
        "It has figures, ids and kinds of error: no name, path, prompt, variable or terminal text.";
    printer.show(&serde_json::json!({ "path": path }), |_| {
        vec![path.display().to_string(), what.to_owned()]
    })
}

pub async fn run(Berth { client, printer }: &Berth, quick: bool) -> Result<()> {
    let (health, queued) = (client.call(GetHealth {}).await?, client.call(ListLaunches {}).await?);
    let failed: Vec<Check> =
        health.checks.iter().filter(|it| it.verdict == Verdict::Failed).cloned().collect();
    let mut report = Report { health, queued, disk: None, reclaimable: None };
    if !quick && failed.is_empty() {
        report.disk = Some(client.call(MeasureDisk {}).await?);
        report.reclaimable = Some(client.call(RunUpkeep { job: None, dry_run: Some(true) }).await?);
    }
    printer.show(&report, describe)?;
    let Some(Check { name, remedy, .. }) = failed.into_iter().next() else { return Ok(()) };
    Err(Error::new(
        ErrorKind::Other,
        format!("a check has failed: {name}"),
        remedy.unwrap_or_default(),
    ))
}

fn describe(Report { health, queued, disk, reclaimable }: &Report) -> Vec<String> {
    let loads = health.tasks.iter().map(|load| task_row(load, disk.as_ref()));
    let strays = health.strays.iter().map(|it| {
        let shared = if it.is_shared { ", shared" } else { "" };
        format!(
            "{} (pid {}), {}, from session {}{shared}",
            it.name,
            it.pid,
            print::bytes(it.memory),
            it.session
        )
    });
    let kept = health.kept.iter().filter_map(|task| {
        let size =
            size_of(disk.as_ref(), Some(&task.id)).map_or(String::new(), |it| format!(", {it}"));
        Some(format!("{} ({}){size}, because {}", task.name, task.id, task.kept.as_ref()?.reason))
    });
    let sections = [
        health.checks.iter().flat_map(check_lines).collect(),
        print::table(["TASK", "PROCESSES", "MEMORY", "CPU", "DISK"], loads, "No task is open."),
        print::table(["BERTH", "NOW", "BOUND", "TREND"], health.gauges.iter().map(gauge_row), ""),
        print::table(["UPKEEP", "LAST", "NEXT", "RULE"], health.jobs.iter().map(job_row), ""),
        health.jobs.iter().filter_map(|job| job.last.as_ref()).flat_map(gc::exceptions).collect(),
        titled(
            "Queued",
            queued.iter().map(|it| format!("{} waits, because {}", it.subject, it.because)),
        ),
        titled("Stray processes", strays),
        titled("Kept worktrees", kept),
        titled("Incidents", health.incidents.iter().take(INCIDENTS).map(incident_line)),
        reclaimable
            .iter()
            .filter(|runs| runs.iter().any(|run| run.count > 0))
            .map(|runs| gc::total(runs, true) + " `berth gc --dry-run` says what.")
            .collect(),
    ];
    sections.into_iter().filter(|lines| !lines.is_empty()).collect::<Vec<_>>().join(&String::new())
}

fn titled(title: &str, lines: impl Iterator<Item = String>) -> Vec<String> {
    let lines: Vec<String> = lines.map(|line| format!("  {}", line.replace('\n', " "))).collect();
    (!lines.is_empty()).then(|| title.to_owned()).into_iter().chain(lines).collect()
}

fn check_lines(Check { name, verdict, detail, remedy }: &Check) -> Vec<String> {
    let mark = match verdict {
        Verdict::Passed => "ok",
        Verdict::Warning => "warning",
        Verdict::Failed => "FAILED",
    };
    let first = format!("{mark:<8} {name}: {}", detail.replace('\n', " "));
    [first].into_iter().chain(remedy.iter().map(|remedy| format!("{:<8} {remedy}", ""))).collect()
}

fn size_of(disk: Option<&DiskUse>, task: Option<&String>) -> Option<String> {
    disk?.tasks.iter().find(|it| Some(&it.task) == task).map(|it| print::bytes(it.bytes))
}

fn task_row(load: &TaskLoad, disk: Option<&DiskUse>) -> [String; 5] {
    let size = size_of(disk, load.task.as_ref()).unwrap_or("-".into());
    [
        load.name.clone(),
        load.processes.to_string(),
        print::bytes(load.memory),
        format!("{:.0}%", load.cpu_percent),
        size,
    ]
}

fn gauge_row(Gauge { title, is_bytes, value, bound, trend, .. }: &Gauge) -> [String; 4] {
    let amount = |count: u64| if *is_bytes { print::bytes(count) } else { count.to_string() };
    let over = if *value > Some(*bound) { " OVER" } else { "" };
    [title.clone(), value.map_or("-".into(), amount) + over, amount(*bound), sparkline(trend)]
}

/// Evenly over the time that it covers, and from nought, so that flat looks flat.
fn sparkline(trend: &[(u64, u64)]) -> String {
    let [(first, _), .., (last, _)] = trend else { return String::new() };
    let (most, width) = (
        trend.iter().map(|(_, value)| *value).max().unwrap_or(0).max(1),
        TREND_WIDTH.min(trend.len()) as u64,
    );
    let bar = |step: u64| {
        let at = first + (last - first) * step / (width - 1);
        let (_, value) = trend.iter().rfind(|(time, _)| *time <= at)?;
        BARS.get((value * 7 / most) as usize)
    };
    format!("{} since {}", (0..width).filter_map(bar).collect::<String>(), print::moment(*first))
}

fn job_row(job: &Job) -> [String; 4] {
    let last = job
        .last
        .as_ref()
        .map(|run| format!("{}, {}", print::word(&run.result), print::moment(run.started_at)));
    let next = if job.is_running {
        "running".to_owned()
    } else {
        print::moment(job.due_at.max(berth_protocol::clock::now()))
    };
    [print::word(&job.name), last.unwrap_or("not yet".into()), next, job.rule.clone()]
}

fn incident_line(Incident { text, at, count, .. }: &Incident) -> String {
    let times = if *count > 1 { format!(", {count} times") } else { String::new() };
    format!("{}{times}: {text}", print::moment(*at))
}
