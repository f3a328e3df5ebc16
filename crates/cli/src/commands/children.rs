//! `berth child`.

use berth_protocol::api::{
    Child, ChildText, ListChildren, Passage, PromptChild, ReadChild, Session, StartChild,
    StopChild, WaitForChildren,
};
use berth_protocol::{Error, ErrorKind, Result};
use serde_json::json;

use super::Berth;
use super::prompts::given_or_input;
use crate::arguments::{ChildArguments, ChildCommand};
use crate::{delegation, print};

pub async fn run(berth: &Berth, ChildArguments { parent, command }: ChildArguments) -> Result<()> {
    let Berth { client, printer } = berth;
    match command {
        ChildCommand::New { prompt, name, agent, model, effort, budget: budget_usd } => {
            let prompt = given_or_input(prompt)?;
            let request = StartChild { parent, prompt, name, agent, model, effort, budget_usd };
            printer.show(&client.call(request).await?, |child| vec![child.id.clone()])
        }
        ChildCommand::Ls => printer.show(&client.call(ListChildren { parent }).await?, |all| {
            print::table(["ID", "NAME", "STATE", "COST"], all.iter().map(row), "No children.")
        }),
        ChildCommand::Wait { children, any, timeout } => {
            let request = WaitForChildren {
                parent,
                children: Some(children),
                any: Some(any),
                timeout_ms: None,
            };
            let waited = delegation::wait(client, request, timeout).await?;
            printer.show(&waited, |waited| waited.children.iter().flat_map(describe).collect())?;
            let late = || {
                Error::new(ErrorKind::TimedOut, "the time is up, and they work on", "Wait again.")
            };
            if waited.timed_out { Err(late()) } else { Ok(()) }
        }
        ChildCommand::Prompt { child, text } => {
            let request = PromptChild { child, text: given_or_input(text)? };
            printer.show(&client.call(request).await?, |prompt| vec![prompt.id.clone()])
        }
        ChildCommand::Result { child } => read(berth, child, ChildText::Result).await,
        ChildCommand::Diff { child } => read(berth, child, ChildText::Diff).await,
        ChildCommand::Stop { child } => {
            printer.show(&client.call(StopChild { child }).await?, describe)
        }
    }
}

/// For a parent that has been stopped. An agent may not list another's, and is told nothing.
pub async fn name_those_at_work(berth: &Berth, parent: &Session) {
    if !parent.delegates {
        return;
    }
    let children = berth.client.call(ListChildren { parent: Some(parent.id.clone()) }).await;
    for Child { id, name, .. } in children.iter().flatten().filter(|child| child.end.is_none()) {
        print::note(&format!("Its child {name} works on. `berth child stop {id}` stops it."));
    }
}

async fn read(Berth { client, printer }: &Berth, child: String, what: ChildText) -> Result<()> {
    let text = client.call(ReadChild { child, what, from: None, whole: Some(true) }).await?.text;
    match (printer.json, text) {
        (true, text) => printer.show(&json!({ "text": text }), |_| Vec::new()),
        (false, Some(text)) => print::file_text(&text),
        (false, None) => {
            print::note("It gave no message.");
            Ok(())
        }
    }
}

fn state_of(child: &Child) -> String {
    child.end.as_ref().map_or(child.state.words().to_owned(), |end| print::word(&end.outcome))
}

fn row(child: &Child) -> [String; 4] {
    let cost = child.cost_usd.map_or("unpriced".to_owned(), |cost| format!("${cost:.2}"));
    [child.id.clone(), child.name.clone(), state_of(child), cost]
}

fn describe(child: &Child) -> Vec<String> {
    let said = match child.end.as_ref().and_then(|end| end.result.as_ref()) {
        Some(Passage::Whole { text } | Passage::Beginning { text }) => text.clone(),
        Some(Passage::Long { bytes, .. }) => {
            format!("Its result has {}: berth child result {}", print::bytes(*bytes), child.id)
        }
        None => child.reason.clone(),
    };
    let heading = format!("{}  {}: {}", child.id, child.name, state_of(child));
    [heading].into_iter().chain(said.lines().map(|line| format!("    {line}"))).collect()
}
