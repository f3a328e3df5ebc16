//! Kills, cancels and damage.

use serde_json::{Value, json};

use super::editor::Desk;
use super::model::*;
use super::wire::*;
use crate::harness::*;

const HELD: &str = "echo $$ >> pids; echo begun; exec sleep 600";

fn shell(command: &str) -> (&str, Value) {
    ("shell", json!({ "command": command }))
}

#[test]
fn a_crash_mid_tool_call_leaves_a_valid_history() {
    for_each_format(|format| {
        let desk = Desk::new(format, "mode = 'auto'");
        let mut editor = desk.open();
        desk.model.play([Response::Whole(reply_with(&[
            shell("echo one >> ran"),
            shell(HELD),
            shell("echo three >> ran"),
        ]))]);
        editor.begin_turn("Go");
        editor.until(r#""text":"begun"#);
        let session = editor.kill();

        let mut editor = desk.reopen(&session);
        let replayed: Vec<_> =
            editor.of_kind("tool_call_update").map(|it| text(&it["status"])).collect();
        assert_eq!(replayed, ["completed", "failed", "failed"]);
        assert_eq!(editor.streamed("user_message_chunk"), "Go");
        editor.completes("Go on");
        let request = desk.model.last();
        let expected = [
            "exited with code 0",
            "Interrupted: the agent stopped while this ran",
            "Interrupted before it began",
        ];
        request
            .results()
            .iter()
            .zip(expected)
            .for_each(|(result, part)| assert_contains(result, part));
        assert_eq!((desk.read("ran").as_str(), desk.read("pids").lines().count()), ("one\n", 1));
        // Elsewhere it is the host that ends what a killed agent has left.
        let pid = pids_in(desk.folder.join("pids"))[0];
        if cfg!(target_os = "linux") { wait_until_gone(pid) } else { kill(pid) }
    });
}

#[test]
fn no_tool_runs_twice_wherever_the_kill_falls() {
    let desk = Desk::new(Responses, "mode = 'auto'");
    // Like a model, it goes by the history alone.
    desk.model.follow(|request| {
        let number = request.results().len();
        let append =
            ("write", json!({ "path": "ran", "content": format!("{number}\n"), "append": true }));
        Response::Whole(reply_with(&[append, shell(&format!("echo {} >> ran", number + 1))]))
    });
    let (mut editor, mut random) = (desk.open(), fastrand::Rng::with_seed(1));
    for _ in 0..60 {
        editor.begin_turn("Go on");
        (0..random.usize(..14)).for_each(|_| drop(editor.next()));
        editor = desk.reopen(&editor.kill());
    }
    let request = desk.model.last();
    let ran: Vec<usize> = desk.read("ran").lines().map(|it| it.parse().unwrap()).collect();
    for (number, result) in request.results().iter().enumerate() {
        let times = ran.iter().filter(|&&it| it == number).count();
        let possible = if result.contains("while this ran") {
            0..=1
        } else if result.contains("not run") {
            0..=0
        } else {
            1..=1
        };
        assert!(possible.contains(&times), "call {number} ran {times} times: {result}");
    }
    assert!(request.body.contains("while this ran") && ran.len() > 20);
}

#[test]
fn a_cancel_ends_whatever_is_under_way_and_the_next_turn_is_valid() {
    let desk = Desk::new(Anthropic, "");
    let mut editor = desk.open();
    let start =
        Anthropic.stream(&Reply { text: "Half".into(), ..Reply::default() }, Default::default());
    let start = start.split_inclusive("\n\n").take(3).collect();
    let then_more = |command| Response::Whole(reply_with(&[shell(command), shell("echo > never")]));
    for (response, answer, sign) in [
        (Response::Stalled(start), "allow", "agent_message_chunk"),
        (then_more("echo > never"), "", "request_permission"),
        (then_more(HELD), "allow", r#""text":"begun"#),
    ] {
        desk.model.play([response]);
        editor.answer = answer;
        editor.begin_turn("Go");
        editor.until(sign);
        assert_eq!(editor.cancel(), "cancelled");
        editor.completes("Go on");
    }
    assert!(!desk.folder.join("never").exists());
    assert!(!berth_process::tree::is_running(pids_in(desk.folder.join("pids"))[0]));
    assert_contains(desk.model.last().results()[2], "It was stopped");
}

#[test]
fn a_conversation_has_one_agent_and_damage_is_named() {
    let desk = Desk::new(Chat, "");
    let mut editor = desk.open();
    editor.completes("Go");
    let load = |session: &str| {
        let mut other = desk.launch();
        session.clone_into(&mut other.session);
        text(
            &other.call("session/load", json!({ "cwd": desk.folder, "mcpServers": [] }))["error"]["message"],
        )
    };
    assert_contains(&load(&editor.session), "is open in another agent");
    assert_contains(&load("../../work"), "there is no conversation");

    let session = editor.kill();
    let history = desk.berth.home.join("conversations").join(&session).join("history.jsonl");
    let damaged = std::fs::read_to_string(&history).unwrap().replacen("\n{", "\n", 1);
    std::fs::write(&history, &damaged).unwrap();
    assert_contains(&load(&session), "history.jsonl, line 2");
    assert_eq!(std::fs::read_to_string(&history).unwrap(), damaged);
}

#[test]
fn a_clients_mistakes_are_answered_and_harm_nothing() {
    let desk = Desk::new(Chat, "");
    let mut editor = desk.open();
    for line in ["not JSON", "[1]"] {
        std::io::Write::write_all(
            editor.agent.stdin.as_mut().unwrap(),
            format!("\n{line}\r\n").as_bytes(),
        )
        .unwrap();
        assert!(editor.reply()["error"].is_object());
    }
    editor.send(json!({ "id": 99, "method": "session/prompt", "params": "text" }));
    assert!(editor.reply()["error"].is_object());
    assert_eq!(editor.call("session/unheard_of", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.turn(" "), "error: Invalid params");
    for (picker, value) in
        [("model", "nobody/some"), ("mode", "wild"), ("effort", "some"), ("colour", "red")]
    {
        assert!(editor.choose(picker, value)["error"].is_object());
    }
    desk.model.play([Response::Silence]);
    editor.begin_turn("Go");
    assert_eq!(editor.turn("At the same time"), "error: Invalid request");
    assert_eq!(editor.cancel(), "cancelled");
}
