//! The host on its own, spoken to as the core and the window speak to it.

#![cfg(test)]
#![cfg(unix)]

use std::process::Stdio;

use berth_protocol::frame::{Connection, Frame};
use berth_protocol::host::{self, Acknowledge, Channel, Entry, Event, Exit, Launch, View, Viewer};
use berth_protocol::{Outcome, SessionFolder, local};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};

struct Host {
    process: Child,
    folder: SessionFolder,
    _root: TempDir,
}

impl Host {
    async fn start(script: &str) -> Self {
        let mut host = Self::spawn(script, true).await;
        let mut lines = BufReader::new(host.process.stdout.take().unwrap()).lines();
        assert!(lines.next_line().await.unwrap().unwrap().starts_with(r#"{"Ok":{"pid":"#));
        host
    }

    async fn spawn(script: &str, is_heard: bool) -> Self {
        let root = tempfile::tempdir().unwrap();
        let launch = Launch {
            folder: SessionFolder(root.path().to_owned()),
            program: "/bin/sh".into(),
            argv: vec!["sh".into(), "-c".into(), script.into()],
            cwd: root.path().to_owned(),
            env: [("PATH".into(), "/usr/bin:/bin".into())].into(),
            size: Default::default(),
            palette: Default::default(),
            // Against hangs.
            timeout_ms: Some(90_000),
            spare: Vec::new(),
        };
        let mut command = Command::new(env!("CARGO_BIN_EXE_berth-pty-host"));
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        process.stdout.take_if(|_| !is_heard);
        process
            .stdin
            .take()
            .unwrap()
            .write_all(&serde_json::to_vec(&launch).unwrap())
            .await
            .unwrap();
        Self { process, folder: launch.folder, _root: root }
    }

    async fn open(&self, channel: Channel) -> Connection {
        let mut connection = local::connect(&self.folder.socket()).await.unwrap();
        host::greet(&mut connection, channel).await.unwrap();
        connection
    }

    async fn press_enter(&self) {
        self.open(Channel::Input).await.writer.bytes(b"\n").await.unwrap();
    }
}

async fn next_event(events: &mut Connection) -> (u64, Event) {
    let Entry { number, event, .. } = events.reader.expect_message().await.unwrap();
    (number, event)
}

#[tokio::test]
async fn the_journal_replays_what_a_subscriber_missed() {
    let host = Host::start(r"printf '\033]2;one\007\007'; read -r _; exit 2").await;
    let mut events = host.open(Channel::Events { after: 0 }).await;
    assert_eq!(next_event(&mut events).await, (1, Event::Title { text: "one".into() }));
    events.writer.message(&Acknowledge { through: 1 }).await.unwrap();

    let mut events = host.open(Channel::Events { after: 1 }).await;
    assert_eq!(next_event(&mut events).await, (2, Event::Bell));
    host.press_enter().await;
    let outcome = Outcome { exit_code: Some(2), signal: None, timed_out: false };
    assert_eq!(
        next_event(&mut events).await,
        (3, Event::Exited(Exit { outcome, ..Exit::default() }))
    );
    assert_eq!(next_event(&mut events).await, (4, Event::Closed { report: Default::default() }));
}

#[tokio::test]
async fn a_viewer_that_stops_reading_holds_nothing_up_and_gets_a_new_snapshot() {
    let host = Host::start(r"read -r _; yes $(seq 30) | head -n 40000; seq 590001 600000; printf 'done\007'; read -r _").await;
    let mut viewer = host.open(Channel::Output { viewer: Viewer::Relay }).await;
    let mut events = host.open(Channel::Events { after: 0 }).await;
    host.press_enter().await;
    assert_eq!(next_event(&mut events).await.1, Event::Bell);

    let (mut snapshots, mut shown) = (0, Vec::new());
    while memchr::memmem::find(&shown, b"600000\r\ndone").is_none() {
        match viewer.reader.next().await.unwrap().unwrap() {
            Frame::Message(View::Snapshot { .. }) => {
                (snapshots, shown) = (snapshots + 1, Vec::new())
            }
            Frame::Bytes(bytes) => shown.extend(bytes),
            Frame::Message(_) => {}
        }
    }
    assert_eq!(snapshots, 2);
}

#[tokio::test]
async fn a_host_whose_start_nobody_heard_of_stops_its_program() {
    let mut host = Host::spawn("exec sleep 600", false).await;
    assert!(host.process.wait().await.unwrap().success());
    let journal = std::fs::read_to_string(host.folder.journal()).unwrap();
    assert!(journal.contains(r#""signal":15,"timed_out":false"#), "{journal}");
}
