//! The host on its own, spoken to as the core and the window speak to it.

#![cfg(test)]
#![cfg(unix)]

use std::process::Stdio;

use berth_protocol::frame::{Connection, Frame};
use berth_protocol::host::{
    self, Acknowledge, Channel, Control, Entry, Event, Exit, Launch, MAX_UNPARSED, View,
    ViewRequest, Viewer,
};
use berth_protocol::{Outcome, SessionFolder, local};
use berth_terminal::SavedOutput;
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
        Self::start_in(tempfile::tempdir().unwrap(), script).await
    }

    async fn start_in(root: TempDir, script: &str) -> Self {
        let mut host = Self::spawn(root, script, true).await;
        let mut lines = BufReader::new(host.process.stdout.take().unwrap()).lines();
        assert!(lines.next_line().await.unwrap().unwrap().starts_with(r#"{"Ok":{"pid":"#));
        host
    }

    async fn spawn(root: TempDir, script: &str, is_heard: bool) -> Self {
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
            watch: None,
            on_pipes: false,
            spare: Vec::new(),
        };
        let mut command = Command::new(env!("CARGO_BIN_EXE_berth-pty-host"));
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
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

/// Whether output lasts long enough to count as activity depends on the machine's load.
async fn next_event(events: &mut Connection) -> (u64, Event) {
    loop {
        let Entry { number, event, .. } = events.reader.expect_message().await.unwrap();
        if !matches!(event, Event::Active | Event::Quiet) {
            return (number, event);
        }
    }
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

/// Reads and acknowledges until `is_enough` for what has come since the last snapshot began.
async fn watch(viewer: &mut Connection, is_enough: impl Fn(bool, &str) -> bool) -> (usize, usize) {
    let (mut snapshots, mut received) = (0, 0);
    let (mut has_scrollback, mut shown) = (false, String::new());
    while !is_enough(has_scrollback, &shown) {
        match viewer.reader.next().await.unwrap().unwrap() {
            Frame::Message(View::Snapshot { scrollback, .. }) => {
                (snapshots, has_scrollback, shown) = (snapshots + 1, scrollback, String::new())
            }
            Frame::Bytes(bytes) => {
                received += bytes.len();
                shown += str::from_utf8(&bytes).unwrap();
                viewer.writer.message(&ViewRequest::Parsed { bytes: bytes.len() }).await.unwrap();
            }
            Frame::Message(_) => {}
        }
    }
    (snapshots, received)
}

#[tokio::test]
async fn a_stalled_viewer_never_pauses_the_agent() {
    let flood =
        r"yes $(seq 30) | head -n 100000; seq 590001 600000; printf 'done\033]2;flooded\007'";
    let host = Host::start(&format!("echo ready; read -r _; {flood}; read -r _")).await;
    let mut pane = host.open(Channel::Output { viewer: Viewer::Pane }).await;
    let mut relay = host.open(Channel::Output { viewer: Viewer::Relay }).await;
    pane.writer.message(&ViewRequest::Scrollback).await.unwrap();
    watch(&mut pane, |scrollback, shown| scrollback && shown.contains("ready")).await;
    watch(&mut relay, |_, shown| shown.contains("ready")).await;

    let mut events = host.open(Channel::Events { after: 0 }).await;
    host.press_enter().await;
    assert_eq!(next_event(&mut events).await.1, Event::Title { text: "flooded".into() });

    let last_lines: String = (590001..=600000).map(|line| format!("{line}\r\n")).collect();
    let (snapshots, received) = watch(&mut pane, |_, shown| shown.contains(&last_lines)).await;
    assert!(snapshots > 0 && received < 4 * MAX_UNPARSED, "{snapshots} and {received}");
    let (snapshots, received) = watch(&mut relay, |_, shown| shown.contains("0\r\ndone")).await;
    assert!(snapshots == 1 && received < 4 << 20, "{snapshots} and {received}");
}

#[tokio::test]
async fn a_host_whose_start_nobody_heard_of_stops_its_program() {
    let mut host = Host::spawn(tempfile::tempdir().unwrap(), "exec sleep 600", false).await;
    assert!(host.process.wait().await.unwrap().success());
    let journal = std::fs::read_to_string(host.folder.journal()).unwrap();
    assert!(journal.contains(r#""signal":15,"timed_out":false"#), "{journal}");
}

#[tokio::test]
async fn a_save_that_failed_is_tried_again() {
    let root = tempfile::tempdir().unwrap();
    let file = SessionFolder(root.path().to_owned()).output();
    std::fs::create_dir(&file).unwrap();
    let mut host = Host::start_in(root, "echo precious; read -r _").await;
    let mut viewer = host.open(Channel::Output { viewer: Viewer::Relay }).await;
    watch(&mut viewer, |_, shown| shown.contains("precious")).await;
    let refusal = host.open(Channel::Control).await.ask::<()>(&Control::Save).await.unwrap_err();
    assert!(refusal.message.contains("could not write"));
    let mut log = BufReader::new(host.process.stderr.take().unwrap()).lines();
    assert!(log.next_line().await.unwrap().unwrap().contains("could not write"));

    std::fs::remove_dir(&file).unwrap();
    while !file.exists() {
        tokio::task::yield_now().await;
    }
    assert_eq!(
        std::fs::read_to_string(host.folder.journal()).unwrap(),
        "",
        "saved only at the exit"
    );
    assert_eq!(SavedOutput::read(&file).unwrap().unwrap().text(true), "precious\n");
    host.press_enter().await;
}
