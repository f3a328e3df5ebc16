//! Agents that hand work to others.

use std::fs;

use berth_process::tree;
use berth_protocol::api::AgentState;
use serde_json::{Value, json};

use crate::harness::*;
use crate::parents::Parent;
use crate::upkept::list;

fn pid_of(child: &Parent, field: &str) -> u32 {
    let session = child.berth.api().call("session.get", json!({ "session": child.session }));
    session[field].as_u64().unwrap() as u32
}

fn whole(text: &str) -> Value {
    json!({ "type": "whole", "text": text })
}

#[test]
fn a_childs_death_wakes_its_parent() {
    let berth = Berth::with_agents("");
    let parent = berth.parent("parent", &[]);
    type Blow = fn(&Parent);
    let deaths: [(&str, Blow, Value); 5] = [
        ("killed", |it| kill(pid_of(it, "pid")), json!(["failed", "agent"])),
        ("lost", |it| kill(pid_of(it, "host_pid")), json!(["interrupted", "system"])),
        (
            "exits",
            |it| it.berth.open(&text(&it.json(&["task", "ls"])[0]["name"])),
            json!(["failed", "agent"]),
        ),
        ("stopped", |it| drop(it.berth.ok(&["stop", &it.session])), json!(["interrupted", "user"])),
        (
            "closed",
            |it| drop(it.berth.ok(&["task", "close", &it.task])),
            json!(["interrupted", "user"]),
        ),
    ];
    for agent in ["stand-in", "acp"] {
        for (name, die, expected) in &deaths {
            let child = parent.held_child(&format!("{name}-{agent}"), agent, "exit 3");
            let waiting = parent.begin_waiting(&child.task);
            die(&child);
            let end = waiting();
            assert_eq!(json!([end["outcome"], end["by"]]), *expected, "{name} {agent}");
            assert_eq!(end["process"]["signal"] == 9, *name == "killed");
            assert_eq!(
                parent.end_of(&child.task)["outcome"],
                end["outcome"],
                "for a wait that comes after"
            );
        }
    }
}

#[test]
fn a_child_that_never_begins_ends_with_the_reason() {
    let berth = Berth::with_agents(
        "agents.broken.acp_command = ['sh', '-c', 'echo no licence >&2; exit 4']",
    );
    let parent = berth.parent("parent", &[]);
    let end = parent.end_of(&parent.child("a", &["--agent", "broken"], "work").task);
    assert_eq!(json!([end["outcome"], end["result"]]), json!(["failed", whole("no licence")]));
    assert_eq!(
        parent.end_of(&parent.child("quits", &["--agent", "acp"], "exit 0").task)["outcome"],
        "failed"
    );
    let end = parent.end_of(&parent.child("b", &["--agent", "acp", "--model", "other"], "1").task);
    assert_eq!(end["result"], whole("Could not choose other. no such model"));
    assert_contains(
        &parent.refusal(&["child", "new", "--agent", "shell", "ls"]),
        "cannot tell when",
    );

    berth.approve_scripts("setup = 'false'");
    let parent =
        berth.json(&["run", "--detach", "--cwd", "repo", "--agent", "stand-in", "--delegate"]);
    let parent = Parent { berth: &berth, task: String::new(), session: text(&parent["id"]) };
    parent.json(&["child", "new", "--name", "c", "true"]);
    assert_eq!(parent.end_of("c")["result"], whole("Its setup script failed."));
}

