use berth_process::tree::is_running;
use rustix::process::Signal;
use serde_json::json;

use crate::harness::*;

#[test]
fn stop_returns_only_when_the_tree_is_gone() {
    let berth = Berth::new();
    berth.script("child", "trap '' HUP INT TERM; echo $$ >> pids; echo > started; exec sleep 600");
    let escapes = [
        "./child &",
        "set -m; ./child & set +m;",
        "perl -MPOSIX -e 'setsid; exec @ARGV' ./child &",
        "( perl -MPOSIX -e 'setsid; exec @ARGV' ./child & ) &",
        "( env -i /usr/bin/perl -MPOSIX -e 'setsid; exec @ARGV' ./child & ) &",
    ];
    // The last can be found only where the system hands orphans to the host.
    let escapes = &escapes[..if cfg!(target_os = "linux") { 5 } else { 4 }];
    let starts: String = escapes.iter().map(|escape| format!("{escape} read -r _ <&3\n")).collect();
    let on_term = "ls \"$BERTH_HOME/sessions/$BERTH_SESSION\" > files-at-signal; exit";
    let session = berth.start(&format!(
        "mkfifo started; exec 3<> started; {starts} trap '{on_term}' TERM; echo ready; wait"
    ));
    berth.see(&session.id, "ready");
    let children = pids_in(berth.user.join("pids"));
    assert_eq!(children.iter().filter(|&&pid| is_running(pid)).count(), escapes.len());

    let stopped = berth.json(&["stop", &session.id]);
    let alive: Vec<_> = children
        .into_iter()
        .chain([session.pid, session.host_pid])
        .filter(|&pid| is_running(pid))
        .collect();
    alive.iter().for_each(|&pid| kill(pid));
    assert_eq!(json!([alive, stopped["survivors"], stopped["spared"]]), json!([[], [], []]));
    let files = berth.sh("cat files-at-signal");
    assert!(files.contains("host.lock") && !files.contains("host.sock"), "{files}");
}

#[test]
fn a_host_that_cannot_be_stopped_is_named_as_a_survivor() {
    let berth = Berth::new();
    let session = berth.start("exec sleep 600");
    signal(session.host_pid, rustix::process::Signal::STOP);
    let output = finish(berth.spawn(&["shutdown", "--json"]));
    signal(session.host_pid, rustix::process::Signal::CONT);

    assert_eq!(output.status.code(), Some(1));
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let survivors = report["survivors"].as_array().unwrap();
    assert!(
        survivors.contains(&json!({ "pid": session.host_pid, "name": "berth-pty-host" })),
        "{report}"
    );
    assert_eq!(survivors.len(), 2);
}

#[test]
fn host_exits_though_a_child_holds_the_terminal() {
    let berth = Berth::new();
    let session = berth.start("trap '' HUP; sleep 600 & echo $! > pids; echo bye; exit 4");
    let ended = berth.json(&["wait", &session.id]);
    let (child, host) =
        (pids_in(berth.user.join("pids"))[0], ended["host_pid"].as_u64().unwrap() as u32);
    assert_eq!(ended["exit_code"], 4);
    assert!(is_running(child) && is_running(host));
    assert_eq!(berth.json(&["ls"])[0]["status"], "exited");
    assert_eq!(berth.ok(&["capture", &session.id]), "bye\n");

    assert_eq!(berth.json(&["stop", &session.id])["exit_code"], 4);
    assert!(!is_running(child) && !is_running(host));
}

#[test]
fn a_host_leaves_by_itself_with_the_last_child() {
    let berth = Berth::new();
    let session = berth.start("trap '' HUP; sleep 600 & echo $! > pids");
    let host = berth.json(&["wait", &session.id])["host_pid"].as_u64().unwrap() as u32;
    kill(pids_in(berth.user.join("pids"))[0]);
    wait_until_gone(host);
}

#[test]
fn stopping_a_session_never_stops_berth() {
    let berth = Berth::new();
    let other = berth.start("exec sleep 600");
    let session = berth.start(
        "eval $(ssh-agent -a agent.sock -s); echo $SSH_AGENT_PID > pids; echo ready
         while read -r round; do
           berth ls > /dev/null; with=$?
           env -u BERTH_SESSION berth ls > /dev/null; echo \"$round gave $with and $?\"
         done",
    );
    berth.see(&session.id, "ready");

    kill(berth.status_pid("core_pid"));
    succeeded(berth.send(&session.id, "supervised\n"));
    berth.see(&session.id, "supervised gave 0 and 0");

    berth.kill_core_and_supervisor();
    type_without_core(&berth, &session.id, "alone\n");
    berth.see(&session.id, "alone gave 1 and 1");
    berth.see(&session.id, "inside a session");

    let (core, agent) = (berth.status_pid("core_pid"), pids_in(berth.user.join("pids"))[0]);
    let stopped = berth.json(&["stop", &session.id]);
    assert!(is_running(agent));
    kill(agent);
    // macOS hides the environment of its own ssh-agent, which is then never found.
    if cfg!(target_os = "linux") {
        assert_eq!(stopped["spared"], json!([{ "pid": agent, "name": "ssh-agent" }]));
    }
    assert_eq!(berth.status_pid("core_pid"), core);
    assert_eq!(berth.json(&["ls"])[0]["pid"], other.pid);
    assert!(is_running(other.pid));
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "macOS hides the environment of its own perl")]
fn what_a_killed_host_leaves_behind_is_ended_by_a_stop() {
    let berth = Berth::new();
    // The core sets about ending it by itself, which takes seconds if it is deaf.
    let session = berth.start("trap '' HUP TERM; echo ready; exec perl -e 'sleep 600'");
    berth.see(&session.id, "ready");
    kill(session.host_pid);
    assert_eq!(berth.json(&["wait", &session.id])["status"], "interrupted");
    berth.ok(&["stop", &session.id]);
    assert!(!is_running(session.pid));
}

#[test]
fn a_session_is_stopped_though_the_database_cannot_be_written() {
    let berth = Berth::new();
    let session = berth.start("exec sleep 600");
    let blocker = berth.db();
    blocker.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_contains(&berth.refusal(&["stop", &session.id]), "was stopped, but the database");
    assert!(!is_running(session.pid));

    drop(blocker);
    assert_eq!(berth.json(&["wait", &session.id])["signal"], 15);
}

#[test]
fn broken_settings_do_not_cost_a_session_its_spare_list() {
    let berth = Berth::new();
    berth.configure("stop.spare = ['perl *daemon*']");
    let session =
        berth.start(r#"perl -le '$SIG{HUP} = "IGNORE"; print "daemon"; sleep 600' & wait"#);
    berth.see(&session.id, "daemon");
    berth.configure("stop.spare = [");
    kill(berth.json(&["stop", &session.id])["spared"][0]["pid"].as_u64().unwrap() as u32);
}

/// Only a session that counts as stopped is offered "Resume all".
#[test]
fn a_reboot_counts_as_a_stop_even_if_the_program_goes_first() {
    let berth = Berth::new();
    let Started { id, pid, host_pid } = berth.start("echo ready; exec sleep 600");
    berth.see(&id, "ready");
    signal(host_pid, Signal::STOP);
    signal(pid, Signal::TERM);
    wait_until_gone(pid);
    signal(host_pid, Signal::TERM);
    signal(host_pid, Signal::CONT);
    assert_eq!(berth.json(&["wait", &id])["stopped"], true);
}
