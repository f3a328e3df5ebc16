//! Removals that failed, worktrees on no record, and jobs that keep failing.

use serde_json::{Value, json};

use crate::harness::*;
use crate::upkept::*;
use crate::work::Work;

/// Closed, and still on disk because of a lock that has since been lifted.
fn failed_removal<'a>(berth: &'a Berth, name: &str, script: &str) -> Work<'a> {
    let work = berth.work(name);
    work.sh(&format!("{script}; git worktree lock ."));
    assert_contains(&work.ok("task close"), "Berth will try again");
    work.sh("git worktree unlock .");
    work
}

fn reasons(run: &Value) -> Vec<String> {
    let mut reasons: Vec<_> = list(&run["left_alone"])
        .iter()
        .map(|it| format!("{}: {}", text(&it["what"]), text(&it["because"])))
        .collect();
    reasons.sort();
    reasons
}

#[test]
fn failed_removals_are_retried() {
    let berth = Berth::with_repository().with_clock();
    let (unlocked, busy, half) = (
        failed_removal(&berth, "unlocked", "echo secret > .env"),
        berth.work("busy"),
        berth.work("half"),
    );
    let visitor = berth.start_with(&["--cwd", busy.folder.to_str().unwrap()], "exec cat");
    assert_contains(&busy.ok("task close"), "still runs in it");
    berth.in_repo("touch .git/berth");
    assert_contains(&half.ok("task close"), "Berth will try again");
    berth.in_repo("rm .git/berth");

    let api = berth.api();
    berth.pass_days(1);
    assert_contains(
        &reasons(&api.after_upkeep(&berth, "worktrees")["last"])[0],
        "still runs in it",
    );
    assert!(!unlocked.folder.exists() && busy.folder.exists());
    berth.ok(&["stop", &visitor.id]);
    berth.pass_days(1);
    api.after_upkeep(&berth, "worktrees");
    assert_eq!(berth.in_repo("git worktree list | wc -l"), "1");
    unlocked.ok("task restore");
    assert_eq!(unlocked.sh("cat .env"), "secret");
}

#[test]
fn a_retry_runs_no_teardown() {
    let berth = Berth::with_repository();
    berth.approve_scripts("teardown = 'echo ran >> ~/teardowns'");
    let work = failed_removal(&berth, "locked", "true");
    berth.sh(": > teardowns");
    assert_eq!(berth.gc("worktrees")["count"], 1);
    assert!(!work.folder.exists());
    assert_eq!(berth.sh("cat teardowns"), "");
}

#[test]
fn retries_never_remove_unsaved_work() {
    let berth = Berth::with_repository().with_clock();
    let scripts = [
        ("edited", "echo 21 >> a"),
        ("untracked", "echo new > new"),
        ("hidden", "git config status.showUntrackedFiles no; echo new > new"),
        ("committed", "git commit -qm own --allow-empty"),
        ("detached", "git checkout -q --detach; git commit -qm own --allow-empty"),
        ("unlinked", "true"),
        ("skipped", "git update-index --skip-worktree a; echo 21 >> a"),
        ("nested", "git init -q .env/data"),
        ("unmounted", "true"),
    ];
    let mut works: Vec<_> =
        scripts.iter().map(|(name, script)| failed_removal(&berth, name, script)).collect();
    berth.in_repo("rm -r .git/worktrees/unlinked");
    works.push(berth.work("kept"));
    works.last().unwrap().ok("task close --keep");
    // An earlier format did not say where a branch began, and a record may ask for its deletion.
    berth.db().execute("UPDATE worktrees SET branch_start = NULL, deletes_branch = 1", []).unwrap();
    berth.in_repo(
        "cd ../berth/worktrees/repo; mkdir plain empty; echo note > plain/note; cd ~/repo
         for name in clean dirty ahead secret; do git worktree add -q ../berth/worktrees/repo/$name; done
         cd ../berth/worktrees/repo; echo key > secret/.env; echo new > dirty/new; git -C ahead commit -qm own --allow-empty",
    );
    let before: Vec<_> = works.iter().map(Work::files).collect();

    berth.sh("mv berth/worktrees/repo/unmounted away");
    for _ in 0..2 {
        berth.pass_days(20);
        berth.ok(&["gc"]);
    }
    berth
        .sh("mv away berth/worktrees/repo/unmounted; git -C berth/worktrees/repo/unmounted status");
    assert!(works.iter().map(Work::files).eq(before));
    let left = "ahead committed detached dirty edited hidden kept nested plain secret skipped unlinked unmounted untracked";
    assert_eq!(berth.sh("echo $(ls berth/worktrees/repo)"), left);
    berth.in_repo("git rev-parse --verify clean");
    let reasons = reasons(&berth.gc("worktrees")).join("\n");
    for reason in [
        "of ahead: it has commits of its own",
        "of dirty: it has uncommitted",
        "folder plain: it is no worktree",
    ] {
        assert_contains(&reasons, reason);
    }
    assert_eq!(berth.json(&["task", "restore", "dirty"])["state"], "open");
}

#[test]
fn an_orphan_puts_no_project_on_the_list() {
    let berth = Berth::with_repository().with_clock();
    berth.in_repo("git worktree add -q ../berth/worktrees/repo/orphan");
    berth.pass_days(2);
    berth.ok(&["gc"]);
    assert_eq!(berth.ok(&["project", "ls", "--json"]).trim(), "[]");
    assert_eq!(berth.json(&["task", "restore", "orphan"])["state"], "open");
    assert_eq!(berth.json(&["project", "ls"])[0]["name"], "repo");
}

