//! What comes from a provider, in each of the four formats.

use std::time::{Duration, Instant};

use berth_protocol::api::TokenCounts;
use serde_json::{Value, json};

use super::editor::Desk;
use super::model::*;
use super::wire::*;
use crate::harness::*;

const TOKENS: TokenCounts =
    TokenCounts { input: 5, cache_read: 0, cache_write: 0, output: 9, cache_write_1h: 0 };
const PIXEL: &str = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

fn marking() -> Reply {
    Reply {
        text: "Né".into(),
        ..reply_with(&[("write", json!({ "path": "mark", "content": "x", "append": true }))])
    }
}

#[test]
fn a_cut_stream_is_a_failure() {
    for_each_format(|format| {
        let desk = Desk::new(format, "retries = 0");
        let (mut editor, whole) = (desk.open(), format.stream(&marking(), TOKENS).into_bytes());
        for length in 0..whole.len() {
            let start = whole[..length].to_vec();
            let is_between_events = start.ends_with(b"\n\n");
            let broken =
                (is_between_events || length % 16 == 0).then(|| Response::Broken(start.clone()));
            for response in [Response::Bytes(start)].into_iter().chain(broken) {
                desk.model.play([response]);
                assert_contains(
                    &editor.turn("Go"),
                    "error: the connection ended before the answer did",
                );
                assert!(
                    desk.model.last().parts.iter().all(|part| matches!(part, Part::User(_))),
                    "at {length}"
                );
            }
            (length % 20 == 0).then(|| desk.begin_anew(&mut editor));
        }
        assert_eq!(desk.read("mark"), "");
        desk.model.play([Response::Broken(whole)]);
        editor.completes("Go");
        assert_eq!(desk.read("mark"), "x");
    });
}

