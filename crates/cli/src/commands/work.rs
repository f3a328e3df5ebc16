//! The `berth task` commands that look at a task's work, and land it.

use berth_protocol::api::{
    Clash, ClosedTasks, DiffScope, Distance, FindClashes, GetPullRequest, GetTask,
    GetWorktreeStatus, GitStatus, HandBack, LandTasks, Landing, LandingState, ListTasks,
    OpenPullRequest, PullRequest, Task, UndoLanding, WaitForLanding, WorktreeStatus,
};
use berth_protocol::{Error, ErrorKind, Result};

use super::{Berth, turns};
use crate::arguments::{LandArguments, PullRequestArguments, WorkCommand};
use crate::print;

pub async fn run(berth: &Berth, command: WorkCommand) -> Result<()> {
    let Berth { client, printer } = berth;
    match command {
        WorkCommand::Status { id } => {
            let status = client.call(GetWorktreeStatus { task: id }).await?;
            printer.show(&status, describe_status)?;
            status.error.map_or(Ok(()), Err)
        }
        WorkCommand::Diff { id, since_review } => {
            turns::print_diff(
                berth,
                id,
                if since_review { DiffScope::Reviewed } else { DiffScope::Base },
            )
            .await
        }
        WorkCommand::Conflicts { id } => {
            let (clashes, tasks) =
                (client.call(FindClashes { task: id }).await?, all_tasks(berth).await?);
            let row = |Clash { task, files }: &Clash| {
                [
                    task.as_deref().map_or("its base", |id| name_of(&tasks, id)).to_owned(),
                    files.join(", "),
                ]
            };
            printer.show(&clashes, |clashes| {
                print::table(["WITH", "FILES"], clashes.iter().map(row), "No conflicts.")
            })
        }
        WorkCommand::Land(arguments) => land(berth, arguments).await,
        WorkCommand::HandBack { id } => printer
            .show(&client.call(HandBack { task: id, session: None }).await?, |prompt| {
                vec![format!("Queued {}.", prompt.id)]
            }),
        WorkCommand::Pr(arguments) => {
            printer.show(&pull_request(berth, arguments).await?, describe_pull_request)
        }
    }
}

async fn all_tasks(berth: &Berth) -> Result<Vec<Task>> {
    berth.client.call(ListTasks { closed: ClosedTasks::Restorable }).await
}

fn name_of<'a>(tasks: &'a [Task], id: &'a str) -> &'a str {
    tasks.iter().find(|task| task.id == id).map_or(id, |task| &task.name)
}

fn describe_status(WorktreeStatus { git, ports, .. }: &WorktreeStatus) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(GitStatus {
        branch,
        upstream,
        base,
        operation,
        locked_since,
        staged,
        unstaged,
        conflicted,
        ..
    }) = git
    {
        let distance = |Distance { name, ahead, behind }: &Distance| {
            format!("{name}: {ahead} ahead, {behind} behind")
        };
        lines.push(format!("Branch    {}", branch.as_deref().unwrap_or("none: HEAD is detached")));
        lines.extend(base.iter().map(|base| format!("Base      {}", distance(base))));
        lines.extend(upstream.iter().map(|upstream| format!("Upstream  {}", distance(upstream))));
        lines.push(format!(
            "Files     {staged} staged, {unstaged} not staged, {} in conflict",
            conflicted.len()
        ));
        lines.extend(operation.iter().map(|operation| format!("A {operation} is in progress.")));
        lines.extend(locked_since.map(|_| {
            "Git has left a lock. If no git is running there, `berth task repair` removes it."
                .to_owned()
        }));
    }
    lines.extend(ports.iter().map(|port| format!("Listening http://localhost:{port}")));
    lines
}

async fn land(
    berth: &Berth,
    LandArguments { ids, method, message, into, no_check, undo }: LandArguments,
) -> Result<()> {
    let (Berth { client, printer }, mut ended) = (berth, Vec::new());
    if undo {
        for task in ids.into_iter().rev() {
            ended.push(client.call(UndoLanding { task }).await?);
        }
    } else {
        for queued in client
            .call(LandTasks { tasks: ids, method, message, into, skip_checks: Some(no_check) })
            .await?
        {
            ended.push(client.call(WaitForLanding { landing: queued.id }).await?);
        }
    }
    let tasks = all_tasks(berth).await?;
    printer.show(&ended, |ended| {
        ended.iter().flat_map(|it| describe_landing(it, name_of(&tasks, &it.task))).collect()
    })?;
    let Some(failed) =
        ended.iter().find(|it| !matches!(it.state, LandingState::Landed | LandingState::Undone))
    else {
        return Ok(());
    };
    let error = failed
        .error
        .clone()
        .unwrap_or_else(|| Error::new(ErrorKind::Conflict, "it was cancelled", "Land it again."));
    Err(Error {
        message: format!("`{}` did not land: {}", name_of(&tasks, &failed.task), error.message),
        ..error
    })
}

fn describe_landing(landing: &Landing, name: &str) -> Vec<String> {
    let (branch, commit) =
        (landing.into.as_deref().unwrap_or(""), landing.commit.as_deref().unwrap_or(""));
    let committed = landing.has_committed && landing.state != LandingState::Undone;
    let outcome = match landing.state {
        LandingState::Landed => Some(format!(
            "Landed {name} on {branch} as {commit:.10}. To undo this: berth task land --undo {}",
            landing.task
        )),
        LandingState::Undone => Some(format!("Took {name} off {branch} again.")),
        LandingState::Cancelled => Some(format!("Did not try {name}.")),
        _ => None,
    };
    committed
        .then(|| format!("Committed the uncommitted changes of {name}."))
        .into_iter()
        .chain(outcome)
        .collect()
}

async fn pull_request(
    Berth { client, .. }: &Berth,
    arguments: PullRequestArguments,
) -> Result<Option<PullRequest>> {
    let PullRequestArguments { id: task, open, title, body, draft } = arguments;
    if !open {
        return client.call(GetPullRequest { task }).await;
    }
    let title = title.unwrap_or(client.call(GetTask { task: task.clone() }).await?.name);
    client
        .call(OpenPullRequest { task, title, body: body.unwrap_or_default(), draft })
        .await
        .map(Some)
}

fn describe_pull_request(found: &Option<PullRequest>) -> Vec<String> {
    let Some(PullRequest { number, url, title, state, checks }) = found else {
        return vec!["No pull request.".to_owned()];
    };
    let checks = print::table(
        ["CHECK", "STATE"],
        checks.iter().map(|it| [it.name.clone(), print::word(&it.state)]),
        "No checks.",
    );
    [vec![format!("#{number} {title} ({state})"), url.clone()], checks].concat()
}
