//! What must not grow with time or with history, as Linux counts it.

use std::fs;

use serde_json::{Value, json};

use crate::harness::*;
use crate::upkept::*;
use crate::work::Api;

impl Berth {
    /// Rows and folders as closed sessions leave them, all from 1970.
    pub fn plant_closed_sessions(&self, prefix: &str, count: usize) {
        let sql = format!(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count})
             INSERT INTO sessions (id, name, argv, cwd, given, withheld, position, status, has_host, created_at, ended_at, closed_at, report)
             SELECT 's-{prefix}' || i, 'old', '[]', '/', '[]', json_array(hex(zeroblob(500))), -i, 'exited', 0, i, i, i,
                    json_object('survivors', json_array(), 'spared', json_array()) FROM n"
        );
        self.db().execute(&sql, []).unwrap();
        for number in 1..=count {
            let folder = self.home.join(format!("sessions/s-{prefix}{number}"));
            std::fs::create_dir(&folder).unwrap();
            std::fs::write(folder.join("host.lock"), "").unwrap();
        }
    }
}

fn figure(pid: u32, file: &str, label: &str) -> u64 {
    let text = fs::read_to_string(format!("/proc/{pid}/{file}")).unwrap();
    let line = text.lines().find_map(|line| line.strip_prefix(label)).unwrap();
    line.split_whitespace().next().unwrap().parse().unwrap()
}

fn entries(folder: String) -> Vec<std::path::PathBuf> {
    fs::read_dir(folder).unwrap().flatten().map(|entry| entry.path()).collect()
}

/// Descriptors, threads, watches, children, and processes that carry this home.
fn held(berth: &Berth, core: u32) -> [usize; 5] {
    let read = |path: std::path::PathBuf| {
        String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
    };
    let (files, threads) =
        (entries(format!("/proc/{core}/fdinfo")), entries(format!("/proc/{core}/task")));
    let watches = files.iter().map(|file| read(file.clone()).matches("inotify wd").count()).sum();
    let processes = entries("/proc".into());
    let is_child =
        |it: &&std::path::PathBuf| read(it.join("status")).contains(&format!("\nPPid:\t{core}\n"));
    let home = format!("BERTH_HOME={}\0", berth.home.display());
    let ours = processes.iter().filter(|it| read(it.join("environ")).contains(&home)).count();
    [files.len(), threads.len(), watches, processes.iter().filter(is_child).count(), ours]
}

fn timers(api: &Api) -> Value {
    let health = api.call("health.get", json!({}));
    list(&health["gauges"]).iter().find(|gauge| gauge["resource"] == "timers").unwrap()["value"]
        .clone()
}

fn end_a_session(berth: &Berth, api: &Api, way: usize) {
    let script = [
        "true",
        "exit 3",
        "sleep 600",
        "sleep 600",
        "sleep 600",
        "sleep 600",
        "setsid sleep 600 &",
        "sleep 600",
    ][way % 8];
    let timeout = (way % 8 == 5).then_some(1);
    let session = api.call(
        "session.start",
        json!({ "cwd": berth.user, "argv": ["sh", "-c", script], "timeout_ms": timeout }),
    );
    let id = json!({ "session": session["id"] });
    match way % 8 {
        3 | 4 => kill(session[["pid", "host_pid"][way % 8 - 3]].as_u64().unwrap() as u32),
        7 => drop(api.call(
            "session.stop",
            json!({ "session": api.call("session.restart", id.clone())["id"] }),
        )),
        2 | 6 => drop(api.call("session.stop", id.clone())),
        _ => {}
    }
    api.call("session.wait", id);
}

fn end_a_task(berth: &Berth, api: &Api, way: usize) {
    let create = |program: &str| json!({ "folder": berth.user.join("repo"), "argv": [program], "in_place": way % 5 == 4 });
    api.refusal("task.create", create("./missing"));
    let task = api.call("task.create", create("cat"))["task"].clone();
    let close = |options: Value| {
        let mut request = json!({ "task": task["id"], "keep": false, "delete_branch": true });
        request.as_object_mut().unwrap().extend(options.as_object().unwrap().clone());
        api.call("task.close", request);
    };
    api.call("worktree.watch", json!({ "tasks": [task["id"]] }));
    match way % 5 {
        1 => close(json!({ "keep": true })),
        2 => fs::remove_dir_all(text(&task["worktree"])).unwrap(),
        3 => {
            close(json!({}));
            api.call("task.restore", json!({ "task": task["id"] }));
        }
        _ => {}
    }
    close(json!({ "release": true }));
    api.call("worktree.watch", json!({ "tasks": [] }));
}

#[test]
fn everything_opened_is_closed() {
    let berth = Berth::with_repository();
    berth.configure("notifications.desktop = false");
    let (api, core) = (berth.api(), berth.status_pid("core_pid"));
    // The first child makes the runtime open its way of hearing of exits, and SQLite keeps the
    // descriptor of the first backup for the next.
    berth.ok(&["gc"]);
    end_a_session(&berth, &api, 0);
    // Three threads are left at rest: the main one, the database's and the settings watcher's.
    settles_at([3, 0, 2], || [1, 3, 4].map(|index| held(&berth, core)[index]));
    let before = (held(&berth, core), timers(&api));
    (0..1000).for_each(|way| end_a_session(&berth, &api, way));
    (0..200).for_each(|way| end_a_task(&berth, &api, way));
    settles_at(before.0, || held(&berth, core));
    settles_at(before.1, || timers(&api));
    assert_eq!(berth.status_pid("core_pid"), core);
}

