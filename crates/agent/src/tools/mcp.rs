//! MCP servers on standard streams. Their tools are fixed when a session opens, and one that has
//! died is started again at its next call.

use std::path::{Path, PathBuf};
use std::time::Duration;

use berth_process::Started;
use berth_process::tree::Spare;
use berth_protocol::Variables;
use rmcp::model::{CallToolRequest, CallToolRequestParams, ClientRequest};
use rmcp::service::{PeerRequestOptions, RunningService};
use rmcp::{RoleClient, ServiceExt};
use serde_json::Value;
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::{Capture, ToolError};
use crate::conversation::{Content, Image, ToolResult};
use crate::provider::Tool;

/// `npx` may have to fetch it first.
const START_LIMIT: Duration = Duration::from_secs(45);
const CALL_LIMIT: Duration = Duration::from_secs(600);
/// No provider takes a longer one.
const LONGEST_NAME: usize = 64;

pub struct Launch {
    pub name: String,
    pub program: String,
    pub args: Vec<String>,
    pub env: Variables,
}

#[derive(Clone)]
pub struct Remote {
    /// As the model knows it.
    name: String,
    server: String,
    tool: String,
    pub only_reads: bool,
}

#[derive(Default)]
pub struct Servers {
    folder: PathBuf,
    servers: Vec<(Launch, Mutex<Option<Connection>>)>,
    remotes: Vec<Remote>,
}

struct Connection {
    service: RunningService<RoleClient, ()>,
    process: Started,
}

/// What the servers add to a session.
#[derive(Default)]
pub struct Offer {
    pub tools: Vec<Tool>,
    pub instructions: String,
    /// For the user, about servers that could not be started.
    pub faults: Vec<String>,
}

impl Remote {
    pub fn full_name(&self) -> String {
        format!("{}.{}", self.server, self.tool)
    }
}

impl Servers {
    pub async fn start(launches: Vec<Launch>, folder: &Path) -> (Self, Offer) {
        let opened =
            futures_util::future::join_all(launches.iter().map(|it| open(it, folder))).await;
        let (mut all, mut offer) =
            (Self { folder: folder.to_owned(), ..Self::default() }, Offer::default());
        for (launch, opened) in launches.into_iter().zip(opened) {
            match opened {
                Ok((connection, tools)) => {
                    let info = connection.service.peer_info();
                    let said = info.and_then(|it| it.instructions.clone());
                    offer
                        .instructions
                        .extend(said.map(|it| format!("\n\n# {}\n\n{it}", launch.name)));
                    offer.tools.extend(tools.into_iter().map(|tool| all.add(&launch.name, tool)));
                    all.servers.push((launch, Some(connection).into()));
                }
                Err(error) => {
                    offer.faults.push(format!("The tools of {} are left out. {error}", launch.name))
                }
            }
        }
        (all, offer)
    }

    fn add(&mut self, server: &str, tool: rmcp::model::Tool) -> Tool {
        let is_odd = |it: char| !it.is_ascii_alphanumeric() && it != '-';
        let mut name = format!("mcp__{server}__{}", tool.name).replace(is_odd, "_");
        if name.len() > LONGEST_NAME || self.find(&name).is_some() {
            name = format!("{name:.58}_{}", self.remotes.len());
        }
        let only_reads = tool.annotations.and_then(|it| it.read_only_hint) == Some(true);
        self.remotes.push(Remote {
            name: name.clone(),
            server: server.into(),
            tool: tool.name.into(),
            only_reads,
        });
        let description = tool.description.unwrap_or_default().into();
        Tool { name, description, schema: (*tool.input_schema).clone().into() }
    }

    pub fn find(&self, name: &str) -> Option<Remote> {
        self.remotes.iter().find(|it| it.name == name).cloned()
    }

