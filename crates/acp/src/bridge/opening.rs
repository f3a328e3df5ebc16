//! From the agent's start until it can take a prompt.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use agent_client_protocol::schema::ProtocolVersion;
use agent_client_protocol::v1::schema::{
    AgentCapabilities, EnvVariable, Implementation, InitializeRequest, InitializeResponse,
    LoadSessionRequest, McpServer, McpServerStdio, NewSessionRequest, ResumeSessionRequest,
};
use agent_client_protocol::{Error as RpcError, ErrorCode};
use berth_protocol::api::{ChooseValue, NoticeLevel};
use berth_protocol::brief::shortened;
use berth_protocol::{RELEASE, extension};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Bridge;
use super::agent::Purpose;
use super::controls::{EFFORT, MODE, MODEL};
use super::updates::describe;
use crate::{Note, ToolServer};

const LONGEST_ID: usize = 1000;

#[derive(Default)]
pub struct Opening {
    pub conversation: String,
    pub is_ready: bool,
    /// The agent is repeating what the conversation already has.
    pub is_replaying: bool,
    pub overdue_at: Option<Instant>,
    can_reopen: bool,
    ways_to_sign_in: Vec<String>,
    /// By category.
    choices: VecDeque<(&'static str, String)>,
}

impl Bridge {
    pub(super) fn initialize(&mut self) {
        let client = Implementation::new("berth", RELEASE).title("Berth".to_owned());
        let mut request = InitializeRequest::new(ProtocolVersion::V1).client_info(client);
        request.client_capabilities.meta =
            Some([(extension::KEY.to_owned(), json!({}))].into_iter().collect());
        self.agent.ask(Purpose::Initialize, &request);
        let patience = Duration::from_millis(self.charter.patience_ms);
        self.opening.overdue_at = Some(Instant::now() + patience);
    }

    pub(super) fn note_overdue(&mut self) {
        self.opening.overdue_at = None;
        let title = format!("The agent has not answered for {} s", self.charter.patience_ms / 1000);
        let text = "Berth goes on waiting. Check that its command speaks ACP on standard output.";
        self.notice(NoticeLevel::Warning, &title, Some(text));
    }

    pub(super) fn initialized(&mut self, reply: Result<Value, RpcError>) {
        let parsed = reply.and_then(|it| Ok(InitializeResponse::deserialize(it)?));
        let agent = match parsed {
            Ok(agent) if agent.protocol_version == ProtocolVersion::V1 => agent,
            Ok(agent) => {
                let version = agent.protocol_version;
                return self.fail_to_open(&format!("It speaks version {version} of ACP, not 1."));
            }
            Err(error) => return self.fail_to_open(&describe(&error)),
        };
        let ways = agent.auth_methods.iter().map(|way| way.description().unwrap_or(way.name()));
        self.opening.ways_to_sign_in = ways.map(str::to_owned).collect();
        self.offer_images(agent.agent_capabilities.prompt_capabilities.image);
        self.open_conversation(&agent.agent_capabilities);
    }

    fn open_conversation(&mut self, abilities: &AgentCapabilities) {
        let can_resume = abilities.session_capabilities.resume.is_some();
        self.opening.can_reopen = can_resume || abilities.load_session;
        let cwd = std::env::current_dir().unwrap_or_default();
        let servers: Vec<_> = self.charter.tools.iter().map(server).collect();
        let Some(id) = self.charter.reopens.as_ref().map(|it| it.conversation.clone()) else {
            return self
                .agent
                .ask(Purpose::Open, &NewSessionRequest::new(cwd).mcp_servers(servers));
        };
        self.opening.conversation.clone_from(&id);
        self.opening.is_replaying = self.record.store.end() > 0;
        if can_resume && (self.opening.is_replaying || !abilities.load_session) {
            self.agent.ask(Purpose::Open, &ResumeSessionRequest::new(id, cwd).mcp_servers(servers));
        } else {
            self.agent.ask(Purpose::Open, &LoadSessionRequest::new(id, cwd).mcp_servers(servers));
        }
    }

    pub(super) fn opened(&mut self, reply: Result<Value, RpcError>) {
        let reply = match reply {
            Ok(reply) => reply,
            Err(error) if error.code == ErrorCode::AUTH_REQUIRED => {
                let ways = self.opening.ways_to_sign_in.join("\n");
                let advice = "Sign in with it in a terminal, and restart this session.";
                return self.fail_to_open(format!("{}\n{advice}\n{ways}", describe(&error)).trim());
            }
            Err(error) => return self.fail_to_open(&describe(&error)),
        };
        match reply["sessionId"].as_str().filter(|id| (1..=LONGEST_ID).contains(&id.len())) {
            Some(id) => id.clone_into(&mut self.opening.conversation),
            None if self.charter.reopens.is_some() => {}
            None => return self.fail_to_open("It gave its conversation no id."),
        }
        self.take_pickers(&reply);
        let options = self.charter.options.clone();
        // The model comes first, since the others may depend on it.
        let wanted = [(MODEL, options.model), (EFFORT, options.effort), (MODE, options.mode)];
        self.opening.choices =
            wanted.into_iter().filter_map(|(it, value)| Some((it, value?))).collect();
        self.choose_next();
    }

    pub(super) fn choose_next(&mut self) {
        while let Some((category, value)) = self.opening.choices.pop_front() {
            match self.choose(category, &value) {
                Ok(true) => return,
                Ok(false) => {}
                Err(why) if self.refuse_choice(category, &value, &why) => return,
                Err(_) => {}
            }
        }
        (self.opening.is_ready, self.opening.overdue_at) = (true, None);
        if self.charter.reopens.is_some() {
            self.notice(NoticeLevel::Info, "Resumed", None);
        }
        // Whoever hears that it is ready finds its pickers.
        self.save();
        let Opening { conversation, can_reopen, .. } = &self.opening;
        self.host
            .note(&Note::Ready { conversation: conversation.clone(), can_reopen: *can_reopen });
        self.report_choices();
    }

    /// Returns whether that ends the session: a new one never works with a model, or in a mode, that
    /// was not asked for.
    pub(super) fn refuse_choice(&mut self, picker: &str, value: &str, why: &str) -> bool {
        let title = ChooseValue::refusal_of(value);
        let is_new = !self.opening.is_ready && self.charter.reopens.is_none();
        let is_fatal = is_new && self.controls.category_of(picker) != EFFORT;
        match is_fatal {
            true => self.fail_to_open(&format!("{title}. {why}")),
            false => self.notice(NoticeLevel::Warning, &title, Some(why)),
        }
        is_fatal
    }

    fn fail_to_open(&mut self, why: &str) {
        self.opening.overdue_at = None;
        self.host.note(&Note::Unready { why: shortened(why) });
        self.give_up("The agent could not begin", Some(why));
    }
}

fn server(ToolServer { name, program, args, env, forwarded }: &ToolServer) -> McpServer {
    let own = forwarded.iter().filter_map(|name| Some((name.clone(), std::env::var(name).ok()?)));
    let env = own.chain(env.clone()).map(|(name, value)| EnvVariable::new(name, value));
    McpServer::Stdio(McpServerStdio::new(name, program).args(args.clone()).env(env.collect()))
}