/// The bytes that a new core has read by the time it has answered what the window asks first.
fn read_at_start(berth: &Berth) -> u64 {
    let (core, api) = (berth.status_pid("core_pid"), berth.api());
    api.call("session.list", json!({ "scope": "open" }));
    api.call("task.list", json!({ "closed": "restorable" }));
    for method in ["project.list", "layout.get", "budget.list", "launch.list"] {
        api.call(method, json!({}));
    }
    figure(core, "io", "rchar:")
}

#[test]
fn leftover_folders_do_not_slow_startup() {
    let berth = Berth::with_repository();
    berth.work("t");
    berth.ok(&["shutdown"]);
    let without = read_at_start(&berth);
    berth.ok(&["shutdown"]);

    berth.plant_closed_sessions("old", 10_000);
    // Whoever opens one of these waits until it is written to.
    berth.sh(
        "cd berth; for n in $(seq 500); do mkdir worktrees/repo/left$n; done; mkfifo worktrees/repo/left1/.git
         rm sessions/s-old5000/host.lock; mkfifo sessions/s-old5000/host.lock",
    );
    let with = read_at_start(&berth);
    assert!(with < without + 500_000, "{with} bytes against {without}, with 10 MB of rows");
    berth.sh("cd berth/sessions/s-old5000; exec 3> host.lock; rm host.lock");
}

#[test]
fn streaming_costs_no_write_per_event() {
    let berth = Berth::with_stand_in("").with_clock();
    let (agent, api) = (berth.stand_in(), berth.api());
    let cost = |work: &dyn Fn()| {
        let counts = || {
            (
                api.call("core.status", json!({}))["writes"].as_u64().unwrap(),
                berth.lines_of("berth/logs/core.log").len(),
            )
        };
        let (before, began) = (counts(), std::time::Instant::now());
        work();
        // Ten batches a second, as many single reports, and the readings of the transcript.
        (
            (counts().0 - before.0).saturating_sub(began.elapsed().as_secs() * 25),
            counts().1 - before.1,
        )
    };
    berth.write(
        "stream",
        r#"for n in $(seq 3000); do
             printf '\033]0;⠐ Thinking\007\033]7501;state=working\033\\token %s\r\n' $n
             printf '{"type":"assistant","message":{"id":"m%s","model":"claude-sonnet-4-6","usage":{"input_tokens":1,"output_tokens":0}}}\n' $n >> "$transcript"
           done; seq 300000"#,
    );
    let (writes, lines) = cost(&|| drop(berth.turn(&agent, ". ~/stream")));
    assert!(writes < 60 && lines == 0, "{writes} writes and {lines} lines");
    assert_eq!(berth.usage_until(|usage| usage.calls == 3000).input, 3000);

    berth.pass_hours(1);
    api.after_upkeep(&berth, "logs");
    let (writes, lines) = cost(&|| {
        berth.pass_hours(1);
        api.after_upkeep(&berth, "logs");
    });
    assert!(writes <= 6 && lines == 0, "{writes} writes and {lines} lines in a quiet hour");
}

#[test]
fn eviction_is_linear_and_holds_no_shared_lock() {
    let berth = Berth::new();
    berth.configure("upkeep.scrollbacks_kept = 0");
    let (api, core) = (berth.api(), berth.status_pid("core_pid"));
    let ticks = || {
        let stat = fs::read_to_string(format!("/proc/{core}/stat")).unwrap();
        stat.split(' ').skip(13).take(2).map(|it| it.parse::<u64>().unwrap()).sum::<u64>()
    };
    let evict = |prefix: &str, count: usize| {
        berth.plant_closed_sessions(prefix, count);
        let before = ticks();
        assert_eq!(berth.gc("scrollback")["count"], count);
        ticks() - before
    };
    let (few, many) = (evict("a", 500), evict("b", 5000));
    assert!(many <= (few + 2) * 30, "{few} ticks of processor time, then {many}");

    // An answer that finds the first gone and the last still there has come in the middle.
    berth.plant_closed_sessions("c", 5000);
    let gc = berth.spawn(&["gc", "--job", "scrollback"]);
    let is_there = |id: &str| api.attempt("session.get", json!({ "session": id })).is_ok();
    while is_there("s-c1000") {}
    assert!(is_there("s-c5000"));
    succeeded(finish(gc));
}

#[test]
fn a_growing_log_on_screen_fills_neither_the_repository_nor_the_core() {
    let berth = Berth::with_repository();
    let (work, api, core) = (berth.work("t"), berth.api(), berth.status_pid("core_pid"));
    let before = figure(core, "status", "RssAnon:");
    work.sh("head -c 6000000 /dev/urandom | base64 > dev.log");
    api.call("worktree.watch", json!({ "tasks": [work.id] }));
    work.until(|task| task.changes.is_some());
    for _ in 0..4 {
        let revision = api.call("worktree.status", json!({ "task": work.id }))["revision"].clone();
        work.sh("echo more >> dev.log");
        api.until("worktree.status", json!({ "task": work.id }), |status| {
            status["revision"] != revision
        });
    }
    let stored = berth.in_repo("find .git/objects -type f -size +1000k | wc -l");
    assert!(stored.parse::<u32>().unwrap() <= 2, "{stored} copies");

    for _ in 0..3 {
        work.turn("echo more >> dev.log");
        work.ok("task diff");
    }
    settles_at(true, || figure(core, "status", "RssAnon:") < before + 15_000);
}
