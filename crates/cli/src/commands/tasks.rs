//! `berth task`.

use berth_protocol::api::{
    CloseTask, ClosedTask, ClosedTasks, CreateTask, CreatedTask, Damage, GetTask, ListLaunches,
    ListTasks, RenameTask, RepairTask, RestoreTask, Session, SessionView, SetupState,
    StartWaitingAgent, Task, TaskState, WaitForAgent,
};
use berth_protocol::{Result, StopReport, clock};
use serde::Serialize;

use super::{Berth, absolute, launches, sessions, work};
use crate::arguments::{NewTaskArguments, RemovalArguments, TaskCommand};
use crate::print;

#[derive(Serialize)]
struct Created {
    #[serde(flatten)]
    task: Task,
    /// Null while it is queued.
    session: Option<String>,
    #[serde(skip)]
    view: SessionView,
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
        TaskCommand::New(arguments) => create(berth, *arguments).await,
        TaskCommand::Ls { all } => {
            let tasks = client
                .call(ListTasks { closed: if all { ClosedTasks::All } else { ClosedTasks::None } })
                .await?;
            let header = ["ID", "NAME", "STATE", "BRANCH", "WORKTREE"];
            let queued = client.call(ListLaunches {}).await?;
            let notes = tasks.iter().flat_map(|task| {
                let waits = queued.iter().filter(|it| it.subject == task.id).map(|it| {
                    format!(
                        "It {}, because {}.",
                        if it.is_halted { "is halted" } else { "waits" },
                        it.because
                    )
                });
                let notes = task.notes.iter().filter(|_| task.closed_at.is_none()).cloned();
                waits.chain(notes).map(|note| format!("{}: {}", task.name, note.replace('\n', " ")))
            });
            printer.show(&tasks, |tasks| {
                [print::table(header, rows_below(tasks, None, 0), "No tasks."), notes.collect()]
                    .concat()
            })
        }
        TaskCommand::Rename { id, name } => {
            printer.show(&client.call(RenameTask { task: id, name }).await?, |_| Vec::new())
        }
        TaskCommand::Start { id } => printer
            .show(&client.call(StartWaitingAgent { task: id }).await?, |session| {
                vec![format!("Watch it: {}", how_to_watch(&session.id, session.view))]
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
    let RemovalArguments { id: task, delete_branch, no_teardown, close_children, leave_children } =
        removal;
    let request = CloseTask {
        task,
        keep,
        release: Some(release),
        delete_branch: Some(delete_branch),
        skip_teardown: Some(no_teardown),
        close_children: (close_children || leave_children).then_some(close_children),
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
        no_wait,
        argv,
        options,
    } = arguments;
    let (folder, in_place, argv, fetch) =
        (absolute(&berth.client, &repo)?, Some(in_place), Some(argv), fetch.then_some(true));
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
        options: Some(options.into()),
    };
    let Berth { client, printer } = berth;
    if each.is_empty() {
        return printer.show(
            &once_set_up(berth, client.call(request).await?, no_wait).await?,
            describe_created,
        );
    }
    let (mut begun, mut created, mut outcome) = (Vec::new(), Vec::new(), Ok(()));
    for agent in each {
        let name = request.name.as_ref().map(|name| format!("{name} {agent}"));
        begun.push(client.call(CreateTask { name, agent: Some(agent), ..request.clone() }).await);
    }
    for task in begun {
        match async { once_set_up(berth, task?, no_wait).await }.await {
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
    berth: &Berth,
    CreatedTask { task, session }: CreatedTask,
    no_wait: bool,
) -> Result<Created> {
    let Berth { client, printer } = berth;
    let view = session.as_ref().map(|session| session.view).unwrap_or_default();
    let session = session.map(|session| session.id);
    if no_wait || session.is_some() && !task.setup.as_ref().is_some_and(|setup| setup.agent_waits) {
        return Ok(Created { task, session, view });
    }
    match session {
        Some(_) if printer.json => {}
        Some(setup) => {
            print::note(&format!("Setting up {}. Watch it: berth attach {setup}", task.name))
        }
        None => {
            let because = launches::reason(berth, &task.id).await?.unwrap_or_default();
            print::note(&format!(
                "{} is queued, because {because}.\nIt starts by itself, also after Ctrl+C. To start it now: berth task start {}",
                task.name, task.id
            ));
        }
    }
    let Session { id, view, .. } = client.call(WaitForAgent { task: task.id.clone() }).await?;
    Ok(Created { task: client.call(GetTask { task: task.id }).await?, session: Some(id), view })
}

fn describe_created(Created { task, session, view }: &Created) -> Vec<String> {
    let mut lines = describe_open(task);
    let next =
        session.as_ref().map(|session| format!("Watch it  {}", how_to_watch(session, *view)));
    lines.insert(
        3,
        next.unwrap_or_else(|| format!("Queued    to start it now: berth task start {}", task.id)),
    );
    if task.setup.as_ref().is_some_and(|setup| setup.state == SetupState::Unapproved) {
        lines.push(format!("Its setup script has not been approved, so it did not run. Read it with: berth script ls --task {}", task.id));
    }
    lines
}

fn how_to_watch(session: &str, view: SessionView) -> String {
    format!(
        "berth {} {session}",
        if view == SessionView::Agent { "conversation" } else { "attach" }
    )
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

/// Children stand under their parent.
fn rows_below(tasks: &[Task], parent: Option<&String>, depth: usize) -> Vec<[String; 5]> {
    let is_listed = |id: &&String| tasks.iter().any(|task| task.id == **id);
    let is_below = |task: &&Task| {
        task.parent.as_ref().and_then(|it| it.task.as_ref()).filter(is_listed) == parent
    };
    let with_children =
        |task| [vec![row(task, depth)], rows_below(tasks, Some(&task.id), depth + 1)].concat();
    tasks.iter().filter(is_below).flat_map(with_children).collect()
}

fn row(task: &Task, depth: usize) -> [String; 5] {
    let is_removed = matches!(task.state, TaskState::Closed | TaskState::Queued)
        && task.kept.is_none()
        && !task.in_place;
    let worktree = if is_removed { "-".to_owned() } else { task.worktree.display().to_string() };
    [
        task.id.clone(),
        "  ".repeat(depth) + &task.name,
        state_of(task),
        task.branch.clone().unwrap_or("-".into()),
        worktree,
    ]
}

fn describe_closed(Closed { task, report, dropped }: &Closed, deletes_branch: bool) -> Vec<String> {
    let mut lines = vec![format!("Closed {}.", task.name)];
    match (&task.kept, &task.branch) {
        _ if task.closed_at.is_none() => {
            return vec![format!("Cancelled {}, which had not started.", task.name)];
        }
        (Some(kept), _) => {
            lines.extend(
                format!("Its worktree was kept, because {}.", kept.reason)
                    .lines()
                    .map(str::to_owned),
            );
            let (folder, id) = (task.worktree.display(), &task.id);
            lines.push(format!("It is at {folder} until: berth task release {id}"));
            let retry =
                "Berth will try again, unless it has uncommitted files or commits of its own.";
            lines.extend((!kept.by_user).then(|| retry.to_owned()));
        }
        (None, Some(branch)) => {
            let days = |until: u64| until.saturating_sub(clock::now()).div_ceil(clock::DAY);
            let undo = task.restorable_until.filter(|&until| days(until) > 0).map(|until| {
                format!(" To undo this within {} days: berth task restore {}", days(until), task.id)
            });
            lines.push(format!("Its worktree was removed.{}", undo.unwrap_or_default()));
            lines.extend((!deletes_branch).then(|| format!("The branch {branch} stays.")));
        }
        (None, None) => {}
    }
    lines.extend(
        dropped.iter().map(|folder| format!("Dropped, since it can be built again: {folder}")),
    );
    [lines, task.notes.clone(), print::report(report)].concat()
}