#[test]
fn a_task_whose_repository_goes_as_it_is_made_leaves_no_kept_worktree() {
    let mut berth = Berth::with_repository();
    berth.spy_on_git(
        r#"case "$*" in "worktree add"*) mv ~/repo ~/away; mkdir ~/repo; exit 1;; esac"#,
    );
    berth.refusal(&["task", "new", "--repo", "repo", "--", "true"]);
    assert_eq!(berth.json(&["task", "ls", "--all"]), json!([]));
}

#[test]
fn a_state_folder_that_is_moved_and_linked_has_no_orphans() {
    let berth = Berth::with_repository().with_clock();
    let work = berth.work("t");
    work.sh("git switch -qc feature");
    berth.ok(&["shutdown"]);
    berth.sh("mv berth big-disk; ln -s big-disk berth");
    berth.pass_days(2);
    berth.ok(&["gc"]);
    assert_eq!(
        (work.sh("git branch --show-current"), berth.rows("tasks")),
        ("feature".to_owned(), 1)
    );
}

#[test]
fn a_doomed_job_stops_retrying() {
    let mut berth = Berth::with_repository().with_clock();
    berth.spy_on_git(r#"case "$PWD $*" in */repo\ *update-ref*--stdin*) echo >> ~/attempts; echo no way >&2; exit 1;; esac"#);
    berth.configure("upkeep.turn_days = 0\nupkeep.every_hours = 1\nupkeep.removed_days = 999");
    let work = berth.work("t");
    work.turn("echo 21 >> a");
    work.ok("task close");
    let (api, mut waits) = (berth.api(), Vec::new());
    let attempts = || berth.sh("wc -l < attempts").parse::<usize>().unwrap();
    berth.pass_hours(1);
    let parked = loop {
        let setback = api.after_upkeep(&berth, "turns")["last"]["failures"][0].clone();
        let Some(retry_at) = setback["retry_at"].as_i64() else { break setback };
        let hours = (retry_at - setback["failed_at"].as_i64().unwrap()) / 3_600_000;
        waits.push(hours);
        berth.pass_hours(hours - 1);
        api.after_upkeep(&berth, "turns");
        assert_eq!(attempts(), waits.len());
        berth.pass_hours(1);
    };
    assert_eq!(waits, [1, 2, 4, 8, 16, 32, 64, 128, 256]);
    assert_contains(&text(&parked["error"]["message"]), "no way");
    assert_contains(&text(&api.incident("job_parked")["text"]), "no way");

    // It holds up no other task's, and stays parked over a restart.
    berth.repository("other");
    let other = text(&berth.json(&["task", "new", "--repo", "other", "--", "true"])["id"]);
    berth.ok(&["turn", "mark", &other]);
    berth.ok(&["task", "close", &other]);
    berth.ok(&["shutdown"]);
    let api = berth.api();
    berth.pass_days(100);
    let last = &api.after_upkeep(&berth, "turns")["last"];
    assert_eq!((&last["result"], &last["count"], attempts()), (&json!("failed"), &json!(1), 10));
    berth.gc("turns");
    assert_eq!(attempts(), 11);
}

#[test]
fn failed_cleanup_is_not_reported_as_skipped() {
    let mut berth = Berth::with_repository();
    berth.spy_on_git(
        r#"case "$*" in *for-each-ref*refs/berth*) [ ! -f ~/fault ] || . ~/fault;; esac"#,
    );
    berth.configure("upkeep.turn_days = 0");
    let work = berth.work("t");
    work.turn("echo 21 >> a");
    work.ok("task close");
    let result = || {
        let run = berth.gc("turns");
        assert_eq!(berth.api().call("upkeep.list", json!({}))[2]["last"], run);
        text(&run["result"])
    };
    berth.write("fault", "exit 1");
    assert_eq!(result(), "failed");
    assert_contains(&berth.ok(&["doctor", "--quick"]), "failing: Turn snapshots");

    berth.write("fault", "echo $$ > ~/hung; exec sleep 600");
    berth.ok(&["config", "set", "upkeep.timeout_seconds", "2"]);
    assert_eq!(result(), "timed_out");
    pids_in(berth.user.join("hung")).into_iter().for_each(wait_until_gone);

    berth.sh("rm fault");
    berth.ok(&["config", "unset", "upkeep.timeout_seconds"]);
    assert_eq!([result(), result()], ["done", "nothing_to_do"]);
}

#[test]
fn jobs_never_overlap_and_broken_settings_remove_nothing() {
    let mut berth = Berth::with_repository();
    berth.spy_on_git(r#"case "$*" in *update-ref*--stdin*) echo >> ~/runs; [ ! -p ~/gate ] || cat ~/gate;; esac"#);
    let work = berth.work("t");
    work.turn("echo 21 >> a");
    work.ok("task close");
    berth.configure("upkeep.turn_days = 0\nupkeep.removed_days = \"many\"");
    assert_contains(&berth.refusal(&["gc"]), "line 2");

    berth.configure("upkeep.turn_days = 0");
    berth.sh("mkfifo gate");
    let (first, api) = (berth.spawn(&["gc", "--job", "turns", "--json"]), berth.api());
    api.until("upkeep.list", json!({}), |jobs| jobs[2]["is_running"] == true);
    let second = berth.spawn(&["gc", "--job", "turns", "--json"]);
    berth.work("others go on meanwhile").turn("echo b > b");
    berth.sh("exec 3> gate; rm gate");
    assert_contains(&succeeded(finish(first)), r#""result":"done""#);
    assert_contains(&succeeded(finish(second)), "nothing_to_do");
    assert_eq!(berth.sh("wc -l < runs"), "1");
}
