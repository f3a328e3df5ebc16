#[cfg(target_os = "linux")]
use berth_protocol::api::Event;
use berth_protocol::api::TaskState;
use serde_json::json;

use crate::harness::*;
use crate::work::*;

/// As the kernel counts them.
#[cfg(target_os = "linux")]
fn watches(berth: &Berth) -> usize {
    berth
        .sh(&format!("cat /proc/{}/fdinfo/* 2>&1 | grep -c ^inotify", berth.status_pid("core_pid")))
        .parse()
        .unwrap()
}

/// Returns once the core has handled every event of a folder's so far.
fn settle(berth: &Berth, name: &str) {
    let work = berth.work(name);
    work.sh("rm -r $PWD");
    work.until(|task| task.state == TaskState::Missing);
}

#[test]
#[cfg(target_os = "linux")]
fn watches_do_not_grow_with_dependency_folders() {
    let berth = Berth::with_repository();
    let work = berth.work("t");
    work.sh(
        "seq 18000 | awk '{ print \"node_modules/\" int($1 / 100) \"/\" $1 }' | xargs mkdir -p",
    );
    berth.ok(&["shutdown"]);
    let api = berth.api();
    assert!(watches(&berth) < 10, "{} watches", watches(&berth));

    api.heard(Event::TasksChanged);
    work.sh("rm -r $PWD");
    work.until(|task| task.state == TaskState::Missing);
    // It may be seen to lose its `.git` first.
    assert!(api.heard(Event::TasksChanged) <= 2);
    work.ok("task close");
    settle(&berth, "other");
    assert!(watches(&berth) < 6, "{} watches", watches(&berth));
}

#[test]
fn debounce_state_is_pruned() {
    let berth = Berth::with_repository();
    let work = berth.work("t");
    let mut most = 0;
    for batch in 0..10 {
        work.sh(&format!("seq -f {batch}-%g 10000 | xargs touch"));
        most = most.max(berth.json(&["status"])["debounced"].as_u64().unwrap());
    }
    assert!(most <= 1, "{most} entries for one task");
    settle(&berth, "other");
    assert!(berth.json(&["status"])["debounced"].as_u64() <= Some(2));
}

#[test]
fn a_worktree_deleted_by_hand_is_noticed() {
    let berth = Berth::with_repository();
    // A program that is still in the folder keeps the system from reporting the folder itself.
    let work = berth.work_with(&["--", "cat"]);
    work.sh("rm -r .git .gitignore a");
    work.until(|task| task.damage.is_some());
    work.sh("rmdir $PWD");
    work.until(|task| task.state == TaskState::Missing);
    assert_eq!(berth.json(&["task", "ls"])[0]["state"], "missing");
    assert_contains(&berth.refusal(&["run", "--task", &work.id, "--", "pwd"]), "does not exist");
    berth.sh(&format!("ln -s ~/repo '{}'", work.folder.display()));
    assert_contains(
        &berth.refusal(&["run", "--task", &work.id, "--", "pwd"]),
        "a link stands in place",
    );
}

#[test]
fn git_status_never_overlaps_itself() {
    let mut berth = Berth::with_repository();
    berth.spy_on_git(
        r#"if [ "$1" = status ] && [ -d ~/walks ]; then
             mkdir ~/walks/${PWD##*/} || echo overlap >> ~/faults
             ls ~/walks | wc -l >> ~/counts
             sleep 0.2; $(PATH=${PATH#*:} command -v git) "$@"; rmdir ~/walks/${PWD##*/}; exit
           fi"#,
    );
    let works: Vec<_> = (0..8).map(|number| berth.work(&format!("t{number}"))).collect();
    // A plain `git status` would now take the lock, to write what it has found.
    works.iter().for_each(|work| drop(work.sh("touch -d '1 hour ago' a")));
    let indexes = || berth.sh("ls -i repo/.git/worktrees/*/index");
    let before = indexes();
    berth.sh("mkdir walks; touch faults");
    let commands = ["task status", "turn mark", "task diff"];
    let running: Vec<_> = works
        .iter()
        .flat_map(|work| commands.map(|command| berth.spawn(&work.words(command))))
        .collect();
    running.into_iter().for_each(|child| drop(succeeded(finish(child))));
    let counts: Vec<usize> =
        berth.lines_of("counts").iter().map(|count| count.trim().parse().unwrap()).collect();
    assert_eq!((counts.len(), berth.lines_of("faults")), (24, vec![]));
    assert!(counts.iter().all(|&count| count <= 4), "{counts:?}");
    assert_eq!(indexes(), before);
}

#[test]
fn git_status_sleeps_while_nobody_looks() {
    let mut berth = Berth::with_repository();
    berth.spy_on_git(r#"[ "$1 $GIT_INDEX_FILE" != "status " ] || echo "${PWD##*/}" >> ~/walked"#);
    let (hidden, shown, api) = (berth.work("hidden"), berth.work("shown"), berth.api());
    let walks_of_hidden =
        || berth.lines_of("walked").iter().filter(|name| *name == "hidden").count();
    let shows = |work: &Work, field: &str, count: u32| {
        api.until("worktree.status", json!({ "task": work.id }), |status| {
            status["git"][field] == count
        });
    };
    api.call("worktree.watch", json!({ "tasks": [hidden.id] }));
    shows(&hidden, "staged", 0);
    api.call("worktree.watch", json!({ "tasks": [shown.id] }));
    shows(&shown, "staged", 0);
    let before = walks_of_hidden();

    // The task on screen is the clock: by its third change, events and a poll have had their time.
    for (edit, field, count) in [
        ("echo b > b; git add b", "staged", 1),
        ("mkdir c; touch c/1", "unstaged", 1),
        ("touch c/2", "unstaged", 2),
    ] {
        hidden.sh(edit);
        shown.sh(edit);
        shows(&shown, field, count);
    }
    assert_eq!(walks_of_hidden(), before);
    api.call("worktree.watch", json!({ "tasks": [hidden.id] }));
    shows(&hidden, "unstaged", 2);
    assert!(walks_of_hidden() > before);
}
