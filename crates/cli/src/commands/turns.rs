//! `berth turn`.

use berth_protocol::Result;
use berth_protocol::api::{
    ChangeCount, ChangedFile, DiffScope, GetDiff, GetPatch, LeftOut, ListTurns, MarkTurn, Rewind,
    RewindTurn, Rewound, Turn, TurnKind,
};
use serde::Serialize;

use super::Berth;
use crate::arguments::{RewindArguments, TurnCommand};
use crate::print;

const PROMPT_COLUMNS: usize = 60;

pub async fn run(berth: &Berth, command: TurnCommand) -> Result<()> {
    let Berth { client, printer } = berth;
    match command {
        TurnCommand::Mark { task } => {
            printer.show(&client.call(MarkTurn { task }).await?, |turn| {
                let marked = format!("Turn {}: {}.", turn.number, counted(turn.changes));
                [marked].into_iter().chain(turn.left_out.iter().map(left_out)).collect()
            })
        }
        TurnCommand::Ls { task } => {
            printer.show(&client.call(ListTurns { task }).await?, |turns| {
                let caveat =
                    |turn: &Turn| Some(format!("Turn {}: {}", turn.number, turn.caveat.as_ref()?));
                let table = print::table(
                    ["TURN", "OUTCOME", "CHANGES", "COST", "PROMPT"],
                    turns.iter().map(row),
                    "No turns.",
                );
                table.into_iter().chain(turns.iter().filter_map(caveat)).collect()
            })
        }
        TurnCommand::Diff { task, n } => {
            print_diff(berth, task, DiffScope::Turn { number: n }).await
        }
        TurnCommand::Restore(arguments) => rewind(berth, Rewind::Restore, arguments).await,
        TurnCommand::Revert(arguments) => rewind(berth, Rewind::Revert, arguments).await,
    }
}

pub async fn print_diff(
    Berth { client, printer }: &Berth,
    task: String,
    scope: DiffScope,
) -> Result<()> {
    #[derive(Serialize)]
    struct WithPatch {
        #[serde(flatten)]
        diff: berth_protocol::api::Diff,
        patch: String,
    }
    let diff = client.call(GetDiff { task: task.clone(), scope }).await?;
    let scope = DiffScope::Between { from: diff.from.clone(), to: diff.to.clone() };
    let patch = client.call(GetPatch { task, scope }).await?;
    if printer.json {
        return printer.show(&WithPatch { diff, patch }, |_| Vec::new());
    }
    diff.left_out.iter().for_each(|file| print::note(&left_out(file)));
    print::file_text(&patch)
}

async fn rewind(
    Berth { client, printer }: &Berth,
    how: Rewind,
    RewindArguments { task, n, dry_run }: RewindArguments,
) -> Result<()> {
    let rewound = client
        .call(RewindTurn { task: task.clone(), turn: n, how, preview: dry_run, expected: None })
        .await?;
    printer.show(&rewound, |rewound| describe(rewound, &task))?;
    rewound.obstacle.map_or(Ok(()), Err)
}

fn describe(
    Rewound { turn, files, overwrites, left_out: unsaved, obstacle, .. }: &Rewound,
    task: &str,
) -> Vec<String> {
    let mut lines: Vec<String> = files.iter().map(file_line).collect();
    lines.extend((files.is_empty() && obstacle.is_none()).then(|| "Nothing to change.".to_owned()));
    lines.extend(
        overwrites.iter().map(|path| {
            format!("This takes back a change to {path} that was made outside any turn.")
        }),
    );
    lines.extend(unsaved.iter().map(left_out));
    lines.push("Ignored files, commits and the index stay as they are.".to_owned());
    lines.extend(turn.map(|turn| {
        format!("What was there is saved. To undo this: berth turn revert {task:?} {turn}")
    }));
    lines
}

fn file_line(ChangedFile { path, old_path, old, new, .. }: &ChangedFile) -> String {
    match (old_path, old, new) {
        (Some(old_path), ..) => format!("R {old_path} -> {path}"),
        (_, None, _) => format!("A {path}"),
        (_, _, None) => format!("D {path}"),
        _ => format!("M {path}"),
    }
}

fn left_out(LeftOut { path, reason }: &LeftOut) -> String {
    format!("Left out: {path}, because {reason}.")
}

pub fn counted(changes: Option<ChangeCount>) -> String {
    changes.map_or("-".to_owned(), |ChangeCount { files, added, removed }| {
        format!("{files} file{}, +{added} -{removed}", if files == 1 { "" } else { "s" })
    })
}

fn row(turn: &Turn) -> [String; 5] {
    let outcome = match (&turn.end, turn.kind) {
        (Some(end), _) => print::word(&end.outcome),
        (None, TurnKind::Agent) => "under way".to_owned(),
        (None, kind) => print::word(&kind),
    };
    let prompt = turn.prompt.as_deref().and_then(|prompt| prompt.lines().next()).unwrap_or("-");
    let cost = turn.cost_usd.map_or("-".to_owned(), |cost| format!("${cost:.2}"));
    [
        turn.number.to_string(),
        outcome,
        counted(turn.changes),
        cost,
        prompt.chars().take(PROMPT_COLUMNS).collect(),
    ]
}
