//! What an agent may not ask for.

use berth_protocol::api::AgentState;
use serde_json::{Value, json};

use crate::harness::*;
use crate::parents::Parent;
use crate::upkept::list;

fn ids(entries: &Value) -> Vec<String> {
    list(entries).iter().map(|it| text(&it["id"])).collect()
}

#[test]
fn an_agent_cannot_stop_what_hosts_it() {
    let berth = Berth::with_agents("");
    let [parent, stranger] = ["parent", "stranger"].map(|name| berth.parent(name, &[]));
    let child = parent.child("child", &[], "true");
    let before = ids(&berth.json(&["ls"]));
    let mut mcp = child.mcp();
    for Parent { task, session, .. } in [&child, &parent, &stranger] {
        for command in
            [["stop", session], ["restart", session], ["resume", session], ["interrupt", session]]
        {
            assert_contains(&child.refusal(&command), "an agent may not");
        }
        assert_contains(
            &child.refusal(&["task", "close", task, "--leave-children"]),
            "an agent may not",
        );
        assert_contains(
            &mcp.call("stop_child", json!({ "child": task })).unwrap_err(),
            "an agent may not",
        );
    }
    assert_contains(&child.refusal(&["shutdown"]), "may not stop Berth");
    // With no variable to name it, its place among the processes does.
    berth.turn(&parent.session, "env -u BERTH_SESSION berth shutdown 2> ~/refusal");
    assert_contains(&berth.sh("cat refusal"), "may not stop Berth");
    assert_eq!(ids(&berth.json(&["ls"])), before);

    parent.json(&["child", "stop", "child"]);
    assert_eq!(ids(&berth.json(&["ls"])), [parent.session, stranger.session]);
}

#[test]
fn an_agent_cannot_approve_itself_or_raise_its_budget() {
    let berth = Berth::with_agents("budgets.task_usd = 5");
    let parent = berth.parent("parent", &[]);
    let child = parent.child("child", &["--agent", "acp"], "asks('make')");
    berth.prompt(&parent.session, "says blocked:kind=permission; asks");
    for asker in [&parent, &child] {
        let request =
            berth.activity_until(&asker.session, |it| it.request.is_some()).request.unwrap();
        for agent in [&parent, &child] {
            assert_contains(&agent.refusal(&["approve", &request.id]), "may not approve");
            assert_contains(&agent.refusal(&["send", &asker.session]), "may not type");
            assert_contains(
                &agent.refusal(&["budget", "set", "--task", &asker.task, "9"]),
                "may not change",
            );
        }
        assert_eq!(berth.activity_until(&asker.session, |_| true).request, Some(request));
    }
    for way_round in [
        &["config", "set", "budgets.task_usd", "9"][..],
        &["run", "--detach", "--", "sh"],
        &["task", "new", "--repo", "repo"],
        &["child", "prompt", "child", " !make"],
        &["task", "release", "child"],
        &["child", "new", "--parent", &child.session, "true"],
    ] {
        assert_contains(&parent.refusal(way_round), "an agent may not");
    }

    let mut mcp = parent.mcp();
    let tools = mcp.ask("tools/list", json!({}))["tools"].to_string();
    assert!(tools.contains("start_child") && !tools.contains("approv"), "{tools}");
    assert_contains(
        &mcp.call("start_child", json!({ "prompt": "a", "budget_usd": 9 })).unwrap_err(),
        "at most 5",
    );
    assert_contains(
        &mcp.call("start_child", json!({ "prompt": "a", "mode": "yolo" })).unwrap_err(),
        "unknown field",
    );
}

#[test]
fn an_agent_reaches_its_descendants_and_a_shell_is_the_user() {
    let berth = Berth::with_agents("");
    let [parent, stranger] = ["parent", "stranger"].map(|name| berth.parent(name, &[]));
    let child = parent.child("child", &[], "true");
    let shell =
        text(&berth.json(&["run", "--detach", "--task", "child", "--agent", "shell"])["id"]);
    berth.ok(&[
        "task",
        "new",
        "--repo",
        &berth.repository("other"),
        "--name",
        "child",
        "--",
        "true",
    ]);
    assert_eq!(parent.end_of("child")["outcome"], "completed");
    assert_eq!(ids(&parent.json(&["ls"])), [&*parent.session, &child.session]);
    assert_eq!(ids(&parent.json(&["task", "ls"])), [&*parent.task, &child.task]);
    parent.json(&["capture", &child.session]);
    parent.json(&["turn", "mark", "parent"]);
    for command in [
        &["capture", &stranger.session][..],
        &["prompt", &shell, "ls"],
        &["child", "wait", "stranger"],
        &["search", "a"],
    ] {
        assert_contains(&parent.refusal(command), "an agent may not");
    }
    Parent { session: shell, ..child }.json(&["stop", &stranger.session]);

    let plain = Parent { session: berth.stand_in(), ..stranger };
    berth.reaches(&plain.session, AgentState::Idle);
    assert_contains(&plain.refusal(&["child", "new", "true"]), "may not start tasks");
}

#[test]
fn a_polling_loop_is_throttled() {
    let berth = Berth::with_agents("");
    let [eager, calm] = ["eager", "calm"].map(|name| berth.parent(name, &[]));
    eager.child("child", &[], "true");
    let client = berth.client().in_session(Some(eager.session.clone()));
    let poll = || client.call_by_name("child.list", json!({}));
    let refusals: Vec<_> = block_on(futures_util::future::join_all((0..1000).map(|_| poll())));
    let refusals: Vec<_> = refusals.into_iter().filter_map(Result::err).collect();
    assert!((500..=801).contains(&refusals.len()), "{} were refused", refusals.len());
    assert_contains(&refusals[0].remedy, "berth child wait");

    assert_eq!(eager.end_of("child")["outcome"], "completed");
    (0..20).for_each(|_| drop(calm.json(&["child", "ls"])));
    let api = berth.api();
    (0..300).for_each(|_| drop(api.call("task.list", json!({}))));
}
