//! Limits on a task, and launches that wait for room.

use berth_protocol::api::AgentState;
use serde_json::{Value, json};

use crate::harness::*;
use crate::upkept::*;

fn queue(berth: &Berth, name: &str, prompt: &str) -> Value {
    berth.json(&[
        "task",
        "new",
        "--repo",
        "repo",
        "--name",
        name,
        "--agent",
        "stand-in",
        "--prompt",
        prompt,
        "--no-wait",
    ])
}

fn because(part: &str) -> impl Fn(&Value) -> bool {
    move |launches| launches[0]["because"].as_str().is_some_and(|why| why.contains(part))
}

#[test]
fn a_runaway_task_is_stopped_alone() {
    let berth = Berth::with_repository();
    berth.configure(
        "limits.task_memory_mb = 100\nlimits.task_processes = 20\nnotifications.desktop = false",
    );
    let holding = |megabytes| format!("perl -e '$x = q(x); $x x= {megabytes}_000_000; sleep 600'");
    let calm = berth.work_with(&[
        "--name",
        "calm",
        "--",
        "sh",
        "-c",
        &format!("{} & exec cat", holding(60)),
    ]);
    let api = berth.api();

    // Neither of its two sessions is over the limit by itself.
    let hog = berth.work_with(&[
        "--name",
        "hog",
        "--",
        "sh",
        "-c",
        &format!("echo work > file; {}", holding(60)),
    ]);
    let second = berth.start_with(&["--task", &hog.id], &holding(60));
    let incident = api.incident("task_stopped");
    assert_eq!(incident["task"], hog.id);
    assert_contains(&text(&incident["text"]), "`hog` was stopped");
    assert_contains(&text(&incident["text"]), "limit of 100 MB");
    for session in [&hog.session, &second.id] {
        berth.ok(&["wait", session]);
    }
    assert_contains(&hog.until(|task| !task.notes.is_empty()).notes[0], "task_memory_mb");
    assert_eq!(hog.sh("cat file"), "work");

    let forker = berth.work_with(&[
        "--",
        "sh",
        "-c",
        "for n in $(seq 25); do setsid sleep 600 & done; wait",
    ]);
    assert_contains(&forker.until(|task| !task.notes.is_empty()).notes[0], "over the limit of 20");
    berth.ok(&["wait", &forker.session]);
    succeeded(berth.send(&calm.session, "still here\n"));
    berth.see(&calm.session, "still here");
}

#[test]
fn new_tasks_wait_their_turn_and_lose_nothing_in_a_crash() {
    let berth = Berth::with_stand_in("limits.working_tasks = 1");
    berth.numbered_repository("");
    berth.sh("mkfifo gate");
    let first = queue(&berth, "first", "gate gate; ran first");
    let waiting = ["second", "dropped", "forced", "third"]
        .map(|name| queue(&berth, name, &format!("ran {name}")));
    assert_eq!((&waiting[0]["state"], &waiting[0]["session"]), (&json!("queued"), &json!(null)));
    assert_eq!(berth.sh("ls berth/worktrees/repo"), "first");
    berth.see(&text(&first["session"]), "at gate");

    kill(berth.status_pid("core_pid"));
    let api = berth.api();
    api.until("launch.list", json!({}), because("1 task is at work"));
    berth.ok(&["task", "close", "dropped"]);
    berth.reaches(&text(&berth.json(&["task", "start", "forced"])["id"]), AgentState::Done);
    let last = berth.spawn(&[
        "task", "new", "--repo", "repo", "--json", "--agent", "stand-in", "--prompt", "ran last",
    ]);
    api.until("launch.list", json!({}), |launches| list(launches).len() == 3);
    berth.open("gate");
    let last: Value = serde_json::from_str(&succeeded(finish(last))).unwrap();
    berth.reaches(&text(&last["session"]), AgentState::Done);
    assert_eq!(berth.lines_of("ran"), ["forced", "first", "second", "third", "last"]);
}

