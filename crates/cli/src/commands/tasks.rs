//! `berth task`.

use berth_protocol::api::{
    CloseTask, ClosedTask, ClosedTasks, CreateTask, CreatedTask, Damage, GetTask, ListTasks,
    RenameTask, RepairTask, RestoreTask, SetupState, StartWaitingAgent, Task, TaskState,
    WaitForAgent,
};
use berth_protocol::{Result, StopReport};
use serde::Serialize;

use super::{Berth, absolute, sessions, work};
use crate::arguments::{NewTaskArguments, RemovalArguments, TaskCommand};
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
    dropped: Vec<String>,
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
        TaskCommand::Start { id } => printer
            .show(&client.call(StartWaitingAgent { task: id }).await?, |session| {
                vec![format!("Watch it: berth attach {}", session.id)]
            }),
        TaskCommand::Work(command) => work::run(berth, command).await,
        TaskCommand::Close { removal, keep } => close(berth, removal, keep, false).await,
        TaskCommand::Release(removal) => close(berth, removal, false, true).await,
        TaskCommand::Restore { id } => {
            printer.show(&client.call(RestoreTask { task: id }).await?, describe_open)
        }
        TaskCommand::Repair { id } => {
            printer.show(&client.call(RepairTask { task: id }).await?, describe_open)
        }
    }
}

async fn close(
    Berth { client, printer }: &Berth,
    removal: RemovalArguments,
    keep: bool,
    release: bool,
) -> Result<()> {
    let RemovalArguments { id: task, delete_branch, no_teardown } = removal;
    let request = CloseTask {
        task,
        keep,
        release: Some(release),
        delete_branch: Some(delete_branch),
        skip_teardown: Some(no_teardown),
    };
    let ClosedTask { task, report, dropped } = client.call(request).await?;
    let closed = Closed { task, report, dropped };
    printer.show(&closed, |closed| describe_closed(closed, delete_branch))?;
    sessions::fail_on_survivors(&closed.report)
}

async fn create(berth: &Berth, arguments: NewTaskArguments) -> Result<()> {
    let NewTaskArguments {
        repo,
        name,
        base,
        fetch,
        branch,
        pr,
        in_place,
        agent,
        each,
        fork,
        prompt,
        argv,
    } = arguments;
    let (folder, in_place, argv, fetch) =
        (absolute(&repo)?, Some(in_place), Some(argv), fetch.then_some(true));
    let request = CreateTask {
        folder,
        name,
        base,
        fetch,
        branch,
        pull_request: pr,
        in_place,
        agent,
        prompt,
        argv,
        fork,
        size: None,
    };
    let Berth { client, printer } = berth;
    if each.is_empty() {
        return printer
            .show(&once_set_up(berth, client.call(request).await?).await?, describe_created);
    }
    let (mut begun, mut created, mut outcome) = (Vec::new(), Vec::new(), Ok(()));
    for agent in each {
        let name = request.name.as_ref().map(|name| format!("{name} {agent}"));
        begun.push(client.call(CreateTask { name, agent: Some(agent), ..request.clone() }).await);
    }
    for task in begun {
        match async { once_set_up(berth, task?).await }.await {
            Ok(task) => created.push(task),
            Err(error) => std::mem::replace(&mut outcome, Err(error))
                .unwrap_or_else(|earlier| print::error(&earlier)),
        }
    }
    printer.show(&created, |all| {
        all.iter().map(describe_created).collect::<Vec<_>>().join(&String::new())
    })?;
    outcome
}

async fn once_set_up(
    Berth { client, printer }: &Berth,
    CreatedTask { task, session }: CreatedTask,
) -> Result<Created> {
    if !task.setup.as_ref().is_some_and(|setup| setup.agent_waits) {
        return Ok(Created { task, session: session.id });
    }
    if !printer.json {
        print::note(&format!("Setting up {}. Watch it: berth attach {}", task.name, session.id));
    }
    let session = client.call(WaitForAgent { task: task.id.clone() }).await?.id;
    Ok(Created { task: client.call(GetTask { task: task.id }).await?, session })
}

fn describe_created(Created { task, session }: &Created) -> Vec<String> {
    let mut lines = describe_open(task);
    lines.insert(3, format!("Watch it  berth attach {session}"));
    if task.setup.as_ref().is_some_and(|setup| setup.state == SetupState::Unapproved) {
        lines.push(format!("Its setup script has not been approved, so it did not run. Read it with: berth script ls --task {}", task.id));
    }
    lines
}

fn describe_open(task: &Task) -> Vec<String> {
    let branch = task.branch.as_deref().unwrap_or("none: it runs in the project's own folder");
    let mut lines = vec![
        format!("Task      {} ({})", task.name, task.id),
        format!("Branch    {branch}"),
        format!("Folder    {}", task.worktree.display()),
    ];
    lines.extend(task.damage.map(|_| format!("State     {}", state_of(task))));
    lines.extend(task.notes.iter().flat_map(|note| note.lines()).map(str::to_owned));
    lines
}

fn state_of(task: &Task) -> String {
    match task.damage {
        Some(Damage::RepositoryMissing) => "repository missing".to_owned(),
        Some(Damage::Unlinked) => "unknown to git".to_owned(),
        _ if task.kept.is_some() => "closed, kept".to_owned(),
        _ if task.restorable_until.is_some() => "closed, restorable".to_owned(),
        _ => print::word(&task.state),
    }
}

fn row(task: &Task) -> [String; 5] {
    let is_removed = task.state == TaskState::Closed && task.kept.is_none() && !task.in_place;
    let worktree = if is_removed { "-".to_owned() } else { task.worktree.display().to_string() };
    [
        task.id.clone(),
        task.name.clone(),
        state_of(task),
        task.branch.clone().unwrap_or("-".into()),
        worktree,
    ]
}

fn describe_closed(Closed { task, report, dropped }: &Closed, deletes_branch: bool) -> Vec<String> {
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
            lines.push(format!(
                "It is at {} until: berth task release {}",
                task.worktree.display(),
                task.id
            ));
        }
        (None, Some(branch)) => {
            lines.push(format!(
                "Its worktree was removed. To undo this within 14 days: berth task restore {}",
                task.id
            ));
            lines.extend((!deletes_branch).then(|| format!("The branch {branch} stays.")));
        }
        (None, None) => {}
    }
    lines.extend(
        dropped.iter().map(|folder| format!("Dropped, since it can be built again: {folder}")),
    );
    [lines, task.notes.clone(), print::report(report)].concat()
}
