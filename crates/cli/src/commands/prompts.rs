//! `berth prompt` and `berth queue`.

use std::io::Read;

use berth_client::Client;
use berth_protocol::api::{
    CancelPrompt, EditPrompt, ListPrompts, Party, Prompt, PromptState, QueuePrompt, SendPromptNext,
    TurnEnd, TurnOutcome, WaitForPrompt,
};
use berth_protocol::{Error, ErrorKind, Result};
use serde::Serialize;

use super::Berth;
use crate::arguments::{PromptArguments, QueueArguments, QueueCommand};
use crate::print::{self, stream_error};

const OPENING: usize = 60;
/// Past the core's own limit, which then names itself.
const MAX_INPUT: u64 = 8 << 20;

/// How its turn ended stands at the top too, and is null until then.
#[derive(Serialize)]
struct Flat {
    outcome: Option<TurnOutcome>,
    by: Option<Party>,
    message: Option<String>,
    #[serde(flatten)]
    prompt: Prompt,
}

pub async fn prompt(Berth { client, printer }: &Berth, arguments: PromptArguments) -> Result<()> {
    let PromptArguments { session, text, wait } = arguments;
    let mut prompt = client.call(QueuePrompt { session, text: given_or_input(text)? }).await?;
    if wait {
        prompt = client.call(WaitForPrompt { prompt: prompt.id }).await?;
    }
    let end = prompt.end.clone();
    let (outcome, by, message) = end
        .map_or((None, None, None), |end| (Some(end.outcome), end.by, whole_message(client, end)));
    let flat = Flat { outcome, by, message, prompt };
    let is_failure = outcome.is_some_and(|outcome| outcome != TurnOutcome::Completed);
    printer.show(&flat, |flat| match outcome {
        None => vec![flat.prompt.id.clone()],
        Some(_) if is_failure => Vec::new(),
        Some(_) => {
            flat.message.as_deref().unwrap_or("Completed.").lines().map(str::to_owned).collect()
        }
    })?;
    if is_failure { Err(failure(&flat)) } else { Ok(()) }
}

/// Another machine must not have a file of this one read.
fn whole_message(
    client: &Client,
    TurnEnd { message, message_file, .. }: TurnEnd,
) -> Option<String> {
    message_file
        .filter(|_| client.transport().machine().is_none())
        .and_then(|file| std::fs::read_to_string(file).ok())
        .or(message)
}

fn failure(Flat { prompt, message, .. }: &Flat) -> Error {
    let detail = message.as_ref().map(|message| format!(": {message}")).unwrap_or_default();
    let remedy = format!("`berth capture {}` shows the agent's screen.", prompt.session);
    Error::new(ErrorKind::Other, format!("the prompt is {}{detail}", state_of(prompt)), remedy)
}

pub fn given_or_input(text: String) -> Result<String> {
    if text != "-" {
        return Ok(text);
    }
    let mut bytes = Vec::new();
    std::io::stdin()
        .take(MAX_INPUT)
        .read_to_end(&mut bytes)
        .map_err(|cause| stream_error("input", cause))?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => {
            Err(Error::new(ErrorKind::Invalid, "the prompt is not UTF-8 text", "Save it as UTF-8."))
        }
    }
}

pub async fn queue(Berth { client, printer }: &Berth, arguments: QueueArguments) -> Result<()> {
    let changed = match arguments.command {
        None => {
            let prompts =
                client.call(ListPrompts { session: arguments.session.unwrap_or_default() }).await?;
            return printer.show(&prompts, |all| {
                print::table(["ID", "STATE", "PROMPT"], all.iter().map(row), "No prompts.")
            });
        }
        Some(QueueCommand::Edit { prompt, text }) => {
            client
                .call(EditPrompt { prompt, text: Some(given_or_input(text)?), position: None })
                .await?
        }
        Some(QueueCommand::Cancel { prompt }) => client.call(CancelPrompt { prompt }).await?,
        Some(QueueCommand::Next { prompt }) => client.call(SendPromptNext { prompt }).await?,
    };
    printer.show(&changed, |_| Vec::new())
}

fn row(prompt: &Prompt) -> [String; 3] {
    let words = prompt.text.split_whitespace().collect::<Vec<_>>().join(" ");
    let opening: String = words.chars().take(OPENING).collect();
    let more = if opening.len() < words.len() { "…" } else { "" };
    [prompt.id.clone(), state_of(prompt).to_owned(), opening + more]
}

fn state_of(prompt: &Prompt) -> &'static str {
    match (prompt.state, prompt.end.as_ref().map(|end| end.outcome)) {
        (PromptState::Queued, _) => "queued",
        (PromptState::Sent, _) => "sent",
        (PromptState::Running, _) => "running",
        (PromptState::Cancelled, _) => "cancelled",
        (PromptState::InDoubt, _) => "in doubt",
        (_, Some(TurnOutcome::Completed)) => "completed",
        (_, Some(TurnOutcome::Interrupted)) => "interrupted",
        (_, Some(TurnOutcome::Failed)) => "failed",
        (_, Some(TurnOutcome::RateLimited)) => "rate-limited",
        (_, Some(TurnOutcome::OverBudget)) => "over budget",
        (_, Some(TurnOutcome::TokenLimit)) => "cut at the limit of tokens",
        (_, Some(TurnOutcome::TurnLimit)) => "cut at the limit of steps",
        (_, Some(TurnOutcome::Refused)) => "refused",
        (PromptState::Finished, _) => "over, with no known outcome",
    }
}
