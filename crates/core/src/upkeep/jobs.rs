//! The table of jobs.

use berth_protocol::Result;
use berth_protocol::api::{JobName, UpkeepSettings};
use berth_protocol::clock::HOUR;

use super::{Plan, Round, database, files, removed, scrollback, turns, worktrees};

/// Each leaves the next more to do.
pub const ALL: [JobName; 8] = [
    JobName::Worktrees,
    JobName::Removed,
    JobName::Turns,
    JobName::Scrollback,
    JobName::Files,
    JobName::Logs,
    JobName::Database,
    JobName::Trends,
];

pub async fn plan(job: JobName, round: &Round) -> Result<Plan> {
    match job {
        JobName::Worktrees => worktrees::plan(round).await,
        JobName::Removed => removed::plan(round).await,
        JobName::Turns => turns::plan(round).await,
        JobName::Scrollback => scrollback::plan(round).await,
        JobName::Files => files::plan(round).await,
        JobName::Logs => Ok(files::plan_logs(round).await),
        JobName::Database => database::plan(round).await,
        JobName::Trends => Ok(database::plan_trends()),
    }
}

pub fn interval(job: JobName, rules: &UpkeepSettings) -> u64 {
    match job {
        JobName::Logs | JobName::Trends => HOUR,
        _ => u64::from(rules.every_hours.get()) * HOUR,
    }
}

pub fn title(job: JobName) -> &'static str {
    match job {
        JobName::Worktrees => "Failed removals and orphans",
        JobName::Removed => "Removed worktrees",
        JobName::Turns => "Turn snapshots",
        JobName::Scrollback => "Closed scrollback",
        JobName::Files => "Pasted images and old copies",
        JobName::Logs => "Logs",
        JobName::Database => "Database",
        JobName::Trends => "Trends",
    }
}

pub fn rule(job: JobName, rules: &UpkeepSettings) -> String {
    let days = |count: u32| if count == 1 { "1 day".to_owned() } else { format!("{count} days") };
    match job {
        JobName::Worktrees if !rules.retry_removals => "Switched off.".to_owned(),
        JobName::Worktrees => {
            "Removed, unless you kept them or they hold uncommitted files or commits of their own."
                .to_owned()
        }
        JobName::Removed => format!("Can be restored for {}.", days(rules.removed_days)),
        JobName::Turns => format!(
            "Kept for {} after their task closes. An open task keeps that much, and its latest {}.",
            days(rules.turn_days),
            rules.turns_kept
        ),
        JobName::Scrollback => format!(
            "Kept for {}; the last {} to close and any in the layout stay.",
            days(rules.scrollback_days),
            rules.scrollbacks_kept
        ),
        JobName::Files => format!(
            "Images are kept for {}, old backups for {}, and programs while they are in use.",
            days(rules.pasted_days),
            days(rules.backup_days)
        ),
        JobName::Logs => format!("Rotated at {} MB.", rules.log_mb),
        JobName::Database => "Vacuumed, checkpointed, checked and backed up.".to_owned(),
        JobName::Trends => "Berth measures itself each hour, and keeps 120 days.".to_owned(),
    }
}
