//! Each tool: what a model is told of it, and the call that it makes.

use std::time::Duration;

use berth_client::Client;
use berth_protocol::api::{
    Child, ChildText, CloseTask, ListChildren, Method, Passage, PlanRemoval, PromptChild,
    ReadChild, StartChild, StopChild, WaitForChildren, Waited,
};
use berth_protocol::{Error, ErrorKind, Result};
use rmcp::model::{Tool, ToolAnnotations};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::delegation;

/// Of all the results in one answer. Agents cut a tool's answer at about 10,000 tokens.
const RESULTS_BYTES: usize = 20 << 10;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Start {
    /// The whole task. The child sees nothing of your conversation.
    prompt: String,
    /// A few words, by which the user and you know it.
    name: Option<String>,
    /// claude, codex, gemini, opencode or another of the user's. By default, the same as you.
    agent: Option<String>,
    /// By default, yours.
    model: Option<String>,
    /// By default, yours.
    effort: Option<String>,
    /// A lower limit than the usual one, in US dollars.
    budget_usd: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Wait {
    /// Ids or names. By default, all your open children.
    children: Option<Vec<String>>,
    /// Return once one has ended, and not all. Leave those that have out of your next wait.
    any: Option<bool>,
    /// To return sooner than this tool would.
    timeout_seconds: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Prompt {
    /// Its id or name.
    child: String,
    text: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Read {
    /// Its id or name.
    child: String,
    /// The `next` of the part before.
    from: Option<u64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Stop {
    /// Its id or name.
    child: String,
    /// Also close its task and remove its worktree, if all its work is committed. Its branch stays.
    close: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
struct Nothing {}

pub fn all(longest_wait: Duration) -> Vec<Tool> {
    let wait = format!(
        "Blocks until children have ended their work, however that came about, and gives each one's `end` with its \
         outcome and result. Only `completed` is a success. read_result gives a `long` result. `end` is null for one that works on. After {} s it \
         returns with `timed_out`; then call it again.",
        longest_wait.as_secs()
    );
    let start = "Starts another agent on a task, in a new worktree and branch from your last commit, and returns at \
                 once. Commit first whatever it needs. Its cost counts against your budget.";
    vec![
        tool::<Start>("start_child", start, false),
        tool::<Wait>("wait_for_children", &wait, true),
        tool::<Prompt>(
            "prompt_child",
            "Gives a child more to do, after whatever it is doing. Then wait for it again.",
            false,
        ),
        tool::<Read>(
            "read_result",
            "The whole of a child's last message, in parts. `text` is null if it gave none.",
            true,
        ),
        tool::<Read>(
            "read_diff",
            "All that a child has changed, committed or not, as a patch in parts.",
            true,
        ),
        tool::<Stop>(
            "stop_child",
            "Stops a child and those below it. Its work stays in its worktree.",
            false,
        ),
        tool::<Nothing>(
            "list_children",
            "Your open children. To learn when one ends, use wait_for_children.",
            true,
        ),
    ]
}

/// With one plain type for each parameter, since some providers refuse a list of types.
fn tool<Input: JsonSchema>(name: &'static str, description: &str, only_reads: bool) -> Tool {
    let settings = SchemaSettings::draft07().with(|settings| settings.meta_schema = None);
    let schema = settings.into_generator().into_root_schema_for::<Input>().to_value();
    let mut properties = schema["properties"].as_object().cloned().unwrap_or_default();
    for property in properties.values_mut().filter_map(Value::as_object_mut) {
        property.remove("format");
        if let Some(first) = property.get("type").and_then(|types| types.get(0)).cloned() {
            property.insert("type".into(), first);
        }
    }
    let required = schema.get("required").cloned().unwrap_or(json!([]));
    let schema =
        [("type", "object".into()), ("properties", properties.into()), ("required", required)];
    let schema: serde_json::Map<_, _> =
        schema.map(|(key, value)| (key.to_owned(), value)).into_iter().collect();
    Tool::new(name, description.to_owned(), schema)
        .with_annotations(ToolAnnotations::new().read_only(only_reads))
}

pub async fn call(
    client: &Client,
    name: &str,
    input: Value,
    longest_wait: Duration,
) -> Result<Value> {
    match name {
        "start_child" => {
            let Start { prompt, name, agent, model, effort, budget_usd } = parse(input)?;
            ask(client, StartChild { parent: None, prompt, name, agent, model, effort, budget_usd })
                .await
        }
        "wait_for_children" => {
            let Wait { children, any, timeout_seconds } = parse(input)?;
            let asked = timeout_seconds.and_then(|it| Duration::try_from_secs_f64(it).ok());
            let request = WaitForChildren { children, any, ..Default::default() };
            let limit = asked.unwrap_or(longest_wait).min(longest_wait);
            let Waited { children, timed_out } =
                delegation::wait(client, request, Some(limit)).await?;
            Ok(json!({ "timed_out": timed_out, "children": fitted(children) }))
        }
        "prompt_child" => {
            let Prompt { child, text } = parse(input)?;
            Ok(json!({ "queued": client.call(PromptChild { child, text }).await?.id }))
        }
        "read_result" | "read_diff" => {
            let Read { child, from } = parse(input)?;
            let what = if name == "read_diff" { ChildText::Diff } else { ChildText::Result };
            ask(client, ReadChild { child, what, from, whole: None }).await
        }
        "stop_child" => stop(client, parse(input)?).await,
        // Gemini CLI refuses an answer that is no object.
        "list_children" => {
            Ok(json!({ "children": fitted(client.call(ListChildren::default()).await?) }))
        }
        _ => Err(Error::new(
            ErrorKind::NotFound,
            format!("there is no tool `{name}`"),
            "List the tools.",
        )),
    }
}

fn fitted(mut children: Vec<Child>) -> Vec<Child> {
    let mut room = RESULTS_BYTES;
    for result in children.iter_mut().filter_map(|child| child.end.as_mut()?.result.as_mut()) {
        let Passage::Whole { text } = result else { continue };
        match room.checked_sub(text.len()) {
            Some(left) => room = left,
            None => *result = Passage::Long { path: None, bytes: text.len() as u64 },
        }
    }
    children
}

async fn stop(client: &Client, Stop { child, close }: Stop) -> Result<Value> {
    let stopped = client.call(StopChild { child }).await?;
    // One whose agent never started has been closed by the stop.
    let is_closed = close == Some(true) || stopped.session.is_none();
    if is_closed && stopped.session.is_some() {
        close_if_committed(client, &stopped).await?;
    }
    let mut answer = as_json(stopped)?;
    answer["closed"] = is_closed.into();
    Ok(answer)
}

/// Or a parent that then merges the branch would get less than it has read.
async fn close_if_committed(client: &Client, Child { id, worktree, .. }: &Child) -> Result<()> {
    let files = client.call(PlanRemoval { task: id.clone() }).await?.uncommitted;
    if files > 0 {
        let message = format!(
            "it was stopped and not closed, since its branch lacks changes to {files} of its files"
        );
        let remedy =
            format!("Commit or discard them in {}, and call this again.", worktree.display());
        return Err(Error::new(ErrorKind::Conflict, message, remedy));
    }
    client
        .call(CloseTask { task: id.clone(), close_children: Some(true), ..Default::default() })
        .await
        .map(drop)
}

async fn ask(client: &Client, request: impl Method) -> Result<Value> {
    as_json(client.call(request).await?)
}

fn as_json(answer: impl Serialize) -> Result<Value> {
    serde_json::to_value(answer).map_err(Error::protocol)
}

fn parse<Input: DeserializeOwned>(input: Value) -> Result<Input> {
    serde_json::from_value(input).map_err(|cause| {
        Error::new(
            ErrorKind::Invalid,
            format!("the arguments are wrong: {cause}"),
            "Compare them with the tool's schema.",
        )
    })
}
