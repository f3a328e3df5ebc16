//! `berth usage` and `berth budget`.

use berth_fleet::Fleet;
use berth_protocol::api::{
    Budget, BudgetScope, BudgetState, ExportUsage, GetUsage, ImportUsage, Imported, ListBudgets,
    MachineUsage, Period, SetBudget, Usage, UsageFilter, UsageReport,
};
use berth_protocol::{Home, Result};

use super::{Berth, absolute};
use crate::arguments::{BudgetCommand, UsageArguments, UsageCommand};
use crate::print;

pub async fn usage(
    Berth { client, printer }: &Berth,
    home: Home,
    arguments: UsageArguments,
) -> Result<()> {
    let UsageArguments {
        today,
        week,
        month,
        since,
        until,
        project,
        task,
        session,
        agent,
        csv,
        here,
        command,
    } = arguments;
    if let Some(UsageCommand::Import { agent, dir }) = command {
        let path = dir.as_deref().map(|path| absolute(client, path)).transpose()?;
        return printer.show(&client.call(ImportUsage { agent, path }).await?, describe_import);
    }
    let periods = [(today, Period::Today), (week, Period::Week), (month, Period::Month)];
    let period = periods.into_iter().find_map(|(is_chosen, period)| is_chosen.then_some(period));
    let filter = UsageFilter { period, since, until, project, task, session, agent };
    let export = ExportUsage { filter: filter.clone(), file: None, others: Default::default() };
    let fleet =
        (!here && client.transport().machine().is_none()).then(|| Fleet::new(home, client.clone()));
    match (fleet, csv) {
        (None, true) => print::file_text(&client.call(export).await?),
        (None, false) => printer.show(&client.call(GetUsage { filter }).await?, describe_usage),
        (Some(fleet), true) => print::file_text(&fleet.export_usage(export).await?),
        (Some(fleet), false) => printer.show(&fleet.usage(filter).await?, |report| {
            [describe_usage(report), report.machines.iter().map(describe_machine).collect()]
                .concat()
        }),
    }
}

fn describe_machine(MachineUsage { machine, usage, is_current }: &MachineUsage) -> String {
    let [.., cost] = row(machine, usage);
    match is_current {
        true => format!("This includes {machine}: {cost}."),
        false if usage.calls == 0 => {
            format!("{machine} has not answered, so its usage is missing.")
        }
        false => format!("{machine} has not answered, so this includes it as last seen: {cost}."),
    }
}

fn describe_usage(report: &UsageReport) -> Vec<String> {
    let UsageReport { totals, by_model, unattributed, prices, .. } = report;
    if totals.calls == 0 {
        return vec![
            "No usage. `berth usage import --agent A` reads an agent's past transcripts.".into(),
        ];
    }
    let rows =
        by_model.iter().map(|(model, usage)| row(model, usage)).chain([row("Total", totals)]);
    let mut lines =
        print::table(["MODEL", "INPUT", "CACHE READ", "CACHE WRITE", "OUTPUT", "COST"], rows, "");
    lines.push(String::new());
    if unattributed.tokens > 0 {
        let (tokens, cost) = (grouped(unattributed.tokens), dollars(unattributed.cost_usd));
        lines.push(format!(
            "Unattributed: agents report {tokens} more tokens ({cost}) than their transcripts hold."
        ));
    }
    if totals.unpriced_calls > 0 {
        lines.push("An unpriced model can be given a price under [prices] in config.toml.".into());
    }
    lines.push(format!("List prices as of {}, from {}.", prices.date, prices.name));
    lines.push(
        "On a subscription, the cost is an estimate of what the same use would cost without it."
            .into(),
    );
    lines
}

fn row(name: &str, usage: &Usage) -> [String; 6] {
    let cost = match usage.cost_usd {
        None => "unpriced".to_owned(),
        Some(cost) if usage.unpriced_calls > 0 => format!("at least {}", dollars(cost)),
        Some(cost) => dollars(cost),
    };
    let [input, read, write, output] =
        [usage.input, usage.cache_read, usage.cache_write, usage.output].map(grouped);
    [name.to_owned(), input, read, write, output, cost]
}

fn describe_import(Imported { path, files, new_calls, skipped }: &Imported) -> Vec<String> {
    let summary = format!(
        "Transcripts in {}: {}. New calls: {}.",
        path.display(),
        grouped(*files),
        grouped(*new_calls)
    );
    let skipped = skipped
        .iter()
        .map(|it| format!("Skipped {} x {} (first in {})", it.count, it.what, it.file.display()));
    let is_suspect = *new_calls == 0 && skipped.len() > 1;
    let hint = is_suspect
        .then(|| "If these are another agent's transcripts, name it with --agent.".to_owned());
    [summary].into_iter().chain(skipped).chain(hint).collect()
}

pub async fn budget(
    Berth { client, printer }: &Berth,
    command: Option<BudgetCommand>,
) -> Result<()> {
    if let Some(BudgetCommand::Set { subject, limit }) = command {
        let (scope, id) = match (subject.project, subject.task) {
            (Some(project), _) => (BudgetScope::Project, Some(project)),
            (_, Some(task)) => (BudgetScope::Task, Some(task)),
            _ => (BudgetScope::Day, None),
        };
        client.call(SetBudget { scope, id, limit_usd: limit.0 }).await?;
    }
    printer.show(&client.call(ListBudgets {}).await?, |budgets| {
        let limited = budgets.iter().filter(|budget| budget.limit_usd.is_some()).map(budget_row);
        print::table(
            ["BUDGET", "SPENT", "LIMIT", "STATE"],
            limited,
            "No limits. `berth budget set` makes one.",
        )
    })
}

fn budget_row(budget: &Budget) -> [String; 4] {
    let name = match budget.scope {
        BudgetScope::Day => "today".to_owned(),
        BudgetScope::Project => format!("project {}, this month", budget.name),
        BudgetScope::Task => format!("task {}", budget.name),
    };
    let state = match budget.state {
        BudgetState::Within => "within",
        BudgetState::Warning => "nearly spent",
        BudgetState::Spent => "spent",
    };
    let unpriced = if budget.unpriced_calls > 0 { ", and unpriced calls" } else { "" };
    [
        name,
        dollars(budget.spent_usd) + unpriced,
        dollars(budget.limit_usd.unwrap_or(0.0)),
        state.to_owned(),
    ]
}

fn dollars(usd: f64) -> String {
    if usd > 0.0 && usd < 0.1 { format!("${usd:.4}") } else { format!("${usd:.2}") }
}

fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
