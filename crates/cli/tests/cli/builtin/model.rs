//! A model server on loopback. It counts a token for four bytes, and caches what begins as before.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use berth_protocol::api::TokenCounts;
use serde_json::{Value, json};

use super::wire::{Format, Gemini, Part, Reply, Responses, Stop};

pub const KEY: &str = "dummy-key-of-the-scripted-model";
const STREAM_HEAD: &str =
    "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n";

#[derive(Clone)]
pub enum Response {
    Whole(Reply),
    /// With these counts, in place of honest ones.
    Counted(Reply, TokenCounts),
    /// These bytes, and then what HTTP takes for a proper end.
    Bytes(Vec<u8>),
    /// These bytes, in a body that HTTP knows to be cut.
    Broken(Vec<u8>),
    /// These bytes, and then only keep-alives.
    Stalled(String),
    Silence,
    Error {
        status: u16,
        header: &'static str,
        message: String,
    },
}

#[derive(Clone)]
pub struct Request {
    pub head: String,
    pub body: String,
    pub parts: Vec<Part>,
    /// As they are reported, if it is answered.
    pub tokens: TokenCounts,
}

type Script = Box<dyn FnMut(&Request) -> Response + Send>;

pub struct State {
    script: Script,
    pub requests: Vec<Request>,
    /// Of the replies that were sent whole.
    pub ledger: TokenCounts,
    /// Null makes it say nothing of it.
    pub window: Value,
    /// As Ollama lists them, once it has been asked to load one.
    loaded: Vec<Value>,
}

pub struct Model {
    pub format: Format,
    pub url: String,
    state: Arc<Mutex<State>>,
}

pub fn says(text: &str) -> Response {
    Response::Whole(Reply { text: text.to_owned(), ..Reply::default() })
}

pub fn reply_with(calls: &[(&str, Value)]) -> Reply {
    Reply {
        calls: calls.iter().map(|(name, input)| ((*name).to_owned(), input.to_string())).collect(),
        ..Reply::default()
    }
}

pub fn calls(name: &str, input: Value) -> Response {
    Response::Whole(reply_with(&[(name, input)]))
}

pub fn runs(command: &str) -> Response {
    calls("shell", json!({ "command": command }))
}

pub fn stops(stop: Stop) -> Response {
    Response::Whole(Reply { text: "So far".to_owned(), stop, ..Reply::default() })
}

pub fn fails(status: u16, message: &str) -> Response {
    Response::Error { status, header: "", message: message.to_owned() }
}

impl Request {
    pub fn results(&self) -> Vec<&str> {
        let results = self.parts.iter().filter_map(|part| match part {
            Part::Result { text, .. } => Some(text.as_str()),
            _ => None,
        });
        results.collect()
    }

    pub fn last_result(&self) -> &str {
        self.results().pop().unwrap()
    }

    pub fn asks_for_summary(&self) -> bool {
        matches!(self.parts.last(), Some(Part::User(text)) if text.contains("Write a summary"))
    }
}

impl Model {
    pub fn start(format: Format) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (script, ledger) = (Box::new(|_: &_| says("Done.")), TokenCounts::default());
        let state = Arc::new(Mutex::new(State {
            script,
            requests: Vec::new(),
            ledger,
            window: json!(200_000),
            loaded: Vec::new(),
        }));
        let shared = state.clone();
        std::thread::spawn(move || {
            for (stream, state) in listener.incoming().zip(std::iter::repeat(shared)) {
                // A client may hang up at any time.
                std::thread::spawn(move || serve(format, &stream?, &state));
            }
        });
        Self { format, url, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("every request was valid")
    }

    /// Forgets the requests so far.
    pub fn follow(&self, script: impl FnMut(&Request) -> Response + Send + 'static) {
        let mut state = self.state();
        (state.script, state.requests) = (Box::new(script), Vec::new());
    }

    /// And after them, says that it is done.
    pub fn play(&self, responses: impl IntoIterator<Item = Response>) {
        let mut responses = Vec::from_iter(responses).into_iter();
        self.follow(move |_| responses.next().unwrap_or_else(|| says("Done.")));
    }

    pub fn requests(&self) -> Vec<Request> {
        self.state().requests.clone()
    }

    pub fn last(&self) -> Request {
        self.state().requests.last().unwrap().clone()
    }

