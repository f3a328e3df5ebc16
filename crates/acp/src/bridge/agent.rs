//! The agent's process, and JSON-RPC over its pipes.

use std::collections::{HashMap, VecDeque};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{Sender, SyncSender, channel};
use std::sync::{Arc, Mutex};
use std::thread;

use agent_client_protocol::{Error as RpcError, JsonRpcMessage};
use berth_process::batch::Invocation;
use berth_process::{LaunchError, environment};
use berth_protocol::Result;
use serde::Serialize;
use serde_json::{Value, json};

use super::Event;
use super::host::show;
use crate::CHARTER_VARIABLE;

pub const MAX_LINE: usize = 64 << 20;
const KEPT_ERRORS: usize = 1500;
/// Requests that it has not answered. The oldest is forgotten.
const MOST_PENDING: usize = 64;

pub enum Line {
    Message(serde_json::Map<String, Value>),
    /// Not JSON-RPC.
    Other(String),
    TooLong,
}

/// What a request was for.
pub enum Purpose {
    Initialize,
    Open,
    Choose { picker: String, value: String },
    Prompt,
}

pub struct Agent {
    input: Sender<String>,
    errors: Arc<Mutex<VecDeque<u8>>>,
    pending: HashMap<u64, Purpose>,
    last_id: u64,
}

impl Agent {
    pub fn start(command: &[String], events: SyncSender<Event>) -> Result<Self> {
        let mut child = spawn(command)?;
        let (errors, (input, lines)) = (Arc::default(), channel::<String>());
        if let Some(mut stdin) = child.stdin.take() {
            thread::spawn(move || lines.iter().try_for_each(|it| stdin.write_all(it.as_bytes())));
        }
        if let Some((stdout, events)) = child.stdout.take().zip(Some(events.clone())) {
            thread::spawn(move || read_lines(BufReader::new(stdout), &events));
        }
        if let Some((stderr, errors)) = child.stderr.take().zip(Some(Arc::clone(&errors))) {
            thread::spawn(move || read_errors(stderr, &errors));
        }
        thread::spawn(move || events.send(Event::Exited(child.wait().ok())).is_ok());
        Ok(Self { input, errors, pending: HashMap::new(), last_id: 0 })
    }

    pub fn ask(&mut self, purpose: Purpose, request: &(impl JsonRpcMessage + Serialize)) {
        self.ask_by_name(purpose, request.method(), request);
    }

    pub fn ask_by_name(&mut self, purpose: Purpose, method: &str, params: &impl Serialize) {
        self.last_id += 1;
        let oldest = self.last_id.saturating_sub(MOST_PENDING as u64);
        self.pending.retain(|&id, purpose| id > oldest || matches!(purpose, Purpose::Prompt));
        self.pending.insert(self.last_id, purpose);
        self.send(json!({ "id": self.last_id, "method": method, "params": params }));
    }

    pub fn tell(&self, notification: &(impl JsonRpcMessage + Serialize)) {
        self.send(json!({ "method": notification.method(), "params": notification }));
    }

    pub fn reply(&self, id: Value, result: Result<impl Serialize, RpcError>) {
        self.send(match result {
            Ok(result) => json!({ "id": id, "result": result }),
            Err(error) => json!({ "id": id, "error": error }),
        });
    }

    pub fn purpose_of(&mut self, id: &Value) -> Option<Purpose> {
        self.pending.remove(&id.as_u64()?)
    }

    fn send(&self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        if self.input.send(format!("{message}\n")).is_err() {
            show("[The agent has closed its input.]\n");
        }
    }

    pub fn last_errors(&self) -> String {
        let mut errors = berth_process::locked(&self.errors);
        String::from_utf8_lossy(errors.make_contiguous()).trim().to_owned()
    }
}

fn spawn(command: &[String]) -> Result<std::process::Child, LaunchError> {
    let (program, args) = command.split_first().ok_or(LaunchError::NoProgram(String::new()))?;
    let mut env = environment::current();
    env.remove(CHARTER_VARIABLE);
    let asked = Invocation { program: program.into(), args: args.to_vec(), env };
    let Invocation { program, args, env } =
        if cfg!(windows) { asked.made_executable(".".as_ref())? } else { asked };
    let mut command = Command::new(&program);
    command.args(args).env_clear().envs(env);
    let spawned =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    spawned.map_err(|cause| LaunchError::Spawn { program, cause })
}

fn read_lines(mut output: impl BufRead, events: &SyncSender<Event>) -> bool {
    loop {
        let mut bytes = Vec::new();
        let line = match (&mut output).take(MAX_LINE as u64 + 1).read_until(b'\n', &mut bytes) {
            Ok(0) | Err(_) => return events.send(Event::AgentSilent).is_ok(),
            Ok(length) if length > MAX_LINE && !bytes.ends_with(b"\n") => {
                drop(bytes);
                output.skip_until(b'\n').map_or(Line::TooLong, |_| Line::TooLong)
            }
            Ok(_) if bytes.trim_ascii().is_empty() => continue,
            Ok(_) => parse(&bytes),
        };
        if events.send(Event::Agent(line)).is_err() {
            return false;
        }
    }
}

fn parse(bytes: &[u8]) -> Line {
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}').trim_end();
    let message = serde_json::from_str(text).or_else(|_| serde_json::from_str(&mended(text)));
    match message {
        Ok(Value::Object(it)) if it.contains_key("method") || it.contains_key("jsonrpc") => {
            Line::Message(it)
        }
        _ => Line::Other(text.to_owned()),
    }
}

/// JavaScript writes half a character as an escape when it cuts a text within an emoji.
fn mended(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut whole, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        whole.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, is_half) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, false),
            (Some(0xd800..0xe000), _) => (6, true),
            _ => (rest.ceil_char_boundary(2), false),
        };
        whole.push_str(if is_half { "\u{fffd}" } else { &rest[..length] });
        rest = &rest[length..];
    }
    whole + rest
}

fn read_errors(mut stderr: impl Read, kept: &Mutex<VecDeque<u8>>) -> io::Result<()> {
    let mut buffer = [0; 4096];
    while let length @ 1.. = stderr.read(&mut buffer)? {
        show(&String::from_utf8_lossy(&buffer[..length]));
        let mut kept = berth_process::locked(kept);
        kept.extend(&buffer[..length]);
        let excess = kept.len().saturating_sub(KEPT_ERRORS);
        kept.drain(..excess);
    }
    Ok(())
}

/// So that the session's outcome is the agent's own. With none, it has failed.
pub fn exit_as(status: Option<ExitStatus>) -> ! {
    #[cfg(unix)]
    if let Some(signal) = status.and_then(|it| std::os::unix::process::ExitStatusExt::signal(&it)) {
        use rustix::process::{Signal, getpid, kill_process};
        // One that would dump the bridge's core is told as a shell would tell it.
        let plain = [Signal::KILL, Signal::TERM, Signal::INT, Signal::HUP];
        if let Some(plain) = plain.into_iter().find(|it| it.as_raw() == signal) {
            kill_process(getpid(), plain).unwrap_or_default();
        }
        std::process::exit(128 + signal);
    }
    std::process::exit(status.and_then(|status| status.code()).unwrap_or(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_character_costs_only_itself() {
        let json = mended(r#""\ud83d\ude00 \ud83d é\\ud83d \ude00""#);
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), "😀 \u{fffd} é\\ud83d \u{fffd}");
    }
}
