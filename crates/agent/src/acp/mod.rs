//! The agent's side of ACP. Requests run side by side, so a cancel is heard at any time.

mod client;
mod ending;
mod pickers;
mod prompt;
mod tool_card;
mod view;

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use agent_client_protocol::Error as RpcError;
use agent_client_protocol::v1::schema::{McpServer, NewSessionRequest, PromptRequest};
use berth_protocol::{Error, RELEASE};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::task::{LocalSet, spawn_local};
use tokio_util::sync::CancellationToken;

use self::client::Client;
pub use self::tool_card::{Permission, ToolCard};
pub use self::view::{Severity, View};
use crate::conversation::Conversation;
use crate::session::Session;
use crate::tools::Launch;
use crate::{Setup, turn};

type Reply = Result<Value, RpcError>;

struct Agent {
    setup: Setup,
    client: Rc<Client>,
    sessions: RefCell<HashMap<String, Rc<Session>>>,
}

/// Returns when the client has closed the input, and all that the sessions started has ended.
pub async fn serve(setup: Setup) {
    let agent = Rc::new(Agent { setup, client: Rc::default(), sessions: RefCell::default() });
    let serve = async {
        let mut messages = client::listen();
        while let Some(message) = messages.recv().await {
            agent.take(message);
            // So that a prompt has begun before the cancel that follows it is read.
            tokio::task::yield_now().await;
        }
        let sessions = agent.sessions.take();
        futures_util::future::join_all(sessions.values().map(|session| session.close())).await;
    };
    LocalSet::new().run_until(serve).await;
}

impl Agent {
    fn take(self: &Rc<Self>, message: Result<Value, RpcError>) {
        let mut message = match message {
            Ok(message) => message,
            Err(error) => return self.client.reply(Value::Null, Err(error)),
        };
        let [id, method, params] = ["id", "method", "params"].map(|key| message[key].take());
        match (method, id) {
            (Value::String(method), Value::Null) => {
                let cancelled = self.session(&params).ok().filter(|_| method == "session/cancel");
                cancelled.inspect(|session| session.cancel.borrow().cancel());
            }
            (Value::String(method), id) => {
                let agent = self.clone();
                spawn_local(async move { agent.answer(id, &method, params).await });
            }
            (_, id) => self.client.take_reply(&id, message["result"].take()),
        }
    }

    async fn answer(&self, id: Value, method: &str, params: Value) {
        let reply = match method {
            "initialize" => Ok(self.initialize(&params)),
            "session/new" | "session/load" | "session/resume" => {
                return self.open(id, method, params).await;
            }
            "session/prompt" => self.prompt(params).await,
            "session/set_config_option" | "session/set_mode" => {
                self.session(&params).and_then(|session| pickers::choose(&session, &params))
            }
            "session/close" => self.close(&params).await,
            _ => Err(RpcError::method_not_found()),
        };
        self.client.reply(id, reply);
    }

    fn initialize(&self, params: &Value) -> Value {
        self.client.note_abilities(&params["clientCapabilities"]);
        json!({
            "protocolVersion": 1,
            "agentInfo": { "name": "berth", "title": "Berth", "version": RELEASE },
            "authMethods": [],
            "agentCapabilities": {
                "loadSession": true,
                "promptCapabilities": { "image": true, "embeddedContext": true },
                "sessionCapabilities": { "resume": {}, "close": {} },
            },
        })
    }

    /// A client takes no update about a new session until it has had its id.
    async fn open(&self, id: Value, method: &str, params: Value) {
        let opened = self.open_session(method, params).await;
        let described = |session: &Rc<Session>| {
            let options =
                pickers::all(&session.choices.borrow(), &self.setup.settings().map_err(refusal)?);
            Ok(json!({ "sessionId": session.view.id(), "configOptions": options }))
        };
        self.client.reply(id, opened.as_ref().map_err(Clone::clone).and_then(described));
        opened.iter().for_each(|session| session.view.commands());
    }

    async fn open_session(&self, method: &str, params: Value) -> Result<Rc<Session>, RpcError> {
        let earlier =
            params["sessionId"].as_str().filter(|_| method != "session/new").map(str::to_owned);
        if self.session(&params).is_ok() {
            self.close(&params).await?;
        }
        let servers = params.get("mcpServers").cloned().unwrap_or(json!([]));
        let NewSessionRequest { cwd, mcp_servers, .. } =
            parse(json!({ "cwd": params["cwd"], "mcpServers": servers }))?;
        let conversation = match (earlier, method) {
            (Some(id), _) => Conversation::reopen(&self.setup.home, &id),
            (None, "session/new") => Conversation::create(&self.setup.home),
            (None, _) => return Err(RpcError::invalid_params()),
        };
        let session = self.start(conversation.map_err(refusal)?, &cwd, mcp_servers).await?;
        if method == "session/load" {
            session.view.replay(session.conversation.lock().await.history.entries(), &session);
        }
        Ok(session)
    }

    async fn start(
        &self,
        conversation: Conversation,
        cwd: &Path,
        servers: Vec<McpServer>,
    ) -> Result<Rc<Session>, RpcError> {
        let (id, servers) =
            (conversation.id.clone(), servers.into_iter().filter_map(launch).collect());
        let view = View::new(self.client.clone(), &id);
        let session = Session::open(self.setup.clone(), view, conversation, cwd, servers).await;
        let session = Rc::new(session.map_err(refusal)?);
        self.sessions.borrow_mut().insert(id, session.clone());
        Ok(session)
    }

    fn session(&self, params: &Value) -> Result<Rc<Session>, RpcError> {
        let found =
            params["sessionId"].as_str().and_then(|id| self.sessions.borrow().get(id).cloned());
        found.ok_or_else(|| RpcError::invalid_params().data("no session of that id is open"))
    }

    async fn prompt(&self, params: Value) -> Reply {
        let session = self.session(&params)?;
        let content = prompt::content_of(parse::<PromptRequest>(params)?.prompt)?;
        let busy = |_| RpcError::invalid_request().data("a turn is under way");
        let mut conversation = session.conversation.try_lock().map_err(busy)?;
        let cancel = CancellationToken::new();
        session.cancel.replace(cancel.clone());
        let (ending, used) = turn::take(&session, &mut conversation, content, &cancel).await;
        ending::reply(ending, used, &session.view)
    }

    async fn close(&self, params: &Value) -> Reply {
        let session = self.session(params)?;
        self.sessions.borrow_mut().remove(session.view.id());
        session.close().await;
        Ok(json!({}))
    }
}

/// Only servers on standard streams have been asked for.
fn launch(server: McpServer) -> Option<Launch> {
    let McpServer::Stdio(server) = server else { return None };
    let env = server.env.into_iter().map(|it| (it.name, it.value)).collect();
    Some(Launch {
        name: server.name,
        program: server.command.to_string_lossy().into(),
        args: server.args,
        env,
    })
}

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, RpcError> {
    serde_json::from_value(params)
        .map_err(|cause| RpcError::invalid_params().data(cause.to_string()))
}

fn refusal(error: Error) -> RpcError {
    RpcError::new(agent_client_protocol::ErrorCode::INTERNAL_ERROR, error.to_string())
}
