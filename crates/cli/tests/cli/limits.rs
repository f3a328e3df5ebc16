//! Each limit that refuses, at ten times ordinary use and just past it.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::harness::*;

type Request<'a> = &'a dyn Fn(usize) -> Value;

#[test]
fn limits_sit_far_above_real_use() {
    let berth = Berth::with_stand_in("");
    berth.numbered_repository("");
    let (work, api, agent) = (berth.work("t"), berth.api(), berth.stand_in());
    berth.hold_at(&agent, "gate", "");
    work.sh("echo 21 >> a");
    let (task, tree, x) =
        (&work.id, api.diff(&work, "base")["to"].clone(), |count| "x".repeat(count));
    let png = |size| BASE64_STANDARD.encode([&b"\x89PNG\r\n\x1a\n"[..], &vec![0; size]].concat());

    // The method, its request of a size, ordinary use, the limit, and how the refusal names it.
    let limits: [(&str, Request, usize, usize, &str); 11] = [
        ("task.rename", &|n| json!({ "task": task, "name": x(n) }), 20, 200, "limit of 200"),
        (
            "session.start",
            &|n| json!({ "task": task, "argv": ["true"], "prompt": x(n) }),
            10_000,
            120 << 10,
            "limit of 120 KiB",
        ),
        (
            "prompt.queue",
            &|n| json!({ "session": agent, "text": x(n) }),
            10_000,
            1 << 20,
            "limit of 1 MiB",
        ),
        ("layout.set", &|n| json!({ "layout": x(n) }), 20_000, 1 << 20, "limit of 1 MiB"),
        ("image.save", &|n| json!({ "png": png(n) }), 2_000_000, 40 << 20, "limit of 40 MiB"),
        (
            "file.locate",
            &|n| json!({ "session": agent, "names": vec!["a"; n] }),
            10,
            256,
            "limit of 256",
        ),
        ("activity.watch", &|n| json!({ "sessions": vec![&agent; n] }), 25, 1000, "limit of 1000"),
        ("worktree.watch", &|n| json!({ "tasks": vec![task; n] }), 25, 1000, "limit of 1000"),
        ("output.search", &|n| json!({ "query": "x", "limit": n }), 200, 100_000, "1 to 100000"),
        ("output.search", &|n| json!({ "query": x(n) }), 50, 4096, "4096"),
        (
            "comment.add",
            &|n| json!({ "task": task, "tree": tree, "path": "a", "side": "new", "line": 1, "last_line": 1, "text": x(n) }),
            1000,
            64 << 10,
            "limit of 64 KiB",
        ),
    ];
    for (method, request, ordinary, limit, named) in limits {
        api.call(method, request(ordinary * 10));
        assert_contains(&api.refusal(method, request(limit + 1)), named);
    }

    (1..1000)
        .for_each(|_| drop(api.call("prompt.queue", json!({ "session": agent, "text": "x" }))));
    assert_contains(&berth.refusal(&["prompt", &agent, "x"]), "limit of 1000");

    // A file, its ordinary size, its limit, and a command that reads it.
    let files: [(&str, usize, usize, &[&str]); 2] = [
        ("berth/config.toml", 5000, 1 << 20, &["config"]),
        ("repo/.berth/config.toml", 2000, 1 << 20, &["script", "ls", "--repo", "repo"]),
    ];
    berth.sh("mkdir repo/.berth");
    for (file, ordinary, limit, command) in files {
        let write = |size| std::fs::write(berth.user.join(file), "#".repeat(size)).unwrap();
        write(limit + 1);
        assert_contains(&berth.refusal(command), "1 MiB");
        write(ordinary * 10);
        berth.ok(command);
    }

    let read = |size: usize| {
        std::fs::write(work.folder.join("big"), "x\n".repeat(size / 2)).unwrap();
        api.call("document.read", json!({ "task": task, "path": "big" })).to_string()
    };
    assert_contains(&read(1_000_000), r"x\nx\n");
    assert_contains(&read((10 << 20) + 2), &(10 << 20).to_string());
    let sized = |cols: &str| finish(berth.spawn(&["resize", &agent, cols, "50"]));
    succeeded(sized("2000"));
    assert_contains(&refused(sized("2001")), "2000");
}
