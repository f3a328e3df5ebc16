//! Limits on cost: a warning, and then a hold on the sessions under the budget.

use std::sync::Arc;
use std::time::Duration;

use berth_protocol::api::{Budget, BudgetScope, BudgetSettings, BudgetState, Event, SetBudget};
use berth_protocol::{Error, ErrorKind, Result};
use jiff::civil::Date;
use rusqlite::Connection;
use tokio::sync::Notify;
use tokio::time::sleep;

use crate::notifications::Notification;
use crate::store::budgets::{self as rows, Standing};
use crate::store::usage::Owner;
use crate::store::{Stored, projects, tasks};
use crate::usage::{self, from_usd, to_usd};
use crate::{Core, logging, settings};

/// Far above any budget, and far below what the integers hold.
pub const MAX_USD: f64 = 1e9;
/// An import changes the totals many times a second.
const BETWEEN_REVIEWS: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Budgets(Notify);

impl Budgets {
    pub fn review_soon(&self) {
        self.0.notify_one();
    }
}

pub async fn list(core: &Core) -> Result<Vec<Budget>> {
    let settings = settings::last_readable(core).await.0.budgets;
    let measure_all = move |db: &_| {
        rows::standings(db, None)?.iter().map(|standing| measure(db, standing, &settings)).collect()
    };
    core.store.call(measure_all).await
}

pub async fn set(core: &Core, SetBudget { scope, id, limit_usd }: SetBudget) -> Result<()> {
    if let Some(limit) = limit_usd.filter(|limit| !(0.0..=MAX_USD).contains(limit)) {
        let remedy = format!("Give dollars, from 0 to {MAX_USD}.");
        return Err(Error::new(ErrorKind::Invalid, format!("a budget cannot be {limit}"), remedy));
    }
    let wanted = id.unwrap_or_default();
    let set_own = move |db: &_| {
        let is_task = scope == BudgetScope::Task;
        let subject =
            if is_task { tasks::find(db, &wanted)?.id } else { projects::find(db, &wanted)?.id };
        rows::set_limit(db, &subject, limit_usd.map(from_usd))
    };
    match scope {
        BudgetScope::Day => {
            settings::change(core, vec!["budgets".into(), "day_usd".into()], limit_usd.into())
                .await?;
        }
        BudgetScope::Project | BudgetScope::Task => core.store.call(set_own).await?,
    }
    core.budgets.review_soon();
    core.attendants.wake_all();
    core.announce(Event::UsageChanged);
    Ok(())
}

/// Why this session may take no prompt.
pub fn hold_on(
    db: &Connection,
    session: &str,
    settings: &BudgetSettings,
) -> Stored<Option<String>> {
    for standing in standings_of(db, session)? {
        if limit_of(&standing, settings).is_some() {
            let budget = measure(db, &standing, settings)?;
            if budget.state == BudgetState::Spent {
                return Ok(Some(format!("{} is spent.", describe(&budget))));
            }
        }
    }
    Ok(None)
}

/// The model by which this session spends past a limit unseen.
pub fn blind_spot(
    db: &Connection,
    session: &str,
    settings: &BudgetSettings,
) -> Stored<Option<String>> {
    let Some(model) = rows::unpriced_model(db, session)? else { return Ok(None) };
    Ok(is_limited(db, session, settings)?.then_some(model))
}

pub fn is_limited(db: &Connection, session: &str, settings: &BudgetSettings) -> Stored<bool> {
    Ok(standings_of(db, session)?.iter().any(|standing| limit_of(standing, settings).is_some()))
}

fn standings_of(db: &Connection, session: &str) -> Stored<Vec<Standing>> {
    let Some(Owner { project, task, .. }) = Owner::session(db, session)? else {
        return Ok(Vec::new());
    };
    rows::standings(db, Some((project.as_deref(), task.as_deref())))
}

pub fn refusal(hold: &str) -> Error {
    let message = format!("the prompt was refused. {hold}");
    Error::new(
        ErrorKind::Limit,
        message,
        "Raise the budget, in the cost view or with `berth budget set`.",
    )
}

