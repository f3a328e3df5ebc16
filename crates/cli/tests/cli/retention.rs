//! What upkeep removes, and what it must not.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::harness::*;
use crate::upkept::*;
use crate::work::COLLECT;

fn numbers(turns: &Value) -> Vec<u64> {
    list(turns).iter().map(|turn| turn["turn"].as_u64().unwrap()).collect()
}

#[test]
fn turn_refs_are_collected_after_the_worktree_is_gone() {
    let berth = Berth::with_repository().with_clock();
    berth.run_jobs_only_when_asked();
    let (old, young, open) = (berth.work("old"), berth.work("young"), berth.work("open"));
    for work in [&old, &young, &open] {
        work.turn("echo 21 >> a");
    }
    old.sh("git commit -qam own");
    old.ok("task close");
    berth.pass_days(13);
    young.ok("task close");
    assert_eq!(berth.gc("turns")["result"], "nothing_to_do");
    assert!(berth.refs_of(&old.id).contains(&"turns/1/end".to_owned()));

    berth.pass_days(2);
    let preview = berth.json(&["gc", "--dry-run"]);
    assert_eq!(preview[2]["removed"][0]["what"], "1 turn of old");
    assert_eq!(list(&preview[1]["removed"]).len(), 1);
    assert!(!old.folder.exists() && berth.home.join("removed").join(&old.id).exists());

    assert_contains(&berth.ok(&["gc"]), "the saved worktree of old");
    assert_eq!(berth.refs_of(&old.id), [""; 0]);
    assert_eq!(
        berth.in_repo("ls .git/berth/tasks; git log -1 --format=%s berth/old"),
        format!("{}\nown", young.id)
    );
    assert_eq!(numbers(&old.json("turn ls")), [0; 0]);
    assert_contains(&old.failure("task restore"), "can no longer be restored");
    assert_contains(&berth.ok(&["task", "ls", "--all"]), "old");

    berth.in_repo(COLLECT);
    young.ok("task restore");
    for work in [&young, &open] {
        assert_contains(&work.ok("turn diff 1"), "+21");
    }
}

#[test]
fn an_open_task_keeps_its_latest_turns_whole_and_their_cost_exact() {
    let berth = Berth::with_stand_in("upkeep.turns_kept = 2").with_clock();
    berth.numbered_repository("");
    berth.run_jobs_only_when_asked();
    let work = berth.work_with(&["--agent", "stand-in"]);
    for turn in 1..=3 {
        berth.turn(&work.session, &format!("echo {turn} > agent; spend {turn} 1000000"));
    }
    assert_eq!(numbers(&work.json("turn ls")), [1, 2, 3]);
    work.turn("echo 4 > b");
    work.turn("echo 5 > b");
    assert_eq!(berth.gc("turns")["result"], "nothing_to_do");
    berth.pass_days(15);
    assert_eq!(berth.gc("turns")["count"], 1);
    assert_eq!(numbers(&work.json("turn ls")), [4, 5]);
    assert!(berth.refs_of(&work.id).iter().all(|name| !name.starts_with("turns/3")));

    // Turn 4 began where turn 3 had ended.
    berth.in_repo(COLLECT);
    assert_contains(&work.ok("turn diff 4"), "+4");
    assert_contains(&work.failure("turn diff 3"), "upkeep.turn_days");
    berth.turn(&work.session, "spend 4 1000000");
    assert_eq!(work.json("turn ls")[2]["cost_usd"], 3.0);
}

#[test]
fn bookkeeping_outlives_a_failed_cleanup() {
    let berth = Berth::with_repository().with_clock();
    let work = berth.work("t");
    work.turn("echo 21 >> a");
    work.ok("task close");
    berth.sh("mv repo away");
    berth.pass_days(15);
    for job in ["removed", "turns"] {
        let run = berth.gc(job);
        assert_eq!(run["result"], "failed");
        assert_contains(&text(&run["failures"][0]["error"]["message"]), "is missing");
    }
    assert!(berth.rows("turns") == 2 && berth.home.join("removed").join(&work.id).exists());

    berth.sh(&format!(
        "mv away repo; touch repo/.git/refs/berth/tasks/{}/turns/1/end.lock",
        work.id
    ));
    assert_eq!((&berth.gc("turns")["result"], berth.rows("turns")), (&json!("failed"), 2));

    berth.in_repo("find .git/refs -name '*.lock' -delete");
    berth.pass_days(1);
    assert_eq!(berth.api().after_upkeep(&berth, "turns")["last"]["result"], "done");
    assert_eq!((berth.refs_of(&work.id).len(), berth.rows("turns")), (0, 1));
}

