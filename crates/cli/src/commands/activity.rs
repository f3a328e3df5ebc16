//! The commands that say what agents need, and answer them.

use berth_protocol::api::{
    Activity, AnswerRequest, Dismiss, ExplainActivity, Explanation, InterruptSession, ListSessions,
    ListTasks, Request, Session, SessionScope, Snooze, Task,
};
use berth_protocol::{Result, clock};
use serde_json::json;

use super::Berth;
use crate::arguments::ActivityCommand;

pub async fn run(berth: &Berth, command: ActivityCommand) -> Result<()> {
    let Berth { client, printer } = berth;
    match command {
        ActivityCommand::Inbox => return inbox(berth).await,
        ActivityCommand::Why { id } => {
            return printer.show(&client.call(ExplainActivity { session: id }).await?, explain);
        }
        ActivityCommand::Approve { request, option } => {
            client.call(AnswerRequest { request, allow: true, option }).await?
        }
        ActivityCommand::Deny { request } => {
            client.call(AnswerRequest { request, allow: false, option: None }).await?
        }
        ActivityCommand::Interrupt { id } => client.call(InterruptSession { session: id }).await?,
        ActivityCommand::Snooze { id, minutes } => {
            client.call(Snooze { session: id, seconds: minutes.saturating_mul(60) }).await?;
        }
        ActivityCommand::Dismiss { id } => client.call(Dismiss { session: id }).await?,
    }
    printer.show(&json!({}), |_| Vec::new())
}

async fn inbox(Berth { client, printer }: &Berth) -> Result<()> {
    let mut sessions = client.call(ListSessions { scope: SessionScope::Open }).await?;
    sessions.retain(|Session { activity, .. }| {
        activity.needs_user_since.is_some() && activity.snoozed_until.is_none()
    });
    sessions.sort_by_key(|session| session.activity.needs_user_since);
    let tasks = client.call(ListTasks::default()).await?;
    printer.show(&sessions, |sessions| match &sessions[..] {
        [] => vec!["Nobody needs you.".to_owned()],
        sessions => sessions.iter().flat_map(|session| entry(session, &tasks)).collect(),
    })
}

fn entry(Session { id, name, task, activity, .. }: &Session, tasks: &[Task]) -> Vec<String> {
    let task = tasks.iter().find(|other| Some(&other.id) == task.as_ref());
    let who = task.map_or(name.clone(), |task| format!("{} · {name}", task.name));
    let waited = age(activity.needs_user_since.unwrap_or(activity.since));
    let heading = format!("{id}  {who}: {}, for {waited}", activity.state.words());
    [heading].into_iter().chain(particulars(activity).map(|line| format!("    {line}"))).collect()
}

fn particulars(activity: &Activity) -> impl Iterator<Item = String> {
    let text = match &activity.request {
        Some(request) => describe_request(request),
        None => activity.detail.clone().unwrap_or_default(),
    };
    text.lines().map(str::to_owned).collect::<Vec<_>>().into_iter()
}

fn describe_request(Request { id, tool, action, is_cut, options, .. }: &Request) -> String {
    let plain = match is_cut {
        true => format!("This is only its beginning: see `berth conversation`. `berth deny {id}`"),
        false => format!("`berth approve {id}`, or `berth deny {id}`"),
    };
    let further = options.iter().filter(|it| it.allows && (it.is_lasting || *is_cut));
    let further =
        further.map(|it| format!("\n`berth approve {id} --option {}`: {}", it.id, it.name));
    [format!("{tool}: {action}\n{plain}")].into_iter().chain(further).collect()
}

fn explain(Explanation { activity, changes, background }: &Explanation) -> Vec<String> {
    let mut lines = vec![format!(
        "{}, for {}. {}",
        activity.state.words(),
        age(activity.since),
        activity.reason
    )];
    lines.extend(particulars(activity).map(|line| format!("    {line}")));
    lines.extend(
        activity.queue_waits_because.iter().map(|why| format!("{} queued. {why}", activity.queued)),
    );
    lines.extend(activity.degraded.iter().map(|note| format!("Degraded: {note}")));
    lines.extend(
        background
            .iter()
            .map(|process| format!("Still running: {} (pid {})", process.command, process.pid)),
    );
    lines.push(String::new());
    let earlier = changes
        .iter()
        .map(|change| [age(change.at), change.state.words().to_owned(), change.reason.clone()]);
    [lines, crate::print::table(["AGO", "STATE", "WHY"], earlier, "")].concat()
}

fn age(time: u64) -> String {
    match clock::now().saturating_sub(time) / 1000 {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..7200 => format!("{} min", seconds / 60),
        seconds => format!("{} h", seconds / 3600),
    }
}
