//! `berth agents` and `berth env`.

use berth_protocol::Result;
use berth_protocol::api::{
    Agent, AllowVariables, Availability, GetEnvironment, ListAgents, LoginShell, RefreshEnvironment,
};

use super::Berth;
use crate::arguments::{EnvArguments, EnvCommand};
use crate::print;

pub async fn agents(berth: &Berth) -> Result<()> {
    let found =
        |availability: &Availability, install: &Option<String>| match (availability, install) {
            (Availability::Installed { path }, _) => path.display().to_string(),
            (Availability::NotInstalled, Some(install)) => format!("not installed: {install}"),
            (Availability::NotInstalled, None) => "not installed".to_owned(),
            (Availability::NeedsProvider, _) => "needs a model: berth provider add".to_owned(),
            (Availability::Unknown { .. }, _) => "unknown".to_owned(),
        };
    let rows = |agent: &Agent| {
        let row = |support: &str, found| [agent.name.clone(), agent.label.clone() + support, found];
        let support = if agent.launch_only { " (launch only)" } else { "" };
        let terminal =
            agent.has_terminal.then(|| row(support, found(&agent.availability, &agent.install)));
        let acp = agent
            .agent_view
            .iter()
            .map(|it| row(" (Agent view)", found(&it.availability, &it.install)));
        terminal.into_iter().chain(acp).collect::<Vec<_>>()
    };
    let found = berth.client.call(ListAgents {}).await?;
    berth.printer.show(&found, |found| {
        print::table(["NAME", "AGENT", "PROGRAM"], found.agents.iter().flat_map(rows), "")
    })?;
    warn_about(&found.login_shell);
    Ok(())
}

pub async fn run(berth: &Berth, EnvArguments { agent, command }: EnvArguments) -> Result<()> {
    let Berth { client, printer } = berth;
    match command {
        None => {
            let environment = client.call(GetEnvironment { agent }).await?;
            warn_about(&environment.login_shell);
            printer.show(&environment, |environment| {
                let hint = "`berth env allow NAME` lets one through.".to_owned();
                vec![
                    format!("Passed: {}", environment.passed.join(" ")),
                    String::new(),
                    format!("Withheld: {}", environment.withheld.join(" ")),
                    String::new(),
                    hint,
                ]
            })
        }
        Some(EnvCommand::Allow { names }) => {
            client.call(AllowVariables { names: names.clone() }).await?;
            printer.show(&names, |names| {
                vec![format!("Sessions that start from now on get {}.", names.join(", "))]
            })
        }
        Some(EnvCommand::Refresh) => {
            let login = client.call(RefreshEnvironment {}).await?;
            login.error.clone().map_or(Ok(()), Err)?;
            printer.show(&login, |login| {
                vec![format!("Read the environment of {}.", login.shell.display())]
            })
        }
    }
}

fn warn_about(login: &LoginShell) {
    login.error.iter().for_each(print::error);
}
