//! A newer build takes over from the core, and no session notices.

use std::fs;
use std::path::PathBuf;

use berth_process::tree::is_running;
use berth_protocol::api::AgentState;
use serde_json::{Value, json};

use crate::bad_input::{answer, frame};
use crate::harness::*;
use crate::upkept::*;

/// Prints each line that it is sent, so its output shows any that is lost.
const ECHO: &str = "stty -echo; echo ready; exec cat";

impl Berth {
    /// As an installer does, over the last one. A higher number is a later build, and each is later
    /// than the one that the tests otherwise run.
    fn install(&self, number: u32) {
        self.sh(&format!(
            "rm -rf app; mkdir app; cp {BERTH} {BERTH}-pty-host app; touch -t 20{}01010000 app/*",
            70 + number
        ));
    }

    fn installed(&self, command: &str) -> Value {
        serde_json::from_str(&self.sh(&format!("app/berth --json {command}"))).unwrap()
    }

    fn core_becomes_other_than(&self, old: &Value) -> Value {
        wait_until_gone(pid(&old["core_pid"]));
        let new = self.json(&["status"]);
        assert_ne!(new["build"], old["build"]);
        new
    }

    fn copies(&self) -> usize {
        fs::read_dir(self.home.join("bin")).unwrap().count() - ["current"].len()
    }
}

fn pid(value: &Value) -> u32 {
    value.as_u64().unwrap() as u32
}

fn build_of(pid: u32) -> String {
    let program = PathBuf::from(&berth_process::tree::arguments(pid)[0]);
    program.parent().unwrap().file_name().unwrap().to_str().unwrap().to_owned()
}