#[test]
fn retasking_a_finishing_child_never_deadlocks() {
    let berth = Berth::with_agents("");
    let parent = berth.parent("parent", &[]);
    let retask = |child: &Parent| parent.json(&["child", "prompt", &child.task, "said=second"]);

    let before = parent.held_child("before", "stand-in", "said=first");
    let waiting = parent.begin_waiting(&before.task);
    retask(&before);
    berth.open("before");
    assert_eq!(waiting()["result"], whole("second"));

    // Its hook has said that it has finished, and its status has not.
    let between =
        parent.held_child("between", "stand-in", "hook Stop; gate stopped; says done; ended=1");
    berth.sh("mkfifo stopped");
    berth.open("between");
    berth.see(&between.session, "at stopped");
    retask(&between);
    let waiting = parent.begin_waiting(&between.task);
    berth.open("stopped");
    assert_eq!(waiting()["result"], whole("second"));

    let after = parent.held_child("after", "stand-in", "said=first");
    let waiting = parent.begin_waiting(&after.task);
    berth.open("after");
    assert_eq!(waiting()["result"], whole("first"));
    retask(&after);
    assert_eq!(parent.end_of("after")["result"], whole("second"));

    // And one that leaves with the prompt still in its queue.
    let leaving = parent.held_child("leaving", "stand-in", "hook Stop; exit 3");
    retask(&leaving);
    berth.open("leaving");
    assert_eq!(parent.end_of("leaving")["outcome"], "failed");
    assert_contains(&parent.refusal(&["child", "prompt", "leaving", "more"]), "no agent running");
}

#[test]
fn hitting_a_limit_is_not_completing() {
    let berth = Berth::with_agents("");
    let parent = berth.parent("parent", &[]);
    let child = parent.child("acp", &["--agent", "acp"], "1");
    assert_eq!(parent.end_of("acp")["outcome"], "completed");
    for (reason, outcome) in [
        ("max_tokens", "token_limit"),
        ("max_turn_requests", "turn_limit"),
        ("refusal", "refused"),
        ("cancelled", "interrupted"),
        ("some_new_reason", "unknown"),
    ] {
        let prompt = format!("says('half'); $answer{{stopReason}} = '{reason}'");
        assert_eq!(berth.turn(&child.session, &prompt)["outcome"], outcome);
        assert_eq!(parent.end_of("acp")["outcome"], outcome);
    }
    parent.child("long", &[], "fails max_output_tokens");
    assert_eq!(parent.end_of("long")["outcome"], "token_limit");
    parent.child("dear", &["--budget", "1"], "spend a 1000000; until_escape");
    assert_eq!(parent.end_of("dear")["outcome"], "over_budget");
}

#[test]
fn notifications_are_never_cut_mid_value() {
    let berth = Berth::with_agents("").with_clock();
    let parent = berth.parent("parent", &[]);
    let mut mcp = parent.mcp();
    for (agent, count) in [("stand-in", 700), ("stand-in", 30_000), ("acp", 700), ("acp", 30_000)] {
        let (name, said) = (format!("{agent}-{count}"), "é€".repeat(count));
        fs::write(berth.user.join("long"), &said).unwrap();
        let prompt = if agent == "acp" {
            r#"says_plainly(`head -c 5 ~/long`); print "noise\n"; says_plainly(`tail -c +6 ~/long`)"#
        } else {
            "said=$(cat ~/long)"
        };
        parent.child(&name, &["--agent", agent], prompt);
        let waited = mcp.call("wait_for_children", json!({ "children": [name] })).unwrap();
        match &waited["children"][0]["end"]["result"] {
            result if count == 700 => assert_eq!(*result, whole(&said)),
            result => assert_eq!(fs::read_to_string(text(&result["path"])).unwrap(), said),
        }
        let (mut read, mut from) = (String::new(), json!(0));
        while !from.is_null() {
            let part = mcp.call("read_result", json!({ "child": name, "from": from })).unwrap();
            (read, from) = (read + &text(&part["text"]), part["next"].clone());
        }
        assert_eq!(read, said);
    }

    for name in ["a", "b"] {
        parent.child(name, &["--agent", "acp"], "says('x' x 15000)");
    }
    let both = mcp.call("wait_for_children", json!({ "children": ["a", "b"] })).unwrap();
    assert_eq!(
        [0, 1].map(|it| text(&both["children"][it]["end"]["result"]["type"])),
        ["whole", "long"]
    );

    // A parent is woken a moment before its child's turn is on record.
    for child in list(&both["children"]) {
        berth.activity_until(&text(&child["session"]), |it| it.last_turn.is_some());
    }
    berth.ok(&["task", "close", "acp-700"]);
    berth.pass_days(2);
    berth.ok(&["gc"]);
    assert_eq!(berth.sh("ls berth/results | wc -l"), "5", "an open child's stays");
    assert_eq!(parent.end_of("acp-700")["result"]["type"], "beginning");
}

