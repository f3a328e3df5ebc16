//! Whether the set-up is sound.

use berth_process::{blocking, ceiling};
use berth_protocol::api::{Availability, Check, Health, JobResult, Verdict};
use berth_protocol::{Error, Result};

use crate::agents::{self, Context};
use crate::{Caller, Core, launches, projects, settings};

/// The first with `merge-tree --write-tree`.
const OLDEST_GIT: [u32; 2] = [2, 38];

pub async fn all(core: &Core, caller: &Caller, health: &Health) -> Result<Vec<Check>> {
    let settings_error = settings::last_readable(core).await.1;
    let trouble = core.store.probe().await;
    let mut checks = vec![
        unless(
            "Settings",
            settings_error,
            Verdict::Failed,
            core.home.settings().display().to_string(),
        ),
        unless("Database", trouble, Verdict::Failed, core.home.database().display().to_string()),
        git(core, caller).await,
    ];
    checks.extend(shell_and_agents(core, caller).await?);
    checks.extend([
        missing_projects(core).await?,
        room(core).await,
        limits(core),
        upkeep(health),
        bounds(health),
    ]);
    Ok(checks)
}

fn passed(name: &str, detail: String) -> Check {
    Check { name: name.to_owned(), verdict: Verdict::Passed, detail, remedy: None }
}

fn fault(name: &str, verdict: Verdict, detail: String, remedy: &str) -> Check {
    Check { name: name.to_owned(), verdict, detail, remedy: Some(remedy.to_owned()) }
}

fn unless(name: &str, error: Option<Error>, verdict: Verdict, detail: String) -> Check {
    error.map_or_else(
        || passed(name, detail),
        |error| fault(name, verdict, error.message, &error.remedy),
    )
}

/// A warning if there is anything on the list.
fn none_of(name: &str, list: Vec<String>, [sound, amiss, remedy]: [&str; 3]) -> Check {
    match list.is_empty() {
        true => passed(name, sound.to_owned()),
        false => fault(name, Verdict::Warning, format!("{amiss}: {}", list.join(", ")), remedy),
    }
}

async fn git(core: &Core, caller: &Caller) -> Check {
    let remedy = "Install git 2.38 or later.";
    let is_recent =
        |version: &str| version.split('.').map_while(|it| it.parse::<u32>().ok()).ge(OLDEST_GIT);
    match Context::without_waiting(core, caller).await.git().version().await {
        Ok(version) if is_recent(&version) => passed("Git", version),
        Ok(version) => {
            fault("Git", Verdict::Failed, format!("{version} is too old to land a task"), remedy)
        }
        Err(error) => fault("Git", Verdict::Failed, error.to_string(), remedy),
    }
}

async fn shell_and_agents(core: &Core, caller: &Caller) -> Result<[Check; 2]> {
    let found = agents::list(core, caller).await?;
    let installed = found
        .agents
        .into_iter()
        .filter(|it| matches!(it.availability, Availability::Installed { .. }));
    let labels: Vec<String> =
        installed.filter(|it| it.name != "shell").map(|it| it.label).collect();
    let agents = match labels.is_empty() {
        true => fault(
            "Agents",
            Verdict::Warning,
            "none is installed".into(),
            "`berth agents` says how to install each, or `berth provider add` sets up Berth's own.",
        ),
        false => passed("Agents", labels.join(", ")),
    };
    let shell = found.login_shell;
    Ok([
        unless("Login shell", shell.error, Verdict::Warning, shell.shell.display().to_string()),
        agents,
    ])
}

async fn missing_projects(core: &Core) -> Result<Check> {
    let projects = projects::list(core).await?.into_iter().map(|project| project.path);
    let missing = blocking(|| {
        projects.filter(|it| !it.is_dir()).map(|it| it.display().to_string()).collect()
    });
    let remedy = "`berth project move` follows one that was moved, and `berth project remove` takes it off the list.";
    Ok(none_of("Projects", missing.await, ["every folder is there", "missing", remedy]))
}

async fn room(core: &Core) -> Check {
    let words = [
        "enough memory and disk are free",
        "new tasks wait",
        "Close some tasks, or run `berth gc`.",
    ];
    none_of("Room", Vec::from_iter(launches::shortage(core, 0).await), words)
}

fn limits(core: &Core) -> Check {
    let limits = &core.settings.get().limits;
    let detail = match (limits.task_memory_mb.or(limits.task_processes), ceiling::mechanism()) {
        (None, _) => "none is set".to_owned(),
        (Some(_), None) => "sampled each second".to_owned(),
        (Some(_), Some(mechanism)) => format!("sampled each second, and capped by {mechanism}"),
    };
    passed("Task limits", detail)
}

fn upkeep(health: &Health) -> Check {
    let has_failed = |result| matches!(result, JobResult::Failed | JobResult::TimedOut);
    let failing = health
        .jobs
        .iter()
        .filter(|job| job.last.as_ref().is_some_and(|run| has_failed(run.result)));
    let words =
        ["no job is failing", "failing", "`berth gc` tries again, and says why each fails."];
    none_of("Upkeep", failing.map(|job| job.title.clone()).collect(), words)
}

fn bounds(health: &Health) -> Check {
    let over = health.gauges.iter().filter(|gauge| gauge.value > Some(gauge.bound));
    let words = [
        "all within bounds",
        "over its bound",
        "If it stays there, please report it, with `berth doctor --bundle`.",
    ];
    none_of("Berth's own use", over.map(|gauge| gauge.title.clone()).collect(), words)
}