#[test]
fn sessions_survive_three_upgrades() {
    let berth = Berth::with_stand_in("").with_clock();
    berth.run_jobs_only_when_asked();
    let (api, agent) = (berth.api(), berth.stand_in());
    let mut sessions = vec![berth.start(ECHO)];
    let waiting = berth.spawn(&["wait", &sessions[0].id, "--json"]);

    for upgrade in 1..=3 {
        let old = berth.json(&["status"]);
        berth.install(upgrade);
        berth.installed("status");
        let new = berth.core_becomes_other_than(&old);
        assert_eq!(new["supervisor_pid"], old["supervisor_pid"]);
        assert_eq!(build_of(pid(&new["supervisor_pid"])), new["build"]);
        assert_eq!(berth.sh("readlink berth/bin/current"), new["build"]);
        assert!(
            !berth.home.join("run/successor").exists(),
            "its exit would bring the old one back"
        );

        sessions.push(berth.start(ECHO));
        assert_eq!(build_of(sessions[upgrade as usize].host_pid), new["build"]);
        for session in &sessions {
            let listed = api.call("session.get", json!({ "session": session.id }));
            assert_eq!(json!([listed["status"], listed["pid"]]), json!(["running", session.pid]));
            berth.see(&session.id, "ready");
            berth.ok(&["resize", &session.id, "80", &format!("2{upgrade}")]);
            succeeded(berth.send(&session.id, format!("after {upgrade}\n")));
            berth.see(&session.id, &format!("after {upgrade}"));
        }
        assert_eq!(berth.turn(&agent, "true")["outcome"], "completed");
    }
    assert_eq!(berth.ok(&["capture", &sessions[0].id]), "ready\nafter 1\nafter 2\nafter 3\n");
    assert_eq!(api.call("incident.list", json!({})), json!([]));

    berth.pass_days(2);
    berth.ok(&["gc"]);
    assert_eq!(berth.copies(), 4);
    for session in &sessions[..2] {
        berth.ok(&["stop", &session.id]);
    }
    assert_contains(&succeeded(finish(waiting)), r#""stopped":true"#);
    berth.ok(&["gc"]);
    assert_eq!(berth.copies(), 3, "the agent still runs from the first");
    berth.ok(&["stop", &agent]);
    berth.ok(&["stop", &sessions[2].id]);
    berth.ok(&["gc"]);
    assert_eq!(berth.copies(), 1);
    assert!(is_running(sessions[3].pid));
}

#[test]
fn no_call_is_lost_or_made_twice_in_an_upgrade() {
    let berth = Berth::new();
    let api = berth.api();
    let (mut made, mut status) = (0, berth.json(&["status"]));
    for upgrade in 1..=5 {
        berth.install(upgrade);
        let upgrading = berth.program("app/berth", &["status"]).spawn().unwrap();
        while is_running(pid(&status["core_pid"])) {
            api.call("session.start", json!({ "cwd": berth.user, "argv": ["true"] }));
            made += 1;
        }
        succeeded(finish(upgrading));
        status = berth.core_becomes_other_than(&status);
    }
    assert_eq!(berth.rows("sessions"), made);
}

#[test]
fn a_core_finishes_its_work_before_it_makes_way() {
    let berth = Berth::with_repository();
    berth.sh("mkfifo gate reached");
    berth.script("repo/.git/hooks/post-checkout", "echo > ~/reached; cat ~/gate");
    let old = berth.json(&["status"]);
    let creating = berth.spawn(&["task", "new", "--repo", "repo", "--", "cat"]);
    berth.sh("cat reached");

    berth.install(1);
    let meanwhile = berth.installed("status");
    assert_eq!(meanwhile["core_pid"], old["core_pid"]);
    assert_contains(&berth.ok(&["status"]), "takes over once the work under way is done");
    berth.open("gate");
    succeeded(finish(creating));
    assert_eq!(berth.core_becomes_other_than(&old)["build"], meanwhile["next_build"]);
    assert_eq!(berth.json(&["task", "ls"])[0]["state"], "open");
}

#[test]
fn queued_resumes_go_on_after_an_upgrade() {
    let berth = Berth::with_stand_in("");
    let agent = berth.stand_in();
    berth.turn(&agent, "true");
    berth.ok(&["shutdown"]);
    berth.ok(&["config", "set", "limits.free_memory_mb", "4000000000"]);
    berth.ok(&["resume", "--all"]);
    let old = berth.json(&["status"]);
    berth.install(1);
    berth.installed("status");
    berth.core_becomes_other_than(&old);

    let api = berth.api();
    assert_eq!(api.call("launch.list", json!({}))[0]["is_halted"], false);
    berth.ok(&["config", "set", "limits.free_memory_mb", "0"]);
    api.until("session.list", json!({ "scope": "live" }), |live| list(live).len() == 1);
    berth.reaches(&text(&berth.json(&["ls"])[0]["id"]), AgentState::Idle);
}

#[test]
fn only_a_later_build_from_outside_a_session_takes_over() {
    let berth = Berth::new();
    berth.install(2);
    let core = berth.installed("status");
    let is_unchanged = |status: Value| {
        json!([status["core_pid"], status["next_build"]]) == json!([core["core_pid"], null])
    };
    berth.install(1);
    assert!(is_unchanged(berth.installed("status")));

    berth.install(3);
    let inside = berth.start("app/berth status --json > status");
    berth.ok(&["wait", &inside.id]);
    assert!(is_unchanged(serde_json::from_str(&berth.sh("cat status")).unwrap()));

    berth.sh("cp -R app berth/app-0123456789abcdef");
    for build in ["../app-0123456789abcdef", "0.1.0-0123456789abcdef", &text(&core["build"])] {
        let hello = json!({ "version": 1, "purpose": { "type": "replace", "build": build } });
        let said = answer(&berth.home.join("run/core.sock"), &frame(&hello.to_string()));
        assert_contains(&said, "is no other build");
    }
    assert!(is_unchanged(berth.json(&["status"])));
}

#[test]
fn a_core_that_was_started_by_hand_stays() {
    let berth = Berth::new();
    let core = berth.spawn(&["core"]);
    settles_at(true, || berth.home.join("run/core.sock").exists());
    berth.install(1);
    let status = berth.installed("status");
    assert_eq!(json!([status["core_pid"], status["next_build"]]), json!([core.id(), null]));
    assert_eq!(berth.sh("berth/bin/current/berth run -- echo hooks find it"), "hooks find it");
    let exited = std::thread::spawn(|| succeeded(finish(core)));
    berth.ok(&["shutdown"]);
    exited.join().unwrap();
}

#[test]
fn a_build_that_cannot_start_leaves_the_old_one_running() {
    old_build_carries_on(|berth, program| drop(berth.write(program, "")));
}

#[test]
#[cfg(target_os = "linux")]
fn a_build_whose_core_cannot_start_hands_back() {
    old_build_carries_on(|berth, program| {
        // Its supervisor runs, from a file that is gone when it is to start a core.
        let script = format!(r#"cp {BERTH} "$0.gone"; exec 9< "$0.gone"; rm "$0.gone""#);
        berth.script(program.to_str().unwrap(), &format!(r#"{script}; exec /proc/self/fd/9 "$@""#));
    });
}

fn old_build_carries_on(make_successor: impl Fn(&Berth, PathBuf)) {
    let berth = Berth::new();
    let (session, old) = (berth.start(ECHO), berth.json(&["status"]));
    let build = "9.0.0-0123456789abcdef";
    make_successor(&berth, berth.home.join("bin").join(build).join("berth"));
    let hello = json!({ "version": 1, "purpose": { "type": "replace", "build": build } });
    answer(&berth.home.join("run/core.sock"), &frame(&hello.to_string()));
    wait_until_gone(pid(&old["core_pid"]));
    settles_at(false, || berth.home.join("run/successor").exists());

    let status = berth.json(&["status"]);
    assert_eq!(
        json!([status["build"], status["supervisor_pid"]]),
        json!([old["build"], old["supervisor_pid"]])
    );
    assert_eq!(berth.json(&["ls"])[0]["pid"], session.pid);
}
