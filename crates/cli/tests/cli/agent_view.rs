//! Sessions that speak ACP.

use berth_protocol::api::AgentState;
use serde_json::{Value, json};

use crate::harness::*;
use crate::upkept::list;

impl Berth {
    fn in_view(&self) -> String {
        let session = self.work_with(&["--agent", "acp"]).session;
        self.reaches(&session, AgentState::Idle);
        session
    }

    /// The bodies of those of one type.
    fn items(&self, session: &str, kind: &str) -> Vec<Value> {
        let page = self.json(&["conversation", session, "-n", "500"]);
        list(&page["items"])
            .iter()
            .map(|it| it["body"].clone())
            .filter(|it| it["type"] == kind)
            .collect()
    }

    fn texts(&self, session: &str, kind: &str, field: &str) -> Vec<String> {
        self.items(session, kind).iter().map(|it| text(&it[field])).collect()
    }

    fn outcome_of(&self, prompt: &str) -> Value {
        self.api().call("prompt.wait", json!({ "prompt": prompt }))["end"].clone()
    }
}

#[test]
fn a_turn_goes_on_without_the_core_and_is_counted_once() {
    let berth = Berth::with_agents("");
    let session = berth.in_view();
    berth.sh("mkfifo go");
    let work = "says('one '); gate('go'); says('two'); `echo new > file`; spends(1000); says(asks('make'))";
    let prompt = berth.prompt(&session, work);
    berth.see(&session, "at go");
    berth.kill_core_and_supervisor();
    berth.open("go");
    berth.see(&session, "? make");

    berth.ok(&["status"]);
    let request = berth.reaches(&session, AgentState::NeedsApproval).request.unwrap();
    assert_eq!(berth.texts(&session, "tool", "status"), ["asking"]);
    assert_contains(&berth.refusal(&["approve", &request.id, "--option", "2"]), "no such answer");
    berth.ok(&["approve", &request.id]);
    assert_contains(&berth.refusal(&["deny", &request.id]), "answered already");
    assert_eq!(berth.outcome_of(&prompt)["message"], "allow_once");
    assert_eq!(berth.texts(&session, "message", "text"), ["one two", "allow_once"]);

    berth.kill_core_and_supervisor();
    assert_eq!(berth.json(&["usage"])["by_model"]["claude-sonnet-4-6"]["input"], 1000);
    let task = text(&berth.json(&["task", "ls"])[0]["id"]);
    assert_contains(&berth.ok(&["turn", "diff", &task, "1"]), "+new");
    assert_contains(&refused(berth.send(&session, "y")), "has no terminal");
}

#[test]
fn a_failure_that_is_called_the_end_of_a_turn_is_a_failure() {
    let berth = Berth::with_agents("");
    let session = berth.in_view();
    let codex = "update('session_info_update', _meta => { codex => { threadStatus => { type => 'systemError' } } })";
    let turn = berth.turn(&session, &format!("{codex}; says('it broke')"));
    assert_eq!(json!([turn["outcome"], turn["message"]]), json!(["failed", "it broke"]));

    let prompt = berth
        .prompt(&session, "says(uc 'waiting'); until_cancel(); $answer{stopReason} = 'end_turn'");
    berth.see(&session, "WAITING");
    berth.ok(&["interrupt", &session]);
    assert_eq!(berth.outcome_of(&prompt)["outcome"], "interrupted");

    let prompt = berth.prompt(&session, "says(asks('make'))");
    berth.reaches(&session, AgentState::NeedsApproval);
    berth.ok(&["interrupt", &session]);
    assert_eq!(berth.outcome_of(&prompt)["outcome"], "interrupted");
    assert_eq!(berth.texts(&session, "message", "text").last().unwrap(), "cancelled");

    let prompt = berth.prompt(&session, "asks('stops if denied')");
    let request = berth.reaches(&session, AgentState::NeedsApproval).request.unwrap();
    berth.ok(&["deny", &request.id]);
    assert_eq!(berth.outcome_of(&prompt)["outcome"], "interrupted");
    assert_eq!(berth.turn(&session, "fails('429 Too Many Requests')")["outcome"], "rate_limited");
}