#[test]
fn a_task_waits_for_disk_and_keeps_its_prompt_if_it_cannot_start() {
    let berth = Berth::with_stand_in("limits.free_disk_mb = 4000000000");
    berth.numbered_repository("");
    queue(&berth, "t", "ran once");
    berth.api().until("launch.list", json!({}), because("limits.free_disk_mb"));
    berth.script("repo/.git/hooks/post-checkout", "echo broken >&2; exit 1");
    berth.ok(&["config", "unset", "limits.free_disk_mb"]);
    berth.api().until("launch.list", json!({}), because("broken"));

    berth.in_repo("rm .git/hooks/post-checkout");
    berth.reaches(&text(&berth.json(&["task", "start", "t"])["id"]), AgentState::Done);
    assert_eq!(berth.lines_of("ran"), ["once"]);

    berth.ok(&["config", "set", "limits.free_disk_mb", "4000000000"]);
    queue(&berth, "u", "ran unasked");
    berth.ok(&["shutdown"]);
    berth.ok(&["config", "unset", "limits.free_disk_mb"]);
    assert_eq!(berth.api().call("launch.list", json!({}))[0]["is_halted"], true);

    berth.in_repo("git branch berth/u");
    berth.ok(&["resume", "--all"]);
    let session = berth.api().call("task.wait_for_agent", json!({ "task": "u" }));
    assert!(text(&session["cwd"]).ends_with("u-2"));
}

#[test]
fn mass_resume_is_staggered() {
    let berth = Berth::with_stand_in("");
    let held = "[ ! -p ~/gate ] || { echo $$ >> ~/held; cat ~/gate; }\n";
    berth.script("stand-in", &[held, include_str!("stand_in.sh")].concat());
    let api = berth.api();
    let start = json!({ "cwd": berth.user, "agent": "stand-in", "prompt": "true" });
    let hosts: Vec<Value> =
        (0..70).map(|_| api.call("session.start", start.clone())["host_pid"].clone()).collect();
    let all_are = |count: usize, state: &'static str| {
        move |live: &Value| {
            list(live).iter().filter(|it| it["activity"]["state"] == state).count() == count
        }
    };
    api.until("session.list", json!({ "scope": "live" }), all_are(70, "done"));
    berth.kill_core_and_supervisor();
    hosts.iter().for_each(|pid| kill(pid.as_u64().unwrap() as u32));

    berth.sh("mkfifo gate");
    berth.ok(&["config", "set", "limits.free_memory_mb", "4000000000"]);
    assert_contains(&berth.ok(&["resume", "--all"]), "70 to resume");
    api.until("launch.list", json!({}), because("limits.free_memory_mb"));
    assert_eq!(berth.json(&["ls"]), json!([]));

    berth.ok(&["config", "set", "limits.free_memory_mb", "0"]);
    api.until("launch.list", json!({}), because("only 3 start at a time"));
    api.until("session.list", json!({ "scope": "live" }), |live| list(live).len() >= 3);
    kill(berth.status_pid("core_pid"));
    assert_contains(&text(&api.incident("launches_halted")["text"]), "crashed");
    let (started, halted) = (list(&berth.json(&["ls"])).len(), api.call("launch.list", json!({})));
    assert!(
        started < 10 && list(&halted).iter().all(|it| it["is_halted"] == true),
        "{started}: {halted}"
    );
    assert_eq!(started + list(&halted).len(), 70);

    // An agent that is killed as it starts, as for want of memory, halts the rest too.
    settles_at(started, || berth.lines_of("held").len());
    berth.ok(&["resume", "--all"]);
    settles_at(true, || berth.lines_of("held").len() > started);
    kill(pids_in(berth.user.join("held"))[started]);
    api.until("launch.list", json!({}), because("crashed as it started"));

    berth.sh("exec 3<> gate; rm gate");
    berth.ok(&["resume", "--all"]);
    api.until("session.list", json!({ "scope": "live" }), all_are(69, "idle"));
    assert_eq!(api.call("launch.list", json!({})), json!([]));
}
