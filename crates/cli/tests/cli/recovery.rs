//! Damage to the database and to a host's files, and messages that cannot be used.

use std::os::unix::fs::FileExt;

use berth_protocol::api::AgentState;
use serde_json::json;

use crate::bad_input::{answer, frame};
use crate::harness::*;
use crate::upkept::*;

fn assert_reachable(berth: &Berth, session: &Started, word: &str) {
    let api = berth.api();
    api.until("session.list", json!({ "scope": "live" }), |all| {
        list(all).iter().any(|it| it["id"] == session.id)
    });
    assert_eq!(api.call("session.get", json!({ "session": session.id }))["pid"], session.pid);
    api.call(
        "session.resize",
        json!({ "session": session.id, "size": { "cols": 90, "rows": 30 } }),
    );
    succeeded(berth.send(&session.id, format!("{word}\n")));
    berth.see(&session.id, word);
}

#[test]
fn each_fact_has_one_owner() {
    let berth = Berth::new();
    let session = berth.start("echo first; exec cat");
    let folder = format!("berth/sessions/{}", session.id);
    let host_damage = [
        "echo junk > $f/host.json",
        "rm $f/host.lock",
        "rm $f/host.sock",
        "echo '{' > $f/journal.jsonl",
        "rm -r $f",
    ];
    for (number, damage) in host_damage.iter().enumerate() {
        berth.kill_core_and_supervisor();
        berth.sh(&format!("f={folder}; {damage}"));
        assert_reachable(&berth, &session, &format!("host{number}"));
    }
    berth.sh(&format!("rm {folder}/host.sock"));
    assert_reachable(&berth, &session, "under a running core");

    let core_damage = [
        "UPDATE sessions SET machine = 'junk', activity = '['",
        "UPDATE sessions SET has_host = 0, status = 'interrupted', host_pid = NULL",
        "DELETE FROM sessions",
    ];
    for (number, damage) in core_damage.iter().enumerate() {
        berth.kill_core_and_supervisor();
        berth.db().execute(damage, []).unwrap();
        assert_reachable(&berth, &session, &format!("core{number}"));
    }
    berth.kill_core_and_supervisor();
    berth.sh("rm -r berth/berth.db* berth/backups");
    assert_reachable(&berth, &session, "with nothing left");
    berth.api().incident("session_recovered");
    assert_eq!(berth.json(&["stop", &session.id])["signal"], 15);
    assert_contains(&berth.ok(&["capture", &session.id]), "first");
}

#[test]
fn a_damaged_database_comes_back_whole() {
    let berth = Berth::with_stand_in("");
    berth.numbered_repository("");
    let (path, mut spent) = (berth.home.join("berth.db"), 0);
    let overwrite = |from: u64, length: usize| {
        std::fs::File::options()
            .write(true)
            .open(&path)
            .unwrap()
            .write_all_at(&vec![0x5a; length], from)
            .unwrap();
    };
    let damages: [&dyn Fn(); 4] = [
        &|| drop(berth.sh("rm berth/berth.db*")),
        &|| overwrite(0, 100),
        &|| overwrite(8192, 100_000),
        &|| drop(berth.sh("truncate -s 20000 berth/berth.db")),
    ];
    for (round, damage) in damages.into_iter().enumerate() {
        let (work, closed) = (berth.work_with(&["--agent", "stand-in"]), berth.work("closed"));
        berth.turn(&work.session, "echo one > file; spend 1 1000");
        if round > 0 {
            berth.gc("database");
        }
        berth.turn(&work.session, "echo two > file; spend 2 1000");
        // Nothing but the restore will read this one's transcript again.
        let ended = berth.stand_in();
        berth.turn(&ended, "spend 1 1000");
        berth.ok(&["stop", &ended]);
        spent += 3000;
        closed.sh("echo unsaved > file");
        closed.ok("task close");
        let (turns, tasks) = (work.json("turn ls"), berth.ok(&["task", "ls", "--all"]));
        berth.kill_core_and_supervisor();
        berth.db().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
        damage();

        berth.ok(&["gc"]);
        let api = berth.api();
        assert_contains(
            &text(&api.incident("database_restored")["text"]),
            "was restored from its backup",
        );
        api.call("incident.see", json!({}));
        assert_eq!(berth.json(&["usage"])["totals"]["input"], spent);
        assert_eq!((work.json("turn ls"), berth.ok(&["task", "ls", "--all"])), (turns, tasks));
        assert_eq!(berth.turn(&work.session, "true")["outcome"], "completed");
        closed.ok("task restore");
        assert_eq!(closed.sh("cat file"), "unsaved");
        closed.ok("task close");
    }
    assert_eq!(berth.sh("ls berth/backups/damaged-*.db | wc -l"), "3");
}

