//! Keeping a conversation within its model's window.

use std::os::unix::fs::PermissionsExt;

use berth_protocol::api::TokenCounts;
use serde_json::json;

use super::editor::Desk;
use super::model::*;
use super::wire::*;
use crate::harness::*;

fn counted(reply: Reply, input: u64) -> Response {
    Response::Counted(reply, TokenCounts { input, output: 20, ..TokenCounts::default() })
}

fn summary(text: &str) -> Response {
    Response::Whole(Reply { text: text.into(), ..Reply::default() })
}

#[test]
fn context_is_counted_once() {
    let desk = Desk::new(Anthropic, "steps = 1");
    let mut editor = desk.open();
    desk.write("file", "0123456789abcde\n".repeat(1000));
    desk.model.play([
        counted(reply_with(&[("read", json!({ "path": "file" }))]), 50_000),
        counted(Reply { text: "Read.".into(), ..Reply::default() }, 51_000),
    ]);
    let link = json!({ "type": "resource_link", "name": "file", "uri": format!("file://{}/file", desk.folder.display()) });
    editor.call(
        "session/prompt",
        json!({ "prompt": [{ "type": "text", "text": "Read @file" }, link] }),
    );
    assert!((54_020..54_100).contains(&editor.context()), "{}", editor.context());

    editor.completes("Go on");
    assert_eq!(desk.model.last().body.matches("0123456789abcde").count(), 1000);
    assert_eq!(editor.context(), 51_020);
    desk.model.play([fails(400, "No")]);
    let mut editor = desk.reopen(&editor.kill());
    editor.turn("Again");
    assert!((51_020..51_040).contains(&editor.context()), "{}", editor.context());
}

#[test]
fn compaction_must_leave_a_usable_context() {
    let desk = Desk::new(Anthropic, "").with_window(8000);
    let mut editor = desk.open();
    let essay = |number| summary(&format!("Essay {number}. {}", "word ".repeat(1900)));
    desk.model.play([essay(1), essay(2)]);
    editor.completes("First");
    editor.completes("Second");

    for (unusable, why) in [
        (summary(" \n"), "summary was empty"),
        (summary(&"long ".repeat(4000)), "it would still have"),
        (stops(Stop::Length), "did not finish a summary"),
        (
            Response::Whole(Reply {
                text: "I will look.".into(),
                ..reply_with(&[("list", json!({}))])
            }),
            "did not finish",
        ),
    ] {
        desk.model.play([unusable]);
        let ending = editor.turn("Third");
        assert!(
            ending.starts_with("error: the conversation could not be compacted")
                && ending.contains(why),
            "{ending}"
        );
        assert!(desk.model.last().asks_for_summary() && desk.model.requests().len() == 1);
        assert_contains(&desk.model.last().body, "Essay 2.");
    }

    desk.model.play([summary("Two essays were written.")]);
    editor.completes("Fourth");
    let body = desk.model.last().body;
    assert!(
        body.contains("Two essays were written.")
            && body.contains("Fourth")
            && !body.contains("Essay")
    );
    assert_eq!(editor.streamed("agent_message_chunk"), "Done.");

    let bloated = Reply { text: "word ".repeat(4500), ..reply_with(&[("list", json!({}))]) };
    desk.model.follow(move |it| {
        if it.asks_for_summary() { summary("No news.") } else { Response::Whole(bloated.clone()) }
    });
    assert_contains(&editor.turn("Fifth"), "error: the context was compacted 3 times in a row");
    assert_eq!(desk.model.requests().len(), 7);
}

#[test]
fn a_window_that_is_smaller_than_was_said_is_found_out() {
    let desk = Desk::new(Chat, "");
    let mut editor = desk.open();
    desk.model.follow(|request| match request.body.len() {
        30_000.. => fails(400, "the request exceeds the available context size"),
        _ if request.asks_for_summary() => summary("Essays."),
        _ => summary(&"word ".repeat(2000)),
    });
    (0..6).for_each(|_| editor.completes("Write"));
    assert!(desk.model.requests().iter().any(Request::asks_for_summary));

    desk.model.follow(|_| fails(400, "prompt is too long"));
    assert_contains(&editor.turn("Write"), "error: the conversation does not fit the model");
    assert!(editor.context() < 10_000, "it counts as full for that turn alone");
    desk.model.play([summary("All of it.")]);
    editor.completes("/compact");
    editor.completes("Write");
    assert!(!desk.model.last().body.contains("word word"));
}

