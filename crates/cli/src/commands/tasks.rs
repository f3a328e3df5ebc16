//! `berth task`.

use berth_protocol::api::{
    CloseTask, ClosedTask, ClosedTasks, CreateTask, CreatedTask, ListTasks, RenameTask, Task,
    TaskState,
};
use berth_protocol::{Result, StopReport};
use serde::Serialize;

use super::{Berth, absolute, sessions};
use crate::arguments::{NewTaskArguments, TaskCommand};
use crate::print;

#[derive(Serialize)]
struct Created {
    #[serde(flatten)]
    task: Task,
    session: String,
}

#[derive(Serialize)]
struct Closed {
    #[serde(flatten)]
    task: Task,
    #[serde(flatten)]
    report: StopReport,
}

pub async fn run(berth: &Berth, command: TaskCommand) -> Result<()> {
    let Berth { client, printer } = berth;
    match command {
        TaskCommand::New(arguments) => create(berth, arguments).await,
        TaskCommand::Ls { all } => {
            let tasks = client
                .call(ListTasks { closed: if all { ClosedTasks::All } else { ClosedTasks::None } })
                .await?;
            let header = ["ID", "NAME", "STATE", "BRANCH", "WORKTREE"];
            printer.show(&tasks, |tasks| print::table(header, tasks.iter().map(row), "No tasks."))
        }
        TaskCommand::Rename { id, name } => {
            printer.show(&client.call(RenameTask { task: id, name }).await?, |_| Vec::new())
        }
        TaskCommand::Close { id, keep } => {
            let ClosedTask { task, report } = client.call(CloseTask { task: id, keep }).await?;
            let closed = Closed { task, report };
            printer.show(&closed, |closed| {
                [describe_closed(&closed.task), print::report(&closed.report)].concat()
            })?;
            sessions::fail_on_survivors(&closed.report)
        }
    }
}

async fn create(Berth { client, printer }: &Berth, arguments: NewTaskArguments) -> Result<()> {
    let NewTaskArguments { repo, name, base, in_place, agent, each, fork, prompt, argv } =
        arguments;
    let (folder, in_place, argv) = (absolute(&repo)?, Some(in_place), Some(argv));
    let request =
        CreateTask { folder, name, base, in_place, agent, prompt, argv, fork, size: None };
    if each.is_empty() {
        return printer.show(&client.call(request).await?.into(), describe_created);
    }
    let (mut created, mut outcome) = (Vec::new(), Ok(()));
    for agent in each {
        let name = request.name.as_ref().map(|name| format!("{name} {agent}"));
        match client.call(CreateTask { name, agent: Some(agent), ..request.clone() }).await {
            Ok(task) => created.push(task.into()),
            Err(error) => std::mem::replace(&mut outcome, Err(error))
                .unwrap_or_else(|earlier| print::error(&earlier)),
        }
    }
    printer.show(&created, |all| {
        all.iter().map(describe_created).collect::<Vec<_>>().join(&String::new())
    })?;
    outcome
}

impl From<CreatedTask> for Created {
    fn from(CreatedTask { task, session }: CreatedTask) -> Self {
        Self { task, session: session.id }
    }
}

fn describe_created(Created { task, session }: &Created) -> Vec<String> {
    let branch = task.branch.as_deref().unwrap_or("none: it runs in the project's own folder");
    vec![
        format!("Task      {} ({})", task.name, task.id),
        format!("Branch    {branch}"),
        format!("Folder    {}", task.worktree.display()),
        format!("Watch it  berth attach {session}"),
    ]
}

fn row(task: &Task) -> [String; 5] {
    let is_removed = task.state == TaskState::Closed && task.kept.is_none() && !task.in_place;
    let state = match task.state {
        TaskState::Creating => "creating",
        TaskState::Open => "open",
        TaskState::Closing => "closing",
        TaskState::Closed if task.kept.is_some() => "closed, kept",
        TaskState::Closed => "closed",
    };
    let worktree = if is_removed { "-".to_owned() } else { task.worktree.display().to_string() };
    [
        task.id.clone(),
        task.name.clone(),
        state.to_owned(),
        task.branch.clone().unwrap_or("-".into()),
        worktree,
    ]
}

fn describe_closed(task: &Task) -> Vec<String> {
    let mut lines = vec![format!("Closed {}.", task.name)];
    match (&task.kept, &task.branch) {
        _ if task.closed_at.is_none() => {
            return vec![format!("Cancelled {}, which was still being created.", task.name)];
        }
        (Some(kept), _) => {
            lines.extend(
                format!("Its worktree was kept, because {}.", kept.reason)
                    .lines()
                    .map(str::to_owned),
            );
            lines.push(format!("It is at {}", task.worktree.display()));
        }
        (None, Some(branch)) => {
            lines.push(format!("Its worktree was removed. The branch {branch} stays."))
        }
        (None, None) => {}
    }
    lines
}
