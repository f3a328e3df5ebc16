//! As a session of Berth's: outcomes, budgets, usage, children, providers and expiry.

use std::sync::mpsc::channel;

use berth_protocol::api::{AgentState, TokenCounts};
use serde_json::{Value, json};

use super::editor::Desk;
use super::model::*;
use super::wire::*;
use crate::harness::*;
use crate::upkept::list;

impl Desk {
    fn start(&self, options: &[&str]) -> (String, String) {
        if !self.berth.user.join("repo").exists() {
            self.berth.numbered_repository("");
        }
        let work = self.berth.work_with(&[&["--agent", "berth"], options].concat());
        self.berth.reaches(&work.session, AgentState::Idle);
        (work.id, work.session)
    }

    fn assert_usage_is_exact(&self) {
        let served = self.model.state().ledger;
        let expected = [served.input, served.cache_read, served.cache_write, served.output];
        self.berth
            .usage_until(|it| [it.input, it.cache_read, it.cache_write, it.output] == expected);
    }
}

/// It costs $3.
fn dear() -> Response {
    Response::Counted(
        reply_with(&[("list", json!({}))]),
        TokenCounts { input: 10, output: 200_000, ..TokenCounts::default() },
    )
}

#[test]
fn each_outcome_reaches_the_inbox_and_whoever_waits() {
    let desk = Desk::new(Chat, "steps = 2\nretries = 0");
    let (berth, (_, session)) = (&desk.berth, desk.start(&[]));
    let hour =
        Response::Error { status: 429, header: "retry-after: 3600\r\n", message: "Later".into() };
    for (response, outcome, by, state) in [
        (says("Hello"), "completed", None, "done"),
        (stops(Stop::Refused), "refused", Some("provider"), "failed"),
        (stops(Stop::Length), "token_limit", Some("provider"), "failed"),
        (calls("list", json!({})), "turn_limit", Some("agent"), "failed"),
        (Response::Broken(Vec::new()), "failed", Some("provider"), "failed"),
        (fails(400, "429 is too many for max_output_tokens"), "failed", Some("provider"), "failed"),
        (fails(401, "Who?"), "failed", Some("provider"), "needs_sign_in"),
        (hour, "rate_limited", Some("provider"), "rate_limited"),
    ] {
        desk.model.follow(move |_| response.clone());
        let turn = berth.turn(&session, "Go");
        assert_eq!(json!([turn["outcome"], turn["by"]]), json!([outcome, by]));
        let waiting = &berth.json(&["inbox"])[0]["activity"];
        assert_eq!(
            json!([waiting["state"], waiting["last_turn"]["outcome"]]),
            json!([state, outcome])
        );
        assert_eq!(waiting["resets_at"].is_u64(), outcome == "rate_limited");
    }
    desk.assert_usage_is_exact();
    assert_eq!(berth.json(&["usage", "import", "--agent", "berth"])["new_calls"], 0);
    assert_contains(&berth.ok(&["conversation", &session]), " read from the cache, ");
}

#[test]
fn a_budget_is_checked_before_every_request() {
    let desk = Desk::new(Anthropic, "");
    desk.model.state().window = json!(10_000_000);
    let (berth, (task, session)) = (&desk.berth, desk.start(&[]));
    berth.ok(&["budget", "set", "--task", &task, "7"]);
    desk.model.follow(|_| dear());
    let turn = berth.turn(&session, "Go");
    assert_eq!(json!([turn["outcome"], turn["by"]]), json!(["over_budget", "budget"]));
    assert_eq!(desk.model.requests().len(), 3);
    assert_eq!(berth.json(&["inbox"])[0]["activity"]["last_turn"]["outcome"], "over_budget");

    // With the core away and a limit to keep, it waits.
    berth.ok(&["budget", "set", "--task", &task, "10"]);
    let ((asked, is_asked), (release, released)) = (channel(), channel());
    desk.model.follow(move |_| {
        asked.send(()).unwrap();
        released.recv().unwrap_or_default();
        dear()
    });
    let prompt = berth.prompt(&session, "Go on");
    is_asked.recv_timeout(DEADLINE).unwrap();
    berth.kill_core_and_supervisor();
    release.send(()).unwrap();
    drop(release);
    berth.see_times(&session, "* List .", 3);
    assert_eq!(
        berth.json(&["wait", "--idle", &session])["activity"]["last_turn"]["outcome"],
        "over_budget"
    );
    assert_eq!(
        berth.api().call("prompt.wait", json!({ "prompt": prompt }))["end"]["outcome"],
        "over_budget"
    );
    assert_eq!(desk.model.requests().len(), 1);
    desk.assert_usage_is_exact();
}

#[test]
fn with_no_limit_a_turn_needs_no_core_and_a_killed_one_resumes() {
    let desk = Desk::new(Anthropic, "mode = 'auto'");
    let (berth, (task, session)) = (&desk.berth, desk.start(&[]));
    berth.sh("mkfifo go");
    desk.model.play([
        runs("read < ~/go"),
        runs("echo new > file"),
        runs("echo $PPID > ~/agent; echo $$ > ~/go; exec sleep 600"),
    ]);
    berth.prompt(&session, "Go");
    berth.see(&session, "* read");
    berth.kill_core_and_supervisor();
    berth.open("go");
    let command = berth.sh("cat go").parse().unwrap();
    kill(pids_in(berth.user.join("agent"))[0]);
    wait_until_gone(command);
    berth.ok(&["wait", &session]);
    assert_eq!(
        berth.reaches(&session, AgentState::Exited).last_turn.unwrap().outcome,
        berth_protocol::api::TurnOutcome::Failed
    );

    let resumed = text(&berth.json(&["resume", &session])["id"]);
    assert_eq!(berth.turn(&resumed, "Go on")["outcome"], "completed");
    assert_contains(desk.model.last().last_result(), "Interrupted");
    assert_contains(&berth.ok(&["turn", "diff", &task, "1"]), "+new");
    desk.assert_usage_is_exact();
}