fn limit_of(standing: &Standing, settings: &BudgetSettings) -> Option<usage::Money> {
    let default = match standing.scope {
        BudgetScope::Day => settings.day_usd,
        BudgetScope::Project => settings.project_usd,
        BudgetScope::Task => settings.task_usd,
    };
    standing.own_limit.or(default.map(from_usd))
}

fn period_start(scope: BudgetScope) -> Option<Date> {
    match scope {
        BudgetScope::Day => Some(usage::today()),
        BudgetScope::Project => Some(usage::today().first_of_month()),
        BudgetScope::Task => None,
    }
}

fn measure(db: &Connection, standing: &Standing, settings: &BudgetSettings) -> Stored<Budget> {
    let (spent, unpriced_calls) = rows::spent(db, standing, period_start(standing.scope))?;
    let limit = limit_of(standing, settings);
    let state = match limit.map(i128::from) {
        Some(limit) if i128::from(spent) >= limit => BudgetState::Spent,
        Some(limit) if i128::from(spent) * 100 >= limit * i128::from(settings.warn_percent) => {
            BudgetState::Warning
        }
        _ => BudgetState::Within,
    };
    let is_day = standing.scope == BudgetScope::Day;
    Ok(Budget {
        scope: standing.scope,
        id: Some(standing.subject.clone()).filter(|subject| subject != rows::DAY),
        name: standing.name.clone(),
        spent_usd: to_usd(spent),
        unpriced_calls,
        limit_usd: limit.map(to_usd),
        is_own_limit: standing.own_limit.is_some() || (is_day && limit.is_some()),
        state,
        machine: None,
    })
}

fn describe(Budget { scope, name, limit_usd, .. }: &Budget) -> String {
    let limit = dollars(limit_usd.unwrap_or(0.0));
    match scope {
        BudgetScope::Day => format!("Today's budget of {limit}"),
        BudgetScope::Project => format!("This month's budget of {limit} for the project {name}"),
        BudgetScope::Task => format!("The budget of {limit} for the task {name}"),
    }
}

fn dollars(usd: f64) -> String {
    if usd > 0.0 && usd < 0.01 { format!("${usd}") } else { format!("${usd:.2}") }
}

/// Tells the user once of each budget's warning and of its being spent. Runs as long as the core.
pub async fn keep_reviewing(core: Arc<Core>) {
    loop {
        core.budgets.0.notified().await;
        logging::failure("reviewing the budgets", review(&core).await);
        sleep(BETWEEN_REVIEWS).await;
    }
}

async fn review(core: &Core) -> Result<()> {
    let settings = core.settings.get().budgets.clone();
    let find_news = move |db: &_| {
        let mut news = Vec::new();
        for standing in rows::standings(db, None)? {
            let Some(limit) = limit_of(&standing, &settings) else { continue };
            let budget = measure(db, &standing, &settings)?;
            let announced = format!("{:?} {:?} {limit}", budget.state, period_start(budget.scope));
            if budget.state != BudgetState::Within
                && standing.announced.as_ref() != Some(&announced)
            {
                rows::set_announced(db, &standing.subject, &announced)?;
                news.push(budget);
            }
        }
        Ok(news)
    };
    for budget in core.store.call(find_news).await? {
        core.attendants.wake_all();
        core.notifier.post(notification(&budget));
    }
    Ok(())
}

fn notification(budget: &Budget) -> Notification {
    let (title, body) = match budget.state {
        BudgetState::Spent => {
            ("Budget spent", "is spent. Its agents are stopped until you raise it.".to_owned())
        }
        _ => (
            "Budget nearly spent",
            format!("has {} left.", dollars(budget.limit_usd.unwrap_or(0.0) - budget.spent_usd)),
        ),
    };
    Notification {
        title: title.to_owned(),
        body: format!("{} {body}", describe(budget)),
        session: None,
    }
}