#[test]
fn null_is_a_result() {
    let berth = Berth::with_agents("");
    let parent = berth.parent("parent", &["--agent", "acp"]);
    let mut mcp = parent.mcp();
    for (name, prompt, said) in [
        ("none", "1", json!(null)),
        ("empty", "says('')", json!("")),
        ("word", "says('null')", json!("null")),
    ] {
        parent.child(name, &[], prompt);
        let end = parent.end_of(name);
        assert_eq!(json!([end["outcome"], end["result"]["text"]]), json!(["completed", said]));
        assert_eq!(
            mcp.call("read_result", json!({ "child": name })).unwrap().get("text"),
            Some(&said)
        );
        assert_eq!(parent.json(&["child", "result", name]).get("text"), Some(&said));
    }
    assert_eq!(mcp.call("read_diff", json!({ "child": "none" })).unwrap()["text"], "");

    let prompt = "tool($_, $_, rawOutput => 'old', output('old')) for qw(a b c); tool('d', 'd');
        changes('a', rawOutput => undef); changes('b', rawOutput => '', content => []); changes('c', title => 'C')";
    berth.turn(&parent.session, prompt);
    let page = berth.json(&["conversation", &parent.session]);
    let tools = list(&page["items"])[1..5].iter().map(|it| &it["body"]);
    let shown: Vec<_> =
        tools.map(|it| json!([it["result"]["text"], list(&it["output"]).len()])).collect();
    assert_eq!(json!(shown), json!([["null", 1], ["", 0], ["old", 1], [null, 0]]));
}

#[test]
fn waiting_needs_no_polling() {
    let berth = Berth::with_agents("");
    let parent = berth.parent("parent", &[]);
    let mut mcp = parent.mcp();
    let ends = |waited: Value| {
        let ends: Vec<_> =
            list(&waited["children"]).iter().map(|it| it["end"]["outcome"].clone()).collect();
        json!([waited["timed_out"], ends])
    };
    parent.held_child("a", "stand-in", "echo new > file");
    parent.held_child("b", "stand-in", "fails broken");
    let late = mcp.call("wait_for_children", json!({ "timeout_seconds": 0.05 }));
    assert_eq!(ends(late.unwrap()), json!([true, [null, null]]));

    mcp.begin("wait_for_children", json!({}));
    mcp.begin("wait_for_children", json!({ "any": true }));
    assert_eq!(
        list(&mcp.call("list_children", json!({})).unwrap()["children"]).len(),
        2,
        "both waits block"
    );
    berth.open("a");
    assert_eq!(ends(mcp.answer().unwrap()), json!([false, ["completed", null]]));
    berth.open("b");
    assert_eq!(ends(mcp.answer().unwrap()), json!([false, ["completed", "failed"]]));
    assert_contains(
        &text(&mcp.call("read_diff", json!({ "child": "a" })).unwrap()["text"]),
        "+new",
    );
}

#[test]
fn children_inherit_model_effort_and_budget() {
    let berth = Berth::with_agents("");
    let parent =
        berth.parent("parent", &["--effort", "high", "--", "--model", "opus", "--verbose"]);
    let choices = |child: &Parent| {
        let arguments = tree::arguments(pid_of(child, "pid"));
        arguments[2..arguments.iter().position(|it| it == "--mcp-config").unwrap()].join(" ")
    };
    let heir = parent.child("heir", &[], "spend a 500000");
    assert_eq!(choices(&heir), "--model opus --verbose --effort high");
    let other = heir.child("other", &["--model", "haiku"], "spend a 100000");
    assert_eq!(choices(&other), "--verbose --model haiku --effort high");

    // A million tokens cost $3.
    berth.usage_until(|usage| usage.calls == 2);
    assert_eq!(parent.json(&["child", "ls"])[0]["cost_usd"], 1.8);
    berth.ok(&["budget", "set", "--task", "parent", "3"]);
    parent.end_of("other");
    parent.json(&["child", "prompt", "other", "spend b 400000; until_escape"]);
    assert_eq!(parent.end_of("other")["outcome"], "over_budget");
    assert_contains(&berth.refusal(&["prompt", &parent.session, "true"]), "task parent is spent");
    assert_contains(&parent.refusal(&["child", "new", "true"]), "task parent is spent");

    let parent = berth.parent("in view", &["--agent", "acp", "--mode", "yolo"]);
    berth.ok(&["choose", &parent.session, "model", "claude-haiku-4-5"]);
    berth.turn(&parent.session, "1");
    parent.child(
        "follower",
        &["--effort", "low"],
        "says(join ' ', @chosen{qw(model effort mode)})",
    );
    assert_eq!(parent.end_of("follower")["result"], whole("claude-haiku-4-5 low yolo"));
}

