use berth_protocol::api::{AgentState, Party, TurnOutcome, WatchSessions};
use rustix::process::Signal;

use crate::harness::*;

#[test]
fn an_exited_agent_is_never_working() {
    let berth = Berth::with_stand_in("");
    let id = berth.stand_in();
    berth.hold_at(&id, "spinning", "true");
    berth.reaches(&id, AgentState::Working);
    kill(berth.json(&["ls"])[0]["pid"].as_u64().unwrap() as u32);
    let end = berth.reaches(&id, AgentState::Exited).last_turn.unwrap();
    assert_eq!((end.outcome, end.by), (TurnOutcome::Failed, Some(Party::Agent)));
    assert_contains(&berth.notified(1)[0], "exited: It ended by signal 9.");

    // Nor is one that was started by hand, in a shell that lives on.
    let job = r#"printf "\033]0;⠋ busy\007\033]7501;state=working\033\\\\"; read -r _; kill -9 $$"#;
    let shell = berth.start(&format!("set -m; sh -c '{job}'; echo back; read -r _")).id;
    berth.reaches(&shell, AgentState::Working);
    succeeded(berth.send(&shell, "\r"));
    berth.reaches(&shell, AgentState::Unknown);
}

#[test]
fn a_stalled_agent_is_reported_despite_its_spinner() {
    let berth = Berth::with_stand_in("supervision.stall_seconds = 1");
    let id = berth.stand_in();
    let spinner = r"while [ ! -e ~/enough ]; do says working; printf .; sleep 0.05; done";
    berth.hold_at(&id, "first", &format!("{spinner}; spend a 1; gate first"));
    berth.open("first");
    let stalled = berth
        .activity_until(&id, |it| it.state == AgentState::Stalled && it.needs_user_since.is_some());
    assert_eq!(stalled.reason, "It had made no progress for 1 s: the model has not answered.");
    assert_contains(&berth.notified(1)[0], "stalled: It had made no progress");

    berth.sh("touch enough");
    berth.activity_until(&id, |activity| activity.since > stalled.since);
    let changes = berth.json(&["why", &id])["changes"].to_string();
    assert_eq!(changes.matches(r#""state":"working""#).count(), 2, "{changes}");
}

#[test]
fn stop_beats_a_late_write() {
    let berth = Berth::with_stand_in("");
    let id = berth.stand_in();
    let late = "hook PreToolUse; says working; asks; hook PostToolUse; hook Stop";
    berth.sh("mkfifo late");
    let prompt = berth.prompt(
        &id,
        &format!("echo in-$((1+1)); until_escape; gate late; {late}; spend a 1; gate late"),
    );
    berth.see(&id, "in-2");
    berth.reaches(&id, AgentState::Working);
    berth.ok(&["interrupt", &id]);
    berth.activity_until(&id, |activity| activity.last_turn.is_some());
    berth.open("late");
    berth.usage_until(|usage| usage.calls == 1);
    let why = berth.json(&["why", &id]);
    assert_eq!(
        why["changes"].as_array().unwrap().iter().filter(|it| it["state"] == "working").count(),
        1,
        "{why}"
    );
    assert_eq!(why["activity"]["state"], "idle");
    assert_eq!(berth.json(&["queue", &id])[0]["id"], prompt);
    assert_eq!(berth.json(&["queue", &id])[0]["end"]["outcome"], "interrupted");

    // The same for what a program says while it is being stopped.
    let id = berth.stand_in();
    berth.prompt(
        &id,
        "trap 'says done; says working; exit' TERM; echo set-$((1+1)); sleep 600 & wait",
    );
    berth.see(&id, "set-2");
    let end = &berth.json(&["stop", &id])["activity"]["last_turn"];
    assert_eq!((&end["outcome"], &end["by"]), (&"interrupted".into(), &"user".into()));
}

#[test]
fn hooks_are_registered_once() {
    let berth = Berth::with_stand_in("");
    let mut id = berth.stand_in();
    berth.turn(&id, "spend a 1");
    for round in 0..200 {
        if round % 2 == 0 {
            id = text(&berth.json(&["resume", &id])["id"]);
        } else {
            // The host sends its journal again to each core that comes.
            berth.kill_core_and_supervisor();
        }
    }
    berth.ok(&["status"]);
    let settings =
        std::fs::read_to_string(berth.home.join(format!("sessions/{id}/claude-settings.json")))
            .unwrap();
    let settings: serde_json::Value = serde_json::from_str(&settings).unwrap();
    assert_eq!(settings["hooks"]["Stop"].as_array().unwrap().len(), 1);

    berth.sh(": > notified");
    berth.prompt(&id, "spend b 1; says blocked:kind=permission; asks > ~/one & asks > ~/two; wait; says working; hook Stop");
    berth.see(&id, "spend b");
    let request = berth
        .activity_until(&id, |it| it.request.is_some() && it.needs_user_since.is_some())
        .request
        .unwrap();
    berth.notified(1);
    berth.ok(&["approve", &request.id]);
    berth.ok(&["wait", &id, "--idle"]);
    assert_eq!(berth.sh("cat one two").matches("allow").count(), 1);
    berth.notified(2);

    berth.kill_core_and_supervisor();
    berth.turn(&id, "fails last");
    let notified = berth.notified(3);
    let states: Vec<_> = notified.iter().map(|line| line.split(": ").nth(1).unwrap()).collect();
    assert_eq!(states, ["needs approval", "done", "failed"]);
    assert_eq!(berth.usage_until(|_| true).calls, 2);
}

#[test]
fn a_hook_needs_no_core_and_breaks_nothing_without_a_host() {
    let berth = Berth::with_stand_in("");
    let id = berth.stand_in();
    berth.hold_at(&id, "away", "spend a 7; echo spent-$((1+1))");
    berth.kill_core_and_supervisor();
    berth.open("away");
    berth.see(&id, "spent-2");
    berth.ok(&["wait", &id, "--idle"]);
    assert_eq!(berth.reaches(&id, AgentState::Done).detail.as_deref(), Some("over"));
    assert_eq!(berth.usage_until(|usage| usage.calls == 1).input, 7);

    let host = berth.json(&["ls"])[0]["host_pid"].as_u64().unwrap() as u32;
    signal(host, Signal::STOP);
    let hook = |session: &str| {
        finish(berth.command(&["hook", "claude"]).env("BERTH_SESSION", session).spawn().unwrap())
    };
    let outputs = [hook(&id), hook("s-gone")];
    signal(host, Signal::CONT);
    assert!(
        outputs.iter().all(|output| output.status.success() && output.stdout.is_empty()),
        "{outputs:?}"
    );
}

#[test]
fn an_agent_whose_formats_have_changed_runs_and_is_marked() {
    let berth = Berth::with_stand_in("");
    let id = berth.stand_in();
    berth.turn(&id, "echo nonsense | berth hook claude; echo nonsense >> $transcript");
    let degraded =
        berth.activity_until(&id, |activity| activity.degraded.len() == 3).degraded.join("\n");
    ["does not know", "No usage", "not JSON"]
        .into_iter()
        .for_each(|part| assert_contains(&degraded, part));

    berth.write("broken.json", "{");
    let broken =
        berth.json(&["run", "--detach", "--agent", "stand-in", "--", "--settings", "broken.json"]);
    assert_contains(&broken["activity"]["degraded"].to_string(), "broken.json cannot be read");
    berth.reaches(&text(&broken["id"]), AgentState::Idle);
}

#[test]
fn any_program_gets_a_status_from_its_output_and_notifications() {
    let berth = Berth::with_stand_in("");
    let script = r"while [ ! -e enough ]; do echo .; sleep 0.05; done; printf '\033]777;notify;make;built\007'; read -r _";
    let id = berth.start(script).id;
    berth.reaches(&id, AgentState::Working);
    berth.sh("touch enough");
    assert_eq!(berth.reaches(&id, AgentState::Done).detail.as_deref(), Some("make: built"));
    assert_eq!(berth.notified(1), ["sh: done: make: built"]);
}

#[test]
fn the_inbox_is_in_order_of_waiting_and_leaves_out_what_is_snoozed_or_watched() {
    let berth = Berth::with_stand_in("");
    let [first, second, watched] = [(); 3].map(|()| berth.stand_in());
    let inbox = || {
        Vec::from_iter(berth.json(&["inbox"]).as_array().unwrap().iter().map(|it| text(&it["id"])))
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let window = berth.client();
    runtime.block_on(window.call(WatchSessions { sessions: vec![watched.clone()] })).unwrap();
    for (id, prompt) in
        [(&watched, "fails unseen"), (&second, "fails early"), (&first, "fails late")]
    {
        berth.turn(id, prompt);
    }
    assert_eq!(inbox(), [&*second, &*first]);
    assert!(!berth.notified(2).concat().contains("unseen"));

    berth.ok(&["snooze", &second]);
    assert_eq!(inbox(), [&*first]);
    berth.ok(&["snooze", &second, "0"]);
    berth.ok(&["dismiss", &first]);
    assert_eq!(inbox(), [&*second]);
}

#[test]
fn the_machine_is_kept_awake_only_while_an_agent_works() {
    let berth = Berth::with_stand_in("supervision.keep_awake = true");
    let tool = if cfg!(target_os = "macos") { "caffeinate" } else { "systemd-inhibit" };
    berth.script(&format!("bin/{tool}"), "echo held >> ~/notified; cat; echo freed >> ~/notified");
    berth.write(".profile", "PATH=~/bin:$PATH");
    let id = berth.stand_in();
    berth.hold_at(&id, "working", "says idle; ended=1");
    assert_eq!(berth.notified(1), ["held"]);
    berth.open("working");
    assert_eq!(berth.notified(2), ["held", "freed"]);
}
