//! Running `stand_in.sh` as an agent.

use std::fs;

use berth_protocol::api::{Activity, AgentState, GetSession, GetUsage, Usage};
use serde_json::Value;

use crate::harness::*;

impl Berth {
    /// Each notification's title and body become a line of the file `notified`.
    pub fn with_stand_in(settings: &str) -> Self {
        let berth = Self::new();
        let script = berth.script("stand-in", include_str!("stand_in.sh"));
        berth.sh("touch ran notified");
        berth.configure(&format!(
            r#"{settings}
            agents.stand-in = {{ like = "claude", command = [{script:?}] }}
            notifications.desktop = false
            notifications.command = ["sh", "-c", 'echo $$ >> ~/notifiers; echo "$0: $1" >> ~/notified; [ ! -p ~/hang ] || cat ~/hang', "{{title}}", "{{body}}"]
            "#
        ));
        berth
    }

    /// Returns its session once it is ready.
    pub fn stand_in(&self) -> String {
        let id = text(&self.json(&["run", "--detach", "--agent", "stand-in"])["id"]);
        self.reaches(&id, AgentState::Idle);
        id
    }

    pub fn activity_until(&self, session: &str, is_wanted: impl Fn(&Activity) -> bool) -> Activity {
        self.until(
            || GetSession { session: session.to_owned() },
            |session| is_wanted(&session.activity),
        )
        .activity
    }

    pub fn reaches(&self, session: &str, state: AgentState) -> Activity {
        self.activity_until(session, |activity| activity.state == state)
    }

    pub fn usage_until(&self, is_wanted: impl Fn(&Usage) -> bool) -> Usage {
        self.until(GetUsage::default, |report| is_wanted(&report.totals)).totals
    }

    /// Returns the prompt's id.
    pub fn prompt(&self, session: &str, text: &str) -> String {
        crate::harness::text(&self.json(&["prompt", session, text])["id"])
    }

    /// Whatever its outcome.
    pub fn turn(&self, session: &str, text: &str) -> Value {
        let output = finish(self.spawn(&["prompt", session, text, "--wait", "--json"]));
        let turn: Value =
            serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        assert_eq!(output.status.success(), turn["outcome"] == "completed", "{output:?}");
        turn
    }

    /// Queues a prompt that runs `then` once the gate is opened, and returns when it is waiting.
    pub fn hold_at(&self, session: &str, gate: &str, then: &str) -> String {
        self.sh(&format!("mkfifo {gate}"));
        let prompt = self.prompt(session, &format!("gate {gate}; {then}"));
        self.see(session, &format!("at {gate}"));
        prompt
    }

    pub fn open(&self, gate: &str) {
        self.sh(&format!("echo > {gate}"));
    }

    pub fn lines_of(&self, file: &str) -> Vec<String> {
        fs::read_to_string(self.user.join(file)).unwrap().lines().map(str::to_owned).collect()
    }

    /// Waits until there have been this many notifications.
    pub fn notified(&self, count: usize) -> Vec<String> {
        let tail =
            self.start(&format!("tail -n +1 -f notified | {{ head -n {count}; echo enough; }}"));
        self.see(&tail.id, "enough");
        self.ok(&["stop", &tail.id]);
        self.lines_of("notified")
    }
}

/// A line of a Claude Code transcript.
pub fn reply(id: &str, input: u64) -> String {
    let message = format!(
        r#"{{"id":"{id}","model":"claude-sonnet-4-6","usage":{{"input_tokens":{input},"output_tokens":1}}}}"#
    );
    format!("{{\"type\":\"assistant\",\"message\":{message}}}\n")
}

pub fn append(path: &std::path::Path, text: &str) {
    let mut file = fs::File::options().create(true).append(true).open(path).unwrap();
    std::io::Write::write_all(&mut file, text.as_bytes()).unwrap();
}
