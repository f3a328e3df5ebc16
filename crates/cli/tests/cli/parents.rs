//! Acting as an agent that has children: by the command, the API and MCP.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Output, Stdio};
use std::sync::mpsc::{Receiver, channel};

use berth_protocol::api::AgentState;
use serde_json::{Value, json};

use crate::harness::*;

pub struct Parent<'a> {
    pub berth: &'a Berth,
    pub task: String,
    pub session: String,
}

impl Berth {
    /// With the repository `repo`, and the agents `stand-in` and `acp`.
    pub fn with_agents(settings: &str) -> Self {
        let program = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/acp_stand_in.pl");
        let acp = format!("agents.acp.acp_command = ['perl', {program:?}]");
        let berth = Self::with_stand_in(&format!("{settings}\n{acp}"));
        berth.numbered_repository("");
        berth
    }

    pub fn parent(&self, name: &str, options: &[&str]) -> Parent<'_> {
        let agent = if options.contains(&"--agent") { &[][..] } else { &["--agent", "stand-in"] };
        let work = self.work_with(&[&["--name", name, "--delegate"], agent, options].concat());
        self.reaches(&work.session, AgentState::Idle);
        Parent { berth: self, task: work.id, session: work.session }
    }
}

impl<'a> Parent<'a> {
    pub fn run(&self, args: &[&str]) -> Output {
        finish(self.berth.command(args).env("BERTH_SESSION", &self.session).spawn().unwrap())
    }

    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&succeeded(self.run(&[&["--json"], args].concat()))).unwrap()
    }

    pub fn refusal(&self, args: &[&str]) -> String {
        refused(self.run(args))
    }

    pub fn child(&self, name: &str, options: &[&str], prompt: &str) -> Parent<'a> {
        let child = self.json(&[&["child", "new", "--name", name, prompt], options].concat());
        Parent { berth: self.berth, task: text(&child["id"]), session: text(&child["session"]) }
    }

    /// Returns when it stands at the gate of its name, after which it runs `then`.
    pub fn held_child(&self, name: &str, agent: &str, then: &str) -> Parent<'a> {
        self.berth.sh(&format!("mkfifo {name}"));
        let gate = if agent == "acp" { format!("gate('{name}')") } else { format!("gate {name}") };
        let child = self.child(name, &["--agent", agent], &format!("{gate}; {then}"));
        self.berth.see(&child.session, &format!("at {name}"));
        child
    }

    pub fn end_of(&self, child: &str) -> Value {
        self.json(&["child", "wait", child])["children"][0]["end"].clone()
    }

    /// Returns once the core has taken the call. It gives the first child's end.
    pub fn begin_waiting(&self, child: &str) -> impl FnOnce() -> Value + use<> {
        let client = self.berth.client().in_session(Some(self.session.clone()));
        let (params, (began, has_begun)) = (json!({ "children": [child] }), channel());
        let waiting = std::thread::spawn(move || {
            let wait = client.call_by_name("child.wait", params);
            let next = async { began.send(client.call_by_name("child.list", json!({})).await) };
            block_on(async { tokio::join!(biased; wait, next).0.unwrap() })
        });
        has_begun.recv().unwrap().unwrap();
        || within_deadline(|| waiting.join().unwrap())["children"][0]["end"].clone()
    }

    /// With none of the session's variables, as Codex starts it.
    pub fn mcp(&self) -> Mcp {
        let mut command = self.berth.command(&["mcp", "--session", &self.session]);
        let mut process = command.stdin(Stdio::piped()).spawn().unwrap();
        let (lines, (sender, replies)) =
            (BufReader::new(process.stdout.take().unwrap()).lines(), channel());
        std::thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .all(|it| sender.send(serde_json::from_str(&it).unwrap()).is_ok())
        });
        let mut mcp = Mcp { process, replies, last_id: 0 };
        let client = json!({ "name": "test", "version": "1" });
        mcp.ask(
            "initialize",
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
        );
        mcp.send(json!({ "method": "notifications/initialized" }));
        mcp
    }
}

pub struct Mcp {
    pub process: Child,
    replies: Receiver<Value>,
    last_id: u64,
}

impl Mcp {
    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        writeln!(self.process.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn request(&mut self, method: &str, params: Value) {
        self.last_id += 1;
        self.send(json!({ "id": self.last_id, "method": method, "params": params }));
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.request(method, params);
        self.replies.recv_timeout(DEADLINE).unwrap()["result"].clone()
    }

    pub fn begin(&mut self, tool: &str, arguments: Value) {
        self.request("tools/call", json!({ "name": tool, "arguments": arguments }));
    }

    /// The next that comes, whichever call it is of.
    pub fn answer(&mut self) -> Result<Value, String> {
        let result = self.replies.recv_timeout(DEADLINE).unwrap()["result"].clone();
        let said = text(&result["content"][0]["text"]);
        if result["isError"] == true { Err(said) } else { Ok(serde_json::from_str(&said).unwrap()) }
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
        self.begin(tool, arguments);
        self.answer()
    }
}

impl Drop for Mcp {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}