#[test]
fn it_directs_a_child_that_has_its_model_and_its_key() {
    let desk = Desk::new(Gemini, "");
    let (berth, (_, session)) =
        (&desk.berth, desk.start(&["--delegate", "--mode", "auto", "--effort", "low"]));
    desk.model.follow(|request| {
        match (request.parts[0] == Part::User("Lead".into()), request.results().len()) {
            (true, 0) => {
                calls("mcp__berth__start_child", json!({ "prompt": "Help", "name": "helper" }))
            }
            (true, 1) => calls("mcp__berth__wait_for_children", json!({})),
            (true, 2) => calls("mcp__berth__read_diff", json!({ "child": "helper" })),
            (true, 3) => runs("berth provider add mine --format chat --url http://127.0.0.1:1"),
            (false, 0) => runs("echo helped > file"),
            (_, _) => says("Helped."),
        }
    });
    assert_eq!(berth.turn(&session, "Lead")["outcome"], "completed");
    let request = desk.model.last();
    let waited: Value = serde_json::from_str(request.results()[1]).unwrap();
    assert_contains(&waited.to_string(), r#""outcome":"completed""#);
    assert_contains(request.results()[2], "+helped");
    assert_contains(request.results()[3], "an agent may not");
    assert!(desk.model.requests().iter().all(|it| it.body.contains("LOW")));
    desk.assert_usage_is_exact();
    assert_eq!(list(&berth.json(&["child", "ls", "--parent", &session])).len(), 1);
}

#[test]
fn a_provider_is_added_tested_and_removed() {
    let (mut berth, model) = (Berth::new(), Model::start(Responses));
    berth.numbered_repository("");
    // Or it might find the real keychain.
    berth.set("DBUS_SESSION_BUS_ADDRESS", &format!("unix:path={}/no-bus", berth.user.display()));
    berth.configure("# Mine\n");
    let availability = |berth: &Berth| {
        list(&berth.json(&["agents"])["agents"]).iter().find(|it| it["name"] == "berth").unwrap()["availability"]["state"].clone()
    };
    assert_eq!(availability(&berth), "needs_provider");
    let early = berth.work_with(&["--agent", "berth"]).session;
    assert_contains(&text(&berth.turn(&early, "Go")["message"]), "has no provider yet");
    let early = text(&berth.json(&["restart", &early])["id"]);

    let add = [
        "provider",
        "add",
        "mine",
        "--format",
        "responses",
        "--url",
        &model.url,
        "--model",
        "gpt-5.1",
        "--key-variable",
    ];
    for (wrong, expected) in [
        (&add[..3], "needs a `format` and a `url`"),
        (&[&add[..], &[KEY]].concat(), "must name a variable"),
    ] {
        let refusal = berth.refusal(wrong);
        assert!(refusal.contains(expected) && !refusal.contains(KEY), "{refusal}");
    }
    berth.ok(&[&add[..], &["MODEL_KEY"]].concat());
    assert_contains(&text(&berth.turn(&early, "Go")["message"]), "MODEL_KEY is not set");
    berth.set("MODEL_KEY", "some-other-key-that-is-wrong");
    let refusal = berth.refusal(&["provider", "test", "mine"]);
    assert!(
        refusal.contains("refused the key") && !refusal.contains("some-other-key"),
        "{refusal}"
    );
    berth.set("MODEL_KEY", KEY);
    let found = json!({ "key_source": "environment", "offered": ["claude-sonnet-4-6"], "windows": { "gpt-5.1": null } });
    assert_eq!(berth.json(&["provider", "test", "mine"]), found);

    berth.ok(&["provider", "add", "mine", "--model", "gpt-5.1", "--context-window", "272000"]);
    berth.ok(&["config", "set", "builtin.model", "mine/gpt-5.1"]);
    assert_eq!(availability(&berth), "installed");
    let session = berth.work_with(&["--prompt", "With the only agent there is"]).session;
    berth.reaches(&session, AgentState::Done);
    assert_eq!(berth.json(&["usage"])["by_model"]["gpt-5.1"]["calls"], 1);
    assert_eq!(
        berth.sh(&format!("grep -rl -e {KEY} -e some-other-key --exclude-dir=bin berth || true")),
        ""
    );

    berth.ok(&["provider", "rm", "mine"]);
    assert_eq!(availability(&berth), "needs_provider");
    assert!(berth.sh("cat berth/config.toml").starts_with("# Mine"));
}

#[test]
fn a_conversation_expires_once_nothing_could_resume_it() {
    let mut desk = Desk::new(Chat, "[upkeep]\nscrollbacks_kept = 0");
    desk.berth = desk.berth.with_clock();
    desk.berth.run_jobs_only_when_asked();
    let [(closed, _), _] = [(); 2].map(|()| {
        let (task, session) = desk.start(&[]);
        (task, desk.berth.turn(&session, "Go"))
    });
    let (_in_an_editor, berth) = (desk.open(), &desk.berth);
    drop(desk.open());
    berth.write("berth/conversations/c-of-the-users", "");
    berth.ok(&["task", "close", &closed]);
    let left_after = |days| {
        berth.pass_days(days);
        berth.gc("scrollback");
        berth.home.join("conversations").read_dir().unwrap().count()
    };
    assert_eq!([29, 2, 1].map(left_after), [5, 4, 3]);
}
