use berth_protocol::api::{AgentState, ListPrompts};

use crate::harness::*;

#[test]
fn a_budget_warns_then_interrupts_and_refuses_until_it_is_raised() {
    let berth = Berth::with_stand_in("budgets.task_usd = 3");
    let repository = berth.repository("project");
    let new = |name| {
        berth.json(&["task", "new", "--repo", &repository, "--name", name, "--agent", "stand-in"])
    };
    let [dear, cheap] = ["dear", "cheap"].map(|name| text(&new(name)["session"]));

    // A million tokens cost $3.
    berth.hold_at(&dear, "go", "spend a 900000; gate go; spend b 100000; until_escape");
    berth.prompt(&dear, "ran queued");
    berth.open("go");
    assert_eq!(
        berth.notified(1),
        ["Budget nearly spent: The budget of $3.00 for the task dear has $0.30 left."]
    );
    berth.open("go");
    let stopped =
        berth.activity_until(&dear, |it| it.last_turn.is_some() && it.state == AgentState::Idle);
    assert_eq!(stopped.reason, "A budget stopped its turn.");
    assert_eq!(
        stopped.queue_waits_because.as_deref(),
        Some("The budget of $3.00 for the task dear is spent.")
    );
    assert_contains(&berth.notified(2)[1], "Budget spent");

    assert_contains(&berth.refusal(&["prompt", &dear, "ran refused"]), "is spent");
    berth.kill_core_and_supervisor();
    type_without_core(&berth, &dear, "ran typed\r");
    berth.see(&dear, "refused");
    berth.turn(&cheap, "ran cheap");

    berth.ok(&["budget", "set", "--task", "dear", "$10"]);
    berth.until(
        || ListPrompts { session: dear.clone() },
        |all| all.iter().all(|it| it.end.is_some()),
    );
    assert_eq!(berth.lines_of("ran"), ["cheap", "queued"]);
    assert_eq!(
        berth.lines_of("notified").iter().filter(|line| line.starts_with("Budget")).count(),
        2
    );
}

#[test]
fn the_days_and_a_projects_budget_refuse_a_new_tasks_prompt() {
    let berth = Berth::with_stand_in("");
    let repository = berth.repository("project");
    let new = [
        "task",
        "new",
        "--repo",
        &repository,
        "--agent",
        "stand-in",
        "--prompt",
        "spend a 1000000",
    ];
    berth.ok(&new);
    berth.usage_until(|usage| usage.calls == 1);
    for (subject, name) in
        [(&["--day"][..], "Today's"), (&["--project", "project"], "This month's")]
    {
        berth.ok(&[&["budget", "set"], subject, &["3"]].concat());
        assert_contains(&berth.refusal(&new), name);
        berth.ok(&[&["budget", "set"], subject, &["none"]].concat());
    }
    assert_eq!(berth.json(&["task", "ls"]).as_array().unwrap().len(), 1);
    berth.ok(&new);
}

#[test]
fn a_budget_outlasts_a_mistake_in_the_settings_and_says_what_it_cannot_see() {
    let berth = Berth::with_stand_in("");
    let id = berth.stand_in();
    berth.ok(&["budget", "set", "--day", "3"]);
    berth.configure("not toml");
    berth.kill_core_and_supervisor();
    assert_eq!(berth.json(&["budget"])[0]["limit_usd"], 3.0);
    berth.turn(&id, "model=new-model; spend a 1");
    berth.activity_until(&id, |it| it.degraded.concat().contains("until new-model has a price"));
}