#[test]
fn a_repository_that_is_given_up_is_forgotten() {
    let berth = Berth::with_repository().with_clock();
    let work = berth.work("t");
    work.turn("echo 21 >> a");
    work.ok("task close");
    berth.sh("rm -rf repo");
    berth.ok(&["project", "remove", "repo"]);
    berth.pass_days(15);
    berth.ok(&["gc"]);
    assert_eq!((berth.rows("turns"), berth.sh("ls berth/removed")), (1, String::new()));
}

#[test]
fn closed_scrollback_expires_but_recent_and_open_stay() {
    let berth = Berth::with_stand_in("").with_clock();
    berth.numbered_repository("");
    berth.run_jobs_only_when_asked();
    let spender = berth.stand_in();
    berth.turn(&spender, "spend 1 1000");
    let closed = |number: usize| {
        let id = berth.start(&format!("echo output {number}")).id;
        berth.final_output(&id);
        berth.ok(&["stop", &id]);
        id
    };
    let (tab, live) = (berth.work("t").session, berth.start("exec cat").id);
    berth.ok(&["stop", &spender]);
    let ids: Vec<String> = (0..23).map(closed).collect();
    berth.api().call("layout.set", json!({ "layout": { "panes": [{ "tabs": [ids[0]] }] } }));
    berth.pass_days(29);
    assert_eq!(berth.gc("scrollback")["result"], "nothing_to_do");

    berth.pass_days(2);
    let gone: Vec<String> =
        list(&berth.gc("scrollback")["removed"]).iter().map(|it| text(&it["subject"])).collect();
    assert_eq!(gone, [spender.clone(), ids[1].clone(), ids[2].clone()]);
    for id in &gone {
        assert!(!berth.home.join("sessions").join(id).exists());
        assert_contains(&berth.refusal(&["capture", id]), "there is no session");
    }
    for id in [&ids[0], &ids[3], &tab, &live] {
        berth.ok(&["capture", id]);
    }
    assert_eq!(berth.json(&["usage", "--session", &spender])["totals"]["input"], 1000);
}

#[test]
fn cleanup_runs_without_a_restart() {
    let berth = Berth::with_stand_in("upkeep.scrollbacks_kept = 0").with_clock();
    berth.numbered_repository("");
    let (api, core, agent) = (berth.api(), berth.status_pid("core_pid"), berth.stand_in());
    let paste = || {
        text(
            &api.call("image.save", json!({ "png": BASE64_STANDARD.encode(b"\x89PNG\r\n\x1a\n") })),
        )
    };
    let awaited = paste();
    berth.hold_at(&agent, "gate", "");
    berth.prompt(&agent, &format!("look at {awaited}"));
    // Time passes, the lid stays shut for a season, and the clock is put right from a wrong year.
    for (days, set_back) in [(31, 0), (90, 0), (31, -3650)] {
        berth.pass_days(set_back);
        api.after_upkeep(&berth, "turns");
        let (work, image) = (berth.work("t"), paste());
        work.turn("echo 21 >> a");
        work.ok("task close");
        berth.sh("mkdir berth/bin/0.0.1-0123456789abcdef; touch -d 1999-01-01 berth/bin/0.0.1-0123456789abcdef");
        berth.pass_days(days);
        api.after_upkeep(&berth, "turns");
        let session = berth.home.join("sessions").join(&work.session);
        for path in [
            image.into(),
            session,
            berth.home.join("removed").join(&work.id),
            berth.home.join("bin/0.0.1-0123456789abcdef"),
        ] {
            assert!(!path.exists(), "{path:?} after {days} days");
        }
        assert_eq!(berth.refs_of(&work.id), [""; 0]);
    }
    berth.sh(&format!("test -f '{awaited}'; berth/bin/current/berth --version"));
    assert_eq!(berth.status_pid("core_pid"), core);
}

