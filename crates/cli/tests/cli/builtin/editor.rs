//! Some other editor, which runs `berth agent` and speaks plain ACP to it.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};

use agent_client_protocol::v1::schema::{
    PromptResponse, RequestPermissionRequest, SessionNotification,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::model::{KEY, Model};
use super::wire::{Format, Responses};
use crate::harness::*;

/// A user with a folder, and a provider named `scripted`.
pub struct Desk {
    pub berth: Berth,
    pub model: Model,
    pub folder: PathBuf,
}

pub struct Editor {
    pub agent: Child,
    messages: Receiver<Value>,
    last_id: u64,
    pub session: String,
    /// The option that it picks whenever it is asked.
    pub answer: &'static str,
    pub asked: Vec<Value>,
    /// Since the last prompt began.
    pub updates: Vec<Value>,
}

impl Desk {
    /// `builtin` has the lines of that table.
    pub fn new(format: Format, builtin: &str) -> Self {
        let mut berth = Berth::new();
        berth.set("MODEL_KEY", KEY);
        let folder = berth.user.join("work");
        std::fs::create_dir(&folder).unwrap();
        let desk = Self { berth, model: Model::start(format), folder };
        desk.configure(builtin);
        desk
    }

    pub fn configure(&self, builtin: &str) {
        let window = if self.model.format == Responses {
            "context_windows.claude-sonnet-4-6 = 200000"
        } else {
            ""
        };
        self.berth.configure(&format!(
            "[builtin]\n{builtin}\n{}{window}",
            self.model.as_provider("scripted")
        ));
    }

    pub fn with_window(self, tokens: u64) -> Self {
        self.model.state().window = tokens.into();
        self
    }

    pub fn launch(&self) -> Editor {
        let mut agent = self
            .berth
            .command(&["agent"])
            .stdin(Stdio::piped())
            .stderr(Stdio::inherit())
            .spawn()
            .unwrap();
        let (lines, (sender, messages)) =
            (BufReader::new(agent.stdout.take().unwrap()).lines(), channel());
        // A kill may cut its last line.
        let mut parsed = lines.map_while(|line| serde_json::from_str(&line.ok()?).ok());
        std::thread::spawn(move || parsed.all(|message| sender.send(message).is_ok()));
        let (session, asked, updates) = Default::default();
        let mut editor =
            Editor { agent, messages, last_id: 0, session, answer: "allow", asked, updates };
        editor.call(
            "initialize",
            json!({ "protocolVersion": 1, "clientCapabilities": { "session": { "notices": {} } } }),
        );
        editor
    }

    pub fn open(&self) -> Editor {
        let mut editor = self.launch();
        self.begin_anew(&mut editor);
        editor
    }

    pub fn begin_anew(&self, editor: &mut Editor) {
        editor.call("session/close", json!({}));
        let opened = editor.call("session/new", json!({ "cwd": self.folder, "mcpServers": [] }));
        editor.session = text(&opened["result"]["sessionId"]);
    }

    pub fn reopen(&self, session: &str) -> Editor {
        let mut editor = self.launch();
        session.clone_into(&mut editor.session);
        let reply = editor.call("session/load", json!({ "cwd": self.folder, "mcpServers": [] }));
        assert_eq!(reply["error"], Value::Null);
        editor
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    /// Empty if there is no such file.
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.join(name)).unwrap_or_default()
    }
}

impl Editor {
    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.agent.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    fn begin(&mut self, method: &str, mut params: Value) {
        self.last_id += 1;
        params["sessionId"] = self.session.as_str().into();
        self.send(json!({ "id": self.last_id, "method": method, "params": params }));
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.begin(method, params);
        self.reply()
    }

    /// Everything that it sends must be what ACP's own types can read.
    pub fn next(&mut self) -> Value {
        let message = self.messages.recv_timeout(DEADLINE).unwrap();
        let params = &message["params"];
        match message["method"].as_str() {
            Some("session/update") => {
                SessionNotification::deserialize(params).unwrap();
                self.updates.push(params["update"].clone());
            }
            Some(method) => {
                assert_eq!(method, "session/request_permission");
                RequestPermissionRequest::deserialize(params).unwrap();
                self.asked.push(params["toolCall"]["title"].clone());
                let outcome = json!({ "outcome": "selected", "optionId": self.answer });
                if !self.answer.is_empty() {
                    self.send(json!({ "id": message["id"], "result": { "outcome": outcome } }));
                }
            }
            None => {}
        }
        message
    }

    pub fn reply(&mut self) -> Value {
        loop {
            match self.next() {
                reply if reply["method"].is_null() => return reply,
                _ => {}
            }
        }
    }

    pub fn until(&mut self, wanted: &str) {
        while !self.next().to_string().contains(wanted) {}
    }

    pub fn begin_turn(&mut self, text: &str) {
        self.updates.clear();
        self.begin("session/prompt", json!({ "prompt": [{ "type": "text", "text": text }] }));
    }

    /// Its reason for stopping, or else its error.
    pub fn ending(&mut self) -> String {
        let reply = self.reply();
        if let Some(error) = reply.get("error") {
            return format!("error: {}", text(&error["message"]));
        }
        PromptResponse::deserialize(&reply["result"]).unwrap();
        text(&reply["result"]["stopReason"])
    }

    pub fn turn(&mut self, text: &str) -> String {
        self.begin_turn(text);
        self.ending()
    }

    #[track_caller]
    pub fn completes(&mut self, text: &str) {
        assert_eq!(self.turn(text), "end_turn");
    }

    pub fn cancel(&mut self) -> String {
        self.send(json!({ "method": "session/cancel", "params": { "sessionId": self.session } }));
        self.ending()
    }

    pub fn choose(&mut self, picker: &str, value: &str) -> Value {
        self.call("session/set_config_option", json!({ "configId": picker, "value": value }))
    }

    pub fn of_kind(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.updates.iter().filter(move |it| it["sessionUpdate"] == kind)
    }

    pub fn streamed(&self, kind: &str) -> String {
        self.of_kind(kind).map(|it| text(&it["content"]["text"])).collect()
    }

    pub fn notices(&self) -> Vec<String> {
        self.of_kind("notice").map(|it| text(&it["title"])).collect()
    }

    pub fn context(&self) -> u64 {
        self.of_kind("usage_update").last().unwrap()["used"].as_u64().unwrap()
    }

    pub fn kill(mut self) -> String {
        self.agent.kill().unwrap();
        self.session.clone()
    }
}

/// Which closes its input.
impl Drop for Editor {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.agent.kill().unwrap();
        }
        self.agent.wait().unwrap();
    }
}