#[test]
fn losing_the_backup_too_loses_no_task_that_has_a_worktree() {
    let berth = Berth::with_repository();
    berth.work("kept").ok("task close --keep");
    berth.work("removed").ok("task close");
    berth.gc("database");
    berth.work("open");
    let tasks = berth.ok(&["task", "ls", "--all"]);
    berth.ok(&["shutdown"]);
    berth.sh("rm berth/berth.db* berth/backups/latest.db");
    assert_eq!(berth.ok(&["task", "ls", "--all"]), tasks);
    assert_contains(&text(&berth.api().incident("database_restored")["text"]), "gone too");
}

#[test]
fn a_migration_is_preceded_by_a_backup() {
    let berth = Berth::new().with_clock();
    std::fs::create_dir(&berth.home).unwrap();
    let db = berth.db();
    db.execute_batch(include_str!("../../../../migrations/0001_initial.sql")).unwrap();
    db.execute_batch(
        "INSERT INTO projects VALUES ('p-1', 'old', '/old', 1, NULL); PRAGMA user_version = 1",
    )
    .unwrap();
    drop(db);
    assert_contains(&berth.ok(&["project", "ls"]), "/old");
    let backup =
        rusqlite::Connection::open(berth.user.join(berth.sh("ls berth/backups/format-1-*.db")))
            .unwrap();
    let read = "SELECT user_version || path FROM pragma_user_version, projects";
    assert_eq!(backup.query_one(read, [], |row| row.get::<_, String>(0)).unwrap(), "1/old");

    berth.ok(&["shutdown"]);
    berth.sh("rm berth/berth.db*");
    assert_contains(&berth.ok(&["project", "ls"]), "/old");
    berth.pass_days(31);
    berth.ok(&["gc"]);
    assert_eq!(berth.sh("echo $(ls berth/backups)"), "changes.jsonl latest.db");
}

