use std::collections::BTreeSet;
use std::process::Stdio;

use berth_client::{Endpoint, Local, Transport};
use berth_process::tree::is_running;
use berth_protocol::Home;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::harness::*;

fn core_pids(clients: Vec<std::process::Child>) -> BTreeSet<u32> {
    let statuses =
        clients.into_iter().map(|client| serde_json::from_str::<Value>(&succeeded(finish(client))));
    statuses.map(|status| status.unwrap()["core_pid"].as_u64().unwrap() as u32).collect()
}

#[test]
fn one_core_per_home() {
    let berth = Berth::new();
    let twenty_clients = || (0..20).map(|_| berth.spawn(&["status", "--json"])).collect::<Vec<_>>();
    let cores = core_pids(twenty_clients());
    assert_eq!(cores.len(), 1);
    let core = *cores.first().unwrap();

    signal(core, Signal::STOP);
    let waiting = twenty_clients();
    // Even one that is started by hand sees that the paused core is alive, and leaves.
    let rival = finish(berth.command(&["core"]).stdout(Stdio::null()).spawn().unwrap());
    let still_listens =
        block_on(Local::new(Home::at(berth.home.clone())).open(Endpoint::Core)).is_ok();
    signal(core, Signal::CONT);
    assert!(rival.status.success() && still_listens);
    assert_eq!(core_pids(waiting), cores);
    assert_eq!(berth.sh("grep -c started berth/logs/core.log"), "1");
}

#[test]
fn a_crashed_core_is_restarted_and_a_wait_outlasts_it() {
    let berth = Berth::new();
    let session = berth.start("echo before; read -r _; exit 5");
    let (core, supervisor) = (berth.status_pid("core_pid"), berth.status_pid("supervisor_pid"));
    let waiting = berth.spawn(&["wait", &session.id, "--json"]);
    berth.see(&session.id, "before");
    kill(core);

    assert_ne!(berth.status_pid("core_pid"), core);
    assert_eq!(berth.status_pid("supervisor_pid"), supervisor);
    assert_eq!(berth.json(&["ls"])[0]["pid"], session.pid);
    succeeded(berth.send(&session.id, "\n"));
    assert_contains(&succeeded(finish(waiting)), r#""exit_code":5"#);
}

#[test]
fn what_happens_while_no_core_runs_is_not_lost() {
    let berth = Berth::new();
    let (ends, is_killed) =
        (berth.start("read -r _; echo last words; exit 6"), berth.start("exec sleep 600"));
    berth.kill_core_and_supervisor();
    type_without_core(&berth, &ends.id, "\n");
    wait_until_gone(ends.host_pid);
    kill(is_killed.host_pid);

    let all = berth.json(&["ls", "--all"]);
    let summary = json!([
        all[0]["status"],
        all[0]["outcome"]["exit_code"],
        all[1]["status"],
        all[1]["outcome"]
    ]);
    assert_eq!(summary, json!(["exited", 6, "interrupted", null]));
    assert_eq!(berth.final_output(&ends.id), "\nlast words\n");
    assert_contains(&berth.ok(&["wait", &is_killed.id]), "interrupted");
}

#[test]
fn shutdown_returns_when_every_process_is_gone() {
    let berth = Berth::new();
    let session = berth.start("exec sleep 600");
    let pids: Vec<u32> = serde_json::from_value(berth.json(&["status"])["pids"].clone()).unwrap();
    assert!(pids.len() == 3 && pids.contains(&session.host_pid));
    assert_eq!(berth.json(&["shutdown"])["survivors"], json!([]));
    assert!(!pids.into_iter().chain([session.pid]).any(is_running));
    assert_eq!(berth.ok(&["shutdown"]), "Berth was not running.\n");
    assert_eq!(berth.json(&["wait", &session.id])["stopped"], true);
}

#[test]
fn an_idle_core_exits_but_not_while_a_session_runs() {
    let berth = Berth::new();
    berth.configure("core.idle_exit_seconds = 1");
    let session = berth.start("sleep 3; berth status --json > status");
    let (core, supervisor) = (berth.status_pid("core_pid"), berth.status_pid("supervisor_pid"));
    [session.pid, core, supervisor].into_iter().for_each(wait_until_gone);
    assert_contains(&berth.sh("cat status"), &format!(r#""core_pid":{core},"#));
}

#[test]
fn sessions_run_from_a_copy_that_an_installer_cannot_touch() {
    let berth = Berth::new();
    berth.sh(&format!("mkdir app; cp {BERTH} {BERTH}-pty-host app; app/berth status; rm -r app"));
    let session = berth.start("berth --version");
    assert_eq!(berth.final_output(&session.id), format!("berth {}\n", berth_protocol::RELEASE));
}

#[test]
fn the_man_page_has_every_command() {
    let page = Berth::new().ok(&["man"]);
    for part in [".TH BERTH 1", ".SS \"berth task land\"", r"\-\-timeout <SECS>", "BERTH_HOME"] {
        assert_contains(&page, part);
    }
    assert!(!page.contains("berth hook"));
}