#[test]
fn what_is_not_acp_is_shown_and_harms_nothing() {
    let berth = Berth::with_agents("");
    let session = berth.in_view();
    let noise = r#"print "a banner\r\n\xff\n[1]\n"; put(method => 'x/y') for 1..3; update('novel');
        put(id => 7, method => 'fs/read_text_file'); my $code = get()->{error}{code}; put(id => 99, result => {});
        update('tool_call'); says_plainly('x' x 65 x 2**20); print STDERR "\e]7501;state=error\e\\"; says("$code")"#;
    assert_eq!(berth.turn(&session, noise)["message"], "-32601");
    assert_eq!(
        berth.texts(&session, "notice", "title"),
        [
            "The agent wrote something that is not ACP",
            "Berth cannot use the notification x/y",
            "Berth cannot use the update novel",
            "Berth cannot use the request fs/read_text_file",
            "The agent answered a request that Berth had not made",
            "Berth cannot use the update tool_call",
            "A message over the limit of 64 MiB was skipped",
        ]
    );
    assert_eq!(berth.items(&session, "notice")[0]["text"]["text"], "a banner\n\u{fffd}\n[1]");

    let turn = berth.turn(&session, r"says_plainly('```js\n', 'let a;\n' x 2_600_000, '```')");
    assert_eq!(text(&turn["message"]).len(), 18_200_009);
    let last = berth.items(&session, "message").pop().unwrap();
    assert_eq!(json!([last["continues"], last["fence"]]), json!([true, "```js"]));
}

#[test]
fn an_agent_that_dies_or_never_answers_is_shown_so() {
    let berth = Berth::with_agents(
        "supervision.stall_seconds = 2\nagents.mute.acp_command = ['sh', '-c', 'cat > /dev/null']",
    );
    let dying = berth.in_view();
    berth.sh("mkfifo die never");
    let prompt = berth.prompt(&dying, "request('make'); gate('die'); kill 9, $$");
    let request = berth.reaches(&dying, AgentState::NeedsApproval).request.unwrap();
    berth.open("die");
    let end = berth.outcome_of(&prompt);
    assert_eq!(json!([end["outcome"], end["process"]["signal"]]), json!(["failed", 9]));
    assert_eq!(berth.texts(&dying, "tool", "status"), ["unfinished"]);
    assert_eq!(
        berth.texts(&dying, "notice", "title").last().unwrap(),
        "The agent ended by signal 9"
    );
    assert_contains(&berth.refusal(&["approve", &request.id]), "answered already");

    let deaf = berth.in_view();
    let prompt = berth.prompt(&deaf, "`echo $$ > ~/deaf`; gate('never')");
    berth.reaches(&deaf, AgentState::Stalled);
    berth.ok(&["interrupt", &deaf]);
    assert_eq!(berth.outcome_of(&prompt)["outcome"], "interrupted");
    wait_until_gone(pids_in(berth.user.join("deaf"))[0]);

    let closing = berth.in_view();
    assert_eq!(berth.turn(&closing, "close STDOUT; gate('never')")["outcome"], "failed");

    let mute = text(&berth.json(&["run", "--agent", "mute"])["id"]);
    berth.see(&mute, "has not answered for 2 s");
}

#[test]
fn a_resume_keeps_the_conversation_and_the_choices() {
    let berth = Berth::with_agents("");
    let session = berth.in_view();
    berth.ok(&["choose", &session, "effort", "high"]);
    assert_contains(
        &berth.refusal(&["choose", &session, "effort", "wild"]),
        "refused: no such effort",
    );
    berth.turn(&session, "says('before')");
    berth.prompt(&session, "tool('a', 'Long'); says(asks('make'))");
    berth.reaches(&session, AgentState::NeedsApproval);
    kill(berth.json(&["ls"])[0]["host_pid"].as_u64().unwrap() as u32);
    berth.ok(&["wait", &session]);

    let resumed = text(&berth.json(&["resume", &session])["id"]);
    berth.turn(&resumed, "says($chosen{effort})");
    assert_eq!(berth.texts(&resumed, "message", "text"), ["before", "high"]);
    assert_eq!(berth.texts(&resumed, "tool", "status"), ["unfinished"; 2]);
}