    /// For `config.toml`.
    pub fn as_provider(&self, name: &str) -> String {
        let (format, url) = (self.format.name(), &self.url);
        format!(
            "[providers.{name}]\nformat = '{format}'\nurl = '{url}'\nkey_variable = 'MODEL_KEY'\nmodels = ['claude-sonnet-4-6']\n"
        )
    }
}

fn serve(format: Format, mut stream: &TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let (head, body) = read_request(stream)?;
    let key_header =
        ["x-api-key:", "authorization: Bearer", "authorization: Bearer", "x-goog-api-key:"]
            [format as usize];
    if !head.contains(&format!("{key_header} {KEY}\r\n")) {
        return send_json(
            stream,
            401,
            "",
            &json!({ "error": { "message": format!("No key in: {head}") } }),
        );
    }
    if head.contains(" /api/") {
        let loaded = &mut state.lock().unwrap().loaded;
        let is_there = body.contains("deepseek");
        loaded.extend(
            is_there.then(|| json!({ "name": "deepseek-chat:latest", "context_length": 8192 })),
        );
        return send_json(stream, 200, "", &json!({ "models": loaded }));
    }
    if head.starts_with("GET") {
        return send_json(stream, 200, "", &catalogue(format, &state.lock().unwrap().window));
    }
    let bytes = match state.lock().unwrap().answer(format, head, body) {
        Response::Bytes(bytes) => [format!("{STREAM_HEAD}\r\n").as_bytes(), &bytes].concat(),
        Response::Broken(bytes) => {
            [format!("{STREAM_HEAD}content-length: 99999\r\n\r\n").as_bytes(), &bytes].concat()
        }
        Response::Error { status, header, message } => {
            return send_json(stream, status, header, &json!({ "error": { "message": message } }));
        }
        other => return hang(format, stream.try_clone()?, other),
    };
    stream.write_all(&bytes)
}

/// On a thread of its own, which holds no lock.
fn hang(format: Format, mut stream: TcpStream, response: Response) -> io::Result<()> {
    std::thread::spawn(move || {
        let Response::Stalled(start) = response else { return stream.read(&mut [0]) };
        write!(stream, "{STREAM_HEAD}\r\n{start}")?;
        loop {
            stream.write_all(format.keepalive().as_bytes())?;
            std::thread::park_timeout(Duration::from_millis(50));
        }
    });
    Ok(())
}

impl State {
    fn answer(&mut self, format: Format, head: String, body: String) -> Response {
        let before = self.requests.last().map_or("", |it| &it.body);
        let cached =
            before.bytes().zip(body.bytes()).take_while(|(one, other)| one == other).count() as u64
                / 4;
        let fresh = body.len() as u64 / 4 - cached;
        let written = if format == Gemini { 0 } else { fresh.saturating_sub(3) };
        let tokens = TokenCounts {
            input: fresh - written,
            cache_read: cached,
            cache_write: written,
            output: 20,
            cache_write_1h: 0,
        };
        let request = Request {
            parts: format.parts(&serde_json::from_str(&body).unwrap()),
            head,
            body,
            tokens,
        };
        let response = (self.script)(&request);
        self.requests.push(request);
        let (reply, tokens) = match response {
            Response::Whole(reply) => {
                let output = tokens.output + reply.text.len() as u64 / 4;
                (reply, TokenCounts { output, ..tokens })
            }
            Response::Counted(reply, tokens) => (reply, tokens),
            other => return other,
        };
        self.ledger = self.ledger.plus(tokens);
        Response::Bytes(format.stream(&reply, tokens).into())
    }
}

/// One answer that serves for a model and for a list of them. OpenAI's has no window.
fn catalogue(format: Format, window: &Value) -> Value {
    let listed = if format == Responses {
        json!({ "id": "claude-sonnet-4-6" })
    } else {
        json!({ "id": "claude-sonnet-4-6", "max_model_len": window })
    };
    json!({ "max_input_tokens": window, "inputTokenLimit": window, "data": [listed], "models": [{ "name": "models/claude-sonnet-4-6" }] })
}

fn read_request(stream: &TcpStream) -> io::Result<(String, String)> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") {
        if reader.read_line(&mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    Ok((head, String::from_utf8(body).unwrap()))
}

fn send_json(mut stream: &TcpStream, status: u16, header: &str, body: &Value) -> io::Result<()> {
    let head = format!(
        "HTTP/1.1 {status} Scripted\r\ncontent-type: application/json\r\nconnection: close\r\n{header}"
    );
    stream.write_all(format!("{head}\r\n{body}").as_bytes())
}