#[test]
fn a_poison_message_is_set_aside() {
    let berth = Berth::with_stand_in("");
    let agent = berth.stand_in();
    // The host can read it, and in the journal it is nested one deeper than the core can.
    let hook = format!(r#"{{"payload":{}{},"wait_ms":null}}"#, "[".repeat(126), "]".repeat(126));
    let hello = frame(r#"{"version":1,"channel":{"type":"hook"}}"#);
    answer(
        &berth.home.join("sessions").join(&agent).join("host.sock"),
        &[hello, frame(&hook)].concat(),
    );
    assert_eq!(berth.api().incident("message_set_aside")["session"], agent);
    kill(berth.status_pid("core_pid"));
    assert_eq!(berth.turn(&agent, "spend 1 1000")["outcome"], "completed");

    let oversized = json!({ "layout": "x".repeat(65 << 20) });
    assert_contains(&berth.api().refusal("layout.set", oversized), "limit of 64 MiB");
    answer(&berth.home.join("run/core.sock"), &frame("{nope"));
    let api = berth.api();
    api.until("incident.list", json!({}), |all| all[0]["kind"] == "message_set_aside");
    kill(berth.status_pid("core_pid"));
    let incidents = api.call("incident.list", json!({}));
    let counts = list(&incidents)
        .iter()
        .filter(|it| it["kind"] == "message_set_aside")
        .map(|it| &it["count"]);
    assert_eq!(counts.collect::<Vec<_>>(), [1, 1]);
}

#[test]
fn a_killed_host_is_named_and_its_leftovers_end() {
    let berth = Berth::with_stand_in("");
    let (lost, other) = (berth.stand_in(), berth.stand_in());
    berth.turn(&lost, "setsid nohup sleep 600 > /dev/null 2>&1 & echo $! > ~/leftover");
    let api = berth.api();
    kill(api.call("session.get", json!({ "session": lost }))["host_pid"].as_u64().unwrap() as u32);
    assert_eq!(api.incident("host_lost")["session"], lost);
    pids_in(berth.user.join("leftover")).into_iter().for_each(wait_until_gone);
    berth.reaches(&text(&berth.json(&["resume", &lost])["id"]), AgentState::Idle);
    assert_eq!(berth.turn(&other, "true")["outcome"], "completed");
}

#[test]
fn what_an_agent_spends_after_losing_its_host_is_counted() {
    let berth = Berth::with_stand_in("");
    let lost = berth.stand_in();
    berth.sh("mkfifo armed never");
    let last_call = "trap '' HUP; trap 'spend 2 500; exit' TERM; echo > ~/armed; read _ <> ~/never";
    berth.turn(&lost, &format!("spend 1 1000; ({last_call}) & cat ~/armed"));
    let api = berth.api();
    kill(api.call("session.get", json!({ "session": lost }))["host_pid"].as_u64().unwrap() as u32);
    settles_at(json!(1500), || berth.json(&["usage"])["totals"]["input"].clone());
}

#[test]
fn a_host_that_dies_before_it_reports_leaves_no_program_behind() {
    let berth = Berth::new();
    let pid_file = berth.user.join("program");
    let host = format!("/bin/sleep 600 > /dev/null &\necho $! > {pid_file:?}");
    berth.script("app/berth-pty-host", &host);
    berth.sh(&format!("cp {BERTH} app; app/berth status"));
    assert_contains(&berth.refusal(&["run", "--detach", "--", "true"]), "could not start");
    assert!(!berth_process::tree::is_running(pids_in(pid_file)[0]));
}

#[test]
fn an_agent_that_is_lost_before_its_first_prompt_keeps_its_queue_over_a_restart() {
    let berth = Berth::with_stand_in("");
    let lost = berth.stand_in();
    succeeded(berth.send(&lost, "a draft"));
    berth.see(&lost, "a draft");
    berth.prompt(&lost, "ran queued");
    kill(berth.json(&["ls"])[0]["host_pid"].as_u64().unwrap() as u32);
    berth.ok(&["wait", &lost]);
    berth.turn(&text(&berth.json(&["restart", &lost])["id"]), "ran later");
    assert_eq!(berth.lines_of("ran"), ["queued", "later"]);
}

#[test]
fn a_restart_that_a_crash_cut_short_leaves_one_tab() {
    let berth = Berth::new();
    let old = berth.start("exec cat").id;
    let new = berth.json(&["restart", &old])["id"].clone();
    berth.kill_core_and_supervisor();
    berth.db().execute("UPDATE sessions SET closed_at = NULL WHERE id = ?1", [&old]).unwrap();
    berth.api().until("session.list", json!({ "scope": "open" }), |open| {
        list(open).iter().map(|it| &it["id"]).eq([&new])
    });
}

#[test]
fn a_landing_that_ends_while_the_database_is_locked_is_recorded_afterwards() {
    let berth = Berth::with_repository();
    let (work, api) = (berth.work("t"), berth.api());
    work.sh("echo b > b; mkfifo ~/gate");
    berth.script("repo/.git/hooks/pre-commit", "cat ~/gate; exit 1");
    let landing = berth.spawn(&["task", "land", &work.id]);
    let gate = std::fs::File::options().write(true).open(berth.user.join("gate")).unwrap();
    let blocker = berth.db();
    blocker.execute_batch("BEGIN IMMEDIATE").unwrap();
    drop(gate);
    assert_contains(&text(&api.incident("storage_failed")["text"]), "locked");
    drop(blocker);
    assert_eq!(finish(landing).status.code(), Some(1));
    work.ok("task close");
}