#[test]
fn one_wide_step_crowds_nothing_out() {
    let desk = Desk::new(Chat, "").with_window(16_000);
    let mut editor = desk.open();
    desk.write("file", "0123456789abcde\n".repeat(1000));
    ["Hello", "Never touch the server"].iter().for_each(|prompt| editor.completes(prompt));
    let reads =
        |count| Response::Whole(reply_with(&vec![("read", json!({ "path": "file" })); count]));
    desk.model.play([reads(12)]);
    editor.completes("Read");
    assert_eq!(desk.model.last().results().len(), 12);

    desk.model.play([reads(120), summary("Read a lot.")]);
    editor.completes("Read more");
    let asked = desk.model.requests().into_iter().find(Request::asks_for_summary).unwrap().body;
    assert!(
        ["Never touch", "Read more", "- read file"].iter().all(|it| asked.contains(it)),
        "{asked}"
    );
}

#[test]
fn huge_results_are_capped_at_the_source() {
    let desk = Desk::new(Anthropic, "mode = 'auto'");
    let mut editor = desk.open();
    desk.write("line", format!("first{}last", "é".repeat(5_000_000)));
    desk.write("lines", "some line\n".repeat(100_000));
    let listing = "echo first; yes ./some/long/path | head -c 18000000; echo last";
    for (response, least) in [
        (runs(listing), 18_000_000),
        (calls("read", json!({ "path": "line" })), 10_000_000),
        (calls("search", json!({ "pattern": "some" })), 2_000_000),
    ] {
        desk.model.play([response]);
        editor.completes("Go");
        let result = desk.model.last().last_result().to_owned();
        let path = result.split("All of it is in ").nth(1).unwrap().split(']').next().unwrap();
        let whole = std::fs::read_to_string(path).unwrap();
        assert!(result.len() < 34_000 && whole.len() > least);
        assert!(
            result.starts_with(&whole[..45])
                && result.contains(&whole[whole.len() - 45..])
                && !result.contains('\u{fffd}')
        );
        assert_eq!(std::fs::metadata(path).unwrap().permissions().mode() & 0o077, 0);
        assert!(editor.updates.iter().all(|it| it.to_string().len() < 40_000));
    }
    assert!(berth_process::files::size(&desk.berth.home.join("conversations")) < 150_000);

    editor.completes(&"A long prompt. ".repeat(100_000));
    assert!(desk.model.last().body.len() < 350_000);
}

#[test]
fn small_old_results_are_pruned_too() {
    let desk = Desk::new(Anthropic, "").with_window(20_000);
    let mut editor = desk.open();
    desk.write("a", "ok");
    let step =
        Reply { thought: Some("Hm."), ..reply_with(&vec![("read", json!({ "path": "a" })); 10]) };
    desk.model.play(vec![Response::Whole(step); 300]);
    editor.completes("The task");

    let requests = desk.model.requests();
    assert_eq!(requests.len(), 301, "no summary was needed");
    assert!(requests.iter().all(|it| it.tokens.prompt() < 15_000 && it.body.contains("The task")));
    let is_pruned = |pair: &&[Request]| pair[1].body.len() < pair[0].body.len();
    let pruned: Vec<_> = requests.windows(2).filter(is_pruned).map(|pair| &pair[1]).collect();
    assert!((5..30).contains(&pruned.len()), "{} prunings", pruned.len());
    assert!(pruned.last().unwrap().body.len() < pruned[0].body.len() * 5 / 4, "there is no floor");
    assert!(pruned.iter().all(|it| !it.body.contains(SIGNATURE) && it.body.contains("- read a")));
}

#[test]
fn tool_schemas_stay_lean() {
    for_each_format(|format| {
        let desk = Desk::new(format, "");
        desk.open().completes("Go");
        // No tokenizer in use needs more than a token for every two and a half bytes of this.
        let bytes = desk.model.last().body.len();
        assert!(bytes * 2 / 5 < 2000, "{bytes}");
    });
}
