//! `berth script`.

use berth_protocol::Result;
use berth_protocol::api::{ApproveScripts, GetScripts, RunScript, Script, Scripts};

use super::{Berth, absolute};
use crate::arguments::{ScriptCommand, ScriptPlace};

pub async fn run(Berth { client, printer }: &Berth, command: ScriptCommand) -> Result<()> {
    let get = async |ScriptPlace { repo, task }| {
        client.call(GetScripts { task, folder: Some(absolute(client, &repo)?) }).await
    };
    match command {
        ScriptCommand::Ls(place) => printer.show(&get(place).await?, describe),
        ScriptCommand::Approve(place) => {
            let mut all = get(place).await?;
            client
                .call(ApproveScripts { project: all.project.clone(), scripts: all.scripts.clone() })
                .await?;
            all.scripts.iter_mut().for_each(|script| script.is_approved = true);
            printer.show(&all, describe)
        }
        ScriptCommand::Run { task, kind } => printer
            .show(&client.call(RunScript { task, kind }).await?, |session| {
                vec![format!("Watch it: berth attach {}", session.id)]
            }),
    }
}

fn describe(Scripts { file, scripts, .. }: &Scripts) -> Vec<String> {
    if scripts.is_empty() {
        return vec![format!("No scripts in {}.", file.display())];
    }
    let lines = |Script { kind, command, is_approved }: &Script| {
        let heading = format!(
            "{} ({}):",
            kind.as_str(),
            if *is_approved { "approved" } else { "not approved" }
        );
        [heading]
            .into_iter()
            .chain(command.lines().map(|line| format!("    {line}")))
            .collect::<Vec<_>>()
    };
    scripts.iter().flat_map(lines).collect()
}