#[test]
fn a_lost_session_leaves_its_conversation_in_one_file() {
    let berth = Berth::with_agents("");
    let session = berth.in_view();
    berth.turn(&session, "says('before')");
    assert_contains(&berth.refusal(&["resize", &session, "80", "24"]), "has no terminal");
    let folder = berth.home.join("sessions").join(&session);
    let half_written = berth.write(folder.join(".tmpAbC123"), "");
    let listed = &berth.json(&["ls"])[0];
    let [bridge, host] = ["pid", "host_pid"].map(|key| listed[key].as_u64().unwrap() as u32);
    signal(host, rustix::process::Signal::STOP);
    signal(bridge, rustix::process::Signal::KILL);
    kill(host);
    berth.ok(&["wait", &session]);
    assert!(!half_written.exists() && !folder.join("conversation.db-wal").exists());
    assert_eq!(berth.texts(&session, "message", "text"), ["before"]);
}

#[test]
fn mentions_go_with_a_prompt_and_long_results_can_be_read_and_found() {
    let berth = Berth::with_agents("upkeep.scrollbacks_kept = 0").with_clock();
    let session = berth.in_view();
    let image = berth.write("a shot.png", "abc");
    let prompt = format!(
        "says(join ' ', map {{ $_->{{name}} // $_->{{data}} // () }} @blocks) # @a, @gone @{image:?}"
    );
    assert_eq!(berth.turn(&session, &prompt)["message"], "a YWJj");

    berth.turn(&session, r#"tool('a', 'Read', output(join "\n", 1..100000))"#);
    let excerpt = berth.items(&session, "tool")[0]["output"][0]["text"].clone();
    let whole = berth.ok(&["conversation", &session, "--text", &excerpt["whole"].to_string()]);
    assert_eq!(whole, berth.sh("seq 100000"));
    berth.ok(&["stop", &session]);
    let found = &berth.json(&["search", "99999"])["sessions"][0]["lines"];
    assert_eq!(json!([found[0]["item"], found[1]]), json!([5, null]));

    berth.pass_days(31);
    berth.ok(&["gc"]);
    assert_eq!(berth.sh("ls berth/sessions"), "");
}

#[test]
fn a_conversation_at_its_limit_loses_its_oldest() {
    let berth = Berth::with_agents("upkeep.conversation_mb = 2");
    let session = berth.in_view();
    berth.turn(&session, "floods(2000, 100)");
    let page = berth.json(&["conversation", &session, "--from", "0"]);
    assert_eq!(page["end"], 2002);
    assert!(page["first"].as_u64() > Some(1700) && page["items"][0]["number"] == page["first"]);
    let whole = page["items"][0]["body"]["result"]["whole"].to_string();
    assert_eq!(berth.ok(&["conversation", &session, "--text", &whole]).len(), 10_000);

    berth.turn(&session, "tool('a', 'Loop'); changes('a', _meta => { terminal_output => { data => 'y' x 9999 } }) for 1..300");
    let page = berth.json(&["conversation", &session, "-n", "2"]);
    assert!(page["first"].as_u64() < Some(2000), "one text has pushed out the rest");
    let whole = page["items"][0]["body"]["printed"]["whole"].to_string();
    assert_contains(
        &berth.ok(&["conversation", &session, "--text", &whole]),
        "limit of 500000 bytes",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_large_history_loads_without_blocking() {
    let berth = Berth::with_agents("");
    let (session, api) = (berth.in_view(), berth.api());
    let count = |field: &str| api.call("core.status", json!({}))[field].as_u64().unwrap();
    let bytes_read = || -> u64 {
        let read = format!("sed -n 's/rchar: //p' /proc/{}/io", count("core_pid"));
        berth.sh(&read).parse().unwrap()
    };
    let (writes, before) = (count("writes"), bytes_read());
    berth.turn(&session, "floods(5000, 200)");
    assert!(
        count("writes") - writes < 200 && bytes_read() - before < 10 << 20,
        "the flood passed through the core"
    );

    let before = bytes_read();
    for from in [json!(null), json!(0), json!(2500)] {
        let page = api.call("conversation.read", json!({ "session": session, "from": from }));
        assert_eq!(json!([page["end"], list(&page["items"]).len()]), json!([5002, 50]));
    }
    assert!(
        bytes_read() - before < 3 << 20,
        "three pages of 100 MB read {}",
        bytes_read() - before
    );

    let revision = api.call("conversation.read", json!({ "session": session }))["revision"].clone();
    berth.turn(&session, "says('one more')");
    let changed = api.call("conversation.follow", json!({ "session": session, "after": revision }));
    assert!(list(&changed["items"]).len() <= 4, "{changed}");
}