#[test]
fn incomplete_tool_arguments_never_run() {
    for_each_format(|format| {
        let desk = Desk::new(format, "mode = 'auto'");
        let mut editor = desk.open();
        let broken = |name: &str, arguments: &str, stop| {
            Response::Whole(Reply {
                calls: vec![(name.into(), arguments.into())],
                stop,
                ..Reply::default()
            })
        };
        for (name, arguments, stop) in [
            ("write", r#"{"path":"big","content":"half of"#, Stop::Length),
            ("shell", r#"{"command":"echo > big"}"#, Stop::Length),
            ("write", r#"{"path":"big","content":"half of"#, Stop::Finished),
            ("list", r#"{"glob":"#, Stop::Finished),
            ("list", "null", Stop::Finished),
        ] {
            desk.model.play([broken(name, arguments, stop)]);
            editor.completes("Go");
            let told = format!("{:?}", desk.model.last().parts.last());
            assert!(
                told.contains("was not run") && told.contains("smaller"),
                "{arguments}: {told}"
            );
            assert!(!desk.folder.join("big").exists());
        }

        let part =
            |content| calls("write", json!({ "path": "big", "content": content, "append": true }));
        desk.model.play([part("one, "), part("two")]);
        editor.completes("In parts");
        assert_eq!(desk.read("big"), "one, two");

        desk.model.follow(move |_| broken("shell", r#"{"command":"rm big"}"#, Stop::Length));
        assert_eq!((editor.turn("Again").as_str(), desk.model.requests().len()), ("max_tokens", 3));
        assert_eq!(desk.read("big"), "one, two");
    });
}

#[test]
fn keepalives_are_not_progress() {
    for_each_format(|format| {
        let desk = Desk::new(format, "retries = 0\nfirst_byte_seconds = 2");
        let mut editor = desk.open();
        for response in [Response::Silence, Response::Stalled(String::new())] {
            desk.model.play([response]);
            assert_contains(
                &editor.turn("Go"),
                "did not begin within 2 s (`builtin.first_byte_seconds`)",
            );
        }

        desk.configure("retries = 0\nidle_seconds = 1");
        let start = format.stream(&marking(), TOKENS).split_inclusive("\n\n").take(2).collect();
        desk.model.play([Response::Stalled(start)]);
        assert_contains(&editor.turn("Go"), "no progress for 1 s (`builtin.idle_seconds`)");

        // It never accepts, so no TLS handshake is answered.
        let deaf = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let provider = desk
            .model
            .as_provider("scripted")
            .replace(&desk.model.url, &format!("https://{}", deaf.local_addr().unwrap()));
        desk.berth.configure(&format!("[builtin]\nretries = 0\nconnect_seconds = 1\n{provider}"));
        assert_contains(
            &editor.turn("Go"),
            "no connection was made within 1 s (`builtin.connect_seconds`)",
        );
    });
}

#[test]
fn transient_errors_get_a_real_retry_budget() {
    for_each_format(|format| {
        let desk = Desk::new(format, "retries = 2");
        let mut editor = desk.open();
        let limited = |header| Response::Error { status: 429, header, message: "Slow down".into() };
        let (cut, overloaded) =
            (Response::Broken(Vec::new()), Response::Bytes(format.overload().into()));
        let step = || Response::Whole(marking());
        desk.model.play([
            fails(500, "Oops"),
            cut,
            step(),
            overloaded,
            fails(529, "Busy"),
            step(),
            limited(""),
        ]);
        editor.completes("Go");
        let numbers: Vec<_> = editor.notices().iter().map(|it| it[..12].to_owned()).collect();
        assert_eq!(numbers, [1, 2, 1, 2, 1].map(|it| format!("Retry {it} of 2")));
        assert_eq!(desk.read("mark"), "xx");

        let began = Instant::now();
        desk.model.play([limited("retry-after: 2\r\n")]);
        editor.completes("Go");
        assert!(began.elapsed() >= Duration::from_secs(2));

        for (response, attempts, expected) in [
            (fails(503, "Down"), 3, "error: the provider failed: HTTP 503: Down"),
            (limited("retry-after: 3600\r\n"), 1, "Try again in 3600 seconds."),
            (
                limited("retry-after: Fri, 31 Dec 2100 23:59:59 GMT\r\n"),
                1,
                "rate limit was reached",
            ),
            (fails(400, "Wrong"), 1, "error: the provider refused the request: HTTP 400: Wrong"),
            (fails(401, KEY), 1, "refused the key: HTTP 401: [a key, hidden by Berth]"),
        ] {
            desk.model.follow(move |_| response.clone());
            assert_contains(&editor.turn("Go"), expected);
            assert_eq!(desk.model.requests().len(), attempts);
        }

        desk.model.play([limited("retry-after: 200\r\n")]);
        editor.begin_turn("Go");
        editor.until("in 200 s");
        assert_eq!(editor.cancel(), "cancelled");
    });
}

#[test]
fn each_way_of_stopping_has_its_own_ending() {
    for_each_format(|format| {
        let desk = Desk::new(format, "steps = 4");
        let mut editor = desk.open();
        for (response, expected) in [
            (says("Hello"), "end_turn"),
            (stops(Stop::Length), "max_tokens"),
            (calls("list", json!({})), "max_turn_requests"),
            (
                stops(Stop::Unheard),
                "error: the provider sent an answer that it ended for the reason",
            ),
            (says(" "), "error: the provider sent 3 answers in a row that were empty or broken"),
            (
                Response::Bytes("data: <html>\n\n".into()),
                "error: the provider sent an event that is not JSON",
            ),
        ] {
            desk.model.follow(move |_| response.clone());
            assert_contains(&editor.turn("Go"), expected);
        }

        desk.model.play([Response::Whole(Reply { stop: Stop::Refused, ..marking() })]);
        assert_eq!(editor.turn("Do harm"), "refusal");
        editor.completes("Do good");
        assert!(!desk.model.last().body.contains("Do harm") && desk.read("mark").is_empty());
    });
}

#[test]
fn an_answer_that_is_called_completed_at_its_limit_was_cut() {
    let desk = Desk::new(Responses, "");
    let limits = "max_output_tokens = 9\ncontext_windows.claude-sonnet-4-6 = 9000";
    desk.berth.configure(&(desk.model.as_provider("scripted") + limits));
    desk.model
        .play([Response::Counted(Reply { text: "So far".into(), ..Reply::default() }, TOKENS)]);
    assert_eq!(desk.open().turn("Go"), "max_tokens");
}

#[test]
fn signed_reasoning_goes_back_to_its_own_model_alone() {
    for_each_format(|format| {
        let desk = Desk::new(format, "effort = 'high'");
        let mut editor = desk.open();
        desk.model.play([Response::Whole(Reply { thought: Some("Let me see."), ..marking() })]);
        editor.completes("Go");
        assert_eq!(editor.streamed("agent_thought_chunk"), "Let me see.");
        assert_eq!(editor.streamed("agent_message_chunk"), "NéDone.");
        let request = desk.model.last();
        let effort = [
            r#""effort":"high""#,
            r#""effort":"high""#,
            r#""reasoning_effort":"high""#,
            r#""thinkingLevel":"HIGH""#,
        ];
        let path = [
            "/v1/messages ",
            "/v1/responses ",
            "/v1/chat/completions ",
            "/v1beta/models/claude-sonnet-4-6:streamGenerateContent?alt=sse ",
        ];
        assert_contains(&request.body, effort[format as usize]);
        assert_contains(&request.head, path[format as usize]);
        assert_contains(&request.body, SIGNATURE);

        for other in [Anthropic, Responses, Chat, Gemini].map(Model::start) {
            let window = "context_windows.claude-sonnet-4-6 = 200000";
            desk.berth.configure(&format!("{}{window}", other.as_provider(&other.format.name())));
            editor.choose("model", &format!("{}/claude-sonnet-4-6", other.format.name()));
            editor.completes("Go on");
            assert_eq!(other.last().results(), ["Created."]);
            assert!(!other.last().body.contains(SIGNATURE));
        }
    });
}

#[test]
fn what_a_provider_will_not_take_back_is_dropped_and_the_turn_goes_on() {
    for_each_format(|format| {
        let desk = Desk::new(format, "");
        let mut editor = desk.open();
        desk.write(
            "pixel",
            base64::Engine::decode(&base64::prelude::BASE64_STANDARD, PIXEL).unwrap(),
        );
        desk.model.play([Response::Whole(Reply {
            thought: Some("Hm."),
            ..reply_with(&[("read", json!({ "path": "pixel" }))])
        })]);
        let image = json!({ "type": "image", "mimeType": "image/png", "data": PIXEL });
        let reply = editor.call(
            "session/prompt",
            json!({ "prompt": [{ "type": "text", "text": "Look" }, image] }),
        );
        assert_eq!(reply["result"]["stopReason"], "end_turn");
        assert_eq!(desk.model.last().body.matches(PIXEL).count(), 2);

        desk.model.follow(|request| match request.body.as_str() {
            body if body.contains(PIXEL) => fails(400, "This model takes no image"),
            body if body.contains(SIGNATURE) => fails(400, "Invalid signature"),
            _ => says("Done."),
        });
        editor.completes("Go on");
        assert_eq!((editor.notices().len(), desk.model.requests().len()), (2, 3));
    });
}

#[test]
fn each_servers_own_ways_with_chat_completions_are_understood() {
    let desk = Desk::new(Chat, "");
    let mut editor = desk.open();
    let raw = |delta: Value, reason: &str| {
        let chunk = json!({ "choices": [{ "delta": delta, "finish_reason": reason }] });
        Response::Bytes(format!("\u{feff}data:{chunk}\r\n\r\ndata: [DONE]\r\n\r\n").into())
    };
    let call =
        |id| json!({ "index": 0, "id": id, "function": { "name": "list", "arguments": {} } });
    editor.choose("model", "scripted/deepseek-chat");
    desk.model.play([
        raw(json!({ "content": "I will look." }), "tool_calls"),
        raw(json!({ "reasoning_content": "", "tool_calls": [call("a"), call("b")] }), "stop"),
    ]);
    editor.completes("Go");
    let request = desk.model.last();
    assert_contains(&request.body, "could not be made out");
    assert_eq!(
        (request.results().len(), request.body.matches("reasoning_content").count()),
        (2, 2)
    );
    assert_eq!(editor.of_kind("usage_update").last().unwrap()["size"], 8192);

    let upstream = json!({ "error": { "code": 400, "message": "Provider returned error", "metadata": { "raw": "Why" } } });
    desk.model.play([Response::Bytes(Chat.frame(&upstream).into())]);
    assert_contains(&editor.turn("Go"), "Provider returned error Why");
}

#[test]
fn the_prompt_prefix_is_byte_stable() {
    for_each_format(|format| {
        let desk = Desk::new(format, "mode = 'auto'");
        desk.write("AGENTS.md", "Be brief.");
        let thinking = Reply {
            thought: Some("Hm."),
            ..reply_with(&[("list", json!({})), ("shell", json!({ "command": "date" }))])
        };
        let steps = [Response::Whole(thinking), Response::Whole(marking()), says("Done.")];
        desk.model.play(steps.into_iter().cycle().take(9));
        let mut editor = desk.open();
        editor.completes("One");
        editor.choose("mode", "ask");
        editor.completes("Two");
        desk.reopen(&editor.kill()).completes("Three");

        let requests = desk.model.requests();
        assert_eq!(requests.len(), 9);
        assert_contains(&requests[0].body, "Be brief.");
        for pair in requests.windows(2) {
            assert!(
                pair[1].body.starts_with(pair[0].body.strip_suffix("]}").unwrap()),
                "{}\n{}",
                pair[0].body,
                pair[1].body
            );
        }
    });
}

#[test]
fn repeated_context_is_measured() {
    for_each_format(|format| {
        let desk = Desk::new(format, "");
        let mut editor = desk.open();
        for _ in 0..2 {
            desk.model.state().ledger = TokenCounts::default();
            desk.model.play([Response::Whole(marking()), Response::Whole(marking())]);
            editor.begin_turn("Go");
            let (usage, served) =
                (editor.reply()["result"]["usage"].clone(), desk.model.state().ledger);
            let counts = ["inputTokens", "cachedReadTokens", "cachedWriteTokens", "outputTokens"]
                .map(|it| usage[it].clone());
            assert_eq!(
                counts,
                [served.input, served.cache_read, served.cache_write, served.output]
            );
            assert!(served.cache_read > served.input + served.cache_write);
        }
    });
}

#[test]
fn an_unknown_model_gets_no_silent_default() {
    for_each_format(|format| {
        let desk = Desk::new(format, "").with_window(31_000);
        let (mut editor, provider) = (desk.open(), desk.model.as_provider("scripted"));
        let mut window_with = |settings: &str| {
            desk.berth.configure(&format!("{provider}{settings}"));
            desk.model.play([]);
            match editor.turn("Go").as_str() {
                "end_turn" => editor.of_kind("usage_update").last().unwrap()["size"].clone(),
                error => {
                    assert!(
                        error.contains("--context-window") && desk.model.requests().is_empty(),
                        "{error}"
                    );
                    Value::Null
                }
            }
        };
        assert_eq!(window_with(""), json!((format != Responses).then_some(31_000)));
        assert_eq!(window_with("context_windows.claude-sonnet-4-6 = 17000"), 17_000);
        desk.model.state().window = Value::Null;
        assert_eq!(window_with(""), Value::Null);
    });
}