    pub async fn call(
        &self,
        remote: &Remote,
        input: Value,
        capture: Capture,
        cancel: &CancellationToken,
    ) -> Result<ToolResult, ToolError> {
        let server = self.servers.iter().find(|(launch, _)| launch.name == remote.server);
        let (launch, slot) = server.ok_or_else(|| ToolError::Unknown(remote.name.clone()))?;
        let mut slot = slot.lock().await;
        if let Some(dead) = slot.take_if(|it| it.service.is_transport_closed()) {
            dead.close().await;
        }
        let connection = match slot.take() {
            Some(connection) => connection,
            None => {
                cancel
                    .run_until_cancelled(open(launch, &self.folder))
                    .await
                    .ok_or(ToolError::Cancelled)??
                    .0
            }
        };
        Ok(result_of(&slot.insert(connection).call(remote, input, cancel).await?, capture))
    }

    pub async fn close(&self) {
        for (_, slot) in &self.servers {
            if let Some(connection) = slot.lock().await.take() {
                connection.close().await;
            }
        }
    }
}

async fn open(
    launch: &Launch,
    folder: &Path,
) -> Result<(Connection, Vec<rmcp::model::Tool>), ToolError> {
    let mut process = Started::new(&launch.program, &launch.args, folder, &launch.env).await?;
    let child = &mut process.child;
    let pipes =
        child.stdout.take().zip(child.stdin.take()).ok_or_else(|| failed("it has no pipes"))?;
    if let Some(mut errors) = child.stderr.take() {
        tokio::spawn(async move {
            tokio::io::copy(&mut errors, &mut tokio::io::stderr()).await.is_ok()
        });
    }
    let greet = async {
        let service = ().serve(pipes).await.map_err(failed)?;
        let mut tools = service.list_all_tools().await.map_err(failed)?;
        tools.sort_by(|one, other| one.name.cmp(&other.name));
        Ok((service, tools))
    };
    let late = |_| Err(failed(format!("it did not answer within {} s", START_LIMIT.as_secs())));
    match timeout(START_LIMIT, greet).await.unwrap_or_else(late) {
        Ok((service, tools)) => Ok((Connection { service, process }, tools)),
        Err(error) => {
            process.tree.stop(&Spare::with_defaults(&[])).await;
            Err(error)
        }
    }
}

impl Connection {
    async fn call(
        &self,
        remote: &Remote,
        input: Value,
        cancel: &CancellationToken,
    ) -> Result<Value, ToolError> {
        let arguments = input.as_object().cloned().unwrap_or_default();
        let params = CallToolRequestParams::new(remote.tool.clone()).with_arguments(arguments);
        let request = ClientRequest::CallToolRequest(CallToolRequest::new(params));
        let sent = self.service.send_cancellable_request(request, PeerRequestOptions::no_options());
        let mut handle = sent.await.map_err(failed)?;
        let error = tokio::select! {
            reply = &mut handle.rx => {
                return serde_json::to_value(reply.map_err(failed)?.map_err(failed)?).map_err(failed);
            }
            () = sleep(CALL_LIMIT) => failed(format!("it did not answer within {} s", CALL_LIMIT.as_secs())),
            () = cancel.cancelled() => ToolError::Cancelled,
        };
        handle.cancel(None).await.map_err(failed).and(Err(error))
    }

    async fn close(mut self) {
        drop(self.service);
        self.process.tree.stop(&Spare::with_defaults(&[])).await;
    }
}

fn result_of(reply: &Value, capture: Capture) -> ToolResult {
    let (mut texts, mut images) = (Vec::new(), Vec::new());
    for block in reply["content"].as_array().into_iter().flatten() {
        let text = block["text"].as_str().or(block["resource"]["text"].as_str());
        match (block["data"].as_str().zip(block["mimeType"].as_str()), text) {
            (Some((data, kind)), _) if block["type"] == "image" => {
                images.push(Image { mime_type: kind.to_owned(), data: data.to_owned() })
            }
            (_, text) => texts.push(text.map_or_else(|| block.to_string(), str::to_owned)),
        }
    }
    if texts.is_empty() {
        texts.push(
            reply
                .get("structuredContent")
                .map_or("[It gave no text.]".to_owned(), Value::to_string),
        );
    }
    let content = Content { text: capture.whole(&texts.join("\n")), images };
    ToolResult { content, is_error: reply["isError"] == true }
}

fn failed(cause: impl ToString) -> ToolError {
    ToolError::Server(cause.to_string())
}
