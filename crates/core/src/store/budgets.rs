use berth_protocol::api::BudgetScope;
use jiff::civil::Date;
use rusqlite::{Connection, Row, params};

use super::family::{WITH_ANCESTORS, WITH_DESCENDANTS};
use super::{Stored, Word, all, column};
use crate::usage::Money;

pub const DAY: &str = "day";

pub struct Standing {
    pub scope: BudgetScope,
    pub subject: String,
    pub name: String,
    pub own_limit: Option<Money>,
    pub announced: Option<String>,
}

/// The day, then each project and each open task; or with a session, only those that it is under.
pub fn standings(
    db: &Connection,
    session: Option<(Option<&str>, Option<&str>)>,
) -> Stored<Vec<Standing>> {
    let (projects, tasks) = match session {
        Some(_) => ("id = ?1", format!("id IN ({WITH_ANCESTORS})")),
        None => {
            ("removed_at IS NULL AND ?1 IS NULL", "state != 'closed' AND ?2 IS NULL".to_owned())
        }
    };
    let sql = format!(
        "SELECT scope, subject, name, own_limit, announced FROM (
             SELECT 'day' AS scope, 'day' AS subject, 'Today' AS name
             UNION ALL SELECT 'project', id, name FROM projects WHERE {projects}
             UNION ALL SELECT 'task', id, name FROM tasks WHERE {tasks}
         ) LEFT JOIN budgets USING (subject)"
    );
    let read = |row: &Row| {
        let (scope, subject, name) = (row.get::<_, Word<_>>(0)?.0, row.get(1)?, row.get(2)?);
        Ok(Standing { scope, subject, name, own_limit: row.get(3)?, announced: row.get(4)? })
    };
    let (project, task) = session.unwrap_or_default();
    all(db, &sql, params![project, task], read)
}

/// The cost and the number of unpriced calls, from a day on.
pub fn spent(db: &Connection, standing: &Standing, since: Option<Date>) -> Stored<(Money, u64)> {
    let test = match standing.scope {
        BudgetScope::Day => "?1 = 'day' AND day = ?2",
        BudgetScope::Project => "project = ?1 AND day >= ?2",
        BudgetScope::Task => return spent_by_tree(db, &standing.subject),
    };
    sum(db, test, [&standing.subject, &since.map(|day| day.to_string()).unwrap_or_default()])
}

/// By a task and all its descendants.
pub fn spent_by_tree(db: &Connection, task: &str) -> Stored<(Money, u64)> {
    sum(db, &format!("task IN ({WITH_DESCENDANTS})"), [task])
}

fn sum(db: &Connection, test: &str, values: impl rusqlite::Params) -> Stored<(Money, u64)> {
    let sql = format!(
        "SELECT coalesce(sum(cost), 0), coalesce(sum(unpriced_calls), 0) FROM usage WHERE {test}"
    );
    let read = |row: &Row| Ok((row.get(0)?, row.get::<_, i64>(1)?.cast_unsigned()));
    Ok(db.prepare_cached(&sql)?.query_one(values, read)?)
}

pub fn unpriced_model(db: &Connection, session: &str) -> Stored<Option<String>> {
    let sql = "SELECT model FROM usage WHERE session = ?1 AND unpriced_calls > 0 LIMIT 1";
    Ok(column(db, sql, [session])?.pop())
}

pub fn set_limit(db: &Connection, subject: &str, limit: Option<Money>) -> Stored<()> {
    let sql = "INSERT INTO budgets (subject, own_limit) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET own_limit = ?2";
    db.execute(sql, params![subject, limit])?;
    Ok(())
}

pub fn set_announced(db: &Connection, subject: &str, announced: &str) -> Stored<()> {
    let sql = "INSERT INTO budgets (subject, announced) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET announced = ?2";
    db.execute(sql, [subject, announced])?;
    Ok(())
}