#[test]
fn a_copy_stays_while_a_host_runs_from_it() {
    let berth = Berth::new().with_clock();
    berth.run_jobs_only_when_asked();
    let session = berth.start("exec cat");
    berth.kill_core_and_supervisor();
    let programs = std::path::Path::new(BERTH).parent().unwrap().display();
    berth.sh(&format!("mkdir update; cp '{programs}/berth' '{programs}/berth-pty-host' update; update/berth status"));
    berth.pass_days(2);
    assert_eq!(berth.gc("files")["count"], 0);
    berth.ok(&["stop", &session.id]);
    berth.ok(&["gc"]);
    assert_eq!(berth.sh("ls berth/bin | wc -l; berth/bin/current/berth run -- echo new"), "2\nnew");
}

#[test]
fn logs_rotate_and_stay_bounded() {
    let berth = Berth::new();
    let api = berth.api();
    // The core logs each refusal, with the id that was asked for.
    let socket = berth.home.join("run/core.sock");
    for number in 0..3000 {
        let hello = json!({ "version": 1, "purpose": { "type": "replay", "session": format!("{number:02000}") } });
        crate::bad_input::answer(&socket, &crate::bad_input::frame(&hello.to_string()));
    }
    for _ in 0..2 {
        berth.sh("head -c 3000000 /dev/zero >> berth/logs/window.log; echo last >> berth/logs/window.log");
        assert_eq!(api.call("upkeep.run", json!({ "job": "logs" }))[0]["result"], "done");
    }
    let logs = "core.log\ncore.log.1\ncore.log.2\ncore.log.3\nwindow.log\nwindow.log.1";
    assert_eq!(berth.sh("cd berth/logs; LC_ALL=C ls; find . -type f -size +1003000c"), logs);
    assert_eq!(
        berth.sh("cd berth/logs; tail -c 5 window.log.1; grep -l 'no session' core.log.3"),
        "last\ncore.log.3"
    );
}

#[test]
fn what_the_user_keeps_in_the_state_folder_is_not_berths_to_delete() {
    let berth = Berth::new().with_clock();
    let own = "bin/script checks/thesis/one sessions/notes removed/old backups/format-notes-2024.txt pasted/cat.png scratch/draft";
    berth.sh(&format!(
        "mkdir berth; cd berth; for file in {own}; do mkdir -p $(dirname $file); touch $file; done"
    ));
    berth.pass_days(500);
    berth.ok(&["gc"]);
    berth.sh(&format!("cd berth; ls {own}"));
}

#[test]
fn neither_a_clock_that_is_put_right_nor_missing_settings_end_the_time_for_restoring() {
    let berth = Berth::with_repository().with_clock();
    let work = berth.work("t");
    berth.pass_days(-400);
    work.ok("task close");
    berth.pass_days(401);
    berth.ok(&["gc"]);
    work.ok("task restore");

    berth.sh("echo upkeep.removed_days = 365 > dotfile; ln -s ~/dotfile berth/config.toml");
    work.ok("task close");
    berth.sh("mv dotfile away");
    berth.pass_days(20);
    assert_contains(&berth.refusal(&["gc"]), "a link to a file that is missing");
    work.ok("task restore");
}

#[test]
fn a_task_that_opens_again_after_its_turns_expired_begins_anew() {
    let berth = Berth::with_repository().with_clock();
    for options in [&["--name", "kept"][..], &["--name", "own", "--in-place"]] {
        let work = berth.work_with(&[options, &["--", "true"]].concat());
        work.turn("echo x > x");
        work.ok("task close --keep");
        berth.pass_days(15);
        berth.ok(&["gc"]);
        work.ok("task restore");
        let turn = work.turn("echo y > y");
        assert_eq!((&turn["turn"], &turn["changes"]["files"]), (&json!(1), &json!(1)));
    }
}
