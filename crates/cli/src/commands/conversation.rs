//! `berth conversation` and `berth choose`.

use std::time::Duration;

use berth_client::Client;
use berth_protocol::api::{
    ChooseValue, ConversationPage, Excerpt, FollowConversation, Item, ItemBody, Picker,
    ReadConversation, ReadText, TokenCounts, ToolOutput, ToolUse,
};
use berth_protocol::{Error, ErrorKind, Result};
use serde_json::json;
use tokio::time::{Instant, timeout_at};

use super::Berth;
use crate::arguments::ConversationCommand;
use crate::print;

const CHOICE_LIMIT: Duration = Duration::from_secs(30);

pub async fn run(berth: &Berth, command: ConversationCommand) -> Result<()> {
    let Berth { client, printer } = berth;
    match command {
        ConversationCommand::Conversation { id, text: Some(whole), .. } => {
            text(berth, id, whole).await
        }
        ConversationCommand::Conversation { id, limit, from, .. } => {
            let page =
                client.call(ReadConversation { session: id, from, limit: Some(limit) }).await?;
            printer.show(&page, |page| page.items.iter().flat_map(describe).collect())
        }
        ConversationCommand::Choose { id, picker: Some(picker), value: Some(value) } => {
            choose(client, ChooseValue { session: id, picker, value }).await?;
            printer.show(&json!({}), |_| Vec::new())
        }
        ConversationCommand::Choose { id, .. } => {
            let page =
                client.call(ReadConversation { session: id, from: None, limit: Some(0) }).await?;
            printer.show(&page.controls.unwrap_or_default().pickers, |pickers| {
                print::table(
                    ["PICKER", "NOW", "VALUES"],
                    pickers.iter().map(row),
                    "It offers no choice.",
                )
            })
        }
    }
}

/// Returns once the agent has taken the value, under whatever name it has for it.
async fn choose(client: &Client, request: ChooseValue) -> Result<()> {
    let (session, picker, value) =
        (request.session.clone(), request.picker.clone(), request.value.clone());
    let current_in = |page: &ConversationPage| {
        let mut pickers = page.controls.iter().flat_map(|controls| &controls.pickers);
        pickers.find(|it| it.is_named(&picker)).map(|it| it.current.clone())
    };
    let mut page = client
        .call(ReadConversation { session: session.clone(), from: None, limit: Some(0) })
        .await?;
    let (before, from, deadline) =
        (current_in(&page), Some(page.end), Instant::now() + CHOICE_LIMIT);
    client.call(request).await?;
    while !current_in(&page).is_some_and(|now| now == value || Some(now) != before) {
        refusal_in(&page, &value).map_or(Ok(()), Err)?;
        let next = client.call(FollowConversation {
            session: session.clone(),
            after: page.revision,
            from,
            limit: Some(500),
        });
        page = timeout_at(deadline, next).await.map_err(|_| {
            let message =
                format!("the agent has not changed it within {} s", CHOICE_LIMIT.as_secs());
            Error::new(ErrorKind::TimedOut, message, "`berth choose` shows what is chosen now.")
        })??;
    }
    Ok(())
}

fn refusal_in(page: &ConversationPage, value: &str) -> Option<Error> {
    let refusal = |item: &Item| match &item.body {
        ItemBody::Notice { title, text, .. } if *title == ChooseValue::refusal_of(value) => {
            let message =
                format!("the agent refused: {}", text.as_ref().map_or(title, |it| &it.text));
            Some(Error::new(ErrorKind::Invalid, message, "`berth choose` lists what it offers."))
        }
        _ => None,
    };
    page.items.iter().find_map(refusal).or_else(|| (!page.is_live).then(Error::ended))
}

async fn text(Berth { client, printer }: &Berth, session: String, whole: u64) -> Result<()> {
    let (mut text, mut from) = (String::new(), Some(0));
    while from.is_some() {
        let part = client.call(ReadText { session: session.clone(), whole, from }).await?;
        text.push_str(&part.text);
        from = part.next;
    }
    if printer.json {
        printer.show(&json!({ "text": text }), |_| Vec::new())
    } else {
        print::file_text(&text)
    }
}

fn row(Picker { id, category, current, values, .. }: &Picker) -> [String; 3] {
    let name = category.as_ref().filter(|_| id.contains('/')).unwrap_or(id);
    let values: Vec<&str> = values.iter().map(|it| it.value.as_str()).collect();
    [name.clone(), current.clone(), values.join(", ")]
}

fn describe(Item { number, body, .. }: &Item) -> Vec<String> {
    let (heading, texts) = match body {
        ItemBody::Prompt { text } => ("Prompt".to_owned(), vec![shown(text)]),
        ItemBody::Message(speech) => ("Message".to_owned(), vec![speech.text.clone()]),
        ItemBody::Thought(speech) => ("Thinking".to_owned(), vec![speech.text.clone()]),
        ItemBody::Image(image) => (format!("Image ({})", image.mime_type), Vec::new()),
        ItemBody::Tool(tool) => {
            (format!("Tool, {}: {}", print::word(&tool.status), tool.title), outputs(tool))
        }
        ItemBody::Plan { steps } => {
            let steps = steps.iter().map(|it| format!("[{}] {}", print::word(&it.status), it.text));
            ("Plan".to_owned(), steps.collect())
        }
        ItemBody::Notice { title, text, .. } => (title.clone(), text.iter().map(shown).collect()),
        ItemBody::End { end, tokens } => (
            format!("Turn ended: {}", print::word(&end.outcome)),
            end.message.clone().into_iter().chain(tokens.map(used)).collect(),
        ),
        ItemBody::Unknown => ("Something from a newer release".to_owned(), Vec::new()),
    };
    let lines = texts.iter().flat_map(|text| text.lines()).map(|line| format!("        {line}"));
    [format!("{number:>6}  {heading}")].into_iter().chain(lines).collect()
}

fn used(TokenCounts { input, cache_read, cache_write, output, .. }: TokenCounts) -> String {
    format!(
        "Tokens: {input} fresh, {cache_read} read from the cache, {cache_write} written to it, {output} of output"
    )
}

fn outputs(ToolUse { output, printed, result, .. }: &ToolUse) -> Vec<String> {
    let each = output.iter().filter_map(|output| match output {
        ToolOutput::Text { text } => Some(shown(text)),
        ToolOutput::Diff { path, patch, .. } => Some(format!("{path}\n{}", shown(patch))),
        ToolOutput::Image(_) | ToolOutput::Unknown => None,
    });
    let result = result.iter().filter(|_| output.is_empty());
    each.chain(printed.iter().chain(result).map(shown)).collect()
}

fn shown(Excerpt { text, bytes, whole }: &Excerpt) -> String {
    match whole {
        Some(whole) => format!("{text}\n[{} in all: --text {whole}]", print::bytes(*bytes)),
        None => text.clone(),
    }
}