#[test]
fn tools_survive_another_agents_restart() {
    let berth = Berth::with_agents("");
    let [steady, shaky] = ["steady", "shaky"].map(|name| berth.parent(name, &[]));
    berth.turn(&shaky.session, "true");
    let (mut kept, mut lost) = (steady.mcp(), shaky.mcp());
    steady.held_child("a", "stand-in", "said=mine");
    shaky.held_child("b", "stand-in", "said=theirs");
    for mcp in [&mut kept, &mut lost] {
        mcp.begin("wait_for_children", json!({}));
        mcp.call("list_children", json!({})).unwrap();
    }

    drop(lost);
    let resumed = text(&berth.json(&["resume", &shaky.session])["id"]);
    berth.reaches(&resumed, AgentState::Idle);
    kill(berth.status_pid("core_pid"));
    ["a", "b"].into_iter().for_each(|gate| berth.open(gate));
    assert_eq!(kept.answer().unwrap()["children"][0]["end"]["result"], whole("mine"));
    let waited = Parent { session: resumed, ..shaky }.mcp().call("wait_for_children", json!({}));
    assert_eq!(waited.unwrap()["children"][0]["end"]["result"], whole("theirs"));

    let child = text(&steady.json(&["child", "ls"])[0]["session"]);
    berth.reaches(&text(&berth.json(&["resume", &child])["id"]), AgentState::Idle);
    assert_eq!(steady.end_of("a")["result"], whole("mine"));
}

#[test]
fn stopping_loses_sight_of_no_work() {
    let berth = Berth::with_agents("");
    let parent = berth.parent("parent", &[]);
    let (mut mcp, close) = (parent.mcp(), json!({ "child": "writer", "close": true }));
    let writer = parent.child("writer", &["--agent", "acp"], "`echo work > file`");
    parent.end_of(&writer.task);
    assert_contains(
        &mcp.call("stop_child", close.clone()).unwrap_err(),
        "lacks changes to 1 of its files",
    );
    let folder = text(&parent.json(&["child", "ls"])[0]["worktree"]);
    berth.sh(&format!("cd '{folder}'; git add .; git commit -qm work"));
    assert_eq!(mcp.call("stop_child", close).unwrap()["closed"], true);

    parent.held_child("busy", "acp", "");
    let stopped = finish(berth.spawn(&["stop", &parent.session]));
    assert_contains(&String::from_utf8_lossy(&stopped.stderr), "Its child busy works on.");
}

#[test]
fn a_family_has_limits_and_is_closed_only_as_the_user_says() {
    let berth =
        Berth::with_agents("delegation = { depth = 2, children = 3 }\nlimits.working_tasks = 1");
    let parent = berth.parent("parent", &[]);
    berth.hold_at(&parent.session, "busy", "true");
    let child = parent.child("child", &[], "true");
    let grandchild = child.child("grandchild", &[], "true");
    assert_contains(&grandchild.refusal(&["child", "new", "true"]), "delegation.depth");
    parent.end_of("grandchild");
    parent.child("second", &[], "true");
    assert_contains(&child.refusal(&["child", "new", "true"]), "delegation.children");
    assert_contains(&berth.ok(&["task", "ls"]), "      grandchild");

    assert_contains(&berth.refusal(&["task", "close", "parent"]), "child, second, grandchild");
    berth.ok(&["task", "close", "child", "--close-children"]);
    berth.ok(&["task", "close", "parent", "--leave-children"]);
    let open = berth.json(&["task", "ls"]);
    assert_eq!(Vec::from_iter(list(&open).iter().map(|it| text(&it["name"]))), ["second"]);
}
